"""Writing a movement once, for the right hand, and making it with either. Lengths are the plan's centimetres."""

from planner.forms.manner import Manner
from planner.forms.stage import in_order, side_for
from schemas.form import Direction, Form, Hand, Stroke, Vector

INWARDS: Vector = (0.88, 0.1, 0.45)
"""A right palm that faces the midline, and enough to the listener to be seen as more than an edge."""


def right(
    shape: str, *points: Vector, palm: Direction | None = None, fingers: Direction | None = None, smooth: bool = False
) -> Hand:
    """One stroke of the right hand, whose side of the body has negative x."""
    return Hand("RIGHT", (Stroke(points, smooth),), shape=shape, palm=palm, fingers=fingers)


def one_hand(hand: Hand, manner: Manner, side: str | None = None) -> Form:
    """With the hand on that side. Without one, with the hand that the manner calls for."""
    return Form((hand if (side or side_for(manner)) == "RIGHT" else hand.mirrored(),))


def mirrored_pair(hand: Hand) -> Form:
    return Form((hand, hand.mirrored()), together=True)


def pair(moving: Hand, holding: Hand, side: str = "RIGHT") -> Form:
    """Both are written for the right hand. `moving` is made by the hand on `side`, and `holding` by the other."""
    hands = (moving, holding.mirrored()) if side == "RIGHT" else (moving.mirrored(), holding)
    return Form(in_order(*hands), together=True)


def side_towards(direction: str, manner: Manner) -> str:
    """The hand on the picture's "left" or "right"."""
    return "LEFT" if (direction == "right") == (manner.rightwards > 0) else "RIGHT"
