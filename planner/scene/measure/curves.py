"""Polylines as (N, 2) arrays: resampling, Ramer-Douglas-Peucker, and the curvature corrected moving average."""

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]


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
    edge = complex(*(end - start))
    z = as_complex(points - start)
    along = np.clip((z / edge).real, 0, 1) if edge else 0.0
    return np.abs(z - along * edge)


def distances(points: Points, others: Points) -> NDArray[np.float64]:
    """From each point to the nearest of the others."""
    return np.abs(as_complex(points)[:, None] - as_complex(others)).min(axis=1)


def significance(points: Points, floor: float) -> NDArray[np.float64]:
    """For each point, the tolerance below which Ramer-Douglas-Peucker keeps it; 0 where that is under `floor`.

    One pass thus serves every tolerance. The ends are always kept.
    """
    ranks = np.zeros(len(points))
    ranks[[0, -1]] = np.inf
    spans = [(0, len(points) - 1, np.inf)]
    while spans:
        first, last, ceiling = spans.pop()
        if last - first < 2:
            continue
        distances = distance_to_segment(points[first + 1 : last], points[first], points[last])
        farthest = first + 1 + int(distances.argmax())
        if distances.max() > floor:
            ranks[farthest] = rank = min(distances.max(), ceiling)
            spans += [(first, farthest, rank), (farthest, last, rank)]
    return ranks


def ccma(loop: Points, smoothing: int = 2, correction: int = 1) -> Points:
    """Smooth an evenly spaced loop without shrinking its bends (Steinecker and Wuensche, 2023).

    A moving average pulls a circle's points inwards by a factor that its angular step gives. Each averaged point is
    pushed back out by that factor for its local circle. The arguments are the two windows' half widths.
    """
    z = _averaged(as_complex(loop), smoothing)
    before, after = z - np.roll(z, 1), np.roll(z, -1) - z
    turn = np.angle(after * before.conj())
    offsets, weights = _window(smoothing)
    # Past this, a bend is a corner and no circle: the correction would throw the point far out.
    shrinkage = np.maximum(np.cos(np.outer(turn, offsets)) @ weights, 0.6)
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


def _window(half_width: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    offsets = np.arange(-half_width, half_width + 1)
    weights = np.hanning(2 * half_width + 3)[1:-1]
    return offsets, weights / weights.sum()


def _averaged(loop: NDArray[np.complex128], half_width: int) -> NDArray[np.complex128]:
    """A moving average round a loop, with a Hann window."""
    offsets, weights = _window(half_width)
    return loop.take(np.arange(len(loop))[:, None] + offsets, mode="wrap") @ weights
