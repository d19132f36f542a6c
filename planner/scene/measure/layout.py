"""How several things are arranged: in lines, in a ring or an arc, or scattered."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from planner.scene.measure.curves import CIRCLE, Points, as_complex, distance_to_segment, from_complex

LINE_DEGREES = 5.0
"""Seen from a line's far end, no member is farther off it than this."""
ROW_DEGREES = 1.5
"""Tried first, since five degrees along a long row of a grid take in the next row too."""
MAX_GAP = 0.7
"""No gap in a line takes more than this share of its length."""
RING_TOLERANCE = 0.16
"""As a share of the radius."""
ARC_TOLERANCE = 0.03
"""As a share of the group's longer side."""
NEARLY_ALL = 0.9
"""The share that rows, or two lines at an angle, must account for."""
LEAST_ROUND, LEAST_SQUASHED, LEAST_IN_TWO_LINES = 5, 7, 7
"""The fewest things that make a ring or an arc, a ring seen from the side, and two lines at an angle."""
MAX_RING_GAP, LEAST_SWEEP = np.radians(125), np.radians(45)
"""The widest gap in a ring, and the least that an arc goes round."""
PARALLEL = 0.17
"""The sine of the widest angle between two rows."""
ROW_SPACING = 0.4
"""Two rows lie apart by this share of the distance between neighbours in one."""
EXPLAINED = 0.7
"""The share of the things that lines or a ring must account for."""


@dataclass(frozen=True, eq=False)
class Group:
    members: tuple[int, ...]
    """Indices of the centres, in order along the path."""
    path: Points
    """A line's two ends, or many points clockwise along a ring or an arc."""


@dataclass(frozen=True, eq=False)
class Layout:
    kind: Literal["line", "ring", "arc", "scatter"]
    groups: tuple[Group, ...] = ()
    """The lines, fullest first, or the one ring or arc."""


def layout(centres: Points) -> Layout:
    """Any crowd holds some three in a line, so a pattern counts only if it accounts for most of the things."""
    total, circle = len(centres), ring(centres)
    pattern = _pattern(lines(centres, ROW_DEGREES), total)
    if _count(pattern) < NEARLY_ALL * total or len(pattern) < 2:
        pattern = _pattern(lines(centres), total)
    if circle and not (pattern and len(pattern) <= 2 and _count(pattern) >= len(circle.members) > 4 * len(pattern)):
        return Layout("ring", (circle,))
    if (bow := arc(centres)) and not (len(pattern) == 1 and _count(pattern) == total):
        return Layout("arc", (bow,))
    return Layout("line", tuple(pattern)) if pattern else Layout("scatter")


def lines(centres: Points, degrees: float = LINE_DEGREES) -> list[Group]:
    """Lines of three or more. The fullest is taken out first, and the rest searched again."""
    z = as_complex(centres)
    first, last = np.triu_indices(len(z), 1)
    apart = z[first] != z[last]
    first, last = first[apart], last[apart]
    local = (z - z[first, None]) / (z[last] - z[first])[:, None]  # each pair becomes 0 and 1
    between = np.abs(local.real - 0.5) <= 0.5 + 1e-9
    on_line = between & (np.abs(local.imag) <= np.tan(np.radians(degrees)) * (0.5 + np.abs(local.real - 0.5)))
    deviation = np.abs(local.imag) * on_line
    free, usable, found = np.ones(len(z)), np.ones(len(first), bool), []
    counts, errors = on_line @ free, deviation @ free
    while (usable := usable & (counts >= 3)).any():
        best = int(np.where(usable, counts - errors / np.maximum(counts, 1), 0).argmax())
        members = np.flatnonzero(on_line[best] * free)
        members = members[local[best, members].real.argsort()]
        usable[best] = False
        if np.diff(local[best, members].real).max() <= MAX_GAP:
            found.append(Group(tuple(members.tolist()), _fitted_line(centres[members])))
            free[members] = 0
            usable &= free[first] * free[last] > 0
            counts, errors = counts - on_line[:, members].sum(axis=1), errors - deviation[:, members].sum(axis=1)
    return found


