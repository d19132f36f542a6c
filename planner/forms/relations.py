"""One thing on, in or beside another: one hand stands for the landmark, and the other puts the thing there."""

from planner.forms.manner import Depiction, Manner
from planner.forms.movements import pair, right, side_towards

_SURFACE = right("FLAT", (-3, -26, 34), palm="DOWN", fingers="FORWARD IN")
_WALL = right("FLAT", (-3, -24, 28), palm="BACK", fingers="IN")
_HANDS = {
    "on": (right("CUP", (-16, 0, 35), (-2, -17, 35), palm="DOWN", fingers="FORWARD IN"), _SURFACE),
    "above": (right("FLAT", (-14, -15, 35), (-6, -2, 35), palm="DOWN", fingers="FORWARD IN"), _SURFACE),
    "under": (
        right("FLAT", (-30, -24, 33), (-3, -25, 35), palm="DOWN", fingers="FORWARD IN"),
        right("FLAT", (-3, -10, 35), palm="DOWN", fingers="FORWARD IN"),
    ),
    "in": (
        right("PINCH", (-14, 3, 34), (-2, -14, 35), palm="DOWN", fingers="IN DOWN"),
        right("CUP", (-3, -28, 34), palm="UP", fingers="FORWARD IN"),
    ),
    "beside": (
        right("CUP", (-9, -8, 36), (-17, -8, 37), (-22, -21, 36), palm="DOWN", smooth=True),
        right("CUP", (-6, -21, 35), palm="DOWN"),
    ),
    "between": (
        right("FLAT", (-27, -18, 35), (-8, -4, 37), (-3, -18, 37), palm="IN", fingers="FORWARD UP"),
        right("FLAT", (-21, -18, 35), palm="IN", fingers="FORWARD UP"),
    ),
    "behind": (right("CUP", (-20, -12, 28), (-13, 1, 39), (-7, -10, 48), palm="DOWN", smooth=True), _WALL),
    "front": (
        right("FLAT", (-26, -8, 36), (-5, -23, 26), palm="BACK", fingers="IN"),
        right("FLAT", (-5, -11, 43), palm="BACK", fingers="IN"),
    ),
}
"""The hand that moves and the hand that holds. What lies behind is farther from the speaker."""
_ASIDE = right("CUP", (-10, -10, 36), (-25, -7, 38), (-37, -20, 35), palm="DOWN", smooth=True)

RELATIONS = (*_HANDS, "left", "right")


def relation(name: str, manner: Manner) -> Depiction:
    """One of `RELATIONS`."""
    form = pair(*_HANDS[name]) if name in _HANDS else pair(_ASIDE, _HANDS["beside"][1], side_towards(name, manner))
    words = {"front": "in front of", "left": "left of", "right": "right of", "between": "between it and"}
    return Depiction("RELATION", form, f"one thing {words.get(name, name)} another, with a hand for each")
