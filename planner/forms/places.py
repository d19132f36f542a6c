"""Where things are in the picture, and pointing there."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from planner.forms.grips import direction
from planner.forms.manner import Depiction, Manner, Place, hands_in
from planner.forms.stage import rounded, side_for
from planner.scene.measure.curves import Points
from planner.scene.thing import Thing
from schemas.form import Form, Hand, Stroke, Vector
from schemas.space import SHOULDER_X, sign

_COLUMNS = {"left": 0.1, "right": 0.9}
_ROWS = {"top": 0.1, "middle": 0.5, "bottom": 0.9}
PLACES: dict[str, Place] = {
    **{column: (x, 0.5) for column, x in _COLUMNS.items()},
    **{row: (0.5, y) for row, y in _ROWS.items()},
    **{f"{row} {column}": (x, y) for row, y in _ROWS.items() for column, x in _COLUMNS.items()},
}

HALF_WIDTH, HALF_HEIGHT, LEVEL = 52.0, 32.0, -8.0
"""The picture hangs before the speaker at this size in centimetres, with its middle at this height."""
REACH, QUICK_REACH = 62.0, 55.0
"""From the shoulder to the fingertip: the elbow stays bent."""
NEAREST, FARTHEST = 36.0, 54.0
FACE_X, CHIN_Y = 15.0, 2.0
AIM_DEPTH = 34.0
"""The finger aims from the picture's middle, this far back, through the place."""
MIDDLE = (14.0, 8.0)
"""Nearer to the middle than these centimetres, a place is neither left nor right, or neither up nor down."""


def corners(thing: Thing) -> Points:
    """The top left and bottom right of its mask, in pixels of the working picture."""
    x, y, width, height = cv2.boundingRect(thing.mask.view(np.uint8))
    return np.array([[x, y], [x + width, y + height]], float)


def bounds_of(things: Sequence[Thing]) -> Points:
    """The top left and bottom right of the box round them all, as shares of the picture's width and height."""
    points = np.vstack([corners(thing) for thing in things])
    return np.array([points.min(axis=0), points.max(axis=0)]) / things[0].mask.shape[::-1]


def place_of(things: Sequence[Thing]) -> Place:
    """The middle of the box round them all."""
    x, y = bounds_of(things).mean(axis=0)
    return float(x), float(y)


def point(target: Sequence[Thing] | Place, manner: Manner) -> Depiction:
    """At things, or at a place such as one of `PLACES`."""
    things = [thing for thing in target if isinstance(thing, Thing)]
    u, v = place_of(things) if things else np.array(target, float).tolist()
    side = side_for(replace(manner, place=(u, v)))
    spread = 0.8 if manner.quick else 1.0
    x, y = (2 * u - 1) * HALF_WIDTH * manner.rightwards * spread, LEVEL + (1 - 2 * v) * HALF_HEIGHT * spread
    outwards = max(sign(side) * x, min(FACE_X, -20 + 5 * (y - CHIN_Y + 4)), -20)
    across, reach = outwards - SHOULDER_X, QUICK_REACH if manner.quick else REACH
    shrink = min(1.0, math.sqrt(reach**2 - NEAREST**2) / max(math.hypot(across, y), 1.0))
    z = min(math.sqrt(reach**2 - (math.hypot(across, y) * shrink) ** 2), FARTHEST)
    tip = rounded((sign(side) * (SHOULDER_X + across * shrink), y * shrink, z), 1.0)
    form = Form((Hand(side, (Stroke((tip,)),), shape="POINT", palm="DOWN IN", fingers=_aim(x, y - LEVEL, side)),))
    name = min(PLACES, key=lambda name: math.dist(PLACES[name], (u, v)))
    depiction = Depiction(None, form, f"pointed to at the {name}, with {hands_in(form)}")
    return depiction.of(things) if things else depiction


def _aim(x: float, y: float, side: str) -> Vector:
    """Towards a place so far from the picture's middle, even where the hand stays short of it or beside the face.

    It is at least 45 degrees off the listener's line of sight, or the hand would look like a fist. Near the midline the
    finger comes in from its own side.
    """
    if abs(x) < MIDDLE[0]:
        y = y if abs(y) > MIDDLE[1] else MIDDLE[1]
        x = -sign(side) * MIDDLE[0]
    return direction(np.array([x, y, min(AIM_DEPTH, math.hypot(x, y))]))
