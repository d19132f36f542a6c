"""From a dense curve to a hand's strokes: the straight edges and arcs that show the most of it for their time.

Each stretch between two of the curve's key points can be drawn as an edge or as a circular arc. Either misses the
curve by some amount and takes some time. For a given price of time, the best chain of them is a shortest path.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.scene.measure.curves import Points, arc_lengths, as_complex, from_complex, simplified, turning
from schemas.pace import edge_seconds

PRICES = tuple(7e-5 * 1.45**step for step in range(20))
"""What a second is worth in squared error along the curve, with the drawing's longer side as 1. From fine to coarse."""
FINEST = 0.004
MAX_KEYS = 30
CORNER_DEGREES = 18.0
MIN_SWEEP, MAX_SWEEP = np.radians(28), np.radians(200)
SHORTEST = 0.04
"""A piece shorter than this share of the drawing, such as a bevel on a corner, looks like a stutter."""
LEAST_BOW = 0.9
"""Centimetres. A flatter arc would be lost in rounding."""
ARC_STEP = np.radians(48)
"""An arc gets a point at least this often, so that any spline through them stays on it."""
KINK = np.radians(32)
"""Two pieces that meet at less than this flow into one another."""
LONG_EDGE = 0.25
"""A longer straight edge is ruled even between arcs, since a spline would bow it."""

_SWEEPS = np.linspace(1e-3, 1.5 * np.pi, 200)
_BULGES = (_SWEEPS - np.sin(_SWEEPS)) / (8 * np.sin(_SWEEPS / 2) ** 2)
"""The area between an arc and its chord of length 1."""
_LENGTHS = np.linspace(0, 250, 126)
_SECONDS = np.array([edge_seconds(length) for length in _LENGTHS])


class Run(NamedTuple):
    points: Points
    smooth: bool


class Piece(NamedTuple):
    start: complex
    end: complex
    sweep: float
    """The change of heading along it, in radians. A straight edge has none."""

    def heading(self, at: float) -> complex:
        return (self.end - self.start) * np.exp(1j * self.sweep * (at - 0.5))

    def points(self) -> list[complex]:
        """All but its start."""
        if not self.sweep:
            return [self.end]
        shares = np.linspace(0, 1, 1 + max(2, int(np.ceil(abs(self.sweep) / ARC_STEP))))[1:-1]
        bow = np.expm1(1j * self.sweep * shares) / np.expm1(1j * self.sweep)
        return [*(self.start + (self.end - self.start) * bow), self.end]


class Pen:
    def __init__(
        self, curve: Points, span: float, scale: float, weights: NDArray[np.float64] | None = None, ruled: bool = False
    ) -> None:
        """`span` is the drawing's longer side, `scale` makes centimetres, and `weights` favour some points.

        A `ruled` pen draws no arcs.
        """
        keys = _keys(curve, span)
        shares = np.gradient(arc_lengths(curve)) * (1 if weights is None else weights) / span**3
        self._span, self._keys = span, as_complex(curve[keys])
        first, last = np.triu_indices(len(keys), 1)
        sweeps, errors, lengths = _fits(as_complex(curve), shares, keys[first], keys[last])
        errors[1, ruled | (lengths[0] * scale * np.abs(np.tan(sweeps[1] / 4)) / 2 < LEAST_BOW)] = np.inf
        errors += PRICES[-1] * (lengths < SHORTEST * span)
        edges = 1 + np.abs(sweeps) / (np.pi / 2)  # as `schemas.pace` counts them
        self._sweeps, self._errors, self._seconds = np.full((3, 2, len(keys), len(keys)), np.inf)
        self._sweeps[:, first, last], self._errors[:, first, last] = sweeps, errors
        self._seconds[:, first, last] = edges * np.interp(lengths * scale / edges, _LENGTHS, _SECONDS)

    def runs(self, price: float) -> list[Run]:
        """Strokes that carry on from one another."""
        groups: list[list[Piece]] = []
        for piece in self._pieces(price):
            if groups and self._flows(groups[-1][-1], piece):
                groups[-1].append(piece)
            else:
                groups.append([piece])
        runs: list[tuple[list[complex], bool]] = []
        for group in groups:
            points = [point for piece in group for point in piece.points()]
            if len(points) == 1 and runs and not runs[-1][1]:
                runs[-1][0].extend(points)
            else:
                runs.append(([group[0].start, *points], len(points) > 1))
        return [Run(from_complex(np.array(points)), smooth) for points, smooth in runs]

    def _pieces(self, price: float) -> list[Piece]:
        costs = self._errors + price * self._seconds
        kinds, cheapest = costs.argmin(axis=0), costs.min(axis=0)
        total, previous = np.zeros(len(self._keys)), [0]
        for key in range(1, len(total)):
            options = total[:key] + cheapest[:key, key]
            previous.append(int(options.argmin()))
            total[key] = options[previous[key]]
        pieces, last = [], len(total) - 1
        while last:
            first = previous[last]
            pieces.append(Piece(self._keys[first], self._keys[last], self._sweeps[kinds[first, last], first, last]))
            last = first
        return pieces[::-1]

    def _flows(self, a: Piece, b: Piece) -> bool:
        ruled = any(not piece.sweep and abs(piece.end - piece.start) > LONG_EDGE * self._span for piece in (a, b))
        return bool(a.sweep or b.sweep) and not ruled and abs(np.angle(b.heading(0) * np.conj(a.heading(1)))) < KINK


