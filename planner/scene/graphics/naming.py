"""What each printed label stands for: the shapes of its legend's colour, or the one that it is in, under or beside."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from planner.scene.boxes import share_inside
from planner.scene.graphics import raster
from planner.scene.graphics.legends import with_colour
from planner.scene.graphics.printed import Label
from planner.scene.graphics.raster import Pixels
from planner.scene.graphics.shapes import Shape, are_upright, colour_of
from planner.scene.thing import Box

PLOTTED = ("bar", "line", "slice", "dots")
PRINTED = ("title", "text", "note")
_BESIDE, _TICK_GAP = 1.8, 2.5
"""In line heights: how far a caption is from its shape, and a tick's label from its bar."""
_MOST_CAPTION_WORDS = 5
_LEAST_CROWDED = 4
"""Fewer words under as many bars of different colours may be the name of their group."""
_LONG_LINE = 15
"""In characters."""
_NUMBERED = re.compile(r"\d{1,2}[.)]\s*[^\W\d]|\d{1,2}[.)] ")
_YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True)
class Name:
    text: str
    shapes: tuple[Shape, ...]
    tick: float | None = None
    """If it is a place on a line chart's axis, that column. Its shapes are then all the lines."""


def name_shapes(pixels: Pixels, labels: Sequence[Label], keys: dict[Label, Shape], shapes: list[Shape]) -> list[Name]:
    """A label that stands for no shape stands for itself, as a shape of the kind "title", "text" or "note"."""
    plotted = [shape for shape in shapes if shape.kind in PLOTTED]
    labels = [word for label in labels for word in _crowded_ticks(label, shapes)]
    named = {**_bar_ticks(labels, shapes), **_legend(keys, shapes)}
    ticks = _line_ticks([label for label in labels if label not in named], shapes)
    for label in labels:
        if label not in named and label not in ticks and (shape := _shape_round(label, shapes, bool(plotted))):
            named[label] = (shape,)
    inscribed = {shape for label, own in named.items() if not label.is_number for shape in own}
    nameless, title = [shape for shape in shapes if shape not in inscribed], _title(labels, plotted)
    paragraphs = _paragraphs([label for label in labels if label not in named and label not in ticks])
    for label in (lines[0] for lines in paragraphs if len(lines) == 1):
        if label is not title and (shape := _shape_beside(label, nameless, pixels)):
            named[label] = (shape,)
    names = [Name(label.text, own) for label, own in named.items()]
    names += _wrapped(named)
    lines = tuple(shape for shape in shapes if shape.kind == "line")
    names += [Name(text, lines, x) for text, x in _with_years({label.text: x for label, x in ticks.items()}).items()]
    return names + list(_texts([lines for lines in paragraphs if lines[0] not in named], title, plotted, pixels))


def gap_between(box: Box, shape: Shape) -> float:
    rows, columns = np.nonzero(shape.mask[::2, ::2])
    across = np.maximum(np.maximum(box[0] - 2 * columns, 2 * columns - box[2]), 0)
    down = np.maximum(np.maximum(box[1] - 2 * rows, 2 * rows - box[3]), 0)
    return float(np.hypot(across, down).min(initial=np.inf))


def _legend(keys: dict[Label, Shape], shapes: list[Shape]) -> dict[Label, tuple[Shape, ...]]:
    coloured = [part for shape in shapes if shape.kind != "panel" for part in shape.parts or [shape]]
    colours = [key.colour for key in keys.values()]
    named = {}
    for label, key in keys.items():
        own = with_colour(coloured, key.colour, colours)
        plotted = [shape for shape in own if shape.kind in PLOTTED]
        named[label] = tuple(plotted or own)
    return {label: own for label, own in named.items() if own}


def _anchor(label: Label) -> float:
    """The column that a tick's label belongs to. A slanted one ends there."""
    x0, y0, x1, y1 = label.box
    if min(x1 - x0, y1 - y0) < 1.5 * label.height:
        return float(label.centre[0])
    return float(label.corners[np.argsort(label.corners[:, 1])[:2], 0].mean())


def _crowded_ticks(label: Label, shapes: list[Shape]) -> list[Label]:
    """Ticks that touch are read as one line. It shows by having one word for each of the bars above it."""
    x0, y0, x1, y1 = label.box
    words = re.findall(r"[A-Z][a-z]+|\S+", label.text)
    bars = [one for one in shapes if one.kind == "bar" and -label.height < y0 - one.box[3] < label.height]
    bars = [bar for bar in bars if x0 < (bar.box[0] + bar.box[2]) / 2 < x1]
    spans = sorted((bar.box[0], bar.box[2]) for bar in bars)
    if len(words) != len(bars) or len(bars) < 2 or (len(bars) < _LEAST_CROWDED and _differ_in_colour(bars)):
        return [label]
    return [
        Label(word, np.array([(a, y0), (b, y0), (b, y1), (a, y1)])) for word, (a, b) in zip(words, spans, strict=True)
    ]


