"""The detector for a laptop. OWL-ViT and DETR propose boxes, and the evidence for each gives its certainty.

The weights are those of logistic regressions, and give the log odds that a box is right. See benchmarks/finding_fit.py.
"""

import numpy as np
from scipy.special import expit

from bml_support.picture import Picture
from planner.scene import networks
from planner.scene.boxes import NOTHING, Detections, Floats, enclosing, instances, members, overlaps
from planner.scene.classes import coco_classes
from planner.scene.detectors import detr, owl, siglip
from planner.scene.detectors.evidence import TWIN_LIKENESS, Candidates, Evidence, candidates, from_near
from planner.scene.detectors.search import Search

ANY_NOUN = {
    "bias": 1.14,
    "owl": -0.09,
    "owl below best": 1.37,
    "owl above everyday": 0.57,
    "spread": -0.97,
    "size": 0.35,
    "holds a pair": -0.53,
    "is a part": 0.76,
    "siglip": 0.09,
    "siglip below best": 0.49,
    "siglip rank": -0.32,
    "siglip rank by area": -0.61,
    "rival": -2.58,
}
COCO_NOUN = {
    "bias": 1.21,
    "detr": 0.37,
    "owl": 0.51,
    "owl above everyday": 0.33,
    "size": 0.38,
    "holds a pair": -0.43,
    "siglip": 0.12,
    "siglip rank": -0.17,
    "rival": -1.83,
}
SECOND_LOOK = {"bias": 0.81, "first look": 0.87, "siglip rank": -0.45, "rival": -0.17, "other extent": -0.7}
UNDECIDED = -0.7, 1.0
"""Between these log odds, the best box gets a second look from near. COCO's classes gain nothing by it."""
OTHER_EXTENT = 0.05, 0.5
"""A box that overlaps the best one this much draws the same thing's limits elsewhere."""
COCO_TRUST = 0.8
"""Log odds added for COCO's classes, where fewer absent nouns are found at any certainty."""

LEAST_SHARE, LEAST_TWIN_SHARE = 0.5, 0.2
"""Of the best box's probability, for another to be a further instance; less if it looks much like the best."""
DETR_INSTANCE = 2.2
"""DETR's log odds from which it is sure of a box, which is then a further instance."""
EQUAL_SHARE = 0.9
"""A box with this share of the best one's OWL-ViT score is a further instance."""
TWIN_SHARE = 0.3
"""So is one with less, if it looks much like the best one."""
MEMBER_SHARE, MEMBERS_SPAN = 0.15, 0.6
"""For a plural, boxes with this share replace the one that they lie in, if the box round them overlaps it this much."""
RIVAL_LEAD = 0.3
"""A box that another noun of the talk fits better by this much is no further instance."""
EQUALLY_DESCRIBED = 0.004
"""Instances whose SigLIP cosines with a description differ by less fit it equally well."""


def prepare(picture: Picture) -> None:
    for model in (owl, siglip, detr):
        model.look(picture, model.EDGE)
    for job, graph in (("owl", "text"), ("siglip", "text"), ("siglip", "pool")):
        networks.load(job, graph)


def unasked(picture: Picture) -> dict[str, Detections]:
    return detr.everything(picture)


def detect(picture: Picture, search: Search) -> Detections:
    """The likeliest instances, the best first, each with its certainty. That may be low."""
    found = candidates(picture, search)
    if found is None:
        return NOTHING
    known = bool(coco_classes(search.noun))
    odds = _weighed(found.evidence, COCO_NOUN if known else ANY_NOUN)
    top = float(odds.max())
    if known:
        top += COCO_TRUST
    elif UNDECIDED[0] < top < UNDECIDED[1]:
        top = _second_look(picture, search, found.boxes, odds)
    boxes, shares = _instances(found, odds, search.plural)
    # The others are vouched for by their likeness to the best, so they fall only part of the way to even odds.
    things = Detections(boxes, expit(np.minimum(top, top * shares)))
    return _described(picture, things, search) if search.description and top > 0 and len(boxes) > 1 else things


def _weighed(evidence: Evidence, weights: dict[str, float]) -> Floats:
    return weights["bias"] + np.sum([values * weights.get(name, 0) for name, values in evidence.items()], axis=0)


def _second_look(picture: Picture, search: Search, boxes: Floats, odds: Floats) -> float:
    best = odds.argmax()
    overlap = overlaps(boxes[[best]], boxes)[0]
    others = (overlap > OTHER_EXTENT[0]) & (overlap < OTHER_EXTENT[1])
    if search.plural:
        others &= ~members(boxes)[best]  # A box round the whole group is no reason for doubt.
    other_extent = np.exp(odds[others].max(initial=-np.inf, keepdims=True) - odds[best])
    evidence = from_near(picture, boxes[best], search) | {"first look": odds[[best]], "other extent": other_extent}
    return float(_weighed(evidence, SECOND_LOOK)[0])


def _instances(found: Candidates, odds: Floats, plural: bool) -> Detections:
    """The best box and those like it. A score is the box's probability as a share of the best one's."""
    best, evidence = int(odds.argmax()), found.evidence
    ranked = Detections(found.boxes, expit(odds) / expit(odds[best]))
    unclaimed = evidence["rival"] <= max(RIVAL_LEAD, evidence["rival"][best])
    likely = unclaimed & (ranked.scores > LEAST_SHARE)
    if evidence["detr"][best] > DETR_INSTANCE:
        return instances(ranked.pick(likely & (evidence["detr"] > DETR_INSTANCE)), nested=True)
    shares = expit(evidence["owl"]) / expit(evidence["owl"][best])
    twins = (shares > TWIN_SHARE) & (found.looks @ found.looks[best] > TWIN_LIKENESS)
    twins &= unclaimed & (ranked.scores > LEAST_TWIN_SHARE)
    alike = instances(ranked.pick(twins | (likely & (shares > EQUAL_SHARE))))
    if plural and len(alike.scores) == 1:
        inside = instances(ranked.pick(unclaimed & members(found.boxes)[:, best] & (shares > MEMBER_SHARE)))
        if len(inside.scores) > 1 and overlaps(enclosing(inside.boxes)[None], alike.boxes).item() > MEMBERS_SPAN:
            return inside
    return alike


def _described(picture: Picture, things: Detections, search: Search) -> Detections:
    """Those that the description fits best. What the noun alone makes of each is taken off, which leaves the rest."""
    description, noun = networks.embed("siglip", [search.description, search.noun])
    fits = siglip.in_place(picture, things.boxes) @ (description - noun)
    tolerance = max(EQUALLY_DESCRIBED, np.ptp(fits) / 2 if search.plural else 0)
    return things.pick(fits >= fits.max() - tolerance)
