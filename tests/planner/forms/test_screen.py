"""Where a screen stands, and what a finger does on it."""

import math

import numpy as np
import pytest

from planner.forms.screen import parse_screen, point_out, screen_for
from planner.scene import Thing
from schemas import InputError, Screen
from schemas.space import shortfall

SCREEN = Screen((60, 50, 0), (260, -50, 0))
"""One centimetre for each pixel of a picture of 200 by 100."""


def thing(x0, y0, x1, y1):
    mask = np.zeros((100, 200), bool)
    mask[y0:y1, x0:x1] = True
    return Thing("thing", (x0, y0, x1, y1), 1.0, mask)


def pixels(depiction):
    return [np.array([(x - 60, 50 - y) for x, y, _ in stroke.at]) for stroke in depiction.form.hands[0].strokes]


@pytest.mark.parametrize("size", [(1600, 900), (600, 900), (500, 500)])
@pytest.mark.parametrize(("side", "sign"), [("left", -1), ("right", 1)])
def test_a_screen_has_the_pictures_shape_and_is_not_mirrored(size, side, sign):
    screen = screen_for(parse_screen(side.title()), size)
    (x0, y0, z0), (x1, y1, z1) = screen.top_left, screen.bottom_right
    assert math.hypot(x1 - x0, z1 - z0) / (y0 - y1) == pytest.approx(size[0] / size[1], rel=0.01)
    assert x0 < x1
    assert min(sign * x0, sign * x1) > 40


@pytest.mark.parametrize("text", ["behind", "1,2,3", "60,-50,0,160,50,0", "0.6,0.5,0,1.6,-0.5,0", "nan,9,0,99,0,0"])
def test_a_wrong_screen_is_refused(text):
    with pytest.raises(InputError, match="screen"):
        parse_screen(text)


@pytest.mark.parametrize("seed", range(10))
def test_the_finger_aims_at_the_middle_and_can_reach_its_point(seed):
    x, y = np.random.default_rng(seed).integers((0, 0), (190, 90))
    depiction = point_out([thing(x, y, x + 10, y + 10)], SCREEN)
    assert pixels(depiction)[0] == pytest.approx(np.array([(x + 5, y + 5)]), abs=1)
    hand = depiction.form.hands[0]
    assert hand.side == "LEFT"
    assert shortfall(hand.strokes[0].points[0], "LEFT", hand) < 0


def test_a_ring_is_pointed_at_on_its_rim():
    ring = thing(50, 20, 110, 80)
    ring.mask[30:70, 60:100] = False
    x, y = pixels(point_out([ring], SCREEN))[0][0].astype(int)
    assert ring.mask[y, x]


def test_a_row_is_followed_unless_there_is_no_time():
    row = [thing(x, 40, x + 10, 50) for x in (100, 20, 140, 60)]
    assert pixels(point_out(row, SCREEN))[0] == pytest.approx(np.array([(25, 45), (145, 45)]), abs=1)
    assert len(pixels(point_out(row, SCREEN, brief=True))[0]) == 1


@pytest.mark.parametrize(
    "things", [[thing(0, 0, 120, 60)], [thing(x, y, x + 10, y + 10) for x in (0, 110) for y in (0, 50)]]
)
def test_a_region_or_a_scattered_group_is_circled(things):
    (ring,) = pixels(point_out(things, SCREEN))
    assert ring[0] == pytest.approx(ring[-1])
    assert np.linalg.norm((ring - (60, 30)) / (60, 30), axis=1) == pytest.approx(0.9, abs=0.03)
