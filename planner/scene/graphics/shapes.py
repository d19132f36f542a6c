"""The shapes of flat colour in a graphic, and which of them are bars, slices and boxes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from planner.scene.boxes import share_inside
from planner.scene.graphics import raster
from planner.scene.graphics.printed import Label
from planner.scene.graphics.raster import Pixels
from planner.scene.thing import Box, Mask

Colour = tuple[int, int, int]

_SAME_FILL = 10
"""Neighbouring pixels of one shape differ by no more than this, even in a gradient."""
_SAME_COLOUR = 3
"""Two shapes of one fill differ by no more than this."""
_ALIGNED = 3
"""Pixels by which edges may differ and still be level."""
_SEAM_LENGTH, _SHADOW_WIDTH = 9, 10
"""In pixels."""
_MOST_SHAPES = 150
_RECTANGULAR = 0.88
"""The share of its box that a rectangle fills, with round corners too."""
_PANEL_SHARE = 0.12
_CORNERED = {3: "triangle", 4: "diamond"}


@dataclass(frozen=True, eq=False)
class Shape:
    kind: str
    mask: Mask
    colour: Colour
    path: NDArray[np.float64] | None = None
    """A line's course, as rows of x and y from left to right."""
    parts: "tuple[Shape, ...]" = ()
    """A stacked bar's segments."""

    @cached_property
    def box(self) -> Box:
        """In the working picture."""
        return raster.bounds(self.mask)

    @cached_property
    def area(self) -> int:
        return int(np.count_nonzero(self.mask))

    @property
    def size(self) -> tuple[float, float]:
        return self.box[2] - self.box[0], self.box[3] - self.box[1]

    def holds(self, point: Sequence[float] | NDArray[np.float64]) -> bool:
        rows, columns = self.mask.shape
        return bool(self.mask[min(int(point[1]), rows - 1), min(int(point[0]), columns - 1)])


