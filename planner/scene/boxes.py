"""From a detector's many overlapping boxes to one for each instance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

PICTURE = 0.0, 0.0, 1.0, 1.0
MAX_INSTANCES = 40
SAME_OVERLAP = 0.45
"""Boxes with a larger intersection over union show the same thing."""
INSIDE = 0.8
"""A box lies inside another when that share of it does."""
MEMBER_AREA = 0.6
"""At most this share of a group's box is taken by one of its members."""
GROUP_MARGIN = 1.5
"""How many times a box's own score the boxes inside it need together, for it to be a group."""


class Detections(NamedTuple):
    boxes: Floats
    """One row of x0, y0, x1, y1 each, as fractions of the picture's width and height."""
    scores: Floats

    def pick(self, which: NDArray[np.integer | np.bool_] | list[int]) -> "Detections":
        return Detections(self.boxes[which], self.scores[which])

    def best(self, count: int) -> "Detections":
        return self.pick(np.argsort(-self.scores, kind="stable")[:count])


NOTHING = Detections(np.zeros((0, 4), np.float32), np.zeros(0, np.float32))


def from_centres(boxes: Floats) -> Floats:
    """Corners, within the picture, of boxes given as centre, width and height."""
    return np.hstack([boxes[:, :2] - boxes[:, 2:] / 2, boxes[:, :2] + boxes[:, 2:] / 2]).clip(0, 1)


def placed_in(window: Floats, boxes: Floats) -> Floats:
    """Boxes given as fractions of a window, as fractions of the picture."""
    return boxes * np.tile(window[2:] - window[:2], 2) + np.tile(window[:2], 2)


def seen_from(window: Floats, boxes: Floats) -> Floats:
    """Boxes given as fractions of the picture, as fractions of a window."""
    return (boxes - np.tile(window[:2], 2)) / np.tile(window[2:] - window[:2], 2)


def areas(boxes: Floats) -> Floats:
    return (boxes[..., 2:] - boxes[..., :2]).clip(0).prod(-1)


def intersections(a: Floats, b: Floats) -> Floats:
    corners = np.maximum(a[:, None, :2], b[:, :2]), np.minimum(a[:, None, 2:], b[:, 2:])
    return areas(np.concatenate(corners, axis=-1))


def overlaps(a: Floats, b: Floats) -> Floats:
    """Intersection over union, of each of `a` with each of `b`."""
    shared = intersections(a, b)
    return shared / (areas(a)[:, None] + areas(b) - shared + 1e-12)


def share_inside(box: Sequence[float], other: Sequence[float]) -> float:
    """How much of the first box lies in the second."""
    return float(intersections(np.array([box]), np.array([other])).item() / (areas(np.array(box)) + 1e-12))


def instances(found: Detections, nested: bool = False) -> Detections:
    """Best first, without repeats or boxes round a whole group. `nested` keeps one instance in front of another."""
    found = found.pick(np.argsort(-found.scores, kind="stable"))
    found = found.pick(areas(found.boxes) > 0)
    found = without_repeats(found, SAME_OVERLAP)
    if not nested:
        found = found.pick(~_groups(found))
        inside = _inside(found.boxes)
        found = _without(found, inside | inside.T)
    return found.pick(list(range(min(len(found.scores), MAX_INSTANCES))))


def without_repeats(found: Detections, overlap: float) -> Detections:
    """Less each box that overlaps an earlier one by more than this."""
    return _without(found, overlaps(found.boxes, found.boxes) > overlap)


def members(boxes: Floats) -> NDArray[np.bool_]:
    """Whether the row's box lies inside the column's, and leaves room there for another."""
    return _inside(boxes) & (areas(boxes)[:, None] < MEMBER_AREA * areas(boxes))


def _without(found: Detections, clash: NDArray[np.bool_]) -> Detections:
    kept: list[int] = []
    for index in range(len(clash)):
        if not clash[index, kept].any():
            kept.append(index)
    return found.pick(kept)


def _inside(boxes: Floats) -> NDArray[np.bool_]:
    """Whether the row's box lies inside the column's."""
    return (intersections(boxes, boxes) > INSIDE * areas(boxes)[:, None]) & ~np.eye(len(boxes), dtype=bool)


def _groups(found: Detections) -> NDArray[np.bool_]:
    """A shelf of books is boxed as one book too. It shows by the books inside it, which together outscore it."""
    inside = _inside(found.boxes)
    innermost = inside & (inside.sum(axis=0) == 0)[:, None]
    return (innermost.sum(axis=0) >= 2) & (found.scores @ innermost > GROUP_MARGIN * found.scores)