def ring(centres: Points) -> Group | None:
    """Five or more round a circle, or seven or more round an ellipse, as a ring looks from the side."""
    for squashed, least in ((False, LEAST_ROUND), (True, LEAST_SQUASHED)):
        members = np.arange(len(centres))
        while len(members) >= max(least, EXPLAINED * len(centres)):
            centre, axes = _fitted_ring(centres[members], squashed)
            local = as_complex((centres[members] - centre) @ np.linalg.pinv(axes))
            error = np.abs(np.abs(local) - 1)
            # Choosing which to leave out makes a ring easier to see in a crowd, so the rest must fit better.
            if error.max() > RING_TOLERANCE * (1 if len(members) == len(centres) else 0.5):
                members = np.delete(members, error.argmax())
                continue
            angles = np.sort(np.angle(local))
            if np.diff(angles, append=angles[0] + 2 * np.pi).max() > MAX_RING_GAP:
                break
            path = CIRCLE @ axes + centre
            return Group(tuple(members[np.angle(local).argsort()].tolist()), path)
    return None


def arc(centres: Points) -> Group | None:
    """Five or more, all of them, along a part of a circle."""
    if len(centres) < LEAST_ROUND:
        return None
    centre, axes = _fitted_ring(centres, squashed=False)
    local = as_complex(centres - centre)
    angles = np.angle(local * local.mean().conj())
    order, sweep = angles.argsort(), np.ptp(angles)
    close = np.abs(np.abs(local) - axes[0, 0]).max() < ARC_TOLERANCE * np.ptp(centres, axis=0).max()
    if not close or sweep < LEAST_SWEEP or np.diff(angles[order]).max() > sweep / 2:
        return None
    path = axes[0, 0] * np.exp(1j * (np.linspace(angles.min(), angles.max(), 37) + np.angle(local.mean())))
    return Group(tuple(order.tolist()), from_complex(path) + centre)


def _pattern(found: list[Group], total: int) -> list[Group]:
    """One line, parallel lines (a grid's rows), or two full lines at an angle."""
    if not found:
        return []
    headings = [complex(*(group.path[1] - group.path[0])) for group in found]
    parallel = [g for g, h in zip(found, headings, strict=True) if abs(np.sin(np.angle(h / headings[0]))) < PARALLEL]
    if len(parallel) == 1 and len(found) > 1 and _count(found[:2]) >= max(LEAST_IN_TWO_LINES, NEARLY_ALL * total):
        return found[:2]
    apart = all(_apart(a, b) for a, b in combinations(parallel, 2))
    return parallel if apart and _count(parallel) >= EXPLAINED * total else []


def _apart(a: Group, b: Group) -> bool:
    """Whether two lines leave clear space between them, as rows do and strips of a crowd do not."""
    spacing = np.linalg.norm(a.path[1] - a.path[0]) / (len(a.members) - 1)
    return bool(distance_to_segment(b.path.mean(axis=0), *a.path) > ROW_SPACING * spacing)


def _count(groups: list[Group]) -> int:
    return sum(len(group.members) for group in groups)


def _fitted_line(points: Points) -> Points:
    centre = points.mean(axis=0)
    direction = np.linalg.svd(points - centre, full_matrices=False)[2][0]
    return centre + np.outer((points[[0, -1]] - centre) @ direction, direction)


def _fitted_ring(points: Points, squashed: bool) -> tuple[Points, Points]:
    """The centre, and the matrix that takes the unit circle to the ring: a least-squares circle after whitening."""
    mean, stretch = points.mean(axis=0), np.eye(2)
    if squashed:
        variances, vectors = np.linalg.eigh(np.cov(points.T))
        stretch = vectors * np.sqrt(np.maximum(variances, variances[1] / 25 + 1e-9)) @ vectors.T
    local = (points - mean) @ np.linalg.inv(stretch)
    solution = np.linalg.lstsq(np.column_stack([2 * local, np.ones(len(local))]), (local**2).sum(axis=1))[0]
    radius = np.linalg.norm(local - solution[:2], axis=1).mean()
    return mean + solution[:2] @ stretch, radius * stretch
