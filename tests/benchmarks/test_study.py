"""The simulated viewer measures the motion, and has no favourite among the candidates."""

import numpy as np
import pytest

from benchmarks.study.items import Item
from benchmarks.study.sight import Track, answers
from planner.scene.measure.curves import closed, resampled
from tests.planner.masks import TRIANGLE, box, oval

SHAPES = (TRIANGLE, box(50, 150, 450, 350), oval(250, 250, 150))


def score(drawn, meant, seconds=2, **sight):
    points = resampled(closed(SHAPES[drawn]), 30 * seconds) / 8
    track = Track(np.arange(len(points)), points, np.ones(len(points)))
    item = Item("simple shape", "", "", [SHAPES[meant]], ([SHAPES[meant - 1]], [SHAPES[meant - 2]]))
    return answers(item, [track], 30, 200, 0, **sight).mean()


@pytest.mark.parametrize("drawn", range(3))
def test_without_drift_it_picks_what_was_drawn(drawn):
    assert [score(drawn, meant, drift=0) for meant in range(3)] == [meant == drawn for meant in range(3)]


def test_its_choice_does_not_depend_on_which_candidate_was_meant():
    assert sum(score(0, meant) for meant in range(3)) == pytest.approx(1)


def test_a_slow_drawing_is_remembered_worse():
    assert score(0, 0, seconds=6) < score(0, 0, seconds=1) - 0.1
