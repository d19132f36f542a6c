"""Masks from boxes, by SAM 2.1."""

from functools import lru_cache
from typing import Any

import numpy as np
from PIL import Image

from bml_support.cache import Arrays, cached
from bml_support.models import model_identity
from bml_support.picture import Picture
from planner.scene import networks
from planner.scene.boxes import Floats
from planner.scene.thing import Box, Mask

VERSION = 5
"""Raise it with any change to the masks."""
MARGIN = 0.08
"""How far a mask may pass its box, as a share of the box's size."""
MIN_FILL = 0.02
"""A mask that fills less of its box shows nothing, and the box stands in for it."""


def cut_out(picture: Picture, boxes: list[Box]) -> list[Mask]:
    """The mask of the thing in each box. None is empty."""
    if not boxes:
        return []

    def compute() -> Arrays:
        fractions = (np.array(boxes) / np.tile(picture.size, 2)).astype(np.float32)
        return {"masks": [np.packbits(_mask(picture, box), axis=1) for box in fractions]}

    packed = cached(("masks", VERSION, picture.digest, boxes, model_identity("sam")), compute, compress=True)["masks"]
    return [np.unpackbits(mask, axis=1, count=picture.pixels.shape[1]).view(bool) for mask in packed]


def prepare(picture: Picture) -> None:
    look(picture)
    networks.load("sam", "mask")


def _mask(picture: Picture, box: Floats) -> Mask:
    return _within_box(networks.run("sam", "mask", **look(picture), box=box)[0], box, picture.pixels.shape[:2])


@lru_cache(networks.PICTURES_KEPT)
def look(picture: Picture) -> dict[str, Floats]:
    pixels = networks.as_input(picture.as_image(), (networks.SAM_EDGE,) * 2, networks.IMAGENET)
    return dict(zip(("fine", "middle", "coarse"), networks.run("sam", "image", pixels=pixels), strict=True))


def _within_box(logits: Floats, box: Floats, shape: tuple[int, int]) -> Mask:
    size = np.array(shape[::-1])
    x0, y0, x1, y1 = _pixel_box(box, size, MARGIN)
    source = np.array([x0, y0, x1, y1]) / np.tile(size, 2) * len(logits)
    patch = Image.fromarray(logits).resize((x1 - x0, y1 - y0), Image.Resampling.BICUBIC, tuple(source))
    mask = np.zeros(shape, bool)
    mask[y0:y1, x0:x1] = np.asarray(patch) > 0
    if mask[y0:y1, x0:x1].mean() < MIN_FILL:
        x0, y0, x1, y1 = _pixel_box(box, size, 0)
        mask[y0:y1, x0:x1] = True
    return mask


def _pixel_box(box: Floats, size: Any, margin: float) -> list[int]:
    """Whole pixels within the picture, and at least one."""
    grow = (box[2:] - box[:2]) * margin
    first = np.floor((box[:2] - grow) * size).clip(0, size - 1)
    return [int(value) for value in (*first, *np.ceil((box[2:] + grow) * size).clip(first + 1, size))]
