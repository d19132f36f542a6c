"""An open hand that offers a thing to the listener's attention, and numbers on the fingers."""

from dataclasses import replace

from planner.forms.manner import Depiction, Manner, Place, hands_in
from planner.forms.movements import one_hand, right
from planner.forms.stage import rounded, side_for
from schemas.form import Hand, Stroke
from schemas.space import FINGERTIP_LENGTH, PALM_LENGTH

_NEAREST_X, _FARTHEST_X = 27.0, 42.0
"""Centimetres to the side, for a thing in the picture's middle and at its edge. Nearer, the hand is seen end on."""
_HIGHEST_Y, _LOWEST_Y = 0.0, -28.0
_FINGER_SHAPES = ("POINT", "TWO", "THREE", "FOUR", "OPEN")
_COUNTING_PALM = (-27.0, -2.0, 33.0)


def present(place: Place | None, manner: Manner) -> Depiction:
    """Towards a place in the picture, which makes it a pointing; or else just to the side."""
    across, down = place or (0.5, 0.6)
    x = _NEAREST_X + (_FARTHEST_X - _NEAREST_X) * abs(2 * across - 1)
    y = _HIGHEST_Y + (_LOWEST_Y - _HIGHEST_Y) * down
    start, end = rounded((14 - x, y - 3, 32), 1.0), rounded((-x, y, 39), 1.0)
    hand = right("FLAT", start, end, palm=(0.1, 0.85, 0.5), fingers=(-0.7, -0.2, 0.7))
    form = one_hand(hand, manner, side_for(replace(manner, place=place)))
    return Depiction(None if place else "PRESENT", form, f"presented with {hands_in(form)} open")


def fingers(counts: range, manner: Manner) -> Depiction:
    """Holds up each of those numbers in turn, from 1 to 5, with a small push for each."""
    x, y, z = _COUNTING_PALM
    strokes = []
    for step, count in enumerate(counts):
        # A pointing hand is placed by its fingertip, and any other by its palm.
        height = y + (FINGERTIP_LENGTH - PALM_LENGTH if count == 1 else 0)
        strokes.append(Stroke((rounded((x - 3 * step, height, z + step)),), shape=_FINGER_SHAPES[count - 1]))
    form = one_hand(Hand("RIGHT", tuple(strokes), palm="FORWARD", fingers="UP"), manner)
    return Depiction("COUNT", form, f"{', '.join(map(str, counts))} on the fingers of {hands_in(form)}")
