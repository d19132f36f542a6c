"""Legends: the small patches and strokes of colour that stand beside labels."""

from collections.abc import Sequence

import numpy as np

from planner.scene.graphics import raster
from planner.scene.graphics.printed import Label
from planner.scene.graphics.raster import Pixels
from planner.scene.graphics.shapes import Colour, Shape, colour_of

_REACH, _GAP = 5.5, 1.2
"""In line heights: how far from its label a key may end, and start."""
_FAINTER = 0.6
"""What has less than this share of a key's contrast is a frame or a grid line behind it."""
_SAME_COLOUR = 60


def find_keys(pixels: Pixels, labels: Sequence[Label]) -> dict[Label, Shape]:
    """A legend's keys are all on one side of their labels, are of one size, and differ in colour, as bullets do not."""
    worded = [one for one in labels if len(one.text) > 1 or not one.is_number]
    sides = [
        _alike({label: key for label in worded if (key := _key_beside(pixels, label, side))}, side) for side in (-1, 1)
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
    if height > 1.5 * label.height or min(crop.shape[:2]) < 6:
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
    if own.all(axis=0).sum() > len(run) / 2:
        return None  # It goes on above and below, so it is a bar or a box.
    own[: len(own) // 6] = own[-len(own) // 6 :] = False
    mask, core = np.zeros((2, *pixels.shape[:2]), bool)
    solid = raster.opened(own, 5)
    mask[window] = own
    core[window] = solid if solid.any() else own & (contrast >= np.percentile(contrast[own], 70))
    return Shape("key", mask, colour_of(pixels, core))


def _alike(keys: dict[Label, Shape], side: int) -> dict[Label, Shape]:
    def is_pair(key: Shape, other: Shape) -> bool:
        same_width = abs(key.size[0] - other.size[0]) <= 3 + 0.2 * key.size[0]
        in_line = abs(key.box[0] - other.box[0]) <= 4 or abs(key.box[1] + key.box[3] - other.box[1] - other.box[3]) <= 8
        return same_width and in_line and bool(raster.difference(key.colour, other.colour) > raster.CONTRAST / 2)

    paired = {label: key for label, key in keys.items() if any(is_pair(key, other) for other in keys.values())}
    coloured = {label: key for label, key in keys.items() if np.ptp(key.colour) > raster.CONTRAST}
    is_lone = len(coloured) == 1 and side < 0 and not next(iter(coloured)).is_number
    return coloured if is_lone and not paired else paired
