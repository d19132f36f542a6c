"""DETR, which knows only COCO's 80 classes, and knows them well."""

from functools import cache, lru_cache
from typing import Any

from bml_support.picture import Picture
from planner.scene import runtime
from planner.scene.boxes import Detections, Floats, areas, from_centres, instances
from planner.scene.runtime import transformers

EDGE = 800
MIN_SCORE = 0.6
SIZE_POWER = 0.1
"""DETR is as sure of a far figure as of a near one, but a speaker means the near one."""


def detect(picture: Picture, classes: list[str]) -> Detections:
    boxes, scores = look(picture)
    found = Detections(boxes, scores[:, [load().config.label2id[name] for name in classes]].sum(axis=1))
    boxes, scores = found.pick(found.scores >= MIN_SCORE)
    return instances(Detections(boxes, scores * areas(boxes) ** SIZE_POWER), nested=True)


@cache
def load() -> Any:
    return runtime.load("detr", transformers.DetrForObjectDetection)


@lru_cache(runtime.PICTURES_KEPT)
def look(picture: Picture) -> tuple[Floats, Floats]:
    """A hundred boxes, and the probability of each class for each."""
    width, height = (max(32, round(edge * EDGE / max(picture.size))) for edge in picture.size)
    output = load()(runtime.as_input(picture.as_image(), (width, height), runtime.IMAGENET))
    return from_centres(runtime.as_array(output.pred_boxes[0])), runtime.as_array(output.logits[0].float().softmax(-1))
