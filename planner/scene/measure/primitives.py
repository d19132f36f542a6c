"""The circle, ellipse, rectangle, triangle or regular polygon that a silhouette resembles."""

from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from planner.scene.measure.curves import CIRCLE, Points, area, as_complex, from_complex
from planner.scene.measure.polygons import POLYGONS, regular_polygon
from planner.scene.measure.silhouette import Silhouette

RESEMBLES = 0.85
"""The least intersection over union."""
TRIANGLE_EDGES = 12
NEAR_TIE = 0.035
"""An ellipse must beat the circle by this much."""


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
    sides, following, sines = (rows[(sines > 0.01).all(axis=1)] for rows in (sides, following, sines))
    triangles = 1j * (offsets[following] * normals[sides] - offsets[sides] * normals[following]) / sines
    return from_complex(triangles[(triangles.conj() * np.roll(triangles, -1, axis=1)).imag.sum(axis=1).argmin()])


def _with_area(polygon: Points, wanted: float) -> Points:
    centre, own = polygon.mean(axis=0), area(polygon)
    scaled = centre + (polygon - centre) * np.sqrt(wanted / max(abs(own), 1e-9))
    return scaled if own > 0 else scaled[::-1]
