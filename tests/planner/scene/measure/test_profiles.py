import numpy as np
import pytest

from planner.scene.measure.profiles import profile
from tests.planner.masks import ANIMAL, box, mask_of, oval, turned

WALL = [(150, 100), (350, 100), (320, 400), (180, 400)]


def test_the_radius_follows_the_wall_and_ignores_the_handle():
    turned_thing = profile(mask_of(WALL, oval(350, 240, 90)) & ~mask_of(oval(385, 240, 30, 50)))
    radii, rows = turned_thing.wall.T
    np.testing.assert_allclose(radii, 100 - rows / 10, atol=4)
    (handle,) = turned_thing.attachments
    assert handle.line[:, 0].max() == pytest.approx(190, abs=4)
    assert handle.line[0, 1] < handle.line[-1, 1] - 120


def test_a_spout_is_a_line_outwards():
    (spout,) = profile(mask_of(WALL, [(175, 330), (175, 280), (60, 170), (45, 185)])).attachments
    assert spout.line[0, 0] > -100 > -180 > spout.line[-1, 0]
    assert spout.line[-1, 1] < spout.line[0, 1] - 80


def test_a_leaning_vessel_has_nothing_attached_and_an_animal_no_profile():
    assert profile(mask_of(turned(box(190, 100, 310, 400), 8))).attachments == []
    assert profile(mask_of(*ANIMAL)) is None
