"""How big a thing is."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from planner import forms
from planner.forms import Depiction, Manner
from planner.forms.dimensions import dimension
from planner.forms.sizes import TALLEST, WIDEST
from planner.forms.techniques import HELD_SPAN
from planner.ideas import POSITION, PRESENT, SHAPE, SIZE, Idea, Told
from planner.kinds.kind import Depict, Kind, Referents, labelled
from planner.scene import Thing

_GAP_AXES = {"deep": "tall", "layer": "tall", "far": "long", "thick": "wide"}
"""The axis along which a plain gap between the palms shows each of these."""
_HUGE_CENTIMETRES = 500
_SMALLEST_DRAWING = HELD_SPAN + 1
"""Centimetres. Anything smaller may be held between the palms, which shows no outline."""


def _depict(idea: Idea, found: Referents) -> Depict | None:
    if idea.value is None:
        return partial(forms.size, found.things[0], idea.axis) if found.things else None
    return labelled(found.things, partial(_stated, idea.value, idea.axis))


def _stated(value: str | float, axis: str | None, manner: Manner) -> Depiction:
    """A measure that fits between the hands is true to life. The paper shows every size as such a gap."""
    along = _GAP_AXES.get(axis or "", axis)
    if not manner.parts or (not isinstance(value, str) and value <= (TALLEST if along == "tall" else WIDEST)):
        return forms.size(_centimetres(value), along, manner)
    if not isinstance(value, str):
        value = "huge" if value > _HUGE_CENTIMETRES else "large"
    return dimension(value, axis, manner)


def _carry(size: Idea, carrier: Idea, things: Sequence[Thing], manner: Manner) -> Manner:
    """The "small" of "the small window looks like this" only says which one."""
    if size.value is None or (size.attributive and carrier.told is not Told.STATED):
        return manner
    centimetres = min(_centimetres(size.value), WIDEST)
    if carrier.kind == SHAPE and carrier.told is not Told.STATED and isinstance(size.value, str):
        if size.axis and centimetres <= HELD_SPAN:  # A shallow bowl need not be a small one.
            return manner
        centimetres = max(centimetres, _SMALLEST_DRAWING)
    return replace(manner, size=centimetres)


def _centimetres(value: str | float) -> float:
    return forms.SIZES[value] if isinstance(value, str) else value


KIND = Kind(
    name=SIZE,
    depict=_depict,
    values=tuple(forms.SIZES),
    quick_stroke=0.5,
    quick_hold=0.45,
    in_paper=SIZE,
    carries=(POSITION, PRESENT),
    carry=_carry,
)
