"""The scoring of boxes, and the fitting of the weights that judge them."""

import numpy as np
import pytest
from finding import Item, tally_instances
from finding_fit import Lesson, fit

from planner.scene.detectors.weighing import Scales

LEFT, RIGHT, BOTH, ELSEWHERE = (0, 0, 0.4, 0.5), (0.6, 0, 1, 0.5), (0, 0, 1, 0.5), (0, 0.6, 0.3, 1)


def test_a_label_round_a_group_is_no_instance_and_a_stray_further_box_is_wrong():
    item = Item("The [towers] are tall.", np.array([LEFT, RIGHT, BOTH]))
    assert tally_instances(np.array([LEFT, ELSEWHERE]), item) == {"large": 2, "found": 1, "further": 1, "wrong": 1}
    assert tally_instances("not found", item) == {"large": 2, "found": 0, "further": 0, "wrong": 0}


def lessons(count, random):
    """A box is right if its size is middling, which no line tells. The measures are far from standard units."""
    for _ in range(count):
        size = random.uniform(-2, 2, random.integers(2, 9))
        evidence = {"size": 500 + 40 * size, "noise": random.normal(0, 0.001, len(size))}
        yield Lesson(0, evidence, (np.abs(size) < 1).astype(float))


@pytest.mark.parametrize("picks_one", [False, True])
def test_saved_weights_tell_right_boxes_that_they_have_not_seen(picks_one, tmp_path):
    random = np.random.default_rng(0)
    scale = fit(list(lessons(1500, random)), picks_one)
    Scales(scale, scale, scale).save(tmp_path / "weights.npz")
    saved = Scales.from_file(tmp_path / "weights.npz").instance
    agreed = [(saved.log_odds(one.evidence) > 0) == one.overlaps for one in lessons(200, random)]
    assert np.concatenate(agreed).mean() > 0.9
    far, further = saved.log_odds({"size": np.array([1e3, 1e6]), "noise": np.zeros(2)})
    assert far == further < 0
