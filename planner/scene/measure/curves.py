"""Polylines as (N, 2) arrays: resampling, Ramer-Douglas-Peucker, and the curvature corrected moving average."""

import numpy as np
from numpy.typing import NDArray

from bml_support.polylines import significance

Points = NDArray[np.float64]

LEAST_SHRINKAGE = 0.6
"""A bend that averaging shrinks further is a corner and no circle: the correction would throw the point far out."""


def as_complex(points: Points) -> NDArray[np.complex128]:
    return points[..., 0] + 1j * points[..., 1]


def from_complex(numbers: NDArray[np.complexfloating]) -> Points:
    return np.stack([numbers.real, numbers.imag], axis=-1)


CIRCLE = from_complex(np.exp(2j * np.pi * np.arange(72) / 72))
"""Of radius 1, clockwise from its right."""


def rectangle(width: float, height: float) -> Points:
    """Its corners, clockwise from the origin."""
    return np.array([(0, 0), (width, 0), (width, height), (0, height)], float)


def rotated(points: Points, degrees: float) -> Points:
    """Turned about the origin, clockwise as a picture is seen."""
    return from_complex(as_complex(points) * np.exp(1j * np.radians(degrees)))


def closed(points: Points) -> Points:
    return np.vstack([points, points[:1]])


def area(polygon: Points) -> float:
    """Positive when the polygon runs clockwise as a picture is seen."""
    z = as_complex(polygon)
    return float((z[:-1].conj() * z[1:]).imag.sum() + (z[-1].conj() * z[0]).imag) / 2


def arc_lengths(points: Points) -> NDArray[np.float64]:
    """The distance along the line to each point."""
    return np.concatenate([[0.0], np.cumsum(np.abs(np.diff(as_complex(points))))])


def resampled(points: Points, count: int) -> Points:
    """Evenly spaced points from the first to the last."""
    along = arc_lengths(points)
    return from_complex(np.interp(np.linspace(0, along[-1], count), along, as_complex(points)))


def distance_to_segment(points: Points, start: Points, end: Points) -> NDArray[np.float64]:
    return _off_edge(as_complex(points - start), as_complex(end - start))


def distances(points: Points, others: Points) -> NDArray[np.float64]:
    """From each point to the nearest of the others."""
    return np.abs(as_complex(points)[:, None] - as_complex(others)).min(axis=1)


def simplified(points: Points, tolerance: float, most: int | None = None) -> NDArray[np.int64]:
    """The indices, in order, that Ramer-Douglas-Peucker keeps; or the `most` significant of them."""
    # On a grid of pixels many points tie, so the rounding of this very distance decides which are kept.
    ranks = significance(points, tolerance, distance_to_segment)
    return np.sort(np.argsort(-ranks, kind="stable")[: np.count_nonzero(ranks)][:most])


def simplified_polygon(polygon: Points, tolerance: float) -> Points:
    """The corners that Ramer-Douglas-Peucker keeps. It starts from the one farthest out, which is a true corner."""
    start = int(np.abs(as_complex(polygon - polygon.mean(axis=0))).argmax())
    loop = closed(np.roll(polygon, -start, axis=0))
    return loop[simplified(loop, tolerance)[:-1]]


def ccma(loop: Points, smoothing: int = 2, correction: int = 1) -> Points:
    """Smooth an evenly spaced loop without shrinking its bends (Steinecker and Wuensche, 2023).

    A moving average pulls a circle's points inwards by a factor that its angular step gives. Each averaged point is
    pushed back out by that factor for its local circle. The arguments are the two windows' half widths.
    """
    z = _averaged(as_complex(loop), smoothing)
    before, after = z - np.roll(z, 1), np.roll(z, -1) - z
    turn = np.angle(after * before.conj())
    offsets, weights = _window(smoothing)
    shrinkage = np.maximum(np.cos(np.outer(turn, offsets)) @ weights, LEAST_SHRINKAGE)
    chord = before + after
    outwards = -1j * chord * np.divide(1, 2 * np.sin(turn), out=np.zeros_like(turn), where=np.abs(np.sin(turn)) > 1e-6)
    outwards[np.abs(turn) > np.pi / 2] = 0
    return from_complex(z + _averaged(outwards * (1 / shrinkage - 1), correction))


def turning(points: Points, reach: int, *, loop: bool) -> NDArray[np.float64]:
    """The change of heading at each point, in degrees, between the points `reach` before and after it.

    Positive is clockwise as a picture is seen. The ends of an open line have none.
    """
    z, index = as_complex(points), np.arange(len(points))
    before, after = (z.take(index + step, mode="wrap" if loop else "clip") for step in (-reach, reach))
    bend = (after - z) * (z - before).conj()
    return np.where(bend == 0, 0.0, np.degrees(np.angle(bend)))


def _off_edge(z: NDArray[np.complex128], edges: NDArray[np.complex128]) -> NDArray[np.float64]:
    """The distance of each point from an edge that starts at the origin, and that may have no length."""
    along = np.clip((z / np.where(edges == 0, 1, edges)).real, 0, 1)
    return np.abs(z - along * edges)


def _window(half_width: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    offsets = np.arange(-half_width, half_width + 1)
    weights = np.hanning(2 * half_width + 3)[1:-1]
    return offsets, weights / weights.sum()


def _averaged(loop: NDArray[np.complex128], half_width: int) -> NDArray[np.complex128]:
    """A moving average round a loop, with a Hann window."""
    offsets, weights = _window(half_width)
    return loop.take(np.arange(len(loop))[:, None] + offsets, mode="wrap") @ weights
