"""What a detector is asked: a `Query`, in the detector's own terms."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bml_support.picture import Picture
from planner.scene.boxes import Floats, areas, intersections
from planner.scene.source import Query

PART_INSIDE = 0.6
"""At least this share of a part's box lies in its whole's."""
PART_AREA = 0.75
"""A box with more of the whole's area is the whole."""


class Search(NamedTuple):
    noun: str
    whole: tuple[float, ...] | None = None
    """The box of what it is a part of, as fractions of the picture."""
    plural: bool = False
    description: str = ""
    rivals: tuple[str, ...] = ()

    @classmethod
    def of(cls, query: Query, picture: Picture) -> "Search":
        whole = tuple(np.divide(query.whole.box, np.tile(picture.size, 2)).tolist()) if query.whole else None
        return cls(query.noun, whole, query.plural, query.description, query.rivals)

    def admits(self, boxes: Floats) -> NDArray[np.bool_]:
        """Which boxes could be the thing, by their place and size."""
        if self.whole is None:
            return areas(boxes) > 0
        whole = np.array([self.whole])
        inside = intersections(boxes, whole)[:, 0] > PART_INSIDE * areas(boxes)
        return inside & (areas(boxes) < PART_AREA * areas(whole))
