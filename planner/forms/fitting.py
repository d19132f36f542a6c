"""A class's prototype made like the thing in the picture: its proportions, its facing, and what the mask shows well.

A prototype's `mask` says how much is taken from the picture:

- `proportions`: only those, and the way that it faces;
- `body`: the body's outline too, if that is clean, with the class's other lines laid on it;
- `hull`: the same, but dents in the outline do not spoil it: things lie on a table;
- `disc`: as `body`, except that an ellipse is taken for a circle seen from the side;
- `profile`, `open profile`: the wall of a vessel, with its own handle and spout;
- `axis`: the direction of something long;
- `skyline`: the upper outline; `line`: the middle; `graph`: the upper outline, from left to right;
- `limbs`: everything, if the outline has telling parts; `whole`: everything, unless much is hidden.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from planner.forms.grips import Touch
from planner.forms.manner import Manner
from planner.forms.outlines import half_of, loop, round_it, shared
from planner.forms.pen import densified
from planner.forms.prototypes import Prototype, ink
from planner.forms.sketch import Passage, points_of
from planner.forms.vessels import vessel
from planner.scene.measure.axes import elongation, is_radial, symmetry
from planner.scene.measure.completion import Completed, quadrilateral
from planner.scene.measure.courses import course, foot, plotted_line, slices, upper_outline
from planner.scene.measure.curves import Points, distances, rectangle, resampled
from planner.scene.measure.perspective import rectangle_seen
from planner.scene.measure.primitives import primitive
from planner.scene.measure.profiles import profile
from planner.scene.measure.silhouette import Silhouette
from planner.scene.thing import Mask

MAX_GUESSED = 0.2
"""With more of its outline hidden than this share, a mask is too poor to draw if the class is known."""
TELLING_SOLIDITY = 0.86
"""An outline that fills less of its convex hull has limbs."""
PLAIN_SYMMETRY, PLAIN_OVERLAP = 0.93, 0.92
"""A figure is plain if it overlaps its mirror image, or a primitive, by this much."""
HOLLOWED, EXACT_SYMMETRY = 0.965, 0.955
"""A mask that fills less of its convex hull has hollows. If it is also this symmetric, they are by design."""
CLEAN_SOLIDITY = 0.94
"""A bulky thing whose mask fills less of its convex hull has something before it or on it."""
USUAL_OVERLAP = {True: 0.95, False: 0.87}
"""A body that overlaps its class's by this much, once both are stretched to a square, is drawn as the class's.
A symmetric one must be nearer, since its difference is by design, and not an accident of the view."""
EDGE_ON = 4.0
"""A body that is so many times as long as wide, where its class is not, is seen edge on."""
SIDELONG = 1.6
"""An ellipse that is up to this many times as long as wide may be a round thing, seen a little from the side."""
SUMMIT, LEAST_FLANK = 0.02, 0.2
"""A skyline's summit is what lies within this share of its size from its top. A flank has this share of its width."""
STEEPEST_SLOPE = 4.0
"""Rise over run. The upright end of a ramp is no part of its slope."""
TURNING_MARGIN = 0.97
"""A prototype faces the other way if that brings its distance from the outline under this share."""
LEAST_ELONGATION = 1.6
"""A rounder mask does not tell which way a long thing lies."""
LEAST_SLOPE, MAX_SLOPE = 0.06, 0.22
"""Rise over run, by which a prototype slopes as the thing does."""
EDGE_PIXELS, LEAST_CUT = 3, 0.5
"""A thing is cut off if this share of one of its sides lies within so many pixels of the picture's edge."""
_WITH_BODY = ("body", "hull", "disc")


def cut_axes(mask: Mask) -> tuple[bool, bool]:
    """Whether the picture's edge cuts off some of its width, and some of its height."""
    across, upright = (
        max(own[:EDGE_PIXELS].any(axis=0).sum(), own[-EDGE_PIXELS:].any(axis=0).sum())
        > LEAST_CUT * own.any(axis=0).sum()
        for own in (mask.T, mask)
    )
    return bool(across), bool(upright)


