"""A slide, chart or diagram as a source of things."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bml_support.picture import Picture
from planner.scene.annotations import as_noun
from planner.scene.boxes import share_inside
from planner.scene.source import Finding, Query, Source
from planner.scene.thing import Box, Mask, Thing

if TYPE_CHECKING:
    from planner.scene.graphics.naming import Name
    from planner.scene.graphics.shapes import Colour, Shape

PEAK, DIP = "peak", "dip"
_POINT_SHARE = 0.02
"""A point on a line reaches this share of the picture's longer side each way."""
_ARTWORK_SHARE = 0.02
"""With so much of the picture in shapes that nothing explains, it may hold a drawing of something."""


@dataclass(frozen=True, eq=False)
class Element(Thing):
    """Its `noun` is its label, or else its kind."""

    kind: str
    """Plotted: bar, segment, slice, line, point, dots. Printed: title, text (an item of a list), note.

    Or else box, circle, diamond, triangle, shape, photo or legend.
    """
    colour: "Colour"
    path: NDArray[np.float64] | None = field(default=None, repr=False)
    """A line's course from left to right, as rows of x and y in the working picture."""
    whole: "Element | None" = field(default=None, repr=False)
    """A segment's bar, or a point's line."""


class Graphic:
    """A `Source`. It asks the `detectors` only if it holds a photograph or a drawing too."""

    def __init__(self, picture: Picture, detectors: Source) -> None:
        self._picture, self._detectors = picture, detectors
        self._points: dict[tuple[Element, int], Element] = {}

    @classmethod
    def of(cls, picture: Picture, detectors: Source) -> "Graphic | None":
        """`None` for a photograph. Nothing is read yet."""
        from planner.scene.graphics.raster import is_graphic

        return cls(picture, detectors) if is_graphic(picture.pixels) else None

    @cached_property
    def names(self) -> dict[str, list[Element]]:
        """Each printed label, and what it stands for."""
        named: dict[str, list[Element]] = {}
        for name in self._analysis[1]:
            own = [self._elements[shape] for shape in name.shapes]
            if name.tick is not None:
                own = [point for line in own if (point := self._point_at(line, name.tick))]
            if own:
                named[name.text] = _in_reading_order([*dict.fromkeys([*named.get(name.text, ()), *own])])
        return named

    @cached_property
    def kinds(self) -> frozenset[str]:
        kinds = {element.kind for element in self._elements.values()}
        return frozenset(kinds | ({PEAK, DIP} if kinds & {"line", "bar"} else set()))

    def of_kind(self, kind: str) -> list[Element]:
        """In reading order. A peak or a dip is looked for among what this gives for it: the lines, or else the bars."""
        if kind in (PEAK, DIP):
            return self.of_kind("line") or self.of_kind("bar")
        return _in_reading_order([element for element in self._elements.values() if element.kind == kind])

    def extreme(self, among: Sequence[Element], highest: bool) -> Element:
        """The highest or lowest point of these lines, or the longest or shortest of these bars."""
        sign = -1 if highest else 1
        points = [self._point(one, int((sign * one.path[:, 1]).argmax())) for one in among if one.path is not None]
        if points:
            return max(points, key=lambda point: sign * (point.box[1] + point.box[3]))
        return max(among, key=lambda bar: -sign * np.count_nonzero(bar.mask))

    def prepare(self) -> None:
        if self._has_artwork:
            self._detectors.prepare()

    def look_for(self, query: Query) -> Finding:
        """The noun is a label, a kind of element, or both: "east", "bar", "east bar"."""
        label, _, kind = query.noun.rpartition(" ")
        by_noun = {as_noun(text): own for text, own in self.names.items()}
        found = by_noun.get(query.noun) or self.of_kind(query.noun) or (kind in self.kinds and by_noun.get(label))
        found = found or next((own for noun, own in by_noun.items() if noun.endswith(f" {query.noun}")), [])
        if found:
            return Finding(found)
        return self._detectors.look_for(query) if self._has_artwork else Finding()

    def things_at(self, box: Box) -> list[Thing]:
        """Elements do not hide each other."""
        return self._detectors.things_at(box) if self._has_artwork else []

    def name_things(self, in_photographs: Callable[[], dict[str, float]]) -> dict[str, float]:
        """The nouns of what stands out, each with its weight."""
        if self._has_artwork:
            return in_photographs()
        return dict.fromkeys(sorted(self.kinds - {PEAK, DIP, "title", "note", "legend", "segment"}), 1.0)

    def cut_out(self, in_photographs: Callable[[list[Box]], list[Mask]], boxes: list[Box]) -> list[Mask]:
        """The mask of the element that fills each of the user's boxes, or else of the whole box."""
        from planner.scene.graphics.raster import box_mask

        if boxes and self._has_artwork:
            return in_photographs(boxes)
        scale, masks = self._picture.pixels.shape[1] / self._picture.size[0], []
        for x0, y0, x1, y1 in boxes:
            box, elements = (x0, y0, x1, y1), self._elements.values()
            same = (one.mask for one in elements if min(share_inside(one.box, box), share_inside(box, one.box)) > 0.7)
            masks.append(next(same, box_mask((x0 * scale, y0 * scale, x1 * scale, y1 * scale), self._picture.pixels)))
        return masks

    @cached_property
    def _analysis(self) -> "tuple[list[Shape], list[Name]]":
        from planner.scene.graphics.analysis import analyse

        return analyse(self._picture)

    @cached_property
    def _elements(self) -> "dict[Shape, Element]":
        shapes, names = self._analysis
        worded = [name for name in names if name.tick is None and any(map(str.isalpha, name.text))]
        nouns = {name.shapes[0]: name.text for name in worded if len(name.shapes) == 1 and len(name.text) < 30}
        elements: dict[Shape, Element] = {}
        for shape in (shape for shape in shapes if shape.kind != "panel" or shape in nouns):
            for one in (shape, *shape.parts):
                elements[one] = Element(
                    noun=nouns.get(one, one.kind),
                    box=self._picture.box_of(one.mask),
                    score=1.0,
                    mask=one.mask,
                    kind=one.kind,
                    colour=one.colour,
                    path=one.path,
                    whole=elements.get(shape),
                )
        for shape in (shape for name in names for shape in name.shapes if shape not in elements):
            box = self._picture.box_of(shape.mask)
            elements[shape] = Element(shape.kind, box, 1.0, shape.mask, shape.kind, shape.colour)
        return elements

    @cached_property
    def _has_artwork(self) -> bool:
        from planner.scene.graphics.raster import CONTRAST, difference, dilated, opened

        shapes, names = self._analysis
        if "photo" in self.kinds or len(names) + ("legend" in self.kinds) < 2:
            return "photo" in self.kinds or not self.kinds & {"bar", "slice"}
        if self.kinds & {"bar", "line", "slice", "dots"}:
            return False
        pixels = self._picture.pixels
        explained = [
            shape.mask for shape in shapes if shape.kind in ("text", "note", "title", "box", "circle", "panel")
        ]
        explained += [shape.mask for name in names for shape in name.shapes]
        drawn = difference(pixels, np.median(pixels[::8, ::8], axis=(0, 1))) > CONTRAST
        unexplained = drawn & ~dilated(np.any(explained, axis=0), 9)
        return bool(opened(unexplained, 7).mean() > _ARTWORK_SHARE)  # Arrows and shadows are thinner.

    def _point_at(self, line: Element, column: float) -> Element | None:
        assert line.path is not None
        gaps = np.abs(line.path[:, 0] - column)
        return self._point(line, int(gaps.argmin())) if gaps.min() < 2 * _POINT_SHARE * line.mask.shape[1] else None

    def _point(self, line: Element, index: int) -> Element:
        from planner.scene.graphics.raster import box_mask

        assert line.path is not None
        if (line, index) not in self._points:
            (x, y), reach = line.path[index], _POINT_SHARE * max(line.mask.shape)
            mask = box_mask((x - reach, y - reach, x + reach, y + reach), line.mask)
            point = Element("point", self._picture.box_of(mask), 1.0, mask, "point", line.colour, whole=line)
            self._points[line, index] = point
        return self._points[line, index]


def _in_reading_order(elements: list[Element]) -> list[Element]:
    """From the left if they stand side by side, and else from the top. Slices go clockwise from twelve o'clock."""
    if len(elements) < 2:
        return elements
    if all(element.kind == "slice" for element in elements):
        centres = np.array([np.argwhere(element.mask[::2, ::2]).mean(axis=0) for element in elements])
        middle = np.argwhere(np.any([element.mask[::2, ::2] for element in elements], axis=0)).mean(axis=0)
        down, across = (centres - middle).T
        return [elements[index] for index in np.argsort(np.arctan2(across, -down) % (2 * np.pi))]
    across = sorted(elements, key=lambda element: element.box[0])
    apart = [share_inside((a.box[0], 0, a.box[2], 1), (b.box[0], 0, b.box[2], 1)) < 0.5 for a, b in pairwise(across)]
    return across if all(apart) else sorted(elements, key=lambda element: (element.box[1], element.box[0]))
