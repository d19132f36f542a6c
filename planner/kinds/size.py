"""How big a thing is."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from planner import forms
from planner.forms import Manner
from planner.ideas import POSITION, SIZE, Idea, Told
from planner.kinds.kind import Depict, Kind, Referents, labelled
from planner.scene import Thing


def _depict(idea: Idea, found: Referents) -> Depict | None:
    if (centimetres := _centimetres(idea)) is None:
        return partial(forms.size, found.things[0], idea.axis) if found.things else None
    return labelled(found.things, partial(forms.size, centimetres, idea.axis))


def _carry(size: Idea, carrier: Idea, things: Sequence[Thing], manner: Manner) -> Manner:
    """The "small" of "the small window looks like this" only says which one."""
    return manner if size.attributive and carrier.told is not Told.STATED else replace(manner, size=_centimetres(size))


def _centimetres(idea: Idea) -> float | None:
    return forms.SIZES[idea.value] if isinstance(idea.value, str) else idea.value


KIND = Kind(name=SIZE, depict=_depict, carries=(POSITION,), carry=_carry)
