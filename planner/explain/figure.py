"""The planner's reasoning as a picture: what it found and measured, as in the paper's figure 3, and what it plans."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from PIL import Image
from scipy.interpolate import CubicSpline

from planner.explain.panel import GREY, SIDE_COLOURS, Panel, sheet
from planner.forms.arrangements import centres_of
from planner.forms.places import corners
from planner.scene.measure.axes import elongation, symmetry
from planner.scene.measure.curves import CIRCLE, Points, closed, rotated
from planner.scene.measure.layout import layout
from planner.scene.measure.parts import parts
from planner.scene.measure.primitives import primitive
from planner.scene.measure.seesaw import cutting_point, seesaw
from planner.scene.measure.silhouette import Silhouette
from planner.scene.thing import Thing
from schemas.form import Form, Hand
from schemas.space import KEEP_OUT, unit

COLOURS = ("#ffd23f", "#3ddc97", "#ff7bd5", "#5ce1ff", "#ff9f43", "#b79cff")
MAX_LABELS = 3
"""With more things of a kind than this, their figures would hide the picture."""
_PLAN_VIEW = np.array([[-62.0, -42.0], [62.0, 50.0]])
"""Centimetres of the plan's space that a gesture's panel shows, with y downwards."""


def explain(picture: Image.Image | None, things: Sequence[Thing], forms: Sequence[tuple[str, Form]]) -> Image.Image:
    """Six panels of the picture's analysis, and one for each form, under its caption, as the listener sees it."""
    gestures = [_gesture(caption, form) for caption, form in forms]
    if picture is None:
        return sheet(gestures or [Panel.blank(_PLAN_VIEW, "Nothing was depicted")])
    size = things[0].mask.shape[::-1] if things else picture.size
    backdrop = picture.convert("RGB")
    titles = ("Boxes", "Masks", "Symmetry", "Alignment", "Primitives and long axes", "Contours: SeeSaw and parts")
    panels = [Panel.over(backdrop, size, title) for title in (titles if things else ["Nothing in it was depicted"])]
    colours = dict(zip(dict.fromkeys(thing.noun for thing in things), cycle(COLOURS)))
    for noun, colour in colours.items():
        kind = [thing for thing in things if thing.noun == noun]
        for thing in kind:
            _measurements(panels, thing, colour, labelled=len(kind) <= MAX_LABELS)
        _alignment(panels[3], noun, kind, colour)
    return sheet(panels, gestures)


def _measurements(panels: list[Panel], thing: Thing, colour: str, labelled: bool) -> None:
    boxes, masks, axes, _, fits, contours = panels
    silhouette = Silhouette.from_mask(thing.mask)
    (x0, y0), (x1, y1) = box = corners(thing)
    boxes.line(np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]), colour)
    masks.tint(thing.mask, colour)
    masks.line(closed(silhouette.polygon), "black", width=1)

    axis = symmetry(silhouette)
    along = rotated(silhouette.contour - silhouette.centroid, -axis.angle)[:, 1]
    axes.line(closed(silhouette.contour), "white", width=1)
    axes.line(rotated(np.array([(0, along.min()), (0, along.max())]), axis.angle) + silhouette.centroid, colour)

    fit, long_axis = primitive(silhouette), elongation(silhouette)
    fits.line(closed(silhouette.contour), "white", width=1)
    findings = []
    if fit:
        fits.line(closed(fit.polygon), colour)
        findings.append(f"{fit.name} {fit.overlap:.0%}")
    if long_axis.elongated:
        fits.line(long_axis.ends, colour)
        findings.append(f"{long_axis.ratio:.1f} to 1")

    for ends in {ends for part in parts(silhouette.contour) for ends in part.cuts.values()}:
        contours.line(silhouette.contour[list(ends)], "white", width=1)
    paths = seesaw(silhouette.contour, cutting_point(silhouette.contour, silhouette.centroid[0]))
    for path, side in zip(paths, ("RIGHT", "LEFT"), strict=True):
        contours.line(path, SIDE_COLOURS[side])
    contours.dot(paths[0][0], "white")

    if labelled:
        boxes.label(box[0], f"{thing.noun} {thing.score:.0%}", colour)
        axes.label(box[0], f"{axis.score:.0%} at {axis.angle:.0f}°", colour)
        fits.label(box[0], ", ".join(findings) or "none", colour)


def _alignment(panel: Panel, noun: str, things: list[Thing], colour: str) -> None:
    centres = centres_of(things)
    found = layout(centres)
    for group in found.groups:
        panel.line(closed(group.path) if found.kind == "ring" else group.path, colour)
    for centre in centres:
        panel.dot(centre, colour)
    if len(things) > 2:
        pattern = f"{len(found.groups)} lines" if len(found.groups) > 1 else found.kind
        panel.label(centres.min(axis=0), f"{noun} × {len(things)}: {pattern}", colour)


def _gesture(caption: str, form: Form) -> Panel:
    panel = Panel.blank(_PLAN_VIEW, caption)
    for (x, y, _), (width, height, _) in KEEP_OUT:
        panel.area(CIRCLE * (width, height) + (x, -y), GREY)
    for hand in form.hands:
        _hand(panel, hand)
    return panel


def _hand(panel: Panel, hand: Hand) -> None:
    """Its strokes, a number where it comes down, and a bar for a palm that faces another."""
    colour, number, last = SIDE_COLOURS[hand.side], 0, None
    for stroke in hand.strokes:
        points, grip = np.array(stroke.points)[:, :2] * (1, -1), hand.grip(stroke)
        panel.line(_splined(points) if stroke.smooth else points, colour)
        for point in points:
            panel.dot(point, colour, radius=2.5 if len(points) > 1 else 5)
        if len(points) == 1 and grip.shape == "FLAT" and grip.palm:
            panel.line(points + np.outer([-5, 5], unit(grip.palm, hand.side)[1::-1]), colour, width=5)
        elif len(points) == 1 and grip.fingers:
            panel.line(points + np.outer([-14, 0], unit(grip.fingers, hand.side)[:2]) * (1, -1), colour)
        if stroke.points[0] != last and len(points) > 1:
            number += 1
            panel.label(points[0], str(number), colour, leftwards=hand.side == "RIGHT")
        last = stroke.points[-1]


def _splined(points: Points) -> Points:
    along = np.append(0, np.cumsum(np.sqrt(np.linalg.norm(np.diff(points, axis=0), axis=1)) + 1e-6))
    return CubicSpline(along, points)(np.linspace(0, along[-1], 12 * len(points)))
