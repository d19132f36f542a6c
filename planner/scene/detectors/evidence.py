"""The boxes that might show a noun, and what each model has to say of them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from bml_support.picture import Picture
from planner.language.nouns import is_always
from planner.scene import networks
from planner.scene.boxes import NOTHING, Detections, Floats, areas, members, overlaps, without_repeats
from planner.scene.classes import coco_classes, related
from planner.scene.detectors import detr, owl, siglip
from planner.scene.detectors.search import Search

MAX_CANDIDATES = 80
"""From each model."""
OWL_RANGE = 3.0
"""OWL-ViT's boxes are candidates down to this far below its best, in log odds."""
DETR_FLOOR = 0.1
PERSON_OVERLAP = 0.4
"""A box that overlaps one of DETR's people this much shows a person."""
SAME_BOX = 0.7
"""The intersection over union of two boxes that mean the same."""
COSINE_SCALE = 50
"""Brings SigLIP's cosines to about the size of log odds."""
CLAIM_OVERLAP, CLAIM_RANGE = 0.6, 0.5
"""A rival claims a box that overlaps one of its own this much, if that is within these log odds of its best."""
TWIN_LIKENESS, TWIN_OVERLAP = 0.82, 0.05
"""Two instances of one kind have at least this cosine between their looks, and overlap less than this."""
MAX_RIVAL_LEAD = 3.0
_PROBABILITY_RANGE = 0.01, 0.999

Evidence = dict[str, Floats]
"""Measures by name, each with one value for each candidate."""


class Candidates(NamedTuple):
    boxes: Floats
    looks: Floats
    """OWL-ViT's unit vector for each, by which instances of one kind resemble each other."""
    evidence: Evidence


def candidates(picture: Picture, search: Search) -> Candidates | None:
    regions = owl.regions(picture, None if search.whole is None else np.array(search.whole))
    logits, classes = regions.logits(search.noun), coco_classes(search.noun)
    by_owl, by_detr = Detections(regions.boxes, logits), detr.detect(picture, classes) if classes else NOTHING
    by_owl = by_owl.pick(search.admits(by_owl.boxes) & _could_be(search.noun, by_owl.boxes, picture))
    if not len(by_owl.scores):
        return None
    by_owl = by_owl.pick(by_owl.scores > by_owl.scores.max() - OWL_RANGE)
    by_detr = by_detr.pick((by_detr.scores > DETR_FLOOR) & search.admits(by_detr.boxes))
    by_owl, by_detr = (without_repeats(found.best(MAX_CANDIDATES), SAME_BOX) for found in (by_owl, by_detr))
    # Where both have a box, DETR's is the tighter.
    boxes = np.vstack([by_detr.boxes, by_owl.boxes[_at(by_owl.boxes, by_detr) == 0]])
    # Each takes the best region that it coincides with, or else the nearest.
    overlap = overlaps(boxes, regions.boxes)
    own = np.where(overlap >= np.minimum(SAME_BOX, overlap.max(axis=1, keepdims=True)), logits, -np.inf).argmax(axis=1)
    looks, fit = regions.embeddings[own], logits[own]
    everyday = looks @ networks.everyday_embeddings("owl").T
    shares = np.exp(fit - fit.max())
    evidence = {
        "owl": fit,
        "owl below best": fit - fit.max(),
        "owl above everyday": (looks @ networks.embed("owl", [search.noun])[0] - everyday.mean(1)) / everyday.std(1),
        "detr": logit(_at(boxes, by_detr).clip(*_PROBABILITY_RANGE)),
        "size": np.log(areas(boxes)),
        "holds a pair": np.sort(np.vstack([members(boxes) * shares[:, None], 0 * shares]), axis=0)[-2],
        "spread": np.full(len(boxes), _spread(boxes, looks, shares, search.plural)),
        "is a part": np.full(len(boxes), float(search.whole is not None)),
    }
    in_place = siglip.in_place(picture, boxes)
    evidence |= _siglip_evidence(in_place, search.noun)
    evidence["siglip below best"] = evidence["siglip"] - evidence["siglip"].max()
    evidence["siglip rank by area"] = evidence["siglip rank"] * areas(boxes)  # It judges large boxes best.
    return Candidates(boxes, looks, evidence | {"rival": _rival_lead(boxes, in_place, regions, search)})


def from_near(picture: Picture, box: Floats, search: Search) -> Evidence:
    """More about one candidate, from a close-up."""
    look = siglip.from_near(picture, box)[None]
    rivals = [rival for rival in search.rivals if not related(search.noun, rival)]
    fits = COSINE_SCALE * look @ networks.embed("siglip", [search.noun, *rivals]).T
    return _siglip_evidence(look, search.noun) | {"rival": np.minimum(fits.max(axis=1) - fits[:, 0], MAX_RIVAL_LEAD)}


def _could_be(noun: str, boxes: Floats, picture: Picture) -> NDArray[np.bool_]:
    """OWL-ViT takes "potter" for the pots. A word for a person has to mean one of the people, if DETR sees any."""
    if noun != "person" and is_always(noun, "person"):
        people = detr.detect(picture, ["person"])
        if people.scores.max() >= detr.SURE:
            return overlaps(boxes, people.boxes[people.scores > DETR_FLOOR]).max(axis=1) > PERSON_OVERLAP
    return np.ones(len(boxes), bool)


def _spread(boxes: Floats, looks: Floats, shares: Floats, plural: bool) -> float:
    """For an absent noun, many boxes score about as well as the best. Further instances are not counted."""
    best = shares.argmax()
    twins = (looks @ looks[best] > TWIN_LIKENESS) & (overlaps(boxes[[best]], boxes)[0] < TWIN_OVERLAP)
    return float(np.log(shares[~twins].sum() / (2 if plural else 1)))


def _at(boxes: Floats, found: Detections) -> Floats:
    """The highest score that was given to each box, or 0."""
    return ((overlaps(boxes, found.boxes) > SAME_BOX) * found.scores).max(axis=1, initial=0)


def _siglip_evidence(looks: Floats, noun: str) -> Evidence:
    fit = looks @ networks.embed("siglip", [noun])[0]
    others = networks.everyday_embeddings("siglip")[[not related(noun, word) for word in networks.EVERYDAY]]
    return {"siglip": COSINE_SCALE * fit, "siglip rank": np.log1p((looks @ others.T > fit[:, None]).sum(axis=1))}


def _rival_lead(boxes: Floats, looks: Floats, regions: owl.Regions, search: Search) -> Floats:
    """By how much another noun of the talk fits a box better, where that box is among the best it has."""
    lead, same = np.zeros(len(boxes)), overlaps(boxes, regions.boxes) > CLAIM_OVERLAP
    for rival in (rival for rival in search.rivals if not related(search.noun, rival)):
        logits = regions.logits(rival)
        claimed = (same & (logits > logits.max() - CLAIM_RANGE)).any(axis=1)
        if claimed.any():
            own, theirs = networks.embed("siglip", [search.noun, rival])
            lead = np.maximum(lead, claimed * COSINE_SCALE * (looks @ (theirs - own)))
    return np.minimum(lead, MAX_RIVAL_LEAD)
