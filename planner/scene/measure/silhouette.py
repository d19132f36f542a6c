"""A mask made fit to measure: in one piece, without holes or specks, and with a smooth contour."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from planner.scene.measure.curves import Points, area, as_complex, ccma, closed, resampled, simplified_polygon
from planner.scene.thing import Mask

RASTER = 256
"""Overlaps are counted on a square of this many pixels, of which the thing's longer side takes `SPAN`."""
SPAN = 200
CONTOUR_POINTS = 200
STEP = 0.8
"""Pixels. An edge that strays by less is straight, and only looks like stairs."""
MAX_PIECES = 12
SHORE = (1.25, 0.06)
"""A bridge joins what lies within so many times the least gap, plus this share of the smaller piece's length."""
SPECK = 0.05
"""A piece smaller than this share of the largest is noise."""
STRAY = 2.0
"""So is a piece farther from the rest than this many times its own length."""


@dataclass(frozen=True, eq=False)
class Silhouette:
    polygon: Points
    """The boundary of the mask's pixels, after Ramer-Douglas-Peucker has taken out their steps. Clockwise."""

    @classmethod
    def from_mask(cls, mask: Mask) -> "Silhouette":
        x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
        # Borders run through pixel centres. Enlarged, a small mask keeps its area and a hairline gets some.
        zoom = max(2, min(8, 2 * SPAN // max(width, height)))
        crop = mask[y : y + height, x : x + width].view(np.uint8)
        canvas = cv2.resize(crop, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_NEAREST)
        border = _joined(canvas)
        tolerance = min(STEP * zoom, cv2.contourArea(border) / cv2.arcLength(border, True) / 2)
        polygon = (simplified_polygon(border[:, 0].astype(float), tolerance) + 0.5) / zoom + (x, y)
        return cls(polygon if area(polygon) > 0 else polygon[::-1])

    @cached_property
    def contour(self) -> Points:
        """Evenly spaced, smoothed and clockwise. The first point is not repeated."""
        return ccma(resampled(closed(self.polygon), CONTOUR_POINTS + 1)[:-1])

    @cached_property
    def span(self) -> float:
        """The longer side of its box."""
        return float(np.ptp(self.polygon, axis=0).max())

    @cached_property
    def area(self) -> float:
        return area(self.polygon)

    @cached_property
    def middle(self) -> Points:
        """Of its box."""
        return (self.polygon.min(axis=0) + self.polygon.max(axis=0)) / 2

    @cached_property
    def aspect(self) -> float:
        """The width of its box over the height."""
        width, height = np.maximum(np.ptp(self.polygon, axis=0), 1e-6)
        return float(width / height)

    @cached_property
    def solidity(self) -> float:
        """The share of its convex hull that it fills."""
        return self.area / max(self.hull.area, 1e-9)

    @cached_property
    def hull(self) -> "Silhouette":
        return Silhouette(cv2.convexHull(self.polygon.astype(np.float32))[:, 0].astype(float))

    @cached_property
    def centroid(self) -> Points:
        return np.array([self._moments["m10"], self._moments["m01"]]) / self._moments["m00"]

    @cached_property
    def covariance(self) -> Points:
        m = self._moments
        return np.array([[m["mu20"], m["mu11"]], [m["mu11"], m["mu02"]]]) / m["m00"]

    @cached_property
    def raster(self) -> NDArray[np.uint8]:
        return self.fill(self.polygon)

    def to_raster(self, points: Points) -> Points:
        return (points - self.middle) * (SPAN / self.span) + RASTER / 2

    def from_raster(self, points: Points) -> Points:
        return (points - RASTER / 2) * (self.span / SPAN) + self.middle

    def fill(self, polygon: Points) -> NDArray[np.uint8]:
        """Any polygon, drawn on this silhouette's raster."""
        canvas = np.zeros((RASTER, RASTER), np.uint8)
        cv2.fillPoly(canvas, [np.rint(self.to_raster(polygon) * 16).astype(np.int32)], 1, shift=4)
        return canvas

    def overlap(self, polygon: Points) -> float:
        """Intersection over union with a polygon."""
        other = self.fill(polygon)
        return float(np.count_nonzero(other & self.raster) / np.count_nonzero(other | self.raster))

    @cached_property
    def _moments(self) -> dict[str, float]:
        return cv2.moments(self.polygon.astype(np.float32))


def _joined(canvas: NDArray) -> NDArray:
    """One border round the pieces that matter, bridged where something in front has cut the thing apart."""
    borders = sorted(_borders(canvas), key=cv2.contourArea, reverse=True)
    pieces = [
        border for border in borders[1:MAX_PIECES] if cv2.contourArea(border) >= SPECK * cv2.contourArea(borders[0])
    ]
    if not pieces:
        return borders[0]
    joined = np.zeros_like(canvas)
    cv2.fillPoly(joined, borders[:1], 1)
    body, *rest = (resampled(closed(border[:, 0].astype(float)), 120) for border in [borders[0], *pieces])
    while rest:
        gaps = [np.abs(as_complex(body)[:, None] - as_complex(piece)) for piece in rest]
        nearest = int(np.argmin([gap.min() for gap in gaps]))
        piece, gap, border = rest.pop(nearest), gaps[nearest], pieces.pop(nearest)
        length = np.ptp(piece, axis=0).max()
        if gap.min() <= STRAY * length:
            near = gap <= SHORE[0] * gap.min() + SHORE[1] * length
            shores = np.rint(np.vstack([body[near.any(axis=1)], piece[near.any(axis=0)]])).astype(np.int32)
            bridge = cv2.convexHull(shores)
            cv2.fillPoly(joined, [border], 1)
            cv2.fillPoly(joined, [bridge], 1)
            cv2.polylines(joined, [bridge], True, 1, thickness=3)
            body = np.vstack([body, piece])
    return max(_borders(joined), key=cv2.contourArea)


def _borders(canvas: NDArray) -> list[NDArray]:
    return list(cv2.findContours(canvas, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
