"""From a graphic's pixels to its shapes and their names."""

from dataclasses import replace

import numpy as np

from bml_support.picture import Picture
from planner.scene.boxes import share_inside
from planner.scene.graphics import raster
from planner.scene.graphics.legends import find_keys
from planner.scene.graphics.lines import find_lines
from planner.scene.graphics.naming import PLOTTED, PRINTED, Name, name_shapes
from planner.scene.graphics.printed import Label, read_labels
from planner.scene.graphics.raster import Pixels
from planner.scene.graphics.shapes import Shape, colour_of, filled_shapes, outlined_shapes, with_bars, with_slices
from planner.scene.thing import Mask

_MARKER_SHARE = 0.022
"""A shape whose sides are below this share of the picture's is a marker or an arrow's head."""
_MOST_LABELS = 200


def analyse(picture: Picture) -> tuple[list[Shape], list[Name]]:
    pixels, labels = picture.pixels, read_labels(picture)[:_MOST_LABELS]
    ground = raster.smoothed(pixels, max(pixels.shape) // 45)
    printed = _union([raster.polygon_mask(label.corners, pixels) for label in labels], pixels)
    wiped = np.where(printed[..., None], ground, pixels)
    filled = filled_shapes(wiped)
    keys = find_keys(pixels, labels, [shape for shape in with_bars(filled) if shape.kind == "bar"])
    keyed = raster.dilated(_union([key.mask for key in keys.values()], pixels), 7)
    shapes = _solid_shapes(filled, wiped, printed | keyed, list(keys.values()))
    if _is_diagram(shapes, labels) and sum(label.is_number for label in labels) < 2:
        shapes = _without_bars(shapes, labels)
    edges = _union([shape.mask for shape in shapes if shape.kind == "photo"], pixels)
    for shape in [part for whole in shapes for part in whole.parts or [whole]]:
        if shape.kind != "panel":
            ground[shape.mask] = shape.colour
        edges |= raster.dilated(shape.mask, 7) & raster.dilated(~shape.mask, 7)
    outlined = outlined_shapes(pixels, [label for label in labels if label not in keys], shapes)
    edges |= raster.dilated(_union([shape.mask for shape in outlined], pixels), 9)
    lines = find_lines(pixels, ground, ~(printed | keyed | edges))
    if _is_diagram([*shapes, *outlined], labels) and not keys:
        lines = []
    shapes += lines if any(shape.kind in PLOTTED for shape in (*shapes, *lines)) else outlined
    names = name_shapes(pixels, labels, keys, shapes)
    shapes += [name.shapes[0] for name in names if name.shapes[0].kind in PRINTED]
    if keys:
        entries = [
            mask for label, key in keys.items() for mask in (key.mask, raster.polygon_mask(label.corners, pixels))
        ]
        mask = raster.box_mask(raster.bounds(_union(entries, pixels)), pixels)
        shapes.append(Shape("legend", mask, colour_of(pixels, mask)))
    return shapes, names


def _solid_shapes(filled: list[Shape], wiped: Pixels, taken: Mask, keys: list[Shape]) -> list[Shape]:
    """`taken` is where words and keys are."""
    photos = [Shape("photo", mask, colour_of(wiped, mask)) for mask in raster.photographs(wiped)]
    shapes = [
        shape
        for shape in filled
        if not any(share_inside(shape.box, photo.box) > 0.7 for photo in photos)
        if not any(share_inside(key.box, shape.box) > 0.5 and shape.area < 4 * key.size[0] ** 2 for key in keys)
        if taken[shape.mask].mean() < 0.95
    ]
    shapes = with_slices(with_bars(shapes))
    least = _MARKER_SHARE * max(wiped.shape)
    shapes = [shape for shape in shapes if shape.kind in PLOTTED or max(shape.size) > least]
    return [
        *(replace(one, parts=tuple(replace(part, kind="segment") for part in one.parts)) for one in shapes),
        *photos,
    ]


def _without_bars(shapes: list[Shape], labels: list[Label]) -> list[Shape]:
    """A diagram's boxes may happen to stand in line. They differ from bars by the words inside them."""
    bars = [shape for shape in shapes if shape.kind == "bar"]
    if sum(any(bar.holds(label.centre) for label in labels) for bar in bars) < len(bars) / 2:
        return shapes
    boxes = [replace(part, kind="box") for bar in bars for part in bar.parts or [bar]]
    return [*boxes, *(shape for shape in shapes if shape not in bars)]


def _is_diagram(shapes: list[Shape], labels: list[Label]) -> bool:
    """Its words are in boxes and it has no scale, so its strokes are arrows and not graphs."""
    boxed = [one for one in labels if any(shape.holds(one.centre) for shape in shapes if shape.kind != "panel")]
    return sum(label.is_number for label in labels) < 2 or len(boxed) > len(labels) / 2


def _union(masks: list[Mask], pixels: Pixels) -> Mask:
    return np.any([np.zeros(pixels.shape[:2], bool), *masks], axis=0)
