"""One box for each instance."""

import numpy as np
import pytest
import torch
from torchvision.ops import box_iou, nms

from planner.scene.boxes import NOTHING, SAME_OVERLAP, Detections, instances, overlaps


def test_overlaps_and_repeats_agree_with_torchvision():
    for numbers in np.random.default_rng(0).random((20, 30, 5), np.float32):
        boxes, scores = np.hstack([numbers[:, :2], numbers[:, :2] + numbers[:, 2:4]]) / 2, numbers[:, 4]
        assert overlaps(boxes, boxes) == pytest.approx(
            box_iou(torch.tensor(boxes), torch.tensor(boxes)).numpy(), abs=1e-5
        )
        kept = nms(torch.tensor(boxes), torch.tensor(scores), SAME_OVERLAP).numpy()
        assert (instances(Detections(boxes, scores), nested=True).boxes == boxes[kept]).all()


def test_a_box_round_a_shelf_of_books_gives_way_to_the_books():
    books = [[x, 0.2, x + 0.1, 0.6] for x in (0.1, 0.25, 0.4, 0.55)]
    found = instances(Detections(np.array([[0.1, 0.2, 0.65, 0.6], *books]), np.array([0.6, 0.4, 0.4, 0.4, 0.4])))
    assert found.boxes.tolist() == books


def test_a_part_of_a_thing_is_no_second_instance():
    found = instances(Detections(np.array([[0.2, 0.1, 0.4, 0.3], [0.2, 0.1, 0.4, 0.9]]), np.array([0.4, 0.6])))
    assert found.scores.tolist() == [0.6]


def test_nothing_stays_nothing():
    assert instances(NOTHING).boxes.shape == (0, 4)
