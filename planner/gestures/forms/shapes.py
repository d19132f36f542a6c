"""A thing's shape: as an extent, a clean primitive, one outline, or part by part."""

from collections.abc import Sequence

import cv2
import numpy as np

from planner.gestures.forms.extents import extent
from planner.gestures.forms.manner import Depiction, Manner, hands_in
from planner.gestures.forms.parts import in_parts
from planner.gestures.forms.sketch import Sketch
from planner.scene.measure.axes import Elongation, elongation
from planner.scene.measure.curves import Points, arc_lengths, distance_to_segment, rotated
from planner.scene.measure.parts import centre_line
from planner.scene.measure.primitives import Primitive, primitive
from planner.scene.measure.silhouette import Silhouette
from planner.scene.thing import Thing

MAX_NEIGHBOURS = 4
FEATURELESS = 7.0
"""Past this ratio of length to width, a hand can show nothing across a thing."""
BLEMISH = 0.06
"""A primitive is drawn only if the contour keeps within this share of the thing's longer side of it."""


def shape(thing: Thing, manner: Manner, neighbours: Sequence[Thing] = ()) -> Depiction:
    """`neighbours` are the things that it could be taken for. What tells it from them is kept."""
    silhouette = Silhouette.from_mask(thing.mask)
    others = [other for other in neighbours if other is not thing][:MAX_NEIGHBOURS]
    return _depict(silhouette, manner, others).of([thing])


def _depict(silhouette: Silhouette, manner: Manner, neighbours: Sequence[Thing]) -> Depiction:
    axis, fit = elongation(silhouette), primitive(silhouette)
    if manner.parts and (line := _bent_line(silhouette)) is not None:
        return _trace("its curve", Sketch([line]), manner)
    if _is_bar(axis, fit, manner):
        return extent(axis.ends, axis.width, manner)
    if fit and _is_clean(fit, silhouette):
        name = "an ellipse" if fit.name == "ellipse" else f"a {fit.name}"
        return _trace(name, Sketch.from_polygon(_levelled(fit), manner), manner, exact=True)
    outline = Sketch.from_outline(silhouette, silhouette.contour, manner)
    if manner.parts and not manner.quick:
        rivals = [Silhouette.from_mask(neighbour.mask) for neighbour in neighbours]
        if depiction := in_parts(silhouette, outline, rivals, manner):
            return depiction
    return _trace("its outline", outline, manner)


def _trace(what: str, sketch: Sketch, manner: Manner, *, exact: bool = False) -> Depiction:
    form = sketch.traced(manner, exact=exact)
    return Depiction("TRACE", form, f"{what}, traced with {hands_in(form)}")


def _is_bar(axis: Elongation, fit: Primitive | None, manner: Manner) -> bool:
    """Long and thin. A spire or a spoon has more to show than its length, unless the paper's rule is asked for."""
    plain = fit is not None and fit.name != "triangle"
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
    bent = distance_to_segment(line, line[0], line[-1]).max() > max(0.1 * length, 0.6 * width)
    return line if length > 4 * width and even and covers and bent else None


def _is_clean(fit: Primitive, silhouette: Silhouette) -> bool:
    """Overlap alone would pass a mug as a rectangle, and an octagon as a circle."""
    stray = max(abs(_inside(fit.polygon, point)) for point in silhouette.contour[::2])
    if stray > BLEMISH * silhouette.span * (1.5 if fit.overlap > 0.92 else 1):
        return False
    corners = cv2.approxPolyDP(silhouette.polygon.astype(np.float32), 0.018 * silhouette.span, True)[:, 0]
    return not (fit.round and len(corners) <= 8 and 1 - silhouette.overlap(corners) < (1 - fit.overlap) * 0.6)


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
