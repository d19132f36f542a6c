"""The rectangle of which a four-sided mask is a view."""

import numpy as np

from planner.scene.measure.axes import symmetry
from planner.scene.measure.completion import quadrilateral
from planner.scene.measure.curves import Points, as_complex, closed, distances, resampled
from planner.scene.measure.silhouette import Silhouette

FILLS = 0.9
"""A four-sided mask overlaps its quadrilateral by this much, notches and all."""
SYMMETRIC, FILLS_IF_SYMMETRIC = 0.96, 0.965
"""What both sides of a symmetric mask lack is no notch: it may be an arch, or a house."""
ON_SIDES, NEAR = 0.75, 0.03
"""And this share of the quadrilateral's sides has the mask's edge within this share of the longer side."""
MAX_CONVERGENCE, MAX_SKEW = 22.0, 32.0
"""Degrees by which opposite sides may converge, and by which the figure may be sheared."""
UPRIGHT = 8.0
"""Degrees. A camera that is held level keeps upright edges within this of the vertical."""
FOCAL_LENGTH = 2.0
"""Assumed, in lengths of the thing's longer side: a thing that fills half of an ordinary photograph."""


def rectangle_seen(silhouette: Silhouette) -> float | None:
    """Its true width over its height, if it is plainly an upright rectangle seen from one side.

    Two upright sides give that away. A trapezoid with a level top and base may as well be a bucket or a roof.
    """
    corners = quadrilateral(silhouette.polygon)
    if corners is None or silhouette.overlap(corners) < FILLS:
        return None
    if silhouette.overlap(corners) < FILLS_IF_SYMMETRIC and symmetry(silhouette, within=3).score > SYMMETRIC:
        return None
    sides = resampled(closed(corners), 80)
    if np.mean(distances(sides, silhouette.contour) < NEAR * silhouette.span) < ON_SIDES:
        return None
    corners = np.roll(corners, -int(corners.sum(axis=1).argmin()), axis=0)
    # Turned so that all four head right, if it is seen square on.
    top, right, bottom, left = np.diff(as_complex(closed(corners))) * (1, -1j, -1, 1j)
    slopes, leans = np.degrees(np.angle([top, bottom])), np.degrees(np.angle([right, left]))
    plain = np.abs(leans).max() <= UPRIGHT and np.ptp(slopes) <= MAX_CONVERGENCE and abs(slopes.mean()) <= MAX_SKEW
    return _true_aspect(corners, silhouette.span) if plain else None


def _true_aspect(corners: Points, span: float) -> float:
    """The corners of a parallelogram in space satisfy a + c = b + d, which gives the distance along each one's ray."""
    rays = np.column_stack([corners - corners.mean(axis=0), np.full(4, FOCAL_LENGTH * span)])
    along = np.linalg.lstsq(rays[1:].T * (1, -1, 1), rays[0], rcond=None)[0]
    top_right, _, bottom_left = rays[1:] * along[:, None]
    return float(np.linalg.norm(top_right - rays[0]) / (np.linalg.norm(bottom_left - rays[0]) + 1e-9))
