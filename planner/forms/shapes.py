"""A thing's shape: as an extent, a clean primitive, one outline, or part by part."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from planner.forms.contrast import Contrast
from planner.forms.extents import extent
from planner.forms.manner import Depiction, Manner, hands_in
from planner.forms.outlines import clean, faceted, half_of, loop
from planner.forms.parts import mirrored_parts, one_handed_parts, salient_marks, two_handed_parts
from planner.forms.sketch import QUICK_SECONDS, SECONDS, Sketch
from planner.forms.stage import QUICK_SPAN, both_hands, for_both_hands
from planner.scene.measure.axes import Elongation, elongation, is_radial
from planner.scene.measure.curves import Points, arc_lengths, distance_to_segment, rotated
from planner.scene.measure.parts import centre_line
from planner.scene.measure.polygons import POLYGONS
from planner.scene.measure.primitives import Primitive, primitive
from planner.scene.measure.silhouette import Silhouette
from planner.scene.thing import Thing
from schemas.pace import natural_phases

MAX_NEIGHBOURS = 4
SIMPLE_SECONDS = 2.1
"""An outline that one hand draws in full within this time needs neither parts nor the other hand."""
SHARED_SECONDS, PASSAGE_SECONDS = 1.6, 0.6
"""The time for what two hands draw first, and for each thing that they add."""
_PARTS = {1: "its outline", 2: "in two parts", 3: "in three parts", 4: "in four parts"}
_SLOPES = {"long": (0, 90), "level": (0, 20), "slant": (8, 82), "tall": (60, 90)}
"""Degrees from the level at which a bar agrees with each name."""
FEATURELESS = 7.0
"""Past this ratio of length to width, a hand can show nothing across a thing."""
BLEMISH = 0.06
"""A primitive is drawn only if the contour keeps within this share of the thing's longer side of it."""


def shape(thing: Thing, manner: Manner, neighbours: Sequence[Thing] = ()) -> Depiction:
    """`neighbours` are the things that it could be taken for. What tells it from them is kept."""
    silhouette = Silhouette.from_mask(thing.mask)
    others = [other for other in neighbours if other is not thing][:MAX_NEIGHBOURS]
    return _depict(silhouette, manner, others).of([thing])


def contradicts(thing: Thing, name: str) -> bool:
    """Whether it is a straight bar, which the named shape is not, or is at another angle."""
    silhouette = Silhouette.from_mask(thing.mask)
    axis = elongation(silhouette)
    if not axis.elongated or _bent_line(silhouette) is not None:
        return False
    if name not in _SLOPES:
        return _is_bar(axis, primitive(silhouette), Manner())
    across, up = np.abs(axis.ends[1] - axis.ends[0])
    least, most = _SLOPES[name]
    return not least <= math.degrees(math.atan2(up, across)) <= most


def _depict(silhouette: Silhouette, manner: Manner, neighbours: Sequence[Thing]) -> Depiction:
    axis, fit = elongation(silhouette), primitive(silhouette)
    if manner.parts and (line := _bent_line(silhouette)) is not None:
        return _trace("its curve", Sketch.from_lines(line), manner, SECONDS)
    if _is_bar(axis, fit, manner):
        return extent(axis.ends, axis.width, manner)
    if fit and _is_clean(fit, silhouette):
        name = f"{'an' if fit.name[0] in 'eo' else 'a'} {fit.name}"
        draw = faceted if fit.name in POLYGONS.values() else clean
        return _trace(name, draw(_levelled(fit), manner), manner, math.inf)
    return _irregular(silhouette, manner, neighbours)


