"""The things that a detector finds, with their masks. No model is loaded while the cache has the answers."""

import numpy as np

from bml_support.cache import Arrays, cached
from bml_support.models import model_identity
from bml_support.picture import Picture
from planner.scene import detectors
from planner.scene.boxes import Floats, share_inside
from planner.scene.source import Finding, Query
from planner.scene.thing import Box, Mask, Thing

VERSION = 4
"""Raise it with any change to what the analysis finds."""


class Detected:
    """A `Source`."""

    def __init__(self, picture: Picture, detector: str) -> None:
        self._picture, self._detector = picture, detector
        self._things: dict[str, list[Thing]] = {}

    def prepare(self) -> None:
        from planner.scene import segmenter

        for model in (*detectors.module(self._detector).MODELS, segmenter):
            model.look(self._picture)

    def look_for(self, query: Query) -> Finding:
        if query.noun not in self._things:
            self._things[query.noun] = self._detect(query.noun)
        things = self._things[query.noun]
        return Finding([one for one in things if not query.whole or share_inside(one.box, query.whole.box) > 0.5])

    def things_at(self, box: Box) -> list[Thing]:
        return [one for things in self._things.values() for one in things if share_inside(one.box, box) > 0]

    def _detect(self, noun: str) -> list[Thing]:
        picture = self._picture

        def compute() -> Arrays:
            boxes, scores = detectors.module(self._detector).detect(picture, noun)
            return {"boxes": boxes, "scores": scores, "masks": _packed_masks(picture, boxes)}

        models = tuple(map(model_identity, detectors.JOBS[self._detector]))
        found = cached(("detections", VERSION, picture.digest, noun, models), compute, compress=True)
        boxes = (found["boxes"] * np.tile(picture.size, 2)).round(1).tolist()
        rows = zip(boxes, found["scores"].tolist(), _unpacked(picture, found["masks"]), strict=True)
        return [Thing(noun, tuple(box), score, mask) for box, score, mask in rows]


def cut_out(picture: Picture, boxes: list[Box]) -> list[Mask]:
    """The mask of the thing in each box."""
    if not boxes:
        return []
    fractions = (np.array(boxes) / np.tile(picture.size, 2)).astype(np.float32)
    key = "masks", VERSION, picture.digest, boxes, model_identity("sam")
    return _unpacked(picture, cached(key, lambda: {"masks": _packed_masks(picture, fractions)}, compress=True)["masks"])


def _packed_masks(picture: Picture, boxes: Floats) -> np.ndarray:
    from planner.scene import segmenter

    return np.array([np.packbits(mask, axis=1) for mask in segmenter.masks(picture, boxes)], np.uint8)


def _unpacked(picture: Picture, masks: np.ndarray) -> list[Mask]:
    return [np.unpackbits(mask, axis=1, count=picture.pixels.shape[1]).view(bool) for mask in masks]
