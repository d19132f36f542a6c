"""Places to point or look at, in the plan's space. Left and right are the agent's own."""

import math

from schemas.form import Form, Hand, Stroke, Vector
from schemas.space import SHOULDER_X, sign

HANDS = "HANDS"
"""The gaze target that follows the gesturing hands."""

_EYE_LEVEL_CM = 22
TARGETS: dict[str, Vector] = {
    "LISTENER": (0, _EYE_LEVEL_CM, 200),
    "FRONT": (0, 0, 200),
    "LEFT": (170, 0, 120),
    "RIGHT": (-170, 0, 120),
    "TOP": (0, 170, 140),
    "BOTTOM": (0, -140, 110),
    "TOP_LEFT": (140, 140, 130),
    "TOP_RIGHT": (-140, 140, 130),
    "BOTTOM_LEFT": (130, -130, 110),
    "BOTTOM_RIGHT": (-130, -130, 110),
}
TARGETS |= {"UP": TARGETS["TOP"], "DOWN": TARGETS["BOTTOM"]}

_POINTING_REACH_CM = 64.0
_SHORT_OF_TARGET_CM = 5.0
_BELOW_SHOULDER_CM = 6.0
_FURTHER_THAN_HAND = 3
"""A form that names no place is taken to mean one that is this many times as far away as its hand."""
_AHEAD = Hand("LEFT", (Stroke(((11.0, -10.0, 54.0),)),), shape="POINT", palm="DOWN IN", fingers=(-0.5, 0.35, 0.8))
"""For FRONT, the finger comes in from its own side. Straight ahead, the listener would see it end on, as a fist."""


def target_key(name: str) -> str:
    """ "top left", "top-left" and "TOP_LEFT" are one target."""
    return "_".join(name.upper().replace("-", " ").split())


def pointing_hand(target: Vector, side: str) -> Hand:
    """A hand that points at the target from a little below the shoulder, so that the elbow hangs."""
    if target == TARGETS["FRONT"]:
        return _AHEAD if side == _AHEAD.side else _AHEAD.mirrored()
    origin = (sign(side) * SHOULDER_X, -_BELOW_SHOULDER_CM, 0.0)
    x, y, z = (t - o for t, o in zip(target, origin, strict=True))
    distance = max(math.hypot(x, y, z), 1.0)
    reach = min(_POINTING_REACH_CM, max(distance - _SHORT_OF_TARGET_CM, 1.0)) / distance
    tip = (origin[0] + reach * x, origin[1] + reach * y, origin[2] + reach * z)
    return Hand(side, (Stroke((tip,)),), shape="POINT", fingers=(x, y, z or 1e-3))


def indicated(form: Form) -> Vector:
    """Where a listener would look, on seeing this form."""
    hand = form.hands[0]
    if hand.strokes[-1].at:
        return hand.strokes[-1].at[-1]
    x, y, z = (_FURTHER_THAN_HAND * value for value in hand.strokes[-1].points[-1])
    return (x, y + _EYE_LEVEL_CM, z)
