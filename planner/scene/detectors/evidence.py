"""What the models and the sentence have to say of each candidate box.

Nothing is decided here. `weighing.py` makes a certainty of these measures, so a change needs a new fit of its weights.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit, logsumexp, softmax

from bml_support.picture import Picture
from planner.scene import networks
from planner.scene.boxes import INSIDE, PICTURE, Floats, areas, intersections, members, overlaps
from planner.scene.classes import coco_classes, related
from planner.scene.detectors import siglip
from planner.scene.detectors.candidates import SAME_BOX, Candidates
from planner.scene.detectors.search import Search

SAME_THING, SOME_OVERLAP, APART = 0.5, 0.1, 0.02
"""Intersections over union: of boxes that show one thing, that share some of it, and that are apart."""
CLAIM_OVERLAP, CLAIM_RANGE = 0.6, 2.0
"""A rival claims a box that overlaps one of its own this much, if that is within these log odds of its best."""
FAR_BELOW = 6.0
"""Differences in log odds are cut off here. This much below also stands for a region that is not there."""
BORDER = 0.015
"""A side of a box is at the picture's edge within this share of it."""
RING, LEAST_RING = 0.25, 0.05
"""A box's surroundings reach out by this share of its size, and at least by this share of the picture."""
PEAK_PATCHES = 3
"""The peak of a map is the mean of so many of its best patches."""
MAP_SHARPNESS = 3.0
"""How quickly a patch counts as the thing's, from halfway between a map's median and its peak."""
_PROBABILITY_RANGE = 0.01, 0.999
_LITTLE = 0.01
"""Keeps the logarithm of an empty sum near that of a small one."""

Evidence = dict[str, Floats]
"""Measures by name, each with one value for each candidate."""
Measures = dict[str, Floats | NDArray[np.bool_ | np.integer] | np.floating | float]
"""The same, except that one value may stand for all."""


class _Map(NamedTuple):
    """SigLIP's map of the noun, and where the candidates lie on it."""

    patches: siglip.Patches
    fit: Floats
    """Of each patch with the noun."""
    cover: Floats
    """The share of each patch that lies in each box."""
    inside: Floats
    """Each row averages a map over a box."""


def of_each(picture: Picture, found: Candidates, search: Search) -> Evidence:
    """Whether each box shows the noun."""
    patches, cover = siglip.patches(picture), siglip.cover(found.boxes)
    mapped = _Map(patches, patches.fits(search.noun), cover, _as_weights(cover))
    measures = (
        _by_place(picture, found.boxes, search)
        | _by_owl(found, search.noun)
        | _by_other_regions(found)
        | _by_detr(found, search.noun)
        | _by_siglip(mapped, search.noun)
        | _by_map(mapped, found.boxes, search.noun)
        | _by_wording(found, mapped, search.wording or search.noun)
        | _by_rivals(found, mapped, search)
    )
    return _for_each(measures, len(found.boxes))


def from_near(picture: Picture, box: Floats, odds: float, search: Search) -> Evidence:
    """Whether one box shows the noun, from a close-up. `odds` are those of the first look."""
    look = siglip.from_near(picture, box)[None]
    [[fit, worded]] = siglip.fits(look, [search.noun, search.wording or search.noun])
    standing = _standing("near", np.array([fit]), siglip.everyday_fits(look), search.noun)
    return _for_each(standing | {"first look": odds, "wording gain": worded - fit, "size": np.log(areas(box))}, 1)


def beside_best(picture: Picture, found: Candidates, evidence: Evidence, best: int) -> Evidence:
    """Whether each box is one instance of what the best box shows.

    The sentence is left out: "the left tower" is one of several towers all the same.
    """
    boxes, looks = found.boxes, found.regions.embeddings[found.own]
    shared, weights = intersections(boxes, boxes[[best]])[:, 0], _as_weights(siglip.cover(boxes))
    measures: Measures = {
        "looks like best": looks @ looks[best],
        "patches like best": weights @ (siglip.patches(picture).likeness @ weights[best]),
        "overlaps best": overlaps(boxes, boxes[[best]])[:, 0],
        "inside best": shared / areas(boxes),
        "holds best": shared / areas(boxes[best]),
        "larger than best": evidence["size"] - evidence["size"][best],
        "size unlike best": np.abs(evidence["size"] - evidence["size"][best]),
        "aspect unlike best": np.abs(evidence["aspect"] - evidence["aspect"][best]),
    }
    seen = {name: values for name, values in evidence.items() if name != "plural" and not name.startswith("wording")}
    return seen | _for_each(measures, len(boxes))


