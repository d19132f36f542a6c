"""A thing whose width changes along it: both palms slide along its sides."""

from planner.forms.manner import Depiction
from planner.forms.movements import INWARDS, mirrored_pair, right

_HALF_WIDTHS = {"narrowing": (24, 5), "widening": (6, 30), "bulge": (8, 25, 8), "waist": (22, 6, 22)}
"""Centimetres from the middle, at even steps along the thing."""
_BOTTOM, _TOP, _DEPTH = -33.0, -7.0, 34.0

TAPERS = tuple(_HALF_WIDTHS)


def taper(name: str, downwards: bool) -> Depiction:
    """One of `TAPERS`. A bulge or a waist is the same either way, and is felt from the top down."""
    widths = _HALF_WIDTHS[name]
    curved = len(widths) > 2
    first, last = (_TOP, _BOTTOM) if downwards or curved else (_BOTTOM, _TOP)
    points = [(-width, first + (last - first) * step / (len(widths) - 1), _DEPTH) for step, width in enumerate(widths)]
    hand = right("CUP" if name == "bulge" else "FLAT", *points, palm=INWARDS, fingers="FORWARD UP", smooth=curved)
    what = f"a {name}" if curved else f"{name} {'downwards' if downwards else 'upwards'}"
    return Depiction("TAPER", mirrored_pair(hand), f"{what}, with both hands")
