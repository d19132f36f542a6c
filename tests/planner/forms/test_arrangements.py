import numpy as np
import pytest

from planner.forms import Manner, arrangement
from tests.planner.masks import box, oval, thing_of, turned


def arranged(centres, **manner):
    return arrangement([thing_of(box(x - 8, y - 8, x + 8, y + 8)) for x, y in centres], Manner(**manner))


@pytest.mark.parametrize("degrees", [0, 25, -50, 90])
def test_a_line_is_one_sweep_at_its_own_angle(degrees):
    lexeme, form, _ = arranged(turned([(x, 250) for x in range(60, 441, 95)], degrees))
    ((stroke,),) = (hand.strokes for hand in form.hands)
    dx, dy, _ = np.subtract(*stroke.points)
    assert lexeme == "ARRANGEMENT"
    assert np.hypot(dx, dy) > 43
    assert abs(np.sin(np.arctan2(-dy, dx) - np.radians(degrees))) < 0.04


def test_a_grid_is_swept_row_by_row_from_the_top():
    _, form, note = arranged([(x, y) for x in range(50, 451, 80) for y in range(100, 341, 80)])
    heights = [{y for _, y, _ in stroke.points} for stroke in form.hands[0].strokes]
    assert note.startswith("in 4 lines")
    assert [len(row) for row in heights] == [1] * 4
    assert min(heights[0]) > min(heights[1]) > min(heights[2]) > min(heights[3])


def test_a_ring_is_one_closed_curve_with_the_box_of_the_whole_group():
    form = arranged(oval(250, 250, 200, corners=8)).form
    ((stroke,),) = (hand.strokes for hand in form.hands)
    assert stroke.smooth
    assert stroke.points[0] == stroke.points[-1]
    assert form.box == (42, 42, 459, 459)


def test_a_few_things_each_get_a_dab_in_their_place():
    form = arranged([(50, 400), (250, 100), (450, 300)]).form
    first, second, third = (stroke.points[0] for stroke in form.hands[0].strokes)
    assert first[0] < second[0] < third[0]
    assert second[1] > third[1] > first[1]


def test_a_crowd_is_dabbed_with_both_hands():
    form = arranged(np.random.default_rng(0).uniform(20, 480, (200, 2))).form
    assert [[len(stroke.points) for stroke in hand.strokes] for hand in form.hands] == [[1, 1, 1]] * 2
