"""The form for a cue. What the words state comes from the words, and the rest from the picture."""

from collections.abc import Callable, Sequence
from functools import partial

from planner.gestures import forms
from planner.gestures.forms import Depiction, Manner
from planner.gestures.forms.manner import Place
from planner.language.phrase import Aspect, Cue, Told
from planner.scene import Thing

Depict = Callable[[Manner], Depiction]


def depicting(cue: Cue, things: Sequence[Thing], rivals: Sequence[Thing]) -> Depict | None:
    """`things` are those meant, and `rivals` all of their kind. `None` if neither they nor the words say enough."""
    if cue.aspect is Aspect.SIZE:
        return _size(cue, things)
    if cue.aspect is Aspect.POSITION:
        place = stated_place(cue, things)
        return _of(things, partial(forms.point, place)) if place else None
    pictured = cue.told is not Told.STATED or cue.value is None
    if cue.aspect is Aspect.ARRANGEMENT:
        if pictured and len(things) > 1:
            return partial(forms.arrangement, things)
        if isinstance(cue.value, str):
            return _of(things, partial(forms.named_arrangement, cue.value))
        return None
    if things and (pictured or cue.value in ("curve", "long", "tall")):  # These words leave much open.
        return partial(forms.shape, things[0], neighbours=rivals)
    return _of(things[:1], partial(forms.named_shape, cue.value)) if isinstance(cue.value, str) else None


def stated_size(cue: Cue) -> float | None:
    """Centimetres."""
    return forms.SIZES[cue.value] if isinstance(cue.value, str) else cue.value


def stated_place(cue: Cue, things: Sequence[Thing]) -> Place | None:
    """Where the things are, moved as far as it takes to agree with the words."""
    seen = forms.place_of(things) if things else None
    said = forms.PLACES.get(str(cue.value)) if cue.landmark is None else None
    if said is None or seen is None or (cue.attributive and things):  # The left tower may stand right of the middle.
        return seen or said
    if cue.value == "middle":
        return seen if abs(seen[0] - 0.5) < 0.2 else said
    u, v = (
        at if word == 0.5 or (at - 0.5) * (word - 0.5) > 0.04 else word for at, word in zip(seen, said, strict=True)
    )
    return u, v


def _size(cue: Cue, things: Sequence[Thing]) -> Depict | None:
    if (centimetres := stated_size(cue)) is None:
        return partial(forms.size, things[0], cue.axis) if things else None
    return _of(things[:1], partial(forms.size, centimetres, cue.axis))


def _of(things: Sequence[Thing], depict: Depict) -> Depict:
    return (lambda manner: depict(manner).of(things)) if things else depict