def _irregular(silhouette: Silhouette, manner: Manner, neighbours: Sequence[Thing]) -> Depiction:
    brief = manner.quick or (manner.size is not None and manner.size <= QUICK_SPAN)
    if not brief:
        manner = for_both_hands(manner)
    half = half_of(silhouette, silhouette.contour) if both_hands(manner) else None
    outline = Sketch.from_halves([half.curve], half.tilt) if half else Sketch.from_lines(loop(silhouette.contour))
    if brief or not manner.parts or is_radial(silhouette):
        return _trace("its outline", outline, manner, QUICK_SECONDS if brief else SECONDS)
    if half:
        sketch = mirrored_parts(half, silhouette.span)
        count = len(sketch.passages)
        return _trace(_PARTS[count], sketch if count > 1 else outline, manner, SECONDS)
    whole = _trace("its outline", outline, manner, math.inf)
    if natural_phases(whole.form).stroke <= SIMPLE_SECONDS:
        return whole
    return _in_parts(
        Contrast(silhouette, [Silhouette.from_mask(other.mask) for other in neighbours]).stressed(), manner
    )


def _in_parts(contrast: Contrast, manner: Manner) -> Depiction:
    span = contrast.own.span
    marks = salient_marks(contrast.own.contour, span, contrast.weigh)
    if both_hands(manner) and (sketch := two_handed_parts(marks, span)):
        seconds = SHARED_SECONDS + PASSAGE_SECONDS * (len(sketch.passages) - 1)
    else:
        sketch, seconds = one_handed_parts(marks), SECONDS + 0.2 * (len(marks) - 1)
    return _trace(_PARTS[len(marks)], replace(sketch, weigh=contrast.weigh), manner, seconds)


def _trace(what: str, sketch: Sketch, manner: Manner, seconds: float) -> Depiction:
    form = sketch.traced(manner, seconds)
    return Depiction("TRACE", form, f"{what}, traced with {hands_in(form)}")


def _is_bar(axis: Elongation, fit: Primitive | None, manner: Manner) -> bool:
    """Long and thin. A spire or a spoon has more to show than its length, unless the paper's rule is asked for."""
    plain = fit is not None and fit.name != "triangle" and fit.overlap > 0.9
    return axis.ratio > FEATURELESS or (axis.elongated and (plain or not manner.parts))


def _bent_line(silhouette: Silhouette) -> Points | None:
    """The middle of a thing that is thin all along and not straight: a banana, an arch, a river."""
    if silhouette.area > 0.04 * arc_lengths(silhouette.contour)[-1] ** 2:
        return None
    line, width = centre_line(silhouette.contour)
    length = arc_lengths(line)[-1]
    radii = np.array([_inside(silhouette.contour, point) for point in line[4:-4]])
    even = radii.min() > 0.2 * width - 0.01 * length and radii.max() < 0.8 * width + 0.01 * length
    covers = max(-_inside(np.vstack([line, line[::-1]]), point) for point in silhouette.contour[::4]) < 1.2 * width
    bent = distance_to_segment(line, line[0], line[-1]).max() > max(0.12 * length, 0.9 * width)
    return line if length > 5 * width and even and covers and bent else None


def _is_clean(fit: Primitive, silhouette: Silhouette) -> bool:
    """Overlap alone would pass a mug as a rectangle, and an octagon as a circle."""
    stray = max(abs(_inside(fit.polygon, point)) for point in silhouette.contour[::2])
    if stray > BLEMISH * silhouette.span * (1.5 if fit.overlap > 0.92 else 1):
        return False
    corners = cv2.approxPolyDP(silhouette.polygon.astype(np.float32), 0.018 * silhouette.span, True)[:, 0]
    missed = 1 - silhouette.overlap(corners.astype(float))
    return not (fit.round and len(corners) <= 8 and missed < 0.6 * (1 - fit.overlap))


def _levelled(fit: Primitive) -> Points:
    """A polygon with a side that is within a few degrees of level is set level."""
    if fit.round:
        return fit.polygon
    dx, dy = (np.roll(fit.polygon, -1, axis=0) - fit.polygon).T
    tilt = min((np.degrees(np.arctan2(dy, dx)) + 90) % 180 - 90, key=abs)
    return rotated(fit.polygon, -tilt) if abs(tilt) <= 3 else fit.polygon


def _inside(polygon: Points, point: Points) -> float:
    """The distance to a polygon's boundary, negative outside it."""
    return float(cv2.pointPolygonTest(polygon.astype(np.float32), tuple(point), True))
