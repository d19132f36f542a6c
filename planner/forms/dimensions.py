"""Sizes that the words give only roughly. The hands move to where they end, which shows the axis and the amount."""

from planner.forms.manner import Depiction, Manner, hands_in
from planner.forms.movements import mirrored_pair, one_hand, pair, right
from schemas.form import Form

_HEIGHTS = {"tiny": -37.0, "small": -35.0, "large": 20.0, "huge": 30.0}
"""The y at which a level hand stops: at the hip, the face, or above the head."""
_HALF_WIDTHS = {"tiny": 4.0, "small": 6.5, "medium": 14.0, "large": 33.0, "huge": 47.0}
_PINCH = right("PINCH", (-24, -8, 33), (-25, -2, 35), palm="IN", fingers="UP FORWARD")
_SHEET = right("PINCH", (-10, -10, 35), (-36, -10, 35), palm="FORWARD IN", fingers="UP")
_LEVEL = right("FLAT", (-13, -8, 34), palm="DOWN", fingers="FORWARD IN")
_SINKING = right("FLAT", (-17, -9, 35), (-21, -40, 30), palm="DOWN", fingers="FORWARD")
_NEAR_END = right("FLAT", (-7, -20, 25), palm="BACK", fingers="IN")
_FAR_END = right("FLAT", (-14, -15, 33), (-17, -9, 51), palm="BACK", fingers="IN")


def dimension(amount: str, axis: str | None, manner: Manner) -> Depiction:
    """`amount` is one of `SIZES`, and `axis` one of an idea's."""
    form = _form(amount, axis, manner)
    extent = {None: "size", "tall": "height", "wide": "width", "long": "length", "deep": "depth", "far": "depth"}
    return Depiction("SIZE", form, f"a {amount} {extent.get(axis, 'thickness')}, shown with {hands_in(form)}")


def _form(amount: str, axis: str | None, manner: Manner) -> Form:
    great, half = amount in ("large", "huge"), _HALF_WIDTHS[amount]
    if axis == "tall":
        top = (-29 if great else -26, _HEIGHTS.get(amount, -8.0), 30)
        return one_hand(right("FLAT", (-25, -16, 35), top, palm="DOWN", fingers="FORWARD"), manner)
    if axis == "deep":
        return pair(_SINKING, _LEVEL)
    if axis == "far":
        return pair(_FAR_END, _NEAR_END)
    if amount == "tiny":
        return one_hand(_SHEET if axis else _PINCH, manner)
    if axis == "layer":
        upper = right("FLAT", (-3, -2, 34), (-3, -10, 34), palm="DOWN", fingers="FORWARD IN")
        return pair(upper, right("FLAT", (-3, -28, 34), palm="UP", fingers="FORWARD IN"))
    if axis == "thick":
        end_x = 24 if great else 14
        return mirrored_pair(right("CUP", (-end_x - 7, -16, 34), (-end_x, -18, 35), palm="IN", fingers="FORWARD UP"))
    if axis == "wide" and not great:  # Something slender stands between the palms.
        return mirrored_pair(right("FLAT", (-half, -31, 34), (-half, -10, 35), palm="IN", fingers="FORWARD UP"))
    start = (-10, -22, 34) if great else (-half - 11, -16, 34)
    if axis:
        return mirrored_pair(right("FLAT", start, (-half, start[1], 32), palm="IN FORWARD", fingers="FORWARD UP"))
    end = (-half, -22 + half / 2, 31) if great else (-half - 1, -16, 35)
    return mirrored_pair(right("OPEN" if great else "CUP", start, end, palm="IN FORWARD" if great else "IN"))
