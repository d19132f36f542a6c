"""COCO's two ways of writing a mask, each laid over a picture of a given shape (rows, columns)."""

from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from planner.scene.boxes import Floats
from planner.scene.thing import Mask

FRACTION_LIMIT = 1.05
"""A little over one, since an outline may pass the picture's edge."""


def as_fractions(points: Floats, size: tuple[int, int]) -> Floats:
    """Of the picture's width and height. Points that all lie within its first pixel are fractions already."""
    return points if (points <= FRACTION_LIMIT).all() else points / size


def polygon_mask(polygons: list[Any], size: tuple[int, int], shape: tuple[int, ...]) -> Mask:
    canvas = Image.new("1", (shape[1], shape[0]))
    is_one = not isinstance(polygons[0], list) or all(len(point) == 2 for point in polygons)
    pieces = [np.array(piece, float).ravel() for piece in ([polygons] if is_one else polygons)]
    if any(len(piece) % 2 for piece in pieces):
        raise ValueError("its polygon has an x without a y")
    corners = as_fractions(np.concatenate(pieces).reshape(-1, 2), size)
    for points in np.split(corners, np.cumsum([len(piece) // 2 for piece in pieces])):
        if not (np.abs(points) < 10).all():
            raise ValueError("its polygon lies far outside the picture")
        if len(points) >= 3:
            ImageDraw.Draw(canvas).polygon((points * canvas.size).ravel().tolist(), fill=1)
    return np.array(canvas)


def run_length_mask(rle: Any, shape: tuple[int, ...]) -> Mask:
    """Runs go down the columns, background first. They are sampled, so that a huge mask is never laid out."""
    height, width = map(int, rle["size"])
    runs = np.array(_unpack_runs(rle["counts"]) if isinstance(rle["counts"], str) else rle["counts"], np.int64)
    if (runs < 0).any() or runs.sum() != height * width:
        raise ValueError(f"its run lengths do not cover {width} by {height} pixels")
    rows = ((np.arange(shape[0]) + 0.5) * height / shape[0]).astype(np.int64)
    columns = ((np.arange(shape[1]) + 0.5) * width / shape[1]).astype(np.int64)
    return np.ascontiguousarray((np.searchsorted(runs.cumsum(), columns[:, None] * height + rows, "right") % 2 == 1).T)


def _unpack_runs(text: str) -> list[int]:
    """Five bits a character, low ones first; from the fourth on, a run is told as its change from two runs back."""
    runs: list[int] = []
    value = shift = 0
    for code in (ord(character) - 48 for character in text):
        value |= (code & 31) << shift
        shift += 5
        if not code & 32:
            signed = value - (1 << shift) if code & 16 else value
            runs.append(signed + (runs[-2] if len(runs) > 2 else 0))
            value = shift = 0
    return runs
