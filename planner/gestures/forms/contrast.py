"""What sets a thing apart from its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from planner.scene.measure.curves import Points, as_complex, averaged, distances, from_complex
from planner.scene.measure.silhouette import Silhouette

STRESS, MAX_STRESS = 0.7, 0.06
"""The share by which a difference is overdrawn, and the most that any point moves, as a share of the longer side."""
COMMON = 0.1
"""What a stretch that the neighbours share still counts for, against a distance from them in sides of equal area."""


@dataclass(frozen=True, eq=False)
class Contrast:
    own: Silhouette
    neighbours: Sequence[Silhouette]

    def stressed(self) -> Points:
        """Its contour, moved a little away from the neighbours', as a caricature is from the average face."""
        if not self.neighbours:
            return self.own.contour
        own = as_complex(_standard(self.own.contour, self.own))
        others = [as_complex(_standard(other.contour, other)) for other in self.neighbours]
        nearest = np.mean([other[np.abs(own[:, None] - other).argmin(axis=1)] for other in others], axis=0)
        away = STRESS * averaged(own - nearest, 14) * np.sqrt(self.own.area)
        limit = MAX_STRESS * self.own.span
        return self.own.contour + from_complex(away * limit / max(np.abs(away).max(), limit))

    def weigh(self, points: Points) -> np.ndarray:
        """A weight for each point, about 1 on average, that grows with its distance from the neighbours' contours."""
        return self._apart(points) / self._apart(self.own.contour[::4]).mean()

    def _apart(self, points: Points) -> np.ndarray:
        own = _standard(points, self.own)
        gaps = [distances(own, _standard(other.contour[::2], other)) for other in self.neighbours]
        return COMMON + np.mean(gaps or [np.zeros(len(points))], axis=0)


def _standard(points: Points, silhouette: Silhouette) -> Points:
    return (points - silhouette.centroid) / np.sqrt(silhouette.area)
