"""DETR, which knows only COCO's 80 classes, and knows them well."""

from collections.abc import Iterable
from functools import cache

from bml_support.cache import Arrays
from bml_support.picture import Picture
from planner.scene import networks
from planner.scene.boxes import Detections, from_centres
from planner.scene.classes import CLASSES

EDGE = 800
_LEAST_EDGE = 32
SURE = 0.9


def detect(picture: Picture, classes: Iterable[str]) -> Detections:
    """A hundred boxes, each with the probability that it shows one of these classes."""
    seen = look(picture, EDGE)
    return Detections(seen["boxes"], seen["classes"][:, [_columns()[name] for name in classes]].sum(axis=1))


def everything(picture: Picture) -> dict[str, Detections]:
    """What it is sure of, by class."""
    found = {name: detect(picture, [name]) for name in CLASSES}
    return {name: boxes.pick(boxes.scores >= SURE) for name, boxes in found.items() if boxes.scores.max() >= SURE}


@networks.remembered("detr")
def look(picture: Picture, edge: int) -> Arrays:
    width, height = (max(_LEAST_EDGE, round(side * edge / max(picture.size))) for side in picture.size)
    pixels = networks.as_input(picture.as_image(), (width, height), networks.IMAGENET)
    boxes, classes = networks.run("detr", "image", pixels=pixels)
    return {"boxes": from_centres(boxes), "classes": classes}


@cache
def _columns() -> dict[str, int]:
    names = (networks.ensure_converted("detr") / "classes.txt").read_text("utf-8").split("\n")
    return {name: column for column, name in enumerate(names)}
