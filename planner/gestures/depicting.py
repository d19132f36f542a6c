"""The form for a cue. What the words state comes from the words, and the rest from the picture."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from planner import forms
from planner.forms import Depiction, Manner
from planner.forms.manner import Place
from planner.language.phrase import Aspect, Cue, Told
from planner.scene import Thing

Depict = Callable[[Manner], Depiction]
_CLEARLY_ASIDE = 0.25
"""The share of the picture by which "the dog on the left" is at least shown off its middle."""


def depicting(cue: Cue, things: Sequence[Thing], rivals: Sequence[Thing]) -> Depict | None:
    """`things` are those meant, and `rivals` all of their kind. `None` if neither they nor the words say enough."""
    if cue.aspect is Aspect.SIZE:
        return _size(cue, things)
    if cue.aspect is Aspect.POSITION:
        place = stated_place(cue, things)
        return _of(things, partial(forms.point, place)) if place else None
    pictured = cue.told is not Told.STATED or cue.value is None
    if cue.aspect is Aspect.ARRANGEMENT:
        if cue.value in ("rows", "columns"):
            return _of(things, partial(forms.ranks, things, cue.value == "columns", cue.count))
        if pictured and len(things) > 1 and cue.value != "pile":  # The centres of a pile look scattered.
            return partial(forms.arrangement, things)
        if isinstance(cue.value, str):
            return _of(things, partial(forms.named_arrangement, cue.value))
        return None
    name = cue.value
    if things and (pictured or name in ("curve", "long", "tall")):  # These words leave much open.
        name = (cue.course or name) if cue.told is Told.STATED else None
        if not (isinstance(name, str) and forms.belies(things[0], name)):
            return partial(forms.shape, things[0], neighbours=rivals)
    return _of(things[:1], partial(forms.named_shape, name)) if isinstance(name, str) else None


def stated_size(cue: Cue) -> float | None:
    """Centimetres."""
    return forms.SIZES[cue.value] if isinstance(cue.value, str) else cue.value


def stated_place(cue: Cue, things: Sequence[Thing]) -> Place | None:
    """Where the words say, and where the things are in any direction that the words leave open."""
    seen = forms.place_of(things) if things else None
    said = forms.PLACES.get(str(cue.value)) if cue.landmark is None else None
    if said is None or seen is None:
        return seen or said
    if cue.value == "middle":
        return seen if cue.attributive else said
    u, v = (_agreeing(at, word, cue.attributive) for at, word in zip(seen, said, strict=True))
    return u, v


def _agreeing(seen: float, said: float, attributive: bool) -> float:
    if said == 0.5 or (attributive and (seen - 0.5) * (said - 0.5) <= 0):  # The left tower may be right of the middle.
        return seen
    return 0.5 + math.copysign(max(abs(seen - 0.5), _CLEARLY_ASIDE), said - 0.5) if attributive else said


def _size(cue: Cue, things: Sequence[Thing]) -> Depict | None:
    if (centimetres := stated_size(cue)) is None:
        return partial(forms.size, things[0], cue.axis) if things else None
    return _of(things[:1], partial(forms.size, centimetres, cue.axis))


def _of(things: Sequence[Thing], depict: Depict) -> Depict:
    return (lambda manner: depict(manner).of(things)) if things else depict
