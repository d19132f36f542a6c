"""Ramer-Douglas-Peucker simplification, for lines with any number of dimensions."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Distance = Callable[[np.ndarray, np.ndarray, np.ndarray], NDArray[np.float64]]
"""From each point to a segment of its own, given the points, the starts and the ends."""


def _to_segments(points: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> NDArray[np.float64]:
    offsets, chords = points - starts, ends - starts
    along = np.clip(np.vecdot(offsets, chords) / np.maximum(np.vecdot(chords, chords), 1e-9), 0, 1)
    return np.linalg.norm(offsets - along[:, None] * chords, axis=1)


def significance(points: np.ndarray, floor: float, distance: Distance = _to_segments) -> NDArray[np.float64]:
    """For each point, the tolerance below which Ramer-Douglas-Peucker keeps it; 0 where that is under `floor`.

    One pass thus serves every tolerance. The ends are always kept.
    """
    ranks = np.zeros(len(points))
    ranks[[0, -1]] = np.inf
    undecided = np.arange(1, len(points) - 1)
    while len(undecided):  # Each round splits every stretch between two kept points at once.
        kept = np.flatnonzero(ranks)
        stretch = np.searchsorted(kept, undecided)
        first, last = kept[stretch - 1], kept[stretch]
        away = distance(points[undecided], points[first], points[last])
        order = np.lexsort((-away, stretch))
        farthest = order[np.flatnonzero(np.diff(stretch, prepend=0))]
        farthest = farthest[away[farthest] > floor]
        ranks[undecided[farthest]] = np.minimum(away, np.minimum(ranks[first], ranks[last]))[farthest]
        undecided = undecided[np.isin(stretch, stretch[farthest]) & (ranks[undecided] == 0)]
    return ranks
