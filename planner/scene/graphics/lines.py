"""The lines of a line chart, and the dots of a scatter plot.

A thin line's pixels are mixtures of its colour and the backdrop. They differ from the backdrop by any amount, but all
in one direction of colour space, and that direction tells the lines apart.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from planner.scene.graphics import raster
from planner.scene.graphics.raster import Pixels
from planner.scene.graphics.shapes import Colour, Shape, colour_of
from planner.scene.thing import Mask

_SAME_DEGREES, _MEMBER_DEGREES = 7, 14
"""Directions this close are one colour, and a pixel that is this close to a colour's may belong to it."""
_MOST_COLOURS = 12
_LEAST_SPAN = 0.25
"""The share of the picture's width that a line crosses."""
_LEAST_COVER = 0.4
"""The share of those columns in which it has ink. A dashed line has about half."""
_GREY_CHROMA = 25
_LEAST_DOTS = 5


def find_lines(pixels: Pixels, ground: Pixels, free: Mask) -> list[Shape]:
    """`ground` is the picture without its lines. They are looked for where it is `free` of words, keys and edges."""
    ink = free & (raster.difference(pixels, ground) > raster.CONTRAST)
    shifts = pixels[ink].astype(np.float32) - ground[ink]
    strengths = np.linalg.norm(shifts, axis=1)
    directions = shifts / strengths[:, None]
    if not len(colours := np.array(list(_colours(directions, strengths)))):
        return []
    likeness = directions @ colours.T
    series = []
    for index in range(len(colours)):
        own = (likeness.argmax(axis=1) == index) & (likeness[:, index] > np.cos(np.radians(_MEMBER_DEGREES)))
        if own.any():
            mask, core = np.zeros_like(ink), np.zeros_like(ink)
            mask[ink], core[ink] = own, own & (strengths >= 0.55 * np.percentile(strengths[own], 95))
            is_grey = np.ptp(colour_of(pixels, core)) < _GREY_CHROMA
            series += _series(_without_rules(core, mask) if is_grey else core, pixels, ground, is_grey)
    return [one for index, one in enumerate(series) if not any(_runs_along(one, other) for other in series[:index])]


def _runs_along(shape: Shape, line: Shape) -> bool:
    """A JPEG gives a line fringes of other colours."""
    return line.path is not None and raster.dilated(line.mask, 5)[shape.mask].mean() > 0.7


def _colours(directions: NDArray[np.float32], strengths: NDArray[np.float32]) -> Iterator[NDArray[np.float32]]:
    """The directions that most ink has, the commonest first."""
    step = len(directions) // 1500 + 1
    left, weights = directions[::step], strengths[::step] ** 2
    for _ in range(_MOST_COLOURS):
        if len(left) * step < 60:
            return
        likeness = left @ left.T
        near = likeness > np.cos(np.radians(_SAME_DEGREES / 2))
        best = (near @ weights).argmax()
        centre = weights[near[best]] @ left[near[best]]
        yield centre / np.linalg.norm(centre)
        others = likeness[best] < np.cos(np.radians(_SAME_DEGREES))
        left, weights = left[others], weights[others]


def _without_rules(core: Mask, mask: Mask) -> Mask:
    """Axes and grid lines are grey or black, as a line may be, but run straight across or down."""
    rows, columns = mask.shape
    across, down = mask.sum(axis=1) > columns / 4, mask.sum(axis=0) > rows / 4
    return core & ~raster.dilated(across[:, None] | down, 3)


def _series(mask: Mask, pixels: Pixels, ground: Pixels, is_grey: bool) -> list[Shape]:
    columns = mask.shape[1]
    gap = columns // (100 if is_grey else 60)
    lines: list[Mask] = []
    for piece in (piece & mask for piece in raster.pieces(raster.dilated(mask, gap), most=20)):
        if np.count_nonzero(spanned := piece.any(axis=0)) > columns / 25:
            # A piece carries on the first line that has a gap there. Otherwise it is another of the same colour.
            if (line := next((one for one in lines if np.any(one[:, spanned], axis=0).mean() < 0.3), None)) is None:
                lines.append(piece)
            else:
                line |= piece
    courses = [(line, path) for line in lines if (path := _course(line)) is not None]
    if sum(line.sum() for line, _ in courses) > mask.sum() / (5 if is_grey else 2):
        return [Shape("line", raster.dilated(one, 3), _ink(one, pixels, ground), path) for one, path in courses]
    if is_grey or len(list(raster.pieces(raster.opened(mask, 3), most=_LEAST_DOTS))) < _LEAST_DOTS:
        return []
    return [Shape("dots", raster.dilated(mask, 3), _ink(mask, pixels, ground))]


def _ink(mask: Mask, pixels: Pixels, ground: Pixels) -> Colour:
    """The colour where it is least mixed with the backdrop."""
    strength = np.where(mask, raster.difference(pixels, ground), 0)
    return colour_of(pixels, strength >= np.percentile(strength[mask], 85))


def _course(line: Mask) -> NDArray[np.float64] | None:
    """`None` unless it crosses much of the picture with one height in each column, as a graph does."""
    xs = np.flatnonzero(line.any(axis=0))
    if not len(xs) or np.ptp(xs) < _LEAST_SPAN * line.shape[1] or len(xs) < _LEAST_COVER * np.ptp(xs):
        return None
    inked = line[:, xs]
    counts = inked.sum(axis=0)
    heights = len(line) - inked[::-1].argmax(axis=0) - inked.argmax(axis=0)
    single = heights <= counts + len(line) / 50
    if single.mean() < 0.8:
        return None
    ys = np.arange(len(line)) @ inked / counts
    return np.column_stack([xs, ys])[single]
