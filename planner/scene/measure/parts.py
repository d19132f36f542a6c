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
MAX_HOLLOWS = 10
PROTRUSION = 1.9
"""The way round a part is at least this many times the cut: a part stands out by more than a half circle does."""
LARGEST_LIMB = 0.15
FAR_TIP = 0.17
"""A thin polygon's far tip lies within this share of its outline from half way round."""
MIN_GAIN = 0.02
"""A cut gains what it takes out of the parts' convex hulls, as a share of the whole's area."""
CUT_COST, LIMB_REWARD = 0.09, 0.06
"""The cost of a cut's length, and the reward for a piece that stands out, by the side of a square of that area."""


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
        if found[part][0] < MIN_GAIN:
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
    tip = int(np.where(np.abs(index / len(z) - 0.5) < FAR_TIP, np.roll(spread, -start), np.inf).argmin())
    loop = closed(np.roll(polygon, -start, axis=0))
    sides = [as_complex(resampled(side, 80)) for side in (loop[: tip + 1], loop[tip:][::-1])]
    line = (sides[0] + sides[1])[::2] / 2
    for _ in range(2):  # round a bend the outer side is longer, and its even points lag
        line = np.mean([side[np.abs(line[:, None] - side).argmin(axis=1)] for side in sides], axis=0)
    middle = resampled(from_complex(np.append(line, sides[0][-1])), 40)
    return middle, abs(area(polygon)) / max(float(arc_lengths(middle)[-1]), 1e-9)


def _best_cut(part: Part, hollows: NDArray[np.int64], whole: float, halved: bool) -> tuple[float, tuple[Part, ...]]:
    """The gain of the best cut, as a share of the `whole` area, and the two pieces."""
    z, along = as_complex(part.polygon), arc_lengths(closed(part.polygon))
    own = np.flatnonzero(np.isin(part.indices, hollows)).tolist()
    pairs = {*combinations(own, 2), *((min(h, end), max(h, end)) for h in own for end in _across(z, h, halved))}
    best: tuple[float, tuple[Part, ...]] = (0.0, ())
    for first, last in sorted(pairs):
        cut, way_round = z[last] - z[first], along[last] - along[first]
        stands_out = min(way_round, along[-1] - way_round) - PROTRUSION * abs(cut)
        to_axis = halved and min(z[first].real, z[last].real) <= 0
        if stands_out <= 0 or not 3 < last - first < len(z) - 3 or (to_axis and abs(cut.imag) > abs(cut) / 2):
            continue
        lesser, greater = sorted(part.split(first, last), key=lambda piece: piece.area)
        if lesser.area <= 0:
            continue
        # A cut between two hollows explains both. One to the axis goes on to the hollow's mirror image.
        cost = CUT_COST * abs(cut) * (0.2 if to_axis else 0.6 if {first, last} <= {*own} else 1)
        # One leg of four hardly changes the hull, so a solid piece also earns by how far it stands out.
        reward = LIMB_REWARD * min(stands_out, np.sqrt(whole)) * (lesser.area / lesser.hull_area) ** 2
        reward *= lesser.area < LARGEST_LIMB * whole
        gain = max(part.hull_area - lesser.hull_area - greater.hull_area, 0) / whole + (reward - cost) / np.sqrt(whole)
        if gain > best[0] and _is_inside(part.polygon, z[first], z[last]):
            best = (gain, (lesser, greater))
    return best


def _is_inside(polygon: Points, start: complex, end: complex) -> bool:
    outline = polygon.astype(np.float32)
    return all(cv2.pointPolygonTest(outline, (p.real, p.imag), False) >= 0 for p in np.linspace(start, end, 9)[1:-1])


def _across(z: NDArray[np.complex128], hollow: int, halved: bool) -> list[int]:
    """Where a cut from a hollow may end: opposite it, in line with a side, across a limb beside it, or on the axis."""
    before, after = z.take([hollow - 6, hollow + 6], mode="wrap")
    offsets, ends = z - z[hollow], [int(np.abs(z - 1j * z[hollow].imag).argmin())] if halved else []
    sides, inwards = (z[hollow] - before, z[hollow] - after), 1j * (after - before)
    for heading, degrees in ((inwards, 65), (sides[0], 8), (sides[1], 8), (1j * sides[0], 20), (-1j * sides[1], 20)):
        ahead = (np.abs(np.angle(offsets * np.conj(heading))) < np.radians(degrees)) & (offsets != 0)
        ends.append(int(np.where(ahead, np.abs(offsets), np.inf).argmin()) if ahead.any() else hollow)
    return ends