def is_outbid(evidence: Evidence) -> NDArray[np.bool_]:
    """For which boxes both models prefer another noun of the talk."""
    return (evidence["rival by owl"] > 0) & (evidence["rival by siglip"] > 0)


def _by_place(picture: Picture, boxes: Floats, search: Search) -> Measures:
    width, height = ((boxes[:, 2:] - boxes[:, :2]) * picture.size).T
    aspect, whole = np.log(width / height).clip(-FAR_BELOW / 2, FAR_BELOW / 2), np.array([search.whole or PICTURE])
    return {
        "size": np.log(areas(boxes)),
        "aspect": aspect,
        "elongation": np.abs(aspect),
        "sides at the edge": (np.abs(boxes - PICTURE) < BORDER).sum(axis=1),
        "off centre": np.hypot(*((boxes[:, :2] + boxes[:, 2:] - 1) / 2).T),
        "plural": search.plural,
        "is a part": search.whole is not None,
        "inside whole": intersections(boxes, whole)[:, 0] / areas(boxes),
        "overlaps whole": overlaps(boxes, whole)[:, 0] * (search.whole is not None),
        "size of whole": np.log(areas(whole[0])),
    }


def _by_owl(found: Candidates, noun: str) -> Measures:
    regions, logits, own = found.regions, found.logits, found.own
    fit, scales = logits[own], regions.scales[own]
    cosines = regions.embeddings[own] @ networks.everyday_embeddings("owl").T
    everyday = (cosines + regions.shifts[own, None]) * scales[:, None]
    return _standing("owl", fit, everyday, noun) | {
        "owl best": fit.max(),
        "owl below best": fit - fit.max(),
        "owl better boxes": np.log1p((fit > fit[:, None]).sum(axis=1)),
        "owl cosine": fit / scales - regions.shifts[own],
        "owl shift": regions.shifts[own],
        "owl scale": scales,
        "owl any word": everyday.max(axis=1),
        "owl kindred word": _most(everyday - fit[:, None], ~_unrelated(noun)),
        "owl mean": logits.mean(),
        "owl deviation": logits.std(),
        "owl total": logsumexp(logits) - fit.max(),
    }


def _by_other_regions(found: Candidates) -> Measures:
    """A right box has regions that agree with it. A box round a group has good ones inside, and a piece of a thing
    has them round it. For an absent noun, regions all over the picture score about alike."""
    boxes, regions, overlap = found.boxes, found.regions.boxes, found.overlaps
    below = (found.logits - found.logits[found.own].max()).clip(max=FAR_BELOW / 3)
    shares, shared, differ = np.exp(below), intersections(boxes, regions), overlap < SAME_THING
    groups = {
        "same": ~differ,
        "across": differ & (overlap > SOME_OVERLAP),
        "apart": overlap < APART,
        "within": differ & (shared > INSIDE * areas(regions)),
        "around": differ & (shared > INSIDE * areas(boxes)[:, None]),
    }
    held = np.vstack([members(boxes) * shares[found.own, None], np.zeros(len(boxes))])
    return {
        **{f"regions {name}": np.log(_LITTLE + group @ shares) for name, group in groups.items()},
        **{f"best region {name}": _most(below, groups[name]) for name in ("apart", "within", "around")},
        "regions by overlap": np.log(_LITTLE + overlap**2 @ shares),
        "holds a pair": np.sort(held, axis=0)[-2],
    }


def _by_detr(found: Candidates, noun: str) -> Measures:
    overlap, scores = overlaps(found.boxes, found.by_detr.boxes), found.by_detr.scores

    def odds(least_overlap: float) -> Floats:
        return logit(((overlap >= least_overlap) * scores).max(axis=1, initial=0).clip(*_PROBABILITY_RANGE))

    return {
        "detr knows it": bool(coco_classes(noun)),
        "detr knows its kind": len(scores) > 0,
        "detr own": odds(1 - _LITTLE),
        "detr same box": odds(SAME_BOX),
        "detr same thing": odds(SAME_THING),
        "detr best": odds(0),
        "detr total": np.log(_LITTLE + (overlap > SAME_THING) @ scores),
    }


def _by_siglip(mapped: _Map, noun: str) -> Measures:
    fit, whole = mapped.inside @ mapped.fit, mapped.patches.picture[None]
    return {
        **_standing("siglip", fit, mapped.inside @ mapped.patches.everyday, noun),
        **_standing("picture", siglip.fits(whole, [noun])[:, 0], siglip.everyday_fits(whole), noun),
        "siglip below best": fit - fit.max(),
    }


