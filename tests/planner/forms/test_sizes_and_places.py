import math

import numpy as np
import pytest

from planner.forms import PLACES, SIZES, Manner, point, size
from schemas.space import unit
from tests.planner.masks import box, thing_of, turned


def gap(depiction):
    right, left = (hand.strokes[0].points[0] for hand in depiction.form.hands)
    return np.subtract(left, right)[:2]


def test_a_size_is_shown_along_the_axis_that_is_meant():
    tower = thing_of(box(200, 100, 300, 320))
    wide, tall, big = (gap(size(tower, axis, Manner())) for axis in ("wide", "tall", None))
    assert wide[1] == tall[0] == 0
    assert abs(tall[1]) > 1.7 * wide[0]
    np.testing.assert_array_equal(big, tall)


def test_palms_face_each_other_along_a_slanting_length():
    depiction = size(thing_of(turned(box(100, 240, 400, 260), 30)), "long", Manner())
    along = gap(depiction) / np.linalg.norm(gap(depiction))
    np.testing.assert_allclose(along, (math.cos(math.pi / 6), -0.5), atol=0.03)
    for hand, way in zip(depiction.form.hands, (1, -1), strict=True):
        np.testing.assert_allclose(unit(hand.palm, hand.side)[:2], way * along, atol=0.03)


@pytest.mark.parametrize("axis", ["wide", "tall"])
def test_larger_things_and_words_get_larger_gaps(axis):
    for series in ([thing_of(box(0, 0, side, side)) for side in (40, 80, 160, 320, 499)], SIZES.values()):
        gaps = [np.abs(gap(size(one, axis, Manner()))).max() for one in series]
        assert np.diff(gaps).min() >= 5


@pytest.mark.parametrize(("axis", "centimetres"), [("wide", 30), ("wide", 85), ("tall", 12), ("tall", 55)])
def test_stated_centimetres_are_true_to_life(axis, centimetres):
    assert abs(gap(size(centimetres, axis, Manner()))[int(axis == "tall")]) == centimetres


@pytest.mark.parametrize("name", PLACES)
@pytest.mark.parametrize(("viewpoint", "flip"), [("listener", 1), ("speaker", -1)])
def test_the_finger_points_to_the_named_place(name, viewpoint, flip):
    lexeme, form, _ = point(PLACES[name], Manner(viewpoint=viewpoint))
    across, up = flip * (("right" in name) - ("left" in name)), ("top" in name) - ("bottom" in name)
    (hand,) = form.hands
    assert (lexeme, hand.shape, hand.side) == (None, "POINT", "LEFT" if across > 0 else "RIGHT")
    np.testing.assert_array_equal(np.sign(hand.fingers), (across or 1, up if across else up or 1, 1))
    assert unit(hand.fingers, hand.side)[2] < 0.72, "seen end on, it looks like a fist"
    assert across * hand.strokes[0].points[0][0] >= 30 * abs(across)


def test_pointing_at_things_gives_their_box_and_flips_with_the_picture():
    left = point([thing_of(box(20, 200, 60, 240)), thing_of(box(80, 260, 120, 300))], Manner()).form
    right = point([thing_of(box(379, 200, 479, 300))], Manner()).form
    assert (left.object, left.box) == ("thing", (20, 200, 121, 301))
    assert left.hands[0].mirrored() == right.hands[0]
