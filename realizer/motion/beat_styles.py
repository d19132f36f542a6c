"""The ways in which a speaker's hands beat and rest.

Places are of a left palm, in centimetres of the plan's space, and go with the chest. A right hand mirrors them.
"""

from typing import NamedTuple

from schemas.form import Vector


class HandPose(NamedTuple):
    place: Vector
    pronation: float
    """Radians: about -1.4 with the palm up, and 1 with it down."""
    extension: float = 0.1
    """Radians at the wrist, towards the back of the hand."""
    shape: str = "RELAXED"
    tension: float = 1.0
    """How far the fingers go from relaxed towards that shape."""
    raised: float = 1.0
    """How far the arm goes from its stance towards this pose."""
    optional: float = 0.0
    """1 if the plan did not ask for this hand, so that a posture may keep it."""


class Style(NamedTuple):
    """How the hands beat through one phrase."""

    pose: HandPose
    swing: Vector
    """The direction of each stroke."""
    travel: Vector
    """How far the hand moves on from the phrase's first stroke to its last."""
    both_hands: float
    """How likely it is that the other hand joins in."""


PRESENTING = Style(
    HandPose((20, -24, 33), pronation=-1.25, extension=0.12, shape="OPEN", tension=0.65),
    swing=(0.3, -0.85, 0.4),
    travel=(16, 1, 0),
    both_hands=0.7,
)
OPENING = Style(
    HandPose((25, -21, 31), pronation=-1.3, extension=0.3, shape="OPEN", tension=0.85),
    swing=(0.55, -0.8, 0.2),
    travel=(14, 7, -3),
    both_hands=0.9,
)
CHOPPING = Style(
    HandPose((14, -13, 36), pronation=-0.35, shape="FLAT", tension=0.8),
    swing=(0.1, -0.95, 0.3),
    travel=(16, -7, 0),
    both_hands=0.5,
)
HOLDING = Style(
    HandPose((27, -24, 32), pronation=-0.65, extension=0.25, shape="CUP", tension=0.7),
    swing=(-0.25, -0.85, 0.45),
    travel=(-10, 10, 4),
    both_hands=1.0,
)
PLACING = Style(
    HandPose((14, -24, 37), pronation=0.75, extension=0.25, shape="OPEN", tension=0.5),
    swing=(0.15, -0.9, 0.35),
    travel=(20, -3, -3),
    both_hands=0.55,
)
PINPOINTING = Style(
    HandPose((24, -8, 32), pronation=-0.35, extension=0.3, shape="RING", tension=0.7),
    swing=(0.0, -0.7, 0.7),
    travel=(0, -10, 6),
    both_hands=0.0,
)

FOR_STATEMENTS = (PRESENTING, PRESENTING, CHOPPING, HOLDING, PLACING, PINPOINTING)
FOR_EMPHASIS = (CHOPPING, OPENING, PINPOINTING, PRESENTING, HOLDING)
FOR_QUESTIONS = (OPENING, PRESENTING)

HANGING_DOWN = HandPose((24, -53, 11), pronation=0.15, raised=0.0)
STIRRING = HandPose((25, -44, 24), pronation=-0.1, shape="FIST", tension=0.12, raised=0.38, optional=1.0)
"""A hand that was down, while the other works."""
AT_WAIST = HandPose((17, -38, 28.5), pronation=-0.1, extension=0.0, shape="FIST", tension=0.25, optional=1.0)
"""A hand that stays up between gestures."""

_LOW = HandPose((23, -49, 20), pronation=0.3, shape="FIST", tension=0.15, optional=1.0)
_GATHERED = HandPose((9, -41, 27.5), pronation=-0.25, extension=-0.2, shape="FIST", tension=0.25, optional=1.0)
RESTS = (
    (HANGING_DOWN, HANGING_DOWN),
    (HANGING_DOWN, HANGING_DOWN),
    (_GATHERED, _GATHERED),
    (AT_WAIST, HANGING_DOWN),
    (_LOW, _LOW),
    (HANGING_DOWN, _LOW),
)
"""For the leading hand and the other, in a lull of a talk."""
