"""The circle, ellipse, rectangle or triangle that a silhouette resembles."""

from dataclasses import dataclass

import cv2
import numpy as np

from planner.scene.measure.curves import Points, area, from_complex
from planner.scene.measure.silhouette import Silhouette

RESEMBLES = 0.85
"""The least intersection over union."""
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
    circle = from_complex(np.exp(2j * np.pi * np.arange(72) / 72))
    hull = cv2.convexHull(silhouette.polygon.astype(np.float32))
    shapes = {
        "circle": circle + silhouette.centroid,
        "ellipse": circle * np.sqrt(np.maximum(variances, 1e-6)) @ vectors.T + silhouette.centroid,
        "rectangle": cv2.boxPoints(cv2.minAreaRect(hull)).astype(float),
        "triangle": _enclosing_triangle(hull),
    }
    polygons = {name: _with_area(shape, silhouette.area) for name, shape in shapes.items()}
    return [Primitive(name, polygon, silhouette.overlap(polygon)) for name, polygon in polygons.items()]


def primitive(silhouette: Silhouette) -> Primitive | None:
    """The best fit, if it is good enough."""
    good = [fit for fit in fits(silhouette) if fit.overlap >= RESEMBLES]
    return max(good, key=lambda fit: fit.overlap + NEAR_TIE * (fit.name == "circle"), default=None)


def _enclosing_triangle(hull: np.ndarray) -> Points:
    return np.asarray(cv2.minEnclosingTriangle(hull)[1], dtype=float).reshape(3, 2)


def _with_area(polygon: Points, wanted: float) -> Points:
    centre, own = polygon.mean(axis=0), area(polygon)
    scaled = centre + (polygon - centre) * np.sqrt(wanted / max(abs(own), 1e-9))
    return scaled if own > 0 else scaled[::-1]
