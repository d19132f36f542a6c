"""Several things that change in size from one to the next, and steps."""

from planner.forms.manner import Depiction, Manner, hands_in
from planner.forms.movements import one_hand, pair, right, side_towards
from schemas.form import Hand, Stroke

_PLACES = (2.0, -17.0, -35.0)
"""The x of each member, for the right hand."""
_TOPS = (-1.0, -13.0, -25.0)
"""The y of the top of the largest, the middle one and the smallest."""
_GROUND = right("FLAT", (-14, -33, 33), palm="UP", fingers="FORWARD IN")
_STEPS = right(
    "FLAT", (4, -30, 35), (-10, -30, 36), (-10, -16, 38), (-24, -16, 38), (-24, -2, 38), (-40, -2, 35), palm="DOWN"
)

SERIES = ("shrinking", "growing", "steps")


def series(name: str, towards: str, manner: Manner) -> Depiction:
    """One of `SERIES`, towards the picture's "left" or "right". One hand pats each top, and the other is the ground."""
    side = manner.hand or side_towards(towards, manner)
    if name == "steps":
        form = one_hand(_STEPS, manner, side)
    else:
        tops = _TOPS if name == "shrinking" else _TOPS[::-1]
        pats = tuple(Stroke(((x, y, 37.0),)) for x, y in zip(_PLACES, tops, strict=True))
        hand = Hand("RIGHT", pats, shape="FLAT", palm="DOWN")
        form = one_hand(hand, manner, side) if manner.hand else pair(hand, _GROUND, side)
    return Depiction("SERIES", form, f"{'steps' if name == 'steps' else f'a {name} series'}, with {hands_in(form)}")
