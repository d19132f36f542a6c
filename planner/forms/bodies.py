"""A thing's own outline as the body of a gesture, with the mark of its class laid on it."""

from dataclasses import replace

import numpy as np

from planner.forms.manner import Manner
from planner.forms.outlines import loop, round_it, shared
from planner.forms.prototypes import Prototype, ink
from planner.forms.sketch import Passage
from planner.scene.measure.completion import quadrilateral
from planner.scene.measure.courses import slices
from planner.scene.measure.curves import Points, rectangle
from planner.scene.measure.perspective import rectangle_seen
from planner.scene.measure.primitives import primitive
from planner.scene.measure.silhouette import Silhouette

CLEAN_SOLIDITY = 0.94
"""A bulky thing whose mask fills less of its convex hull has something before it or on it."""
PLAIN_OVERLAP = 0.92
"""A figure is plain if it overlaps a primitive by this much."""
FOUR_SIDED = 0.95
"""It is taken for the four corners round it if it overlaps them by this much. They only ever add to it."""
SHOULDER = 1 / 6
"""This share of a body's width, at either side, does not count towards the slope of its top and its bottom."""
INSET = 0.12
"""A mark beyond the top or the bottom is as wide as the body is at this share of its height from there."""


def regular(silhouette: Silhouette, *, may_taper: bool = False) -> Silhouette | None:
    """The plainest figure that it could be, about the origin and without dents. `None` if it is ragged.

    The sides of a thing that `may_taper`, as a cup does, are not taken for a rectangle's in perspective.
    """
    hull = silhouette.hull
    fit, corners = primitive(silhouette), quadrilateral(hull.polygon)
    if not may_taper and (aspect := rectangle_seen(hull)):
        polygon = rectangle(aspect * silhouette.span, silhouette.span)
    elif fit and fit.overlap > PLAIN_OVERLAP and fit.name != "rectangle":
        polygon = fit.polygon
    elif silhouette.solidity < CLEAN_SOLIDITY:
        return None
    elif corners is not None and hull.overlap(corners) > FOUR_SIDED:
        polygon = corners
    else:
        polygon = hull.polygon
    return Silhouette(polygon - Silhouette(polygon).middle)


def with_own_body(prototype: Prototype, own: Silhouette) -> Prototype | None:
    """`own` is convex, and about the origin. `None` if two hands cannot share its outline."""
    sketch = round_it(own, Manner())
    body = shared(loop(own.contour)) if sketch.tilt else sketch.passages[0]
    if body is None or len(body.curves) < 2:
        return None
    body = replace(body, touch=prototype.passages[0].touch)
    return replace(prototype, passages=[body, *(_laid(mark, prototype.body, own) for mark in prototype.marks)])


def _laid(mark: Passage, usual_body: Points, own: Silhouette) -> Passage:
    """From a class's body onto this one, whose top and bottom may slope. Upright lines stay upright."""
    low, size = usual_body.min(axis=0), np.ptp(usual_body, axis=0)
    width, height = np.ptp(own.polygon, axis=0)
    tops, bottoms = slices(own)
    trim = int(SHOULDER * len(tops))
    middle = slice(trim, len(tops) - trim)
    slopes = [np.polyfit(edge[middle, 0], edge[middle, 1], 1) for edge in (tops, bottoms)]

    # It spans the body where it is widest itself, so that a rim meets the wall and a leg stands under the top.
    places = (ink([mark]) - low) / size
    level = np.clip(places[np.abs(places[:, 0] - 0.5).argmax(), 1], INSET, 1 - INSET)
    row = np.polyval((1 - level) * slopes[0] + level * slopes[1], tops[:, 0])
    inside = tops[(tops[:, 1] <= row) & (row <= bottoms[:, 1]), 0]
    left, right = inside[[0, -1]] if len(inside) else tops[[0, -1], 0]
    outer_scale = min(height, width * size[1] / size[0])

    def onto(points: Points) -> Points:
        across, down = ((points[:, :2] - low) / size).T
        x, within = left + across * (right - left), np.clip(down, 0, 1)
        upper = np.where(down <= 0, np.interp(x, *tops.T), np.polyval(slopes[0], x))
        lower = np.where(down >= 1, np.interp(x, *bottoms.T), np.polyval(slopes[1], x))
        y = upper + within * (lower - upper) + (down - within) * outer_scale
        return np.column_stack([x, y, points[:, 2] * width / size[0]])

    return replace(mark.mapped(onto), divide=None if mark.divide is None else float(left + right) / 2)