def fitted(prototype: Prototype, seen: Completed, cut: tuple[bool, bool]) -> Prototype | None:
    """`None` if the mask's own outline shows the thing better. `cut` is what `cut_axes` says of its mask."""
    silhouette, whole = seen.silhouette, seen.guessed <= MAX_GUESSED
    too_narrow = silhouette.aspect < prototype.aspect
    if cut[0 if too_narrow else 1] and prototype.mask in ("body", "hull", "proportions"):
        return _facing(prototype, silhouette)  # What it lacks of the usual proportions lies outside the picture.
    match prototype.mask:
        case "whole" if whole:
            return None
        case "limbs" if whole and silhouette.solidity < TELLING_SOLIDITY:
            return None
        case "limbs" if whole and silhouette.solidity > CLEAN_SOLIDITY and prototype.passages[0].touch is Touch.FINGER:
            return None  # It is curled up, or else the noun has another sense, as "mouse" has.
        case "line":
            return _with_body(prototype, Passage((densified(course(silhouette)),)))
        case "graph":
            if rectangle_seen(silhouette):
                return prototype  # The mask is the chart's frame, and tells nothing of the line in it.
            return _with_body(prototype, Passage((densified(plotted_line(silhouette)),)))
        case "skyline" if whole:
            return _with_body(prototype, _skyline(silhouette, prototype.passages[0].touch))
        case "axis" if whole and silhouette.solidity > CLEAN_SOLIDITY and not elongation(silhouette).elongated:
            return None  # This one is a slice, a heap or a stub.
        case "axis":
            return _along(prototype, silhouette)
        case "profile" | "open profile" if whole and (turned := profile(seen.mask)):
            if with_own_wall := vessel(prototype, turned):
                return with_own_wall
    if whole and _is_emblem(silhouette, prototype):
        return None
    if prototype.mask == "hull" and whole:
        silhouette = silhouette.hull
    if prototype.mask in _WITH_BODY and whole and (own := _regular(silhouette)):
        return _with_own_body(prototype, own, silhouette)
    usual = _facing(proportioned(prototype, silhouette.aspect), silhouette)
    return _sloping(usual, silhouette) if whole else usual


def proportioned(prototype: Prototype, aspect: float, usual: float | None = None) -> Prototype:
    """As near to that width over height as the class allows. `usual` is what it is compared with, if not the whole."""
    widening = np.clip(aspect / (usual or prototype.aspect), 1 / prototype.stretch, prototype.stretch)
    return prototype.transformed(np.diag([widening, 1.0]))


def _is_emblem(silhouette: Silhouette, prototype: Prototype) -> bool:
    """A star, a heart or a triangle is no accident of the view: this thing was made in that shape."""
    fit = primitive(silhouette)
    if fit and fit.name == "triangle" and fit.overlap > PLAIN_OVERLAP:
        return symmetry(silhouette, within=5).score > PLAIN_SYMMETRY
    if silhouette.solidity < HOLLOWED and prototype.mask in _WITH_BODY and _is_convex(prototype):
        return symmetry(silhouette, within=10).score > EXACT_SYMMETRY or is_radial(silhouette)
    return silhouette.solidity < TELLING_SOLIDITY and is_radial(silhouette)


def _with_body(prototype: Prototype, body: Passage) -> Prototype:
    return replace(prototype, passages=[body])


def _facing(prototype: Prototype, silhouette: Silhouette) -> Prototype:
    """It or its mirror image, whichever lies nearer the outline."""
    outline = _in_unit_box(silhouette.contour[::2])
    curves = [curve for one in prototype.passages for curve in one.curves if curve is not None]
    lines = _in_unit_box(np.vstack([resampled(ink([Passage((curve,))]), 24) for curve in curves]))
    usual, mirrored = (
        distances(outline, own).mean() + distances(own, outline).mean() for own in (lines, lines * (-1, 1))
    )
    return prototype.transformed(np.diag([-1.0, 1.0])) if mirrored < TURNING_MARGIN * usual else prototype


def _sloping(prototype: Prototype, silhouette: Silhouette) -> Prototype:
    """Higher at one end, as the thing is seen to be. A box or a vessel is set square all the same."""
    is_symmetric = all(passage.mirrored for passage in prototype.passages)
    may_slope = prototype.mask == "body" or (prototype.mask == "proportions" and not is_symmetric)
    if not may_slope or _is_convex(prototype):
        return prototype
    seen, usual = (spread[0, 1] / spread[0, 0] for spread in (silhouette.covariance, np.cov(ink(prototype.passages).T)))
    slope = np.clip(seen - usual, -MAX_SLOPE, MAX_SLOPE)
    if abs(slope) < LEAST_SLOPE:
        return prototype
    return prototype.mapped(lambda points: points + np.outer(points[:, 0], (0, slope, 0)))


def _in_unit_box(points: Points) -> Points:
    low, high = points.min(axis=0), points.max(axis=0)
    return (points - (low + high) / 2) / np.maximum(high - low, 1e-6)