def _by_map(mapped: _Map, boxes: Floats, noun: str) -> Measures:
    """How well each box frames the patches that fit the noun, and whether it ends where the picture changes."""
    patches, fit, cover, inside = mapped
    reach = np.maximum(RING * (boxes[:, 2:] - boxes[:, :2]), LEAST_RING)
    ring = _as_weights(siglip.cover(boxes + np.hstack([-reach, reach])) - cover)
    alike = inside @ patches.likeness
    # The fit is doubled so that the best few words take nearly all of a patch's share.
    against_words = fit - logsumexp(2 * np.column_stack([patches.everyday[:, _unrelated(noun)], fit]), axis=1) / 2
    measures: Measures = {"of one piece": (alike * inside).sum(axis=1), "like its ring": (alike * ring).sum(axis=1)}
    for name, values in (("map", fit), ("smooth map", patches.smoothing @ fit), ("word map", against_words)):
        peak = np.sort(values)[-PEAK_PATCHES:].mean()
        lit = expit(MAP_SHARPNESS * (values - (peak + np.median(values)) / 2))
        framed = cover @ lit
        overlap = framed / (lit.sum() + cover.sum(axis=1) - framed)
        measures |= {
            f"{name} inside": inside @ values,
            f"{name} above ring": (inside - ring) @ values,
            f"{name} peak": peak,
            f"{name} mean": values.mean(),
            f"{name} peak inside": _most(values - values.max(), cover >= cover.max(axis=1, keepdims=True) / 2),
            f"{name} framed": framed / lit.sum(),
            f"{name} overlap": overlap,
            f"{name} overlap below best": overlap - overlap.max(),
        }
    return measures


def _by_wording(found: Candidates, mapped: _Map, wording: str) -> Measures:
    """What "old red barn" makes of each box, beyond what "barn" does."""
    by_owl = found.regions.logits(wording)[found.own]
    gain = mapped.inside @ (mapped.patches.fits(wording) - mapped.fit)
    usual_gain = softmax(found.logits[found.own]) @ gain
    return {
        "wording owl best": by_owl.max(),
        "wording owl below best": by_owl - by_owl.max(),
        "wording usual gain": usual_gain,
        "wording gain": gain - usual_gain,
    }


def _by_rivals(found: Candidates, mapped: _Map, search: Search) -> Measures:
    """By how much another noun of the talk fits a box better, where that box is among the best it has."""
    fit, same = found.logits[found.own], found.overlaps > CLAIM_OVERLAP
    leads = np.zeros((2, len(fit)))
    for rival in (rival for rival in search.rivals if not related(search.noun, rival)):
        logits = found.regions.logits(rival)
        below_best = _most(logits - logits.max(), same)
        if below_best.max() > -CLAIM_RANGE:
            by_siglip = mapped.inside @ (mapped.patches.fits(rival) - mapped.fit)
            leads = np.maximum(leads, np.exp(below_best) * np.array([logits[found.own] - fit, by_siglip]))
    return dict(zip(("rival by owl", "rival by siglip"), leads.clip(max=FAR_BELOW), strict=True))


def _standing(name: str, fit: Floats, everyday: Floats, noun: str) -> Measures:
    """A noun's fit with each of some things, and how that compares with the everyday words' in each row."""
    others = everyday[:, _unrelated(noun)]
    return {
        name: fit,
        f"{name} above everyday": (fit - everyday.mean(axis=1)) / everyday.std(axis=1),
        f"{name} better words": np.log1p((others > fit[:, None]).sum(axis=1)),
        f"{name} best other word": others.max(axis=1) - fit,
    }


@lru_cache(1024)
def _unrelated(noun: str) -> NDArray[np.bool_]:
    """Which everyday words name something else."""
    return np.array([not related(noun, word) for word in networks.EVERYDAY])


def _most(values: Floats, among: NDArray[np.bool_]) -> Floats:
    """The largest that each row has."""
    return np.where(among, values, -FAR_BELOW).max(axis=-1, initial=-FAR_BELOW)


def _as_weights(cover: Floats) -> Floats:
    """Rows that average over patches. A box round the whole picture has an empty ring, which stands for all."""
    cover = cover.clip(0) + 1e-6
    return cover / cover.sum(axis=1, keepdims=True)


def _for_each(measures: Measures, count: int) -> Evidence:
    return {name: np.broadcast_to(np.asarray(value, np.float32), count) for name, value in measures.items()}
