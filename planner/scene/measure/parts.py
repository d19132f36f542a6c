"""A polygon cut into nearly convex parts, by short cuts from its hollows, where people see parts begin."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import cv2
import numpy as np
from numpy.typing import NDArray

from planner.scene.measure.curves import Points, arc_lengths, area, as_complex, closed, resampled, turning

MAX_PARTS = 7
HOLLOW_DEGREES = 22.0
MAX_HOLLOWS = 8
MIN_GAIN = 0.02
"""A cut must take this share of the whole's area out of the parts' convex hulls."""
CUT_COST = 0.09
"""What a cut costs, as a share of its length times the side of a square of the whole's area."""


@dataclass(frozen=True, eq=False)
class Part:
    contour: Points
    """The whole's contour."""
    indices: NDArray[np.int64]
    """Its corners in that contour, clockwise. An edge between two that are not neighbours there is a cut."""

    @cached_property
    def polygon(self) -> Points:
        return self.contour[self.indices]

    @cached_property
    def area(self) -> float:
        return area(self.polygon)

    @cached_property
    def hull_area(self) -> float:
        return float(cv2.contourArea(cv2.convexHull(self.polygon.astype(np.float32))))

    @cached_property
    def cuts(self) -> dict[int, frozenset[int]]:
        """The ends of each cut, by the position of its edge. The part beyond a cut has the same ends."""
        following = np.roll(self.indices, -1)
        edges = np.flatnonzero(following != (self.indices + 1) % len(self.contour))
        return {int(edge): frozenset((int(self.indices[edge]), int(following[edge]))) for edge in edges}

    def split(self, first: int, last: int) -> tuple["Part", "Part"]:
        """The two parts on either side of a cut between two positions."""
        outer = np.concatenate([self.indices[last:], self.indices[: first + 1]])
        return Part(self.contour, self.indices[first : last + 1]), Part(self.contour, outer)


def parts(contour: Points) -> list[Part]:
    """The parts of an evenly spaced clockwise contour, largest first. A convex one has one."""
    whole = Part(contour, np.arange(len(contour)))
    bend = turning(contour, 4, loop=True)
    deepest = bend <= np.min([np.roll(bend, shift) for shift in range(-3, 4)], axis=0)
    hollows = np.flatnonzero(deepest & (bend < -HOLLOW_DEGREES))
    hollows = hollows[bend[hollows].argsort()][:MAX_HOLLOWS]
    found = {whole: _best_cut(whole, hollows, whole.area)}
    while len(found) < MAX_PARTS:
        part = max(found, key=lambda part: found[part][0])
        if found[part][0] < MIN_GAIN * whole.area:
            break
        found |= {piece: _best_cut(piece, hollows, whole.area) for piece in found.pop(part)[1]}
    return sorted(found, key=lambda part: -part.area)


def centre_line(polygon: Points, start: int | None = None) -> tuple[Points, float]:
    """The line along the middle of a thin polygon, from its corner `start` or from one tip, and its mean width."""
    z = as_complex(polygon)
    if start is None:
        start = _tip(polygon)
    loop = closed(np.roll(polygon, -start, axis=0))
    along = arc_lengths(loop)
    # The far tip is about halfway round, whether or not the polygon bends back towards its start.
    halfway = np.abs(along / along[-1] - 0.5)
    tip = int(np.argmax(np.abs(as_complex(loop) - z[start]) - along[-1] * 2 * np.maximum(halfway - 0.06, 0)))
    line = (resampled(loop[: tip + 1], 40) + resampled(loop[tip:][::-1], 40)) / 2
    return line, abs(area(polygon)) / max(float(arc_lengths(line)[-1]), 1e-9)


def _tip(polygon: Points) -> int:
    """The corner from which the two sides of an evenly spaced polygon run closest together."""
    z, index = as_complex(polygon), np.arange(len(polygon))[:, None]
    steps = np.arange(1, len(z) // 2, 3)
    return int(np.abs(z.take(index + steps, mode="wrap") - z.take(index - steps, mode="wrap")).sum(axis=1).argmin())


def _best_cut(part: Part, hollows: NDArray[np.int64], whole_area: float) -> tuple[float, tuple[Part, ...]]:
    """The gain of the best cut, from a hollow to another or straight across, and the two pieces."""
    z = as_complex(part.polygon)
    own = np.flatnonzero(np.isin(part.indices, hollows)).tolist()
    pairs = {*combinations(own, 2), *(tuple(sorted((hollow, _across(part.polygon, hollow)))) for hollow in own)}
    outline = part.polygon.astype(np.float32)
    best: tuple[float, tuple[Part, ...]] = (0.0, ())
    for first, last in sorted(pairs):
        if not 3 < last - first < len(z) - 3:
            continue
        pieces = part.split(first, last)
        # A cut between two hollows explains both.
        cost = CUT_COST * abs(z[first] - z[last]) * np.sqrt(whole_area) * (0.6 if {first, last} <= {*own} else 1)
        gain = part.hull_area - sum(piece.hull_area for piece in pieces) - cost
        if gain > best[0] and min(piece.area for piece in pieces) > 0:
            chord = np.linspace(z[first], z[last], 9)[1:-1]
            if all(cv2.pointPolygonTest(outline, (point.real, point.imag), False) >= 0 for point in chord):
                best = (gain, pieces)
    return best


def _across(polygon: Points, corner: int) -> int:
    """The nearest corner on the far side, of those that lie inwards from a hollow."""
    z = as_complex(polygon)
    before, after = z.take([corner - 3, corner + 3], mode="wrap")
    inwards = np.abs(np.angle((z - z[corner]) * np.conj(1j * (after - before)))) < np.radians(65)
    inwards[corner] = False
    return int(np.where(inwards, np.abs(z - z[corner]), np.inf).argmin())