def _bar_ticks(labels: Sequence[Label], shapes: list[Shape]) -> dict[Label, tuple[Shape, ...]]:
    """Each bar belongs to the nearest label along its baseline, so a group of bars shares one."""
    if len(bars := [shape for shape in shapes if shape.kind == "bar"]) < 2:
        return {}
    upright = are_upright(bars)
    boxes = np.array([bar.box for bar in bars])
    if upright:
        places = {one: _anchor(one) for one in labels}
        gaps = {one: one.box[1] - boxes[:, 3].max() for one in labels}
    else:
        places = {one: float(one.centre[1]) for one in labels}
        gaps = {one: boxes[:, 0].min() - one.box[2] for one in labels}
    starts, ends = boxes[:, [0, 2] if upright else [1, 3]].T
    ticks = [one for one in labels if -0.5 < gaps[one] / one.height < _TICK_GAP + (not upright) * 3]
    ticks = [one for one in ticks if starts.min() <= places[one] <= ends.max() and (upright or not one.is_turned)]
    if ticks:
        first = min(ticks, key=gaps.__getitem__)
        ticks = [one for one in ticks if gaps[one] < gaps[first] + (0.7 if upright else 2) * first.height]
    named: dict[Label, tuple[Shape, ...]] = {}
    for bar, start, end in zip(bars, starts, ends, strict=True) if ticks else ():
        tick = min(ticks, key=lambda one: abs(places[one] - (start + end) / 2))
        named[tick] = (*named.get(tick, ()), bar)
    named = {tick: group for tick, own in named.items() if (group := _group(own, places[tick], upright))}
    below = {
        label: own
        for tick, own in named.items()
        for label in labels
        if not tick.is_number and _is_next_line(tick, label) and label not in ticks
        if sum(label.box[0] < places[other] < label.box[2] for other in ticks) == 1 and len(tick.text) > 2
    }
    return named | below if upright else named


def _group(bars: tuple[Shape, ...], place: float, upright: bool) -> tuple[Shape, ...]:
    """Where only some bars have a tick, as in a histogram, it names the one that it is under."""
    start, end = (0, 2) if upright else (1, 3)
    if len(bars) == 1 or _differ_in_colour(bars):
        return bars
    return tuple(bar for bar in bars if bar.box[start] - 3 <= place <= bar.box[end] + 3)[:1]


def _differ_in_colour(bars: Sequence[Shape]) -> bool:
    return any(raster.difference(bar.colour, bars[0].colour) > raster.CONTRAST / 2 for bar in bars)


def _line_ticks(labels: Sequence[Label], shapes: list[Shape]) -> dict[Label, float]:
    """The fullest row of three or more labels below the lines. Values that are printed at points make short rows."""
    if not (lines := [shape for shape in shapes if shape.kind == "line"]):
        return {}
    below = [label for label in labels if label.centre[1] > max(line.box[3] for line in lines)]
    below.sort(key=lambda label: label.box[1])
    rows = ([label for label in below if abs(label.box[1] - first.box[1]) < 0.4 * first.height] for first in below)
    return {label: _anchor(label) for label in max((row for row in rows if len(row) >= 3), key=len, default=[])}


def _with_years(ticks: dict[str, float]) -> dict[str, float]:
    """An axis that names every fifth year has the others too."""
    years = sorted((int(text), x) for text, x in ticks.items() if _YEAR.fullmatch(text))
    between = {
        str(year): x0 + (x1 - x0) * (year - first) / (last - first)
        for (first, x0), (last, x1) in pairwise(years)
        for year in range(first + 1, last)
    }
    return {**between, **ticks}


def _shape_round(label: Label, shapes: list[Shape], is_chart: bool) -> Shape | None:
    solid = [part for shape in shapes if shape.kind not in ("line", "dots") for part in shape.parts or [shape]]
    holding = [one for one in solid if one.holds(label.centre) and one.area > label.height**2]
    if (shape := min(holding, key=lambda one: one.area, default=None)) is None or shape.kind == "photo":
        return None
    is_heading = not is_chart and label.box[1] - shape.box[1] < label.height
    return shape if shape.kind != "panel" or is_heading else None


