import math
import random
from itertools import pairwise

import pytest

from schemas import Form, Hand, Stroke
from schemas.pace import default_phases, natural_phases, timetable


def scribble(rng, side, smooth=False):
    def point():
        return (rng.uniform(-40, 40), rng.uniform(-40, 20), rng.uniform(30, 50))

    strokes = (Stroke(tuple(point() for _ in range(rng.randint(1, 6))), smooth) for _ in range(rng.randint(1, 3)))
    return Hand(side, tuple(strokes))


@pytest.mark.parametrize("seed", range(30))
def test_no_edge_is_quicker_than_a_quarter_second_or_a_metre_a_second(seed):
    rng = random.Random(seed)
    form = Form((scribble(rng, "LEFT"), scribble(rng, "RIGHT")), together=seed % 2 == 0)
    tables = timetable(form)
    for hand, table in zip(form.hands, tables, strict=True):
        for stroke, times in zip(hand.strokes, table, strict=True):
            for (a, b), (start, end) in zip(pairwise(stroke.points), pairwise(times), strict=False):
                assert end - start >= max(0.25, math.dist(a, b) / 100) - 1e-9
    assert not form.together or tables[0][-1][-1] == pytest.approx(tables[1][-1][-1])


def test_hands_together_reach_matching_points_at_once():
    left, right = (
        Hand(side, (Stroke(((0, 0, 40), (x, 0, 40), (x, -9, 40))),)) for side, x in (("LEFT", 5), ("RIGHT", -40))
    )
    first, second = timetable(Form((left, right), together=True))
    assert first == second == timetable(Form((right,)))[0]


def test_a_curve_takes_the_same_time_however_many_points_describe_it():
    def circle(count):
        points = tuple(
            (15 * math.cos(a), 15 * math.sin(a), 40) for a in (n * math.tau / count for n in range(count + 1))
        )
        return natural_phases(Form((Hand("LEFT", (Stroke(points, smooth=True),)),))).stroke

    assert circle(12) == pytest.approx(circle(200), rel=0.08)


def test_the_papers_minimum_durations():
    form = Form((Hand("LEFT", (Stroke(((22, -45, 15), (24, -45, 15))),)),))
    assert default_phases(form, "TRACE") == pytest.approx([3 * share for share in (0.2, 0.55, 0.05, 0.2)])
    assert sum(default_phases(form, None)) == pytest.approx(2, abs=0.01)
