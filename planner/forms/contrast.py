"""What sets a thing apart from its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from planner.scene.measure.curves import Points, distances
from planner.scene.measure.silhouette import Silhouette

MAX_STRETCH = 0.07
"""One axis grows by at most this share and the other shrinks, which changes proportions by 15%."""
COMMON = 0.1
"""What a stretch that the neighbours share still counts for, against a distance from them in sides of equal area."""


@dataclass(frozen=True, eq=False)
class Contrast:
    own: Silhouette
    neighbours: Sequence[Silhouette]

    def stressed(self) -> "Contrast":
        """With its proportions a little overdrawn: taller if it is the taller one, as in a caricature."""
        if not self.neighbours:
            return self
        difference = _proportions(self.own) - np.mean([_proportions(other) for other in self.neighbours], axis=0)
        amounts, axes = np.linalg.eigh(difference / 2)
        stretch = axes * np.exp(np.clip(amounts, -MAX_STRETCH, MAX_STRETCH)) @ axes.T
        return Contrast(Silhouette(self.own.polygon @ stretch), self.neighbours)

    def weigh(self, points: Points) -> np.ndarray:
        """A weight for each point, about 1 on average, that grows with its distance from the neighbours' contours."""
        return self._apart(points) / self._apart(self.own.contour[::4]).mean()

    def _apart(self, points: Points) -> np.ndarray:
        own = _standard(points, self.own)
        gaps = [distances(own, _standard(other.contour[::2], other)) for other in self.neighbours]
        return COMMON + np.mean(gaps or [np.zeros(len(points))], axis=0)


def _proportions(silhouette: Silhouette) -> Points:
    """The logarithm of the stretch that makes it out of something round of the same area."""
    variances, axes = np.linalg.eigh(silhouette.covariance)
    lengths = np.log(np.maximum(variances, 1e-6)) / 2
    return axes * (lengths - lengths.mean()) @ axes.T


def _standard(points: Points, silhouette: Silhouette) -> Points:
    return (points - silhouette.centroid) / np.sqrt(silhouette.area)
