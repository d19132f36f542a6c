"""Regular polygons, seen from any side, in masks whose corners are rounded.

An octagon overlaps its circle by 96%, as a coin's mask does, so overlap cannot tell the two apart. What does is that
a polygon's radius swells evenly, once for each corner.
"""

import cv2
import numpy as np

from planner.scene.measure.curves import (
    Points,
    as_complex,
    closed,
    distance_to_segment,
    from_complex,
    resampled,
)
from planner.scene.measure.silhouette import Silhouette

POLYGONS = {5: "pentagon", 6: "hexagon", 8: "octagon"}
SHARPNESS = 0.55
"""The swell is at least this share of a sharp polygon's."""
LEAST_SWELL = 0.55
"""Pixels. The steps of a small disc's edge make as much."""
CLOSER = 0.82
"""The contour strays from the polygon by at most this share of what it strays from its ellipse."""
STRAY = 0.026
"""And by at most this share of the radius, as a root mean square."""
_SAMPLES = 240


def regular_polygon(silhouette: Silhouette) -> Points | None:
    """Its corners, clockwise, if it is one of `POLYGONS`."""
    variances, vectors = np.linalg.eigh(silhouette.covariance)
    radii = 2 * np.sqrt(np.maximum(variances, 1e-6))
    stretch = vectors * radii @ vectors.T  # takes the unit circle to the silhouette's ellipse
    edge = resampled(closed(silhouette.polygon), _SAMPLES + 1)[:-1] - silhouette.centroid
    points = edge @ np.linalg.inv(stretch)
    z = as_complex(points)
    radius = np.interp(np.arange(_SAMPLES) * 2 * np.pi / _SAMPLES, np.angle(z), np.abs(z), period=2 * np.pi)
    swells = np.fft.rfft(radius) * 2 / _SAMPLES
    sides = 5 + int(np.abs(swells[5:20]).argmax())  # Perspective itself gives swells of three and four.
    swell = abs(swells[sides])
    if sides not in POLYGONS or swell < SHARPNESS * 2 / (sides**2 - 1) or swell * radii.mean() < LEAST_SWELL:
        return None
    regular = from_complex(np.exp(1j * (2 * np.pi * np.arange(sides) - np.angle(swells[sides])) / sides))
    corners = regular
    for _ in range(4):
        corners = _refitted(regular, corners, points)
    stray = np.sqrt(np.mean(_to_sides(points, corners).min(axis=0) ** 2))
    return corners @ stretch + silhouette.centroid if stray < min(CLOSER * radius.std(), STRAY) else None


def _to_sides(points: Points, corners: Points) -> Points:
    """(sides, points): the distances."""
    return np.array([distance_to_segment(points, *side) for side in zip(corners, np.roll(corners, -1, 0), strict=True)])


def _refitted(regular: Points, corners: Points, points: Points) -> Points:
    """The view of the regular polygon that best follows a line through the points along each side."""
    nearest, lines = _to_sides(points, corners).argmin(axis=0), []
    for side in range(len(corners)):
        if len(own := points[nearest == side]) < 4:
            return corners
        dx, dy, x, y = cv2.fitLine(own.astype(np.float32), cv2.DIST_L2, 0, 0.01, 0.01).ravel()
        lines.append((dy, -dx, dx * y - dy * x))
    crossings = np.cross(np.roll(lines, 1, axis=0), lines)
    if np.abs(crossings[:, 2]).min() < 0.1:
        return corners
    view = cv2.findHomography(regular, crossings[:, :2] / crossings[:, 2:])[0]
    return corners if view is None else cv2.perspectiveTransform(regular[None], view)[0].astype(float)
