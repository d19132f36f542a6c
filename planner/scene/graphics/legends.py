"""Legends: the small patches and strokes of colour that stand beside labels."""

from collections.abc import Sequence

import numpy as np

from planner.scene.boxes import share_inside
from planner.scene.graphics import raster
from planner.scene.graphics.printed import Label
from planner.scene.graphics.raster import Pixels
from planner.scene.graphics.shapes import Colour, Shape, colour_of

_REACH, _GAP = 5.5, 1.2
"""In line heights: how far from its label a key may end, and start."""
_FAINTER = 0.6
"""What has less than this share of a key's contrast is a frame or a grid line behind it."""
_SAME_COLOUR = 60


def find_keys(pixels: Pixels, labels: Sequence[Label], bars: Sequence[Shape]) -> dict[Label, Shape]:
    """A legend's keys are all on one side of their labels, are of one size, and differ in colour, as bullets do not."""

    def is_key(key: Shape, label: Label) -> bool:
        """What stands beside a label may also be its bar, another word, or a mark on an axis."""
        is_bar = len(bars) > 2 and any(share_inside(key.box, bar.box) > 0.5 for bar in bars)
        is_word = any(share_inside(key.box, other.box) > 0.7 for other in labels if other is not label)
        is_mark = label.is_number and np.ptp(key.colour) < raster.CONTRAST and min(key.size) < 6
        return not (is_bar or is_word or is_mark)

    worded = [one for one in labels if len(one.text) > 1 or not one.is_number]
    sides = [
        _alike({one: key for one in worded if (key := _key_beside(pixels, one, side)) and is_key(key, one)}, side)
        for side in (-1, 1)
    ]
    return max(sides, key=len)


def with_colour(shapes: Sequence[Shape], colour: Colour, rivals: Sequence[Colour] = ()) -> list[Shape]:
    """Those whose colour is this one, and is no nearer to a rival."""
    return [
        shape
        for shape in shapes
        if raster.difference(shape.colour, colour)
        <= min([_SAME_COLOUR, *(int(raster.difference(shape.colour, rival)) for rival in rivals)])
    ]


def _key_beside(pixels: Pixels, label: Label, side: int) -> Shape | None:
    x0, y0, x1, y1 = label.box
    height = y1 - y0
    left, right = (x0 - _REACH * height, x0 + 2) if side < 0 else (x1 - 2, x1 + _REACH * height)
    window = np.s_[max(int(y0) - 2, 0) : int(y1) + 2, max(int(left), 0) : int(right)]
    crop = pixels[window]
    if label.is_turned or min(crop.shape[:2]) < 6:
        return None
    contrast = raster.difference(crop, colour_of(pixels, raster.polygon_mask(label.corners, pixels)))
    middle = contrast[round(0.3 * len(crop)) : round(0.7 * len(crop)) + 1].max(axis=0)[::side]
    if not len(nearest := middle[middle > raster.CONTRAST][: int(height)]):
        return None
    least = max(raster.CONTRAST, _FAINTER * np.percentile(nearest, 75))
    inked = np.flatnonzero(middle > least)
    runs = np.split(inked, np.flatnonzero(np.diff(inked) > 0.3 * height) + 1)
    run = next((run for run in runs if len(run) >= 0.25 * height), None)
    if run is None or run[0] > _GAP * height or run[-1] > (_REACH - 0.5) * height:
        return None
    own = np.zeros(contrast.shape, bool)
    own[:, ::side][:, run] = True
    own &= contrast > least
    own[: len(own) // 6] = own[-len(own) // 6 :] = False
    mask, core = np.zeros((2, *pixels.shape[:2]), bool)
    solid = raster.opened(own, 5)
    mask[window] = own
    core[window] = solid if solid.any() else own & (contrast >= np.percentile(contrast[own], 70))
    if not core.any():
        return None
    key = Shape("key", mask, colour_of(pixels, core))
    return None if _goes_on(key, pixels, round(height)) else key


def _goes_on(key: Shape, pixels: Pixels, height: int) -> bool:
    """Whether it is only the end of something larger, such as a bar or a graph's line."""
    x0, y0, x1, y1 = map(int, key.box)
    window = np.s_[max(y0 - height, 0) : y1 + height, max(x0 - height, 0) : x1 + height]
    alike = raster.difference(pixels[window], key.colour) < _SAME_COLOUR / 2
    joined = [piece for piece in raster.pieces(alike, most=8) if (piece & key.mask[window]).any()]
    return any(piece[[0, -1]].any() or piece[:, [0, -1]].any() for piece in joined)


def _alike(keys: dict[Label, Shape], side: int) -> dict[Label, Shape]:
    def is_pair(key: Shape, other: Shape) -> bool:
        same_width = abs(key.size[0] - other.size[0]) <= 3 + 0.2 * key.size[0]
        in_line = abs(key.box[0] - other.box[0]) <= 4 or abs(key.box[1] + key.box[3] - other.box[1] - other.box[3]) <= 8
        return same_width and in_line and bool(raster.difference(key.colour, other.colour) > raster.CONTRAST / 2)

    paired = {label: key for label, key in keys.items() if any(is_pair(key, other) for other in keys.values())}
    coloured = {label: key for label, key in keys.items() if np.ptp(key.colour) > raster.CONTRAST}
    is_lone = len(coloured) == 1 and side < 0 and not next(iter(coloured)).is_number
    return coloured if is_lone and not paired else paired
