"""What is in a picture, and where."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from planner.scene.annotations import Annotation, as_noun, parse_box
from planner.scene.coco import read_coco
from planner.scene.picture import Picture
from planner.scene.thing import Thing
from schemas.common.command import report


class SceneAnalyzer:
    """Keeps the models, which load when first needed."""

    def __init__(
        self,
        detector: str | None = None,
        llm: Any = None,
        remove_background: bool = False,
        notify: Callable[[str], None] = report,
    ) -> None:
        self.notify = notify

    @cached_property
    def detr(self) -> Any:
        from planner.scene.detectors.detr import Detr

        return Detr()

    @cached_property
    def segmenter(self) -> Any:
        from planner.scene.segmenter import Segmenter

        return Segmenter()

    def open(
        self, picture: Picture | Path | str, objects: Path | str | None = None, boxes: Iterable[Annotation | str] = ()
    ) -> "Scene":
        picture = picture if isinstance(picture, Picture) else Picture.from_file(picture)
        given = [parse_box(box) if isinstance(box, str) else box for box in boxes]
        return Scene(self, picture, given + (read_coco(Path(objects), picture) if objects else []), objects is None)


class Scene:
    def __init__(self, analyzer: SceneAnalyzer, picture: Picture, given: list[Annotation], detect: bool) -> None:
        self.picture, self._analyzer, self._given, self._detect = picture, analyzer, given, detect

    def find(self, noun: str) -> list[Thing]:
        """Every instance, best first; none if the noun is absent."""
        noun, scale = as_noun(noun), np.tile(self.picture.size, 2)
        found = [(one, 1.0) for one in self._given if one.noun == noun]
        if not found and self._detect and noun in self._analyzer.detr.labels:
            boxes, scores = self._analyzer.detr.look(self.picture)
            scores = scores[:, self._analyzer.detr.labels[noun]]
            order = [i for i in np.argsort(-scores) if scores[i] > 0.8]
            found = [(Annotation(noun, tuple((boxes[i] * scale).tolist())), float(scores[i])) for i in order]
        things = []
        for one, score in found:
            mask = one.mask
            if mask is None:
                mask = self._analyzer.segmenter.masks(self.picture, np.array([one.box]) / scale)[0]
            things.append(Thing(noun, one.box, score, mask))
        return things

    def inventory(self) -> list[str]:
        """Nouns that are in the picture, the most salient first."""
        nouns = [one.noun for one in self._given] or list(self._analyzer.detr.labels)
        areas = {noun: things[0].mask.sum() for noun in nouns if (things := self.find(noun))}
        return sorted(areas, key=lambda noun: -areas[noun])