def _with_own_body(prototype: Prototype, own: Silhouette, silhouette: Silhouette) -> Prototype | None:
    """A round window, a square clock or an eight-sided sign keeps its figure, and gets its class's other lines."""
    low, high = prototype.body.min(axis=0), prototype.body.max(axis=0)
    usual_aspect = float((high - low)[0] / (high - low)[1])
    as_usual = _facing(proportioned(prototype, own.aspect, usual_aspect), silhouette)
    fit, widening = primitive(own), abs(np.log(own.aspect / usual_aspect))
    if silhouette.solidity < CLEAN_SOLIDITY and not _is_convex(prototype):
        return as_usual  # Its hollows are its own, as a laptop's or a car's are.
    is_designed = symmetry(own, within=5).score > PLAIN_SYMMETRY
    if prototype.mask == "disc" and (elongation(own).ratio < SIDELONG if fit and fit.round else not is_designed):
        return as_usual
    usual = Silhouette(_in_unit_box(prototype.body) * 100).hull
    is_usual = (
        max(usual.overlap(_in_unit_box(one.polygon) * 100) for one in (own, silhouette.hull))
        > USUAL_OVERLAP[is_designed]
    )
    if (is_usual and widening < np.log(prototype.stretch)) or elongation(own).ratio > max(EDGE_ON, 2 * usual_aspect):
        return as_usual
    if not _is_convex(prototype) or not (is_designed or len(own.polygon) == 4):
        return None  # The class's lines have no place on so different a body: wheels on a triangle make no car.
    body = round_it(own, Manner())
    passage = body.passages[0] if body.passages[0].mirrored and not body.tilt else shared(loop(own.contour))
    if passage is None:
        return as_usual
    lines = replace(prototype, passages=[replace(one, touch=Touch.FINGER) for one in prototype.passages[1:]])
    laid = lines.mapped(_onto(own, low, high))
    return replace(prototype, passages=[replace(passage, touch=prototype.passages[0].touch), *laid.passages])


def _is_convex(prototype: Prototype) -> bool:
    """Whether its body has no hollows."""
    *left, right = (points_of(curve)[:, :2] for curve in prototype.passages[0].curves if curve is not None)
    return Silhouette(np.vstack([right, *(one[::-1] for one in left)])).solidity >= CLEAN_SOLIDITY


def _regular(silhouette: Silhouette) -> Silhouette | None:
    """The plainest figure that it could be, about the origin and without dents. `None` if it is ragged."""
    hull = silhouette.hull
    fit, corners = primitive(silhouette), quadrilateral(hull.polygon)
    if aspect := rectangle_seen(hull):
        polygon = rectangle(aspect * silhouette.span, silhouette.span)
    elif fit and fit.overlap > PLAIN_OVERLAP and fit.name != "rectangle":
        polygon = fit.polygon
    elif silhouette.solidity < CLEAN_SOLIDITY:
        return None
    elif corners is not None and hull.overlap(corners) > PLAIN_OVERLAP:
        polygon = corners
    else:
        polygon = hull.polygon
    return Silhouette(polygon - Silhouette(polygon).middle)


def _onto(own: Silhouette, low: Points, high: Points) -> Callable[[Points], Points]:
    """From a box onto a body about x = 0, whose top and bottom may slope. Upright lines stay upright."""
    width, height = np.ptp(own.polygon, axis=0)
    tops, bottoms = (edge[len(edge) // 6 : -len(edge) // 6] for edge in slices(own))
    top, bottom = (
        np.polynomial.Polynomial.fit(edge[:, 0], edge[:, 1], 1) if len(edge) > 2 else None for edge in (tops, bottoms)
    )
    fullness = np.sqrt(own.area / (width * height))
    usual = min(height, width * (high - low)[1] / (high - low)[0])

    def onto(points: Points) -> Points:
        across, down = ((points[:, :2] - low) / (high - low)).T
        x = (across - 0.5) * width * fullness
        upper, lower = (top(x), bottom(x)) if top and bottom else (-height / 2, height / 2)
        inside = np.clip(down, 0, 1)
        y = upper + inside * (lower - upper) + (down - inside) * usual
        return np.column_stack([x, y, points[:, 2] * width / (high - low)[0]])

    return onto


def _along(prototype: Prototype, silhouette: Silhouette) -> Prototype:
    """Turned to lie as the thing does, with its working end where the mask is broader."""
    axis = elongation(silhouette)
    if axis.ratio < LEAST_ELONGATION:
        return prototype
    heading = (axis.ends[1] - axis.ends[0]) / np.linalg.norm(axis.ends[1] - axis.ends[0])
    if (silhouette.centroid - axis.ends.mean(axis=0)) @ heading < 0:
        heading = -heading
    across = np.array([-heading[1], heading[0]]) * (1 if heading[0] >= 0 else -1)  # Its top stays on top.
    return prototype.transformed(np.column_stack([heading, across]))


def _skyline(silhouette: Silhouette, touch: Touch) -> Passage:
    """Both hands slide down from the top. One alone goes up what only rises."""
    if half := half_of(silhouette, silhouette.contour):
        return Passage.from_half(half.curve[: max(foot(half.curve, 1), 1) + 1], touch)
    line = upper_outline(silhouette)
    summit = np.flatnonzero(line[:, 1] <= line[:, 1].min() + SUMMIT * silhouette.span)
    top = int(summit[len(summit) // 2])
    if min(line[top, 0] - line[0, 0], line[-1, 0] - line[top, 0]) > LEAST_FLANK * np.ptp(line[:, 0]):
        return Passage((line[top::-1], line[top:]), float(line[top, 0]), touch)
    across, down = np.abs(np.gradient(line, axis=0)).T
    line = line[down < STEEPEST_SLOPE * across]
    if len(line) < 2:
        line = elongation(silhouette).ends
    return Passage((densified(line if line[0, 1] >= line[-1, 1] else line[::-1]),), touch=touch)
