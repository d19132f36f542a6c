"""A class's prototype made like the thing in the picture: its proportions, its facing, and what the mask shows well.

A prototype's `mask` says how much is taken from the picture:

- `proportions`: only those, and the way that it faces;
- `body`: the body's outline too, if that is clean, with the class's marks laid on it;
- `hull`: the same, but dents in the outline do not spoil it: things lie on a table;
- `disc`: as `body`, except that an ellipse is taken for a circle seen from the side;
- `profile`, `open profile`: the wall of a vessel, with its own handle and spout, or an open one without them as `body`;
- `axis`: the direction of something long;
- `skyline`: the upper outline; `line`: the middle; `graph`: the upper outline, from left to right;
- `limbs`: everything, if the outline has telling parts; `whole`: everything, unless much is hidden.
"""

from dataclasses import replace

import numpy as np

from planner.forms.bodies import CLEAN_SOLIDITY, PLAIN_OVERLAP, regular, with_own_body
from planner.forms.grips import Touch
from planner.forms.outlines import half_of
from planner.forms.pen import densified
from planner.forms.prototypes import Prototype, ink
from planner.forms.sketch import Passage, points_of
from planner.forms.vessels import is_bare, vessel
from planner.scene.measure.axes import elongation, is_radial, symmetry
from planner.scene.measure.completion import Completed
from planner.scene.measure.courses import course, foot, plotted_line, upper_outline
from planner.scene.measure.curves import CIRCLE, Points, distances, resampled
from planner.scene.measure.perspective import rectangle_seen
from planner.scene.measure.primitives import primitive
from planner.scene.measure.profiles import profile
from planner.scene.measure.silhouette import Silhouette
from planner.scene.thing import Mask

MAX_GUESSED = 0.2
"""With more of its outline hidden than this share, a mask is too poor to draw if the class is known."""
TELLING_SOLIDITY = 0.86
"""An outline that fills less of its convex hull has limbs."""
PLAIN_SYMMETRY, UPRIGHT_DEGREES = 0.93, 5
"""A figure is plain if it overlaps its mirror image by this much, about an axis that leans no further than this."""
HOLLOWED, EXACT_SYMMETRY = 0.965, 0.955
"""A mask that fills less of its convex hull has hollows. If it is also this symmetric, they are by design."""
LIKE_OVERLAP = 0.8
"""A body is like its class's if they overlap by this much, once both are stretched to a square."""
EDGE_ON = 4.0
"""A body that is so many times as long as wide, where its class is not, is seen edge on."""
SIDELONG, ROUND_OVERLAP = 1.6, 0.94
"""An ellipse that is up to this many times as long as wide, and overlaps the mask by this much, may be a round thing
that is seen a little from the side."""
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
_PIXELS = 100
"""Silhouettes are measured in pixels, of which a unit box would have only one."""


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
    too_narrow, is_clean = silhouette.aspect < prototype.aspect, silhouette.solidity > CLEAN_SOLIDITY
    is_open = prototype.mask == "open profile"
    if cut[0 if too_narrow else 1] and prototype.mask in ("body", "hull", "proportions"):
        return _facing(prototype, silhouette)  # What it lacks of the usual proportions lies outside the picture.
    match prototype.mask:
        case "whole" if whole:
            return None
        case "limbs" if whole and silhouette.solidity < TELLING_SOLIDITY:
            return None
        case "limbs" if whole and is_clean:
            return None  # It is curled up or upholstered, or else the noun has another sense, as "mouse" has.
        case "line":
            return _with_body(prototype, Passage((densified(course(silhouette)),)))
        case "graph":
            if rectangle_seen(silhouette):
                return prototype  # The mask is the chart's frame, and tells nothing of the line in it.
            return _with_body(prototype, Passage((densified(plotted_line(silhouette)),)))
        case "skyline" if whole:
            return _with_body(prototype, _skyline(silhouette, prototype.passages[0].touch))
        case "axis" if whole and is_clean and not elongation(silhouette).elongated:
            return None  # This one is a slice, a heap or a stub.
        case "axis":
            return _along(prototype, silhouette)
        case "profile" | "open profile" if whole and (turned := profile(seen.mask)):
            is_clean = is_clean and is_open and is_bare(turned)
            if not is_clean and (with_own_wall := vessel(prototype, turned)):
                return with_own_wall
    if whole and _is_emblem(silhouette, prototype):
        return None
    if prototype.mask == "hull" and whole:
        silhouette = silhouette.hull
    has_body = prototype.mask in _WITH_BODY or (is_open and is_clean)
    if has_body and whole and (own := regular(silhouette, may_taper=is_open)):
        if _is_of_its_class(own, prototype):
            return _as_seen(prototype, own, silhouette)
        if is_clean:
            return None  # The class's marks have no place on so different a body: wheels on a triangle make no car.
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
        return symmetry(silhouette, within=UPRIGHT_DEGREES).score > PLAIN_SYMMETRY
    if silhouette.solidity < HOLLOWED and prototype.mask in _WITH_BODY and _is_convex(prototype):
        return symmetry(silhouette, within=2 * UPRIGHT_DEGREES).score > EXACT_SYMMETRY or is_radial(silhouette)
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


def _is_of_its_class(own: Silhouette, prototype: Prototype) -> bool:
    """Whether it is like the class's body, or is so plain a figure that only a mark can say what it is."""
    usual = Silhouette(_in_unit_box(prototype.body) * _PIXELS).hull
    if prototype.mask == "open profile" or usual.overlap(_in_unit_box(own.polygon) * _PIXELS) > LIKE_OVERLAP:
        return True
    fit = primitive(own)
    is_plain = len(own.polygon) == 4 or (fit is not None and fit.name == "rectangle" and fit.overlap > PLAIN_OVERLAP)
    is_plain = is_plain or symmetry(own, within=UPRIGHT_DEGREES).score > PLAIN_SYMMETRY
    return is_plain and _is_convex(prototype)


def _as_seen(prototype: Prototype, own: Silhouette, silhouette: Silhouette) -> Prototype | None:
    """A round window, a square clock or an eight-sided sign keeps its figure, and gets its class's marks."""
    usual_aspect, ratio = Silhouette(prototype.body).aspect, elongation(own).ratio
    has_own_hollows = silhouette.solidity < CLEAN_SOLIDITY and not _is_convex(prototype)  # As a car or a laptop has.
    as_usual = _facing(proportioned(prototype, own.aspect, usual_aspect), silhouette)
    if has_own_hollows or ratio > max(EDGE_ON, 2 * usual_aspect):
        return as_usual
    fit = primitive(silhouette)
    if prototype.mask == "disc" and fit and fit.round and fit.overlap > ROUND_OVERLAP and ratio < SIDELONG:
        own = Silhouette(CIRCLE * own.span / 2)
    return with_own_body(_facing(prototype, silhouette), own) or as_usual


def _is_convex(prototype: Prototype) -> bool:
    """Whether its body has no hollows."""
    *left, right = (points_of(curve)[:, :2] for curve in prototype.passages[0].curves if curve is not None)
    return Silhouette(np.vstack([right, *(one[::-1] for one in left)])).solidity >= CLEAN_SOLIDITY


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
