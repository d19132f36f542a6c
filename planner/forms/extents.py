"""The length and direction of something long and thin."""

from dataclasses import replace

import numpy as np

from planner.forms.grips import Touch
from planner.forms.manner import Depiction, Manner, hands_in
from planner.forms.outlines import UPRIGHT
from planner.forms.sketch import Sketch
from planner.forms.stage import Stage, both_hands, in_order
from planner.scene.measure.curves import Points, rotated
from schemas.form import Form, Grip, Stroke

SPAN, QUICK_LENGTH = 72.0, 36.0
QUICK_PLANE_WIDTH = 58.0
ON_A_PLANE = Grip(shape="FLAT", palm=(0.0, -0.95, 0.3), fingers=(0.0, 0.3, 0.95))
"""The fingers are lifted a little, or the listener would see only their tips."""
HAND_GAP = 18.0
"""Centimetres between the palms' centres as they start."""
SIDE_GAP = 12.0
"""The least between two palms that face each other."""
LEAST_LENGTH = 30.0
THICK = 0.14
"""A thing wider than this share of its length is held in cupped hands, and a thinner one is pinched."""
LEVEL_DEGREES = 15
"""The plan's comment calls a thing level, or upright, if it is within so many degrees of that."""
STEEP = 55.0


def extent(ends: Points, width: float, manner: Manner, *, flat: bool = False) -> Depiction:
    """Both hands slide apart along something that lies, or up the sides of something that stands.

    One hand alone draws it as a line. A `flat` thing is a plane seen from its edge, and gets flat hands.
    """
    ends = _straightened(ends)
    dx, dy = ends[1] - ends[0]
    slope, thickness = np.degrees(np.arctan2(abs(dy), abs(dx))), width / np.hypot(dx, dy)
    if slope > STEEP and dy > 0:
        ends = ends[::-1]
    if manner.quick and manner.size is None:
        manner = replace(manner, size=QUICK_PLANE_WIDTH if flat else QUICK_LENGTH)
    if not both_hands(manner) or (manner.size or SPAN) < LEAST_LENGTH:
        form = Sketch.from_lines(ends).touched(Touch.FLAT if flat else Touch.FINGER).traced(manner)
    elif slope > STEEP:
        form = _rise(ends, thickness, manner)
    else:
        grip = ON_A_PLANE if flat else Grip(shape="CUP" if thickness > THICK else "PINCH", palm="DOWN")
        form = _slide(ends, grip, manner)
    lie = "level" if slope < LEVEL_DEGREES else "upright" if slope > 90 - LEVEL_DEGREES else "slanting"
    return Depiction("EXTENT", form, f"long and {lie}, drawn out with {hands_in(form)}")


def _slide(ends: Points, grip: Grip, manner: Manner) -> Form:
    middle = ends.mean(axis=0)
    stage = Stage.fit([np.array([middle, end]) for end in ends], grip, manner, SPAN)
    share = min(HAND_GAP / stage.scale / float(np.linalg.norm(ends[1] - ends[0])), 0.8)
    return _both([np.array([middle + (end - middle) * share, end]) for end in ends], stage)


def _rise(ends: Points, thickness: float, manner: Manner) -> Form:
    stage = Stage.fit([ends, ends], Grip(shape="FLAT", palm="IN", fingers="FORWARD"), manner)
    half = max(SIDE_GAP / stage.scale, thickness * float(np.linalg.norm(ends[1] - ends[0]))) / 2
    return _both([ends + np.array([side * half, 0]) for side in (-1, 1)], stage)


def _both(paths: list[Points], stage: Stage) -> Form:
    hands = [stage.hand(side, [Stroke(stage.points(path))]) for side, path in zip(stage.sides, paths, strict=True)]
    return Form(in_order(*hands), together=True)


def _straightened(ends: Points) -> Points:
    """From left to right, and level or upright if it is within a few degrees of that."""
    dx, dy = ends[1] - ends[0]
    tilt = (np.degrees(np.arctan2(dy, dx)) + 45) % 90 - 45
    ends = np.round(rotated(ends, -tilt), 6) if abs(tilt) <= UPRIGHT else ends
    return ends[np.lexsort(ends.T[::-1])]
