"""Ways round a contour: with one hand, with two in mirror image, or with a hand on each side."""

from dataclasses import dataclass, replace

import numpy as np

from planner.forms.manner import Manner
from planner.forms.pen import densified
from planner.forms.sketch import Passage, Sketch
from planner.forms.stage import both_hands, side_for
from planner.scene.measure.axes import symmetry
from planner.scene.measure.curves import Points, arc_lengths, as_complex, closed, rotated, turning
from planner.scene.measure.seesaw import cutting_point, seesaw
from planner.scene.measure.silhouette import Silhouette

MAX_TILT, UPRIGHT = 15, 3
"""Degrees. Two hands mirror a drawing whose axis leans by at most the first; up to the second it is set straight."""
SYMMETRIC, NEARLY_SYMMETRIC = 0.9, 0.75
ALIKE = 0.96
MISMATCH = 0.055
"""A thing of thin parts overlaps its mirror image poorly. It is symmetric if no point is farther off than this."""
SYMMETRIC_MISMATCH = 1.5 * MISMATCH
"""One that overlaps it well may be farther off."""
MAX_EXACT_CORNERS = 8
"""A polygon of no more corners is followed exactly, and not by its smoothed contour."""
TRESPASS = 0.12
"""The share of its width by which a hand's side of an outline may reach into the other's."""


@dataclass(frozen=True, eq=False)
class Half:
    """The right half of a symmetric contour, set upright about x = 0, from the top down."""

    curve: Points
    tilt: float


def half_of(silhouette: Silhouette, contour: Points) -> Half | None:
    """The mean of SeeSaw's two paths, if the thing is symmetric about a nearly upright axis."""
    axis = symmetry(silhouette, within=MAX_TILT)
    if axis.score < NEARLY_SYMMETRIC:
        return None
    upright = rotated(contour - silhouette.centroid, -axis.angle)
    left, right = seesaw(upright, cutting_point(upright, 0.0))
    mirrored = densified(left * (-1, 1))
    distances = np.abs(as_complex(right)[:, None] - as_complex(mirrored))
    mismatch = max(distances.min(axis=0).max(), distances.min(axis=1).max()) / silhouette.span
    if mismatch > (SYMMETRIC_MISMATCH if axis.score >= SYMMETRIC else MISMATCH):
        return None
    curve = np.maximum((right + mirrored[distances.argmin(axis=1)]) / 2, (0, -np.inf))
    curve[[0, -1], 0] = 0
    return Half(curve, axis.angle if abs(axis.angle) > UPRIGHT else 0.0)


def clean(polygon: Points, manner: Manner) -> Sketch:
    """Round a clockwise polygon whose corners are exact."""
    contour = densified(closed(polygon))[:-1]
    half = half_of(Silhouette(polygon), contour) if both_hands(manner) else None
    return Sketch.from_halves([half.curve], half.tilt) if half else Sketch.from_lines(loop(contour))


def faceted(corners: Points, manner: Manner) -> Sketch:
    """A polygon whose blunt corners are all that tells it from a circle. The mean of unlike halves would round them."""
    if symmetry(Silhouette(corners), within=MAX_TILT).score < ALIKE:
        manner = replace(manner, hand=side_for(manner))
    return replace(clean(corners, manner), ruled=True)


def round_it(silhouette: Silhouette, manner: Manner) -> Sketch:
    """Once round, with a hand on each side if that can be done."""
    is_exact = len(silhouette.polygon) <= MAX_EXACT_CORNERS
    contour = densified(closed(silhouette.polygon))[:-1] if is_exact else silhouette.contour
    if both_hands(manner):
        if half := half_of(silhouette, contour):
            return Sketch.from_halves([half.curve], half.tilt)
        if passage := shared(loop(contour)):
            return Sketch([passage])
    return Sketch.from_lines(loop(contour))


def loop(contour: Points) -> Points:
    """Once round, from the top left; from a corner if there is one near, since the hand stops there anyway."""
    lowness = contour @ (0.3, 1) / np.ptp(contour, axis=0).max()
    return closed(np.roll(contour, -int((lowness - turning(contour, 2, loop=True) / 400).argmin()), axis=0))


def shared(curve: Points) -> Passage | None:
    """A hand on each side of a curve, with shares as equal as can be; `None` if they would have to cross.

    Round a loop they go from the top down. Along an open curve they go from its ends to its middle.
    """
    x, options = curve[:, 0], []
    if np.array_equal(curve[0], curve[-1]):
        for divide in np.linspace(x.min(), x.max(), 11)[2:-2]:
            options.append(_divided(closed(np.roll(curve[:-1], -cutting_point(curve[:-1], divide), axis=0)), divide))
    elif abs(x[-1] - x[0]) > abs(curve[-1, 1] - curve[0, 1]):
        options.append(_divided(curve, (x[0] + x[-1]) / 2))
    effort, passage = min(options, key=lambda option: option[0], default=(np.inf, None))
    return passage if effort < np.inf else None


def _divided(curve: Points, divide: float) -> tuple[float, Passage]:
    """With the effort: the longer share, and more if a hand is stopped short by the divide."""
    side = np.sign(curve[:, 0] - divide)
    outset = side[len(curve) // 8]
    middle = int(np.clip(np.cumsum(side * outset).argmax(), 1, len(curve) - 2))
    left, right = (curve[middle:][::-1], curve[: middle + 1])[:: 1 if outset > 0 else -1]
    trespass = max(left[:, 0].max() - divide, divide - right[:, 0].min())
    effort = max(arc_lengths(left)[-1], arc_lengths(right)[-1]) + 3 * trespass
    return effort if trespass <= TRESPASS * np.ptp(curve[:, 0]) else np.inf, Passage((left, right), float(divide))
