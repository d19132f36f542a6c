"""A silhouette's axis of symmetry, and its long axis."""

from dataclasses import dataclass

import cv2
import numpy as np

from planner.scene.measure.curves import Points
from planner.scene.measure.silhouette import Silhouette

RADII = 96
RADIAL_DEGREES, RADIAL_OVERLAP = slice(25, 66), 0.87
"""A radial thing has a second axis at such an angle from its best, about which its halves overlap by this much."""
ELONGATED = 3.0


@dataclass(frozen=True, eq=False)
class Symmetry:
    angle: float
    """Degrees clockwise from the vertical. The axis passes through the centroid."""
    score: float
    """Intersection over union of the two halves, folded together."""


@dataclass(frozen=True, eq=False)
class Elongation:
    ratio: float
    """Length over width, from the covariance of the mask."""
    ends: Points
    """(2, 2): the ends of the long axis."""
    width: float

    @property
    def elongated(self) -> bool:
        return self.ratio > ELONGATED


def fold_scores(silhouette: Silhouette) -> np.ndarray:
    """The overlap of the two halves for each axis from -90 to 89 degrees.

    In polar coordinates a reflection reverses the angle, so all axes at once are one convolution of each ring with
    itself.
    """
    centre = silhouette.to_raster(silhouette.centroid)
    radius = np.linalg.norm(silhouette.to_raster(silhouette.polygon) - centre, axis=1).max() + 1
    flags = cv2.INTER_LINEAR | cv2.WARP_FILL_OUTLIERS
    rings = cv2.warpPolar(silhouette.raster * 255, (RADII, 720), tuple(centre), radius, flags).T > 127
    weights = np.arange(RADII) + 0.25
    shared = np.fft.irfft(weights @ np.fft.rfft(rings) ** 2)[::4]
    total = weights @ rings.sum(axis=1)
    return shared / np.maximum(2 * total - shared, 1)


def symmetry(silhouette: Silhouette, within: int = 90) -> Symmetry:
    """The best axis up to `within` degrees from the vertical. Of axes that are as good, the most upright."""
    angles = np.arange(-90, 90)
    scores = fold_scores(silhouette)
    best = np.where(np.abs(angles) <= within, scores - 0.002 * np.minimum(np.abs(angles), 10), -1).argmax()
    return Symmetry(float(angles[best]), float(scores[best]))


def is_radial(silhouette: Silhouette) -> bool:
    """Whether it has three or more axes of symmetry, as a star or a flower has."""
    scores = fold_scores(silhouette)
    return bool(np.roll(scores, -int(scores.argmax()))[RADIAL_DEGREES].max() > RADIAL_OVERLAP)


def elongation(silhouette: Silhouette) -> Elongation:
    variances, vectors = np.linalg.eigh(silhouette.covariance)
    along = (silhouette.polygon - silhouette.centroid) @ vectors[:, 1]
    ends = silhouette.centroid + np.outer([along.min(), along.max()], vectors[:, 1])
    width, length = np.sqrt(12 * np.maximum(variances, 1e-6))  # exact for a rectangle
    return Elongation(float(length / width), ends, float(width))
