"""The things that a detector finds, with their masks. No model is loaded while the cache has the answers."""

import shlex

import numpy as np

from bml_support.cache import cached
from bml_support.models import model_identity
from bml_support.picture import Picture
from planner.language.nouns import usual_name
from planner.scene import detectors, segmenter
from planner.scene.boxes import Detections, Floats, intersections, overlaps
from planner.scene.detectors.search import Search
from planner.scene.source import Finding, Query
from planner.scene.thing import Box, Mask, Thing

VERSION = 12
"""Raise it with any change to what the detectors find."""
CERTAIN = 0.6
"""A thing is shown from this certainty. It is above a half, since a wrong box does more harm than none."""
POSSIBLE = 0.2
"""From here up to `CERTAIN`, a notice tells of the doubt."""
SAME_THING = 0.6
"""Two boxes of a noun with this intersection over union are one thing."""
PIECE_SHARE = 0.3
"""A piece of a plural's mask is an instance if it has this share of the largest piece's area."""


class Detected:
    """A `Source`."""

    def __init__(self, picture: Picture, detector: str) -> None:
        self._picture, self._detector = picture, detector
        self._size = np.tile(picture.size, 2)
        self._things: dict[str, list[Thing]] = {}

    def prepare(self) -> None:
        detectors.module(self._detector).prepare(self._picture)
        segmenter.prepare(self._picture)

    def look_for(self, query: Query) -> Finding:
        search = Search.of(query, self._picture)
        found = self._detect(search)
        if _certainty(found) < CERTAIN and (usual := usual_name(query.noun)) != query.noun:
            found = max(found, self._detect(search._replace(noun=usual)), key=_certainty)
        if _certainty(found) < CERTAIN:
            return Finding(doubt=self._doubt(query.noun, found.boxes[0]) if _certainty(found) >= POSSIBLE else "")
        things = self._as_things(query.noun, found)
        return Finding(self._split(things[0]) if query.plural and len(things) == 1 else things)

    def things_at(self, box: Box) -> list[Thing]:
        place = np.array([box]) / self._size
        for noun, found in detectors.module(self._detector).unasked(self._picture).items():
            self._as_things(noun, found.pick(intersections(found.boxes, place)[:, 0] > 0))
        known = [thing for things in self._things.values() for thing in things]
        return [thing for thing in known if intersections(np.array([thing.box]), np.array([box])).item() > 0]

    def _detect(self, search: Search) -> Detections:
        models = tuple(map(model_identity, detectors.JOBS[self._detector]))
        key = "detections", VERSION, self._picture.digest, search, models
        return Detections(
            **cached(key, lambda: detectors.module(self._detector).detect(self._picture, search)._asdict())
        )

    def _doubt(self, noun: str, box: Floats) -> str:
        corners = ",".join(f"{value:.0f}" for value in box * self._size)
        option = shlex.quote(f"{noun}={corners}").replace("'", '"')
        return f'"{noun}" is too uncertain in the picture to be shown; if this is its place, add --box {option}'

    def _as_things(self, noun: str, found: Detections) -> list[Thing]:
        """An instance is the same `Thing`, however it was asked for."""
        boxes = [tuple(box) for box in (found.boxes * self._size).round(1).tolist()]
        new = [(box, score) for box, score in zip(boxes, found.scores.tolist(), strict=True) if not self._at(noun, box)]
        masks = segmenter.cut_out(self._picture, [box for box, _ in new])
        self._things.setdefault(noun, []).extend(Thing(noun, *one, mask) for one, mask in zip(new, masks, strict=True))
        return list(dict.fromkeys(thing for box in boxes if (thing := self._at(noun, box))))

    def _at(self, noun: str, box: Box) -> Thing | None:
        known = self._things.get(noun, [])
        overlap = overlaps(np.array([box]), np.array([thing.box for thing in known]).reshape(-1, 4))[0]
        return known[overlap.argmax()] if overlap.max(initial=0) > SAME_THING else None

    def _split(self, thing: Thing) -> list[Thing]:
        """Where several were meant and one was found, its box may hold a pair. The mask then falls into pieces."""
        pieces = _pieces(thing.mask)
        if len(pieces) < 2:
            return [thing]
        boxes = np.array([self._picture.box_of(piece) for piece in pieces]) / self._size
        return self._as_things(thing.noun, Detections(boxes, np.full(len(boxes), thing.score)))


def _certainty(found: Detections) -> float:
    return float(found.scores.max(initial=0))


def _pieces(mask: Mask) -> list[Mask]:
    """The largest first."""
    from scipy import ndimage

    labels, _ = ndimage.label(mask)
    sizes = np.bincount(labels[mask])
    return [labels == label for label in np.argsort(-sizes) if sizes[label] >= PIECE_SHARE * sizes.max()]