def _shape_beside(label: Label, shapes: list[Shape], pixels: Pixels) -> Shape | None:
    if len(label.text.split()) > _MOST_CAPTION_WORDS:
        return None
    if label.is_number:  # Only a value at the end of its bar or beside its slice. Other numbers are an axis's.
        shapes = [one for one in shapes if one.kind == "slice" or (one.kind == "bar" and _is_past_end(label, one))]
    else:
        segments = [part for one in shapes for part in one.parts if part.box[1] < label.centre[1] < part.box[3]]
        shapes = segments + [one for one in shapes if one.kind not in ("panel", "bar") and one.area > label.height**2]
    lines = [one for one in shapes if one.kind in ("line", "dots")]
    if lines and np.ptp(ink := _ink(label, pixels)) > raster.CONTRAST and (same := with_colour(lines, ink)):
        return min(same, key=lambda one: int(raster.difference(one.colour, ink)) + gap_between(label.box, one))
    gaps = {one: gap_between(label.box, one) for one in shapes}
    nearest = min(gaps, key=gaps.__getitem__, default=None)
    if nearest is None or label.is_turned:  # That is an axis's name.
        return None
    return nearest if gaps[nearest] < _BESIDE * label.height * (2 if nearest.kind == "slice" else 1) else None


def _is_past_end(label: Label, bar: Shape) -> bool:
    (x, y), (x0, y0, x1, y1) = label.centre, bar.box
    return (x0 < x < x1 and 0 < y0 - y < 1.5 * label.height) or (y0 < y < y1 and abs(label.box[0] - x1) < label.height)


def _ink(label: Label, pixels: Pixels) -> tuple[int, int, int]:
    mask = raster.polygon_mask(label.corners, pixels)
    contrast = np.where(mask, raster.difference(pixels, colour_of(pixels, mask)), -1)
    return colour_of(pixels, contrast >= np.percentile(contrast[mask], 96))


def _title(labels: Sequence[Label], plotted: list[Shape]) -> Label | None:
    """The topmost label, if it is alone on its line, above the plot and in large type."""
    if len(labels) < 2:
        return None
    first, *others = sorted(labels, key=lambda label: label.box[1])
    tops = [other.box[1] for other in others] + [shape.box[1] for shape in plotted]
    is_alone = all(top > first.centre[1] for top in tops) and not first.is_number
    return first if is_alone and first.height > 1.08 * np.median([other.height for other in others]) else None


def _is_next_line(upper: Label, lower: Label) -> bool:
    overlaps = lower.box[0] < upper.box[2] and upper.box[0] < lower.box[2]
    return overlaps and 0.4 < (lower.centre[1] - upper.centre[1]) / max(upper.height, lower.height) < 1.4


def _wrapped(named: dict[Label, tuple[Shape, ...]]) -> Iterator[Name]:
    """A shape's name may run over two lines."""
    for upper, own in named.items():
        for lower in named:
            if named[lower] == own and _is_next_line(upper, lower) and not lower.is_number:
                yield Name(f"{upper.text} {lower.text}", own)


def _paragraphs(labels: list[Label]) -> list[list[Label]]:
    """A line that starts with a small letter carries on a long line above it, unless that is how all of them start."""
    paragraphs: list[list[Label]] = []
    for label in labels:
        above = [one for one in paragraphs if _is_next_line(one[-1], label) and len(one[-1].text) > _LONG_LINE]
        if above and label.text[0].islower() and not above[0][0].text[0].islower():
            above[0].append(label)
        else:
            paragraphs.append([label])
    return paragraphs


def _texts(paragraphs: list[list[Label]], title: Label | None, plotted: list[Shape], pixels: Pixels) -> Iterator[Name]:
    """The numbers and names of a chart's axes are left out: a talk uses those words without meaning the print."""
    plot = raster.bounds(np.any([shape.mask for shape in plotted], axis=0)) if plotted else None
    items = _list_items([lines[0] for lines in paragraphs if lines[0] is not title and not lines[0].is_number])
    for lines in paragraphs:
        first, text = lines[0], " ".join(label.text for label in lines)
        is_note = not plot or (not first.is_number and (share_inside(first.box, plot) > 0.5 or len(text.split()) > 3))
        if first is title or is_note:
            mask = np.any([raster.polygon_mask(label.corners, pixels) for label in lines], axis=0)
            kind = "title" if first is title else "text" if first in items else "note"
            yield Name(text, (Shape(kind, mask, _ink(first, pixels)),))


def _list_items(labels: list[Label]) -> list[Label]:
    """Those that "the third point" counts: the numbered ones, or else the most that start at one margin."""
    if len(numbered := [label for label in labels if _NUMBERED.match(label.text)]) > 1:
        return numbered
    margins = ([one for one in labels if abs(one.box[0] - label.box[0]) < label.height / 2] for label in labels)
    return max((items for items in margins if len(items) > 1), key=len, default=[])