def _keys(curve: Points, span: float) -> NDArray[np.int64]:
    """Where a piece may end: what Ramer-Douglas-Peucker ranks highest, and the tips of corners, which it can miss."""
    ranked, bends = simplified(curve, FINEST * span, MAX_KEYS), np.abs(turning(curve, 2, loop=False))
    tips = np.flatnonzero((bends > CORNER_DEGREES) & (bends > np.roll(bends, 1)) & (bends >= np.roll(bends, -1)))
    return np.union1d(ranked, tips[np.argsort(-bends[tips], kind="stable")[: MAX_KEYS // 3]])


def _fits(z: NDArray, shares: NDArray, first: NDArray, last: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    """The sweep, error and length of each stretch as an edge (row 0), and as the arc that encloses its area (row 1)."""
    chords = z[last] - z[first]
    lengths = np.maximum(np.abs(chords), 1e-9)
    swept = np.concatenate([[0.0], np.cumsum((z[:-1].conj() * z[1:]).imag)])
    bulges = (swept[last] - swept[first] + (z[last].conj() * z[first]).imag) / 2 / lengths**2
    sweeps = np.copysign(np.interp(np.abs(bulges), _BULGES, _SWEEPS), bulges)
    # Every stretch is sampled at the same number of points, in a frame where its chord runs from -1/2 to 1/2.
    bounds = np.linspace(first, last + 1, 17, axis=1)
    mass = np.diff(np.interp(bounds, np.arange(len(z) + 1), np.concatenate([[0.0], np.cumsum(shares)])))
    samples = np.interp((bounds[:, 1:] + bounds[:, :-1] - 1) / 2, np.arange(len(z)), z)
    local = (samples - (z[first] + z[last])[:, None] / 2) * np.exp(-1j * np.angle(chords))[:, None] / lengths[:, None]
    off_edge = np.hypot(np.maximum(np.abs(local.real) - 0.5, 0), local.imag)
    radii = 0.5 / np.abs(np.sin(sweeps / 2))
    off_arc = np.abs(np.abs(local - 0.5j / np.tan(sweeps / 2)[:, None]) - radii[:, None])
    errors = (np.stack([off_edge, off_arc]) ** 2 * mass).sum(axis=2) * lengths**2
    errors[1, (np.abs(sweeps) > MAX_SWEEP) | (np.abs(sweeps) < MIN_SWEEP)] = np.inf
    errors[:, np.abs(chords) < 1e-6 * np.ptp(np.abs(z - z[0]))] = np.inf  # a loop never shrinks to a point
    return np.stack([0 * sweeps, sweeps]), errors, np.stack([lengths, lengths * radii * np.abs(sweeps)])


def densified(polyline: Points, count: int = 160) -> Points:
    """About `count` points along a polyline, among them all its own."""
    along = arc_lengths(polyline)
    steps = np.union1d(np.linspace(0, along[-1], count), along)
    return np.column_stack([np.interp(steps, along, values) for values in polyline.T])
