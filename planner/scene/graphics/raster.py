"""Small operations on pixels and masks, and telling a graphic from a photograph."""

from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from planner.scene.thing import Box, Mask

Pixels = NDArray[np.uint8]

CONTRAST = 40
"""Colours that differ by this much in a channel are told apart at a glance."""
_EVEN = 3
"""In a flat colour, neighbouring pixels differ by no more than this, even in a JPEG."""
_LEAST_EVEN_SHARE, _LEAST_LETTERS = 0.45, 3
_LEAST_PAPER_SHARE = 0.35
"""Or so much of it is pure white, as between the lines of a dense grid."""
_PHOTO_GRAIN = 0.5
"""The share of a photograph's pixels round about that differ from their neighbours, even after smoothing."""


def difference(pixels: ArrayLike, colour: ArrayLike) -> NDArray[np.int16]:
    """In the channel that differs most."""
    channels = np.abs(np.asarray(pixels).astype(np.int16) - np.asarray(colour).astype(np.int16))
    return np.maximum(np.maximum(channels[..., 0], channels[..., 1]), channels[..., 2])


def unevenness(pixels: Pixels) -> NDArray[np.int16]:
    """How far each pixel and its eight neighbours differ."""
    return difference(cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)), (0, 0, 0))


def smoothed(pixels: Pixels, size: int) -> Pixels:
    """Without lines that are less than half as thick as `size`. Edges stay sharp."""
    return np.asarray(cv2.medianBlur(np.ascontiguousarray(pixels), size | 1), np.uint8)


def dilated(mask: Mask, size: int) -> Mask:
    return cv2.dilate(mask.astype(np.uint8), np.ones((size | 1, size | 1), np.uint8)) > 0


def opened(mask: Mask, width: int, height: int | None = None) -> Mask:
    """The parts into which a rectangle of this size fits."""
    kernel = np.ones(((height or width) | 1, width | 1), np.uint8)
    return cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, kernel, borderValue=0) > 0


def pieces(mask: Mask, least: int = 1, most: int = 300) -> Iterator[Mask]:
    """Its connected parts of at least so many pixels, the largest first."""
    _, numbers, statistics, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=4)
    areas = statistics[1:, cv2.CC_STAT_AREA]
    return (numbers == index + 1 for index in np.argsort(-areas, kind="stable")[:most] if areas[index] >= least)


def outline(mask: Mask) -> Any:
    """The outer borders' points, as OpenCV takes them."""
    return np.vstack(cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def filled(mask: Mask) -> Mask:
    """Without holes."""
    canvas = mask.astype(np.uint8)
    borders, _ = cv2.findContours(canvas, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.drawContours(canvas, borders, -1, (1,), cv2.FILLED) > 0


def polygon_mask(corners: ArrayLike, like: NDArray[Any]) -> Mask:
    canvas = np.zeros(like.shape[:2], np.uint8)
    return cv2.fillConvexPoly(canvas, np.round(np.asarray(corners)).astype(np.int32), (1,)) > 0


def box_mask(box: Box, like: NDArray[Any]) -> Mask:
    """Never empty, if the box touches the picture."""
    mask = np.zeros(like.shape[:2], bool)
    x0, y0, x1, y1 = (max(int(edge), 0) for edge in box)
    mask[y0 : max(y1, y0 + 1), x0 : max(x1, x0 + 1)] = True
    return mask


def bounds(mask: Mask) -> Box:
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return x, y, x + width, y + height


def is_graphic(pixels: Pixels) -> bool:
    """Whether much of it is flat colour with marks like letters on it. This is quick, and needs no model."""
    is_on_paper = (difference(pixels, (255, 255, 255)) <= _EVEN).mean() > _LEAST_PAPER_SHARE
    if not is_on_paper and (unevenness(pixels) <= _EVEN).mean() < _LEAST_EVEN_SHARE:
        return False
    ground = smoothed(pixels, 15)
    marks = (difference(pixels, ground) > 2 * CONTRAST).astype(np.uint8)
    _, _, statistics, _ = cv2.connectedComponentsWithStats(marks)
    plain, letters = difference(pixels, ground) <= 2 * _EVEN, 0
    for x, y, width, height, _ in statistics[1:]:
        if 5 <= height <= max(pixels.shape) / 10 and width <= 8 * height:
            rows = [row for row in (y - 4, y + height + 3) if 0 <= row < len(pixels)]
            letters += bool(rows) and plain[rows, max(x - 3, 0) : x + width + 3].mean() > 0.85
    return letters >= _LEAST_LETTERS


def photographs(pixels: Pixels) -> list[Mask]:
    """The boxes of the photographs on a slide whose words have been wiped off."""
    reach = max(pixels.shape) // 20
    steps = smoothed(pixels, 5).astype(np.int16)
    # A gradient changes in one direction only.
    across, down = (difference(steps, np.roll(steps, 2, axis)) > _EVEN / 2 for axis in (1, 0))
    grainy = cv2.blur((across & down).astype(np.float32), (reach, reach)) > _PHOTO_GRAIN
    return [box_mask(bounds(piece), pixels) for piece in pieces(dilated(opened(grainy, reach), reach // 2))]
