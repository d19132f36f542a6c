"""What every form is asked with, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from planner.scene.thing import Thing
from schemas.form import Form

Place = tuple[float, float]
"""Shares of the picture's width and height, from its top left."""


@dataclass(frozen=True, kw_only=True)
class Manner:
    viewpoint: str = "listener"
    """Who sees the drawing as the picture is: the `listener` opposite, or the `speaker`."""
    hand: str | None = None
    """`LEFT` or `RIGHT`, to use that hand alone."""
    quick: bool = False
    """Small and brief, for a property that the words have already given."""
    parts: bool = True
    """Draw a complex thing part by part. Otherwise everything is one outline, as in the paper."""
    place: Place | None = None
    """Make the gesture there, and not in front of the chest."""
    size: float | None = None
    """Draw the longer side at this many centimetres, as far as a hand can."""

    @property
    def rightwards(self) -> int:
        """The sign of the plan's x towards the picture's right."""
        return 1 if self.viewpoint == "listener" else -1


class Depiction(NamedTuple):
    lexeme: str | None
    """`None` for pointing."""
    form: Form
    note: str
    """A few words for the plan's comment."""

    def of(self, things: Sequence[Thing]) -> "Depiction":
        """The same, with the name and the box of what it shows."""
        x0, y0, x1, y1 = zip(*(thing.box for thing in things), strict=True)
        box = (round(min(x0)), round(min(y0)), round(max(x1)), round(max(y1)))
        return self._replace(form=replace(self.form, object=things[0].noun, box=box))


def hands_in(form: Form) -> str:
    return "both hands" if len(form.hands) == 2 else f"the {form.hands[0].side.lower()} hand"
