"""How a hand touches an imagined thing, held so that the listener opposite can see its shape."""

from enum import Enum

import numpy as np

from planner.scene.measure.curves import Points
from schemas.form import Grip, Vector
from schemas.space import sign


class Touch(Enum):
    """A fingertip draws. A cupped or a flat hand moulds. The values are hand shapes."""

    FINGER = "POINT"
    CUPPED = "CUP"
    FLAT = "FLAT"


POINTER_FINGERS, POINTER_PALM = (-0.45, 0.6, 0.66), (-0.3, -0.8, 0.52)
"""For the left hand: up and a little inwards. A finger that aims at the listener is seen end on, as a fist."""
OPENING = 0.45
"""A palm is turned towards the listener by this tangent, so that it is seen as a palm and not as an edge."""
ON_TOP, SPLAY = -0.6, 0.15
"""A palm whose normal has a lower y lies on top of the thing. Its fingers turn outwards by this tangent, or the two
hands' fingers would cross as the forearms do."""
STEEPEST_LIFT = {Touch.CUPPED: 0.75, Touch.FLAT: 0.35}
"""The sine of the angle by which a palm turns up under a thing. The forearm twists no further in passing."""


def pointer(side: str) -> Grip:
    """An index finger that draws."""
    fingers, palm = ((x * sign(side), y, z) for x, y, z in (POINTER_FINGERS, POINTER_PALM))
    return Grip(shape=Touch.FINGER.value, palm=palm, fingers=fingers)


def on_surface(touch: Touch, side: str, inwards: Points) -> Grip:
    """A palm laid on a surface. `inwards` is the unit vector into the thing, in the plan's x and y."""
    x, y = inwards.tolist()
    if y > STEEPEST_LIFT[touch] or x * sign(side) > 0:
        y = min(y, STEEPEST_LIFT[touch])
        x = -sign(side) * np.sqrt(1 - y**2) if y > -0.5 else x
    palm = np.array([x, y, OPENING])
    if y > ON_TOP:
        return Grip(shape=touch.value, palm=direction(palm))
    fingers = np.array([sign(side) * SPLAY, 0.0, 1.0])
    return Grip(
        shape=touch.value, palm=direction(palm), fingers=direction(fingers - palm * (fingers @ palm) / (palm @ palm))
    )


def direction(vector: np.ndarray) -> Vector:
    """Of length one, and short to read in a plan."""
    x, y, z = (round(value, 2) + 0.0 for value in (vector / np.linalg.norm(vector)).tolist())
    return (x, y, z)
