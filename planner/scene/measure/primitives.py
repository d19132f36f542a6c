"""The circle, ellipse, rectangle, triangle or regular polygon that a silhouette resembles."""

from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from planner.scene.measure.curves import (
    CIRCLE,
    Points,
    area,
    as_complex,
    closed,
    distance_to_segment,
    from_complex,
    resampled,
)
from planner.scene.measure.silhouette import Silhouette

RESEMBLES = 0.85
"""The least intersection over union."""
TRIANGLE_EDGES = 12
NEAR_TIE = 0.035
"""An ellipse must beat the circle by this much."""

POLYGONS = {5: "pentagon", 6: "hexagon", 8: "octagon"}
SHARPNESS = 0.55
"""A regular polygon's swell is at least this share of a sharp polygon's."""
LEAST_SWELL = 0.55
"""Pixels. The steps of a small disc's edge make as much."""
CLOSER = 0.82
"""The contour strays from the polygon by at most this share of what it strays from its ellipse."""
STRAY = 0.026
"""And by at most this share of the radius, as a root mean square."""
_TRIANGLE_SINE, _POLYGON_SINE = 0.01, 0.1
"""Two sides whose angle has a smaller sine are parallel, and make no corner."""
_SAMPLES = 240


@dataclass(frozen=True, eq=False)
class Primitive:
    name: str
    polygon: Points
    """Clockwise: its corners, or many points of its curve."""
    overlap: float
    """Intersection over union with the silhouette."""

    @property
    def round(self) -> bool:
        return self.name in ("circle", "ellipse")


def fits(silhouette: Silhouette) -> list[Primitive]:
    """Each primitive, fitted and given the silhouette's own area."""
    variances, vectors = np.linalg.eigh(silhouette.covariance)
    hull = cv2.convexHull(silhouette.polygon.astype(np.float32))
    shapes = {
        "circle": CIRCLE + silhouette.centroid,
        "ellipse": CIRCLE * np.sqrt(np.maximum(variances, 1e-6)) @ vectors.T + silhouette.centroid,
        "rectangle": cv2.boxPoints(cv2.minAreaRect(hull)).astype(float),
        "triangle": _enclosing_triangle(hull[:, 0].astype(float)),
    }
    polygons = {name: _with_area(shape, silhouette.area) for name, shape in shapes.items()}
    return [Primitive(name, polygon, silhouette.overlap(polygon)) for name, polygon in polygons.items()]


def primitive(silhouette: Silhouette) -> Primitive | None:
    """The best fit, if it is good enough."""
    if (corners := regular_polygon(silhouette)) is not None:
        return Primitive(POLYGONS[len(corners)], corners, silhouette.overlap(corners))
    good = [fit for fit in fits(silhouette) if fit.overlap >= RESEMBLES]
    return max(good, key=lambda fit: fit.overlap + NEAR_TIE * (fit.name == "circle"), default=None)


def _enclosing_triangle(hull: Points) -> Points:
    """The smallest whose sides lie along long edges of a clockwise hull. OpenCV's own finds none for some hulls."""
    corners = as_complex(hull)
    edges = np.roll(corners, -1) - corners
    longest = -1j * edges[np.argsort(-np.abs(edges), kind="stable")[:TRIANGLE_EDGES]]
    # A rectangle has no three edges that close, so an upright triangle's sides are always on offer.
    angles = np.sort(np.append(np.angle(longest), np.radians([-150, -30, 90])))
    normals = np.exp(1j * angles)
    offsets = (corners * normals[:, None].conj()).real.max(axis=1)
    sides = np.array(list(combinations(range(len(normals)), 3)))
    following = np.roll(sides, -1, axis=1)
    sines = np.sin(angles[following] - angles[sides])
    sides, following, sines = (rows[(sines > _TRIANGLE_SINE).all(axis=1)] for rows in (sides, following, sines))
    triangles = 1j * (offsets[following] * normals[sides] - offsets[sides] * normals[following]) / sines
    return from_complex(triangles[(triangles.conj() * np.roll(triangles, -1, axis=1)).imag.sum(axis=1).argmin()])


def _with_area(polygon: Points, wanted: float) -> Points:
    centre, own = polygon.mean(axis=0), area(polygon)
    scaled = centre + (polygon - centre) * np.sqrt(wanted / max(abs(own), 1e-9))
    return scaled if own > 0 else scaled[::-1]


def regular_polygon(silhouette: Silhouette) -> Points | None:
    """Its corners, clockwise, if it is one of `POLYGONS`, seen from any side.

    An octagon overlaps its circle by 96%, as a coin's mask does, so overlap cannot tell the two apart. What does is
    that a polygon's radius swells evenly, once for each corner.
    """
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
    if np.abs(crossings[:, 2]).min() < _POLYGON_SINE:
        return corners
    view = cv2.findHomography(regular, crossings[:, :2] / crossings[:, 2:])[0]
    return corners if view is None else cv2.perspectiveTransform(regular[None], view)[0].astype(float)