def colour_of(pixels: Pixels, mask: Mask) -> Colour:
    red, green, blue = np.median(pixels[mask][:: np.count_nonzero(mask) // 2000 + 1], axis=0)
    return int(red), int(green), int(blue)


def filled_shapes(wiped: Pixels) -> list[Shape]:
    """`wiped` is the picture without its words. The page itself is no shape, and a plot's backdrop is a "panel"."""
    smooth = raster.smoothed(wiped, 7 if max(wiped.shape) > 800 else 5)
    rim = np.ones(wiped.shape[:2], bool)
    rim[2:-2, 2:-2] = False
    page = colour_of(smooth, rim)
    shapes, even = [], raster.unevenness(wiped) <= 2 * _SAME_FILL
    cores = raster.opened((raster.unevenness(smooth) <= _SAME_FILL) & ~_seams(wiped, smooth, page), 3)
    for core in raster.pieces(cores, least=12, most=_MOST_SHAPES):
        if even[core].mean() < 0.3:  # Smoothing made it, from an edge beside a line.
            continue
        colour = colour_of(smooth, core)
        if raster.difference(colour, page) > _SAME_FILL and core[rim].mean() < 0.5:
            own = Shape("shape", raster.dilated(core, 3), colour)  # A thick line or outline is neither of these.
            if _fullness(own) > 0.45 or np.count_nonzero(raster.opened(own.mask, 13)) > own.area / 2:
                shape = replace(own, mask=raster.dilated(raster.filled(core), 3))
                shapes += [replace(part, kind=_kind(part)) for part in _steps(shape)]
    shapes = [shape for shape in shapes if not _is_shadow(shape, shapes)]
    panels = [shape for shape in shapes if _is_panel(shape, shapes, page)]
    return [
        replace(shape, kind="panel") if shape in panels else shape
        for shape in shapes
        if shape in panels or not any(_is_enclosed(shape, panel) for panel in panels)
    ]


def outlined_shapes(pixels: Pixels, labels: Sequence[Label], known: Sequence[Shape]) -> list[Shape]:
    """Boxes and ovals that have no colour of their own. Only a word inside tells them from a grid's cells."""
    even = raster.unevenness(pixels) <= raster.CONTRAST
    _, numbers = cv2.connectedComponents(even.astype(np.uint8), connectivity=4)
    shapes: list[Shape] = []
    for label in labels:
        if label.is_number or any(one.holds(label.centre) for one in (*shapes, *known) if one.kind != "panel"):
            continue
        around = np.bincount(numbers[raster.polygon_mask(label.corners, pixels)], minlength=2)
        inside = numbers == around[1:].argmax() + 1
        if inside[[0, -1]].any() or inside[:, [0, -1]].any() or not inside.any():
            continue
        hull = raster.polygon_mask(cv2.convexHull(raster.outline(inside)), pixels)
        shape = Shape("shape", raster.dilated(hull, 3), colour_of(pixels, inside))
        is_convex = np.count_nonzero(raster.filled(inside)) > 0.75 * np.count_nonzero(hull)
        if is_convex and share_inside(label.box, shape.box) > 0.8 and shape.area < 0.3 * hull.size:
            shapes.append(replace(shape, kind=_kind(shape)))
    return shapes


def with_bars(shapes: list[Shape]) -> list[Shape]:
    """Rectangles of one thickness and different lengths that stand on one baseline become bars."""
    boxes = [shape for shape in shapes if _fullness(shape) > 0.8 and shape.kind in ("box", "circle", "shape")]
    rows = [_on_baseline(first, boxes, edge) for first in boxes for edge in (3, 0)]
    feet, edge = max(rows, key=lambda row: len(row[0]), default=([], 0))
    if not feet:
        return shapes
    bars = [_stacked(foot, [box for box in boxes if box not in feet], edge) for foot in feet]
    used = {*feet, *(part for bar in bars for part in bar.parts)}
    return [*bars, *with_bars([shape for shape in shapes if shape not in used])]


def are_upright(bars: Sequence[Shape]) -> bool:
    """Upright bars stand side by side, so they overlap less across than down."""
    boxes = np.array([bar.box for bar in bars])
    across, down = np.sum([bar.size for bar in bars], axis=0) / (boxes[:, 2:].max(axis=0) - boxes[:, :2].min(axis=0))
    return bool(across < down)


def with_slices(shapes: list[Shape]) -> list[Shape]:
    """Shapes that together make a disc or a ring become slices."""
    wedges = [shape for shape in shapes if shape.kind not in ("bar", "panel", "photo")]
    if len(wedges) < 2:
        return shapes
    slices = set()
    together = np.any([shape.mask for shape in wedges], axis=0)
    for reach in (7, max(together.shape) // 35):  # The second joins a slice that is pulled out.
        for whole in raster.pieces(raster.dilated(together, reach), least=together.size // 100):
            border = raster.outline(whole)
            roundness = cv2.contourArea(cv2.convexHull(border)) / (np.pi * cv2.minEnclosingCircle(border)[1] ** 2)
            members = [shape for shape in wedges if (shape.mask & whole).any()]
            if roundness > 0.85 and len(members) > 1 and max(members, key=lambda one: one.area).kind != "box":
                slices.update(members)
    return [replace(shape, kind="slice") if shape in slices else shape for shape in shapes]


def _seams(pixels: Pixels, smooth: Pixels, page: Colour) -> Mask:
    """The straight gaps between neighbouring bars, which are so thin that smoothing closes them."""
    contrast = raster.difference(smooth, page)
    gaps = (contrast > raster.CONTRAST) & (raster.difference(pixels, page) < contrast // 2)
    return raster.opened(gaps, _SEAM_LENGTH, 1) | raster.opened(gaps, 1, _SEAM_LENGTH)


def _is_shadow(shape: Shape, shapes: list[Shape]) -> bool:
    """A thin grey strip along a much larger shape is its shadow or its outline."""
    if min(shape.size) > _SHADOW_WIDTH or np.ptp(shape.colour) > raster.CONTRAST:
        return False
    near = np.add(shape.box, _SHADOW_WIDTH * np.array([-1, -1, 1, 1])).tolist()
    return any(one.area > 8 * shape.area and 0 < share_inside(near, one.box) < 0.9 for one in shapes)


def _is_enclosed(shape: Shape, panel: Shape) -> bool:
    """Whether it is only a part of the panel that lines have cut off."""
    is_alike = bool(raster.difference(shape.colour, panel.colour) <= _SAME_COLOUR)
    return is_alike and share_inside(shape.box, panel.box) > 0.9


def _fullness(shape: Shape) -> float:
    return shape.area / (shape.size[0] * shape.size[1])


def _kind(shape: Shape) -> str:
    if _fullness(shape) > _RECTANGULAR:
        return "box"
    hull = cv2.convexHull(raster.outline(shape.mask))
    if shape.area < 0.92 * cv2.contourArea(hull):
        return "shape"
    corners = len(cv2.approxPolyDP(hull, 0.012 * cv2.arcLength(hull, True), True))
    return "circle" if abs(_fullness(shape) - np.pi / 4) < 0.05 and corners > 6 else _CORNERED.get(corners, "shape")


def _steps(shape: Shape) -> list[Shape]:
    """A histogram's bars touch, and are told apart by their heights. Any other shape stays whole."""
    x0, y0, x1, y1 = map(int, shape.box)
    crop = shape.mask[y0:y1, x0:x1]
    tops = crop.argmax(axis=0)
    cuts = [0, *(np.flatnonzero(np.abs(np.diff(tops)) > 1) + 1), len(tops)]
    steps = [(start, end) for start, end in pairwise(cuts) if end - start > 2 * _ALIGNED]
    level = sum(end - start for start, end in steps if np.ptp(tops[start + 2 : end - 2]) <= _ALIGNED)
    if len(steps) < 3 or level < 0.8 * len(tops) or crop[-min(_ALIGNED, len(crop))].mean() < 0.9:
        return [shape]
    boxes = [(x0 + start, y0 + np.median(tops[start:end]), x0 + end, y1) for start, end in steps]
    return [replace(shape, mask=raster.box_mask(box, shape.mask)) for box in boxes]


def _is_panel(shape: Shape, shapes: list[Shape], page: Colour) -> bool:
    width, height = shape.size
    if width * height < _PANEL_SHARE * shape.mask.size:
        return False
    if cv2.contourArea(cv2.convexHull(raster.outline(shape.mask))) < _RECTANGULAR * width * height:
        return False
    is_backdrop = raster.difference(shape.colour, page) < 1.5 * raster.CONTRAST and shape.area > shape.mask.size / 3
    return is_backdrop or any(other is not shape and share_inside(other.box, shape.box) > 0.9 for other in shapes)


def _on_baseline(first: Shape, boxes: list[Shape], edge: int) -> tuple[list[Shape], int]:
    """`edge` is the index in a box of the side that bars stand on: 3 for upright ones, and 0 for lying ones."""
    across, base = (0 if edge == 3 else 1), first.box[edge]
    alike = [box for box in boxes if _is_as_thick(box.size[across], first.size[across])]
    row = [box for box in alike if abs(box.box[edge] - base) <= _ALIGNED]
    if len(row) < 2 or np.ptp([box.size[1 - across] for box in row]) <= 2 * _ALIGNED:
        return [], edge
    negative = [box for box in alike if box not in row and abs(box.box[(edge + 2) % 4] - base) <= 2 * _ALIGNED]
    apart = [box for box in negative if all(abs(box.box[across] - one.box[across]) > _ALIGNED for one in row)]
    return ([*row, *apart] if apart == negative else []), edge  # Otherwise the row is a stack's upper storey.


def _is_as_thick(thickness: float, other: float) -> bool:
    return abs(thickness - other) <= max(2 * _ALIGNED, 0.12 * other)


def _stacked(foot: Shape, others: list[Shape], edge: int) -> Shape:
    parts = list(_stack(foot, others, edge))
    if len(parts) == 1:
        return replace(foot, kind="bar")
    mask = raster.box_mask(raster.bounds(np.any([part.mask for part in parts], axis=0)), foot.mask)
    return Shape("bar", mask, foot.colour, parts=tuple(parts))


def _stack(foot: Shape, others: list[Shape], edge: int) -> Iterator[Shape]:
    sides = (0, 2) if edge == 3 else (1, 3)
    top: Shape | None = foot
    others = [one for one in others if all(abs(one.box[side] - foot.box[side]) <= _ALIGNED for side in sides)]
    while top:
        yield top
        end, others = top.box[(edge + 2) % 4], [one for one in others if one is not top]
        top = next((one for one in others if abs(one.box[edge] - end) <= 3 * _ALIGNED), None)
