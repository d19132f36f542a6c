"""Runs the models on pictures, through the cache. torch is imported only when the cache has no answer."""

from collections.abc import Callable, Iterable
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType

import numpy as np

from bml_support.command import report
from bml_support.models import model_name
from bml_support.picture import Picture
from bml_support.process import collector_paused
from planner.llm import ChatModel, RefusedError
from planner.scene import detectors, inventory
from planner.scene.annotations import Annotation, fit_to, parse_box
from planner.scene.boxes import Floats
from planner.scene.cache import Arrays, cached
from planner.scene.coco import read_coco
from planner.scene.scene import Scene
from planner.scene.thing import Box, Mask, Thing

_JOBS = {
    "compact": ("detr", "owl", "smolvlm", "siglip", "sam"),
    "grounding-dino": ("grounding_dino", "smolvlm", "sam"),
}


class SceneAnalyzer:
    """Each model is loaded when it is first needed, and stays loaded."""

    def __init__(
        self,
        detector: str | None = None,
        llm: ChatModel | str | None = None,
        remove_background: bool = False,
        notify: Callable[[str], None] = report,
    ) -> None:
        """Without a `detector`, the first available is used. `llm` names what is in a picture, in SmolVLM's place."""
        self._chosen = detectors.check_name(detector) if detector else None
        self._llm = ChatModel(llm) if isinstance(llm, str) else llm
        self._notify = notify
        self.remove_background = remove_background

    @cached_property
    def detector(self) -> str:
        return self._chosen or detectors.first_available(self._notify)

    def open(
        self, picture: Picture | Path | str, objects: Path | str | None = None, boxes: Iterable[Annotation | str] = ()
    ) -> Scene:
        """`objects`, a COCO file, replaces detection altogether. A box replaces it, or the file, for its own noun."""
        picture = picture if isinstance(picture, Picture) else Picture.from_file(picture)
        given = [fit_to(picture, parse_box(box) if isinstance(box, str) else box) for box in boxes]
        if objects is not None:
            boxed = {one.noun for one in given}
            given += [one for one in read_coco(Path(objects), picture) if one.noun not in boxed]
        return Scene(self, picture, given, complete=objects is not None)

    @collector_paused()
    def detect(self, picture: Picture, noun: str) -> list[Thing]:
        def compute() -> Arrays:
            boxes, scores = _module(self.detector).detect(picture, noun)
            return {"boxes": boxes, "scores": scores, "masks": _packed_masks(picture, boxes)}

        found = cached((picture.digest, noun, *map(model_name, _JOBS[self.detector])), compute)
        boxes = (found["boxes"] * np.tile(picture.size, 2)).round(1).tolist()
        rows = zip(boxes, found["scores"].tolist(), _unpacked(picture, found["masks"]), strict=True)
        return [Thing(noun, tuple(box), score, mask) for box, score, mask in rows]

    @collector_paused()
    def segment(self, picture: Picture, boxes: list[Box]) -> list[Mask]:
        if not boxes:
            return []
        fractions = (np.array(boxes) / np.tile(picture.size, 2)).astype(np.float32)
        found = cached((picture.digest, boxes, model_name("sam")), lambda: {"masks": _packed_masks(picture, fractions)})
        return _unpacked(picture, found["masks"])

    @collector_paused()
    def name_things(self, picture: Picture) -> dict[str, float]:
        """Nouns that a vision model sees in the picture, with how much it makes of each."""
        if llm := self._llm:
            key = picture.digest, llm.url, llm.model
            try:
                return _cached_mentions(key, lambda: inventory.name_by_chat(picture, llm))
            except RefusedError as error:  # Many chat models take text only, and still serve for the phrases.
                self._notify(f"{error}; SmolVLM names what is in the picture instead")
                self._llm = None
        return _cached_mentions((picture.digest, model_name("smolvlm")), lambda: inventory.name_locally(picture))

    @collector_paused()
    def prepare(self, picture: Picture) -> None:
        from planner.scene import segmenter

        for model in (*_module(self.detector).MODELS, segmenter):
            model.look(picture)


def download(notify: Callable[[str], None] = report) -> None:
    """Fetch the models of every detector that can be had. Loading them is what shows that no file is missing."""
    from planner.scene import segmenter

    for model in (*_module("compact").MODELS, segmenter):
        model.load()
    if detectors.first_available(notify, retry=True) == "grounding-dino":
        _module("grounding-dino").load()


def _module(detector: str) -> ModuleType:
    return import_module(f"{detectors.__name__}.{detector.replace('-', '_')}")


def _packed_masks(picture: Picture, boxes: Floats) -> np.ndarray:
    from planner.scene import segmenter

    return np.array([np.packbits(mask, axis=1) for mask in segmenter.masks(picture, boxes)], np.uint8)


def _unpacked(picture: Picture, masks: np.ndarray) -> list[Mask]:
    return [np.unpackbits(mask, axis=1, count=picture.pixels.shape[1]).view(bool) for mask in masks]


def _cached_mentions(key: tuple[str, ...], name: Callable[[], dict[str, float]]) -> dict[str, float]:
    def compute() -> Arrays:
        mentions = name()
        return {"nouns": np.array(list(mentions), str), "mentions": np.array(list(mentions.values()))}

    found = cached(("inventory", *key), compute)
    return dict(zip(found["nouns"].tolist(), found["mentions"].tolist(), strict=True))
