"""What sets a thing apart from its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from planner.scene.measure.curves import Points, distances
from planner.scene.measure.silhouette import Silhouette

COMMON = 0.1
"""What a stretch that the neighbours share still counts for, against a distance from them in sides of equal area."""


@dataclass(frozen=True, eq=False)
class Contrast:
    own: Silhouette
    neighbours: Sequence[Silhouette]

    def weigh(self, points: Points) -> np.ndarray:
        """A weight for each point, about 1 on average, that grows with its distance from the neighbours' contours."""
        return self._apart(points) / self._apart(self.own.contour[::4]).mean()

    def _apart(self, points: Points) -> np.ndarray:
        own = _standard(points, self.own)
        gaps = [distances(own, _standard(other.contour[::2], other)) for other in self.neighbours]
        return COMMON + np.mean(gaps or [np.zeros(len(points))], axis=0)


def _standard(points: Points, silhouette: Silhouette) -> Points:
    return (points - silhouette.centroid) / np.sqrt(silhouette.area)
