"""What a detector is asked: a `Query`, in the detector's own terms."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bml_support.picture import Picture
from planner.scene.boxes import PICTURE, Floats, areas, intersections, overlaps
from planner.scene.classes import coco_classes, related
from planner.scene.source import Query

PART_INSIDE = 0.6
"""At least this share of a part's box lies in its whole's."""
WHOLE_OVERLAP = 0.8
"""A box with a larger intersection over union with the whole's is the whole."""
NEIGHBOUR_OVERLAP = 0.3
"""A box that overlaps another thing's more than this holds that thing, and does not stand beside it."""


class Search(NamedTuple):
    noun: str
    whole: tuple[float, ...] | None = None
    """The box of what it is a part of, as fractions of the picture."""
    plural: bool = False
    description: str = ""
    rivals: tuple[str, ...] = ()
    beside: tuple[float, ...] | None = None
    """The box of another thing."""
    wording: str = ""

    @classmethod
    def of(cls, query: Query, picture: Picture) -> "Search":
        whole, beside = (
            tuple(np.divide(thing.box, np.tile(picture.size, 2)).tolist()) if thing else None
            for thing in (query.whole, query.beside)
        )
        # A dog's head looks like a dog, and is a head all the same.
        rivals = tuple(rival for rival in query.rivals if not (query.whole and related(rival, query.whole.noun)))
        return cls(
            query.noun, whole, query.plural, query.description, rivals, beside, query.wording or query.description
        )

    def admits(self, boxes: Floats) -> NDArray[np.bool_]:
        """Which boxes could be the thing, by their place and size.

        What is owned need not lie inside its owner: "the tower's flag" touches it, and "her dog" may be anywhere.
        """
        admitted = areas(boxes) > 0
        if self.whole is not None:
            whole = np.array([self.whole])
            admitted &= (intersections(boxes, whole)[:, 0] > 0) | bool(coco_classes(self.noun))
            admitted &= overlaps(boxes, whole)[:, 0] < WHOLE_OVERLAP
        if self.beside is not None:
            other = np.array([self.beside])
            admitted &= ~_lie_in(boxes, other) & (overlaps(boxes, other)[:, 0] < NEIGHBOUR_OVERLAP)
        return admitted

    def in_whole(self, boxes: Floats) -> NDArray[np.bool_]:
        """Which boxes lie where a part is expected. Without a whole, all do."""
        return _lie_in(boxes, np.array([self.whole or PICTURE]))


def _lie_in(boxes: Floats, other: Floats) -> NDArray[np.bool_]:
    return intersections(boxes, other)[:, 0] > PART_INSIDE * areas(boxes)
