"""A polygon cut into nearly convex parts, by short cuts from its hollows, where people see parts begin."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import cv2
import numpy as np
from numpy.typing import NDArray

from planner.scene.measure.curves import Points, arc_lengths, area, as_complex, closed, from_complex, resampled, turning

MAX_PARTS = 7
HOLLOW_DEGREES = 22.0
MAX_HOLLOWS = 8
PROTRUSION = 1.9
"""The way round a part is at least this many times the cut: a part stands out by more than a half circle does."""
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

    def touches(self, other: "Part") -> bool:
        return not set(self.cuts.values()).isdisjoint(other.cuts.values())

    def joined(self, other: "Part") -> "Part":
        """With a part that it touches."""
        return Part(self.contour, np.union1d(self.indices, other.indices))

    def split(self, first: int, last: int) -> tuple["Part", "Part"]:
        """The two parts on either side of a cut between two positions."""
        outer = np.concatenate([self.indices[last:], self.indices[: first + 1]])
        return Part(self.contour, self.indices[first : last + 1]), Part(self.contour, outer)


def parts(contour: Points, *, halved: bool = False) -> list[Part]:
    """The parts of an evenly spaced clockwise contour, largest first. A convex one has one.

    A `halved` contour is the right half of a symmetric thing, closed along x = 0.
    """
    whole = Part(contour, np.arange(len(contour)))
    bend = turning(contour, 4, loop=True)
    deepest = bend <= np.min([np.roll(bend, shift) for shift in range(-3, 4)], axis=0)
    hollows = np.flatnonzero(deepest & (bend < -HOLLOW_DEGREES))
    hollows = hollows[bend[hollows].argsort()][:MAX_HOLLOWS]
    found = {whole: _best_cut(whole, hollows, whole.area, halved)}
    while len(found) < MAX_PARTS:
        part = max(found, key=lambda part: found[part][0])
        if found[part][0] < MIN_GAIN * whole.area:
            break
        found |= {piece: _best_cut(piece, hollows, whole.area, halved) for piece in found.pop(part)[1]}
    return sorted(found, key=lambda part: -part.area)


def centre_line(polygon: Points, base: int | None = None) -> tuple[Points, float]:
    """The line along the middle of a thin polygon, from its edge `base` or else from a tip, and its mean width."""
    if base is not None:
        rolled = np.roll(polygon, -base - 1, axis=0)
        polygon = np.vstack([(rolled[0] + rolled[-1]) / 2, rolled])
    polygon = resampled(closed(polygon), 121)[:-1]
    z, index = as_complex(polygon), np.arange(len(polygon))
    steps = np.arange(1, len(z) // 5)
    # From a tip, the two sides run close together.
    spread = np.abs(z.take(index[:, None] + steps, mode="wrap") - z.take(index[:, None] - steps, mode="wrap")).sum(1)
    start = int(spread.argmin()) if base is None else 0
    tip = int(np.where(np.abs(index / len(z) - 0.5) < 0.17, np.roll(spread, -start), np.inf).argmin())
    loop = closed(np.roll(polygon, -start, axis=0))
    sides = [as_complex(resampled(side, 80)) for side in (loop[: tip + 1], loop[tip:][::-1])]
    line = (sides[0] + sides[1])[::2] / 2
    for _ in range(2):  # round a bend the outer side is longer, and its even points lag
        line = np.mean([side[np.abs(line[:, None] - side).argmin(axis=1)] for side in sides], axis=0)
    middle = resampled(from_complex(np.append(line, sides[0][-1])), 40)
    return middle, abs(area(polygon)) / max(float(arc_lengths(middle)[-1]), 1e-9)


def _best_cut(
    part: Part, hollows: NDArray[np.int64], whole_area: float, halved: bool
) -> tuple[float, tuple[Part, ...]]:
    """The gain of the best cut, from a hollow to another or straight across, and the two pieces."""
    z = as_complex(part.polygon)
    own = np.flatnonzero(np.isin(part.indices, hollows)).tolist()
    pairs = {*combinations(own, 2), *((min(h, end), max(h, end)) for h in own for end in _across(z, h, halved))}
    along = arc_lengths(closed(part.polygon))
    outline = part.polygon.astype(np.float32)
    best: tuple[float, tuple[Part, ...]] = (0.0, ())
    for first, last in sorted(pairs):
        sides = along[last] - along[first], along[-1] - along[last] + along[first]
        if min(sides) <= PROTRUSION * abs(z[first] - z[last]) or not 3 < last - first < len(z) - 3:
            continue
        to_axis = halved and min(z[first].real, z[last].real) <= 0
        if to_axis and abs((z[first] - z[last]).imag) > 0.5 * abs(z[first] - z[last]):
            continue
        pieces = part.split(first, last)
        # A cut between two hollows explains both. One to the axis goes on to the hollow's mirror image.
        share = 0.2 if to_axis else 0.6 if {first, last} <= {*own} else 1
        cost = CUT_COST * share * abs(z[first] - z[last]) * np.sqrt(whole_area)
        gain = part.hull_area - sum(piece.hull_area for piece in pieces) - cost
        if gain > best[0] and min(piece.area for piece in pieces) > 0:
            chord = np.linspace(z[first], z[last], 9)[1:-1]
            if all(cv2.pointPolygonTest(outline, (point.real, point.imag), False) >= 0 for point in chord):
                best = (gain, pieces)
    return best


def _across(z: NDArray[np.complex128], hollow: int, halved: bool) -> list[int]:
    """Where a cut from a hollow may end: at the nearest point opposite, or in line with a side, or on the axis."""
    before, after = z.take([hollow - 6, hollow + 6], mode="wrap")
    offsets, ends = z - z[hollow], [int(np.abs(z - 1j * z[hollow].imag).argmin())] if halved else []
    for heading, degrees in ((1j * (after - before), 65), (z[hollow] - before, 8), (z[hollow] - after, 8)):
        ahead = (np.abs(np.angle(offsets * np.conj(heading))) < np.radians(degrees)) & (offsets != 0)
        ends.append(int(np.where(ahead, np.abs(offsets), np.inf).argmin()) if ahead.any() else hollow)
    return ends
