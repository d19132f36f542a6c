"""From a dense curve to the few points of a hand's strokes: straight edges, real corners and smooth arcs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from planner.scene.measure.curves import Points, arc_lengths, as_complex, distance_to_segment, significance

TOLERANCES = (0.018, 0.024, 0.032, 0.042, 0.055, 0.07, 0.09, 0.12, 0.16, 0.22)
"""From fine to coarse, as shares of the drawing's longer side."""
CORNER_REACH = 0.035
CORNER_DEGREES = 32.0
CORNER_SHARE = 0.62
"""A key point is a corner if this much of its turn happens within `CORNER_REACH` of it."""
HAIRPIN_DEGREES = 115.0
LONG_EDGE = 0.3
STRAIGHT = 0.025
"""An edge is straight if the curve strays from it by less than this share of its length."""


@dataclass(frozen=True, eq=False)
class Curve:
    points: Points
    span: float
    """The longer side of the whole drawing."""

    def strokes(self, tolerance: float) -> list[tuple[Points, bool]]:
        """Runs of key points that carry on from one another, each with whether it is smooth."""
        keys = np.flatnonzero(self._significance > tolerance * self.span)
        runs: list[tuple[list[int], bool]] = []
        for run in self._between_corners(keys):
            if len(run) == 2:
                bulge, apex = self._bulge(*run)
                if bulge > max(0.6 * tolerance * self.span, 0.11 * self._chord(*run)) and self._is_arc(*run, apex):
                    run = [run[0], apex, run[1]]
            if len(run) == 2 and runs and not runs[-1][1]:
                runs[-1][0].append(run[1])
            else:
                runs.append((run, len(run) > 2))
        return [(self.points[run], smooth) for run, smooth in runs]

    @cached_property
    def _significance(self) -> np.ndarray:
        """Ramer-Douglas-Peucker's, less the points that it picks in the middle of a side parallel to its chord."""
        ranks = significance(self.points, TOLERANCES[0] * self.span)
        keys = np.flatnonzero(ranks).tolist()
        for key in keys[1:-1]:
            before, after = keys[keys.index(key) - 1], keys[keys.index(key) + 1]
            if self._bulge(before, after)[0] < TOLERANCES[0] * self.span:
                ranks[key] = 0
                keys.remove(key)
        return ranks

    @cached_property
    def _local_turns(self) -> np.ndarray:
        along, z = arc_lengths(self.points), as_complex(self.points)
        before, after = (np.interp(along + side * CORNER_REACH * self.span, along, z) for side in (-1, 1))
        return np.degrees(np.abs(np.angle((after - z) * (z - before).conj())))

    def _between_corners(self, keys: np.ndarray) -> Iterator[list[int]]:
        edges = np.diff(as_complex(self.points[keys]))
        turns = np.degrees(np.abs(np.angle(edges[1:] * edges[:-1].conj())))
        sharp = self._local_turns[keys[1:-1]] > np.maximum(CORNER_DEGREES, CORNER_SHARE * turns)
        # A spline would bow a long straight side, and swing wide at a hairpin.
        ruled = np.array([self._is_ruled(first, last) for first, last in pairwise(keys)])
        corners = np.flatnonzero(sharp | ruled[:-1] | ruled[1:] | (turns > HAIRPIN_DEGREES)) + 1
        for first, last in pairwise([0, *corners, len(keys) - 1]):
            yield keys[first : last + 1].tolist()

    def _is_ruled(self, first: int, last: int) -> bool:
        chord = self._chord(first, last)
        return chord > LONG_EDGE * self.span and self._bulge(first, last)[0] < STRAIGHT * chord

    def _is_arc(self, first: int, last: int, apex: int) -> bool:
        """Whether the curve bows to one side throughout, and does not zigzag."""
        z = as_complex(self.points[first : last + 1] - self.points[first])
        aside = (z * z[-1].conj()).imag
        return bool(aside.mean() / (aside[apex - first] or np.inf) > 0.45)

    def _chord(self, first: int, last: int) -> float:
        return float(np.linalg.norm(self.points[last] - self.points[first]))

    def _bulge(self, first: int, last: int) -> tuple[float, int]:
        """How far the curve strays from the chord between two points, and where."""
        distances = distance_to_segment(self.points[first : last + 1], self.points[first], self.points[last])
        return float(distances.max()), first + int(distances.argmax())


def densified(polyline: Points, count: int = 160) -> Points:
    """About `count` points along a polyline, among them all its own."""
    along = arc_lengths(polyline)
    steps = np.union1d(np.linspace(0, along[-1], count), along)
    return np.column_stack([np.interp(steps, along, values) for values in polyline.T])
