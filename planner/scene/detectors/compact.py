"""The detector for a laptop. OWL-ViT and DETR propose boxes, and the evidence for each gives its certainty."""

import numpy as np
from scipy.special import expit

from bml_support.picture import Picture
from planner.scene import networks
from planner.scene.boxes import NOTHING, Detections, Floats, instances
from planner.scene.classes import coco_classes
from planner.scene.detectors import detr, evidence, owl, siglip
from planner.scene.detectors.candidates import propose
from planner.scene.detectors.search import Search
from planner.scene.detectors.weighing import load_scales

UNDECIDED = -0.5, 1.5
"""Between these log odds, the best box gets a second look from near."""
OUTBID = 1.0
"""Log odds taken off where both models prefer another noun of the talk. The fit sees too few such look-alikes."""
PLURAL_TRUST = 0.5
"""Log odds added for each instance where the speaker says that there are several."""
EQUALLY_DESCRIBED = 0.004
"""Instances whose SigLIP cosines with a description differ by less fit it equally well."""


def prepare(picture: Picture) -> None:
    for model in (owl, detr):
        model.look(picture, model.EDGE)
    siglip.patches(picture)
    for job in ("owl", "siglip"):
        networks.load(job, "text")


def unasked(picture: Picture) -> dict[str, Detections]:
    return detr.everything(picture)


def detect(picture: Picture, search: Search) -> Detections:
    """The likeliest instances, the best first, each with its certainty. That may be low."""
    found = propose(picture, search)
    if found is None:
        return NOTHING
    scales, seen = load_scales(), evidence.of_each(picture, found, search)
    odds = scales.first_look.log_odds(seen)
    best, top = int(odds.argmax()), float(odds.max())
    if UNDECIDED[0] < top < UNDECIDED[1]:
        top = scales.second_look.log_odds(evidence.from_near(picture, found.boxes[best], top, search)).item()
    if evidence.is_outbid(seen)[best]:
        top -= OUTBID
    if top < 0:
        return Detections(found.boxes[[best]], expit([top]))
    each = scales.instance.log_odds(evidence.beside_best(picture, found, seen, best))
    things = with_instances(found.boxes, each, best, expit(top), search)
    return _described(picture, things, search) if search.description and len(things.scores) > 1 else things


def with_instances(boxes: Floats, odds: Floats, best: int, certainty: float, search: Search) -> Detections:
    """The best box and its like. `odds` say of each box that it is one instance, provided that the best is right.

    The best box may be one round them all. It gives way to them for a plural, or if they are sure.
    """
    chances = expit(odds + PLURAL_TRUST * search.plural)
    nested = bool(coco_classes(search.noun))  # DETR tells a thing from one that stands before it.

    def likely() -> Detections:
        return instances(Detections(boxes, chances).pick(chances > 0.5), nested)

    if not search.plural or len((kept := likely()).scores) < 2:
        chances[best] = 1
        kept = likely()
    return Detections(kept.boxes, np.r_[certainty, np.minimum(certainty, kept.scores[1:])])


def _described(picture: Picture, things: Detections, search: Search) -> Detections:
    """Those that the description fits best. What the noun alone makes of each is taken off, which leaves the rest."""
    description, noun = networks.embed("siglip", [search.description, search.noun])
    fits = siglip.in_place(picture, things.boxes) @ (description - noun)
    tolerance = max(EQUALLY_DESCRIBED, np.ptp(fits) / 2 if search.plural else 0)
    boxes = things.boxes[fits >= fits.max() - tolerance]
    return Detections(boxes, things.scores[: len(boxes)])  # The one that is meant is as certain as the best was.
