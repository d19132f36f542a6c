"""The boxes that might show a noun."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bml_support.picture import Picture
from planner.language.nouns import is_a, is_always
from planner.scene.boxes import NOTHING, Detections, Floats, overlaps, without_repeats
from planner.scene.classes import CLASSES, coco_classes
from planner.scene.detectors import detr, owl
from planner.scene.detectors.search import Search

MAX_CANDIDATES = 50
"""From each model, once its repeats are left out."""
MAX_REGIONS = 200
"""Only so many of OWL-ViT's best regions are considered."""
DETR_FLOOR = 0.03
PERSON_FLOOR, PERSON_OVERLAP = 0.1, 0.4
"""A box shows a person if it overlaps this much with one to which DETR gives this probability."""
SAME_BOX, SAME_AS_DETR = 0.7, 0.8
"""The intersection over union of two boxes that mean the same. DETR's are the tighter, and differ less."""
OUTSIDE_WHOLE = 2.0
"""For a part, regions outside its whole wait their turn as if they had so much lower log odds."""


class Candidates(NamedTuple):
    boxes: Floats
    """DETR's come first."""
    regions: owl.Regions
    """All of OWL-ViT's."""
    logits: Floats
    """Of each region, for the noun."""
    overlaps: Floats
    """Of each box with each region."""
    own: NDArray[np.intp]
    """For each box, the best region that it coincides with, or else the nearest."""
    by_detr: Detections
    """All of DETR's boxes, each with its probability for the noun; none if it has no class for that."""


def propose(picture: Picture, search: Search) -> Candidates | None:
    regions = owl.regions(picture, None if search.whole is None else np.array(search.whole))
    logits = regions.logits(search.noun)
    from_owl = Detections(regions.boxes, logits - OUTSIDE_WHOLE * ~search.in_whole(regions.boxes))
    from_owl = from_owl.pick(search.admits(regions.boxes) & _could_be(search.noun, regions.boxes, picture))
    from_owl = without_repeats(from_owl.best(MAX_REGIONS), SAME_BOX).best(MAX_CANDIDATES)
    # A poodle is among DETR's dogs, though not each of its dogs is a poodle.
    classes = coco_classes(search.noun) or [name for name in CLASSES if is_a(search.noun, name)]
    by_detr = detr.detect(picture, classes) if classes else NOTHING
    from_detr = by_detr.pick((by_detr.scores > DETR_FLOOR) & search.admits(by_detr.boxes))
    from_detr = without_repeats(from_detr.best(MAX_CANDIDATES), SAME_AS_DETR)
    is_new = overlaps(from_owl.boxes, from_detr.boxes).max(axis=1, initial=0) < SAME_AS_DETR
    boxes = np.vstack([from_detr.boxes, from_owl.boxes[is_new]])
    if not len(boxes):
        return None
    overlap = overlaps(boxes, regions.boxes)
    coincide = overlap >= np.minimum(SAME_BOX, overlap.max(axis=1, keepdims=True))
    own = np.where(coincide, logits, -np.inf).argmax(axis=1)
    return Candidates(boxes, regions, logits, overlap, own, by_detr)


def _could_be(noun: str, boxes: Floats, picture: Picture) -> NDArray[np.bool_]:
    """OWL-ViT takes "potter" for the pots. A word for a person has to mean one of the people, if DETR sees any."""
    if noun != "person" and is_always(noun, "person"):
        people = detr.detect(picture, ["person"])
        if people.scores.max() >= detr.SURE:
            return overlaps(boxes, people.boxes[people.scores > PERSON_FLOOR]).max(axis=1) > PERSON_OVERLAP
    return np.ones(len(boxes), bool)
