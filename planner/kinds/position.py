"""Where a thing is."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from planner import forms
from planner.forms.manner import Manner, Place
from planner.forms.paths import path
from planner.forms.presenting import present
from planner.ideas import INSIDE, POSITION, PRESENT, Idea, Told
from planner.kinds.kind import Depict, Kind, Referents, as_many_as_named, labelled
from planner.scene import Thing

_CLEARLY_ASIDE = 0.25
"""The share of the picture by which "the dog on the left" is at least shown off its middle."""


def _depict(idea: Idea, found: Referents) -> Depict | None:
    if place := _place(idea, found.things):
        return labelled(found.things, partial(forms.point, place))
    if idea.value == "background":
        return partial(path, "ahead")
    return partial(present, None) if idea.told is Told.WITHHELD and not found.pictured else None


def _pick(idea: Idea, things: list[Thing]) -> list[Thing]:
    if idea.index is not None:  # "here and here"
        return sorted(things[: idea.count], key=lambda thing: thing.box)[idea.index : idea.index + 1]
    return as_many_as_named(idea, things)


def _carry(position: Idea, carrier: Idea, things: Sequence[Thing], manner: Manner) -> Manner:
    if position.value == INSIDE and position.attributive:
        return manner
    return replace(manner, place=_place(position.seen_by(manner.viewpoint), things))


def _place(idea: Idea, things: Sequence[Thing]) -> Place | None:
    """Where the words say, and where the things are in any direction that the words leave open."""
    seen = forms.place_of(things) if things else None
    said = forms.PLACES.get(str(idea.value)) if idea.landmark is None or (idea.strength and not things) else None
    if said is None or seen is None:
        return seen or said
    if idea.value == "middle":
        return seen if idea.attributive else said
    across, down = (_agreeing(at, word, idea.attributive) for at, word in zip(seen, said, strict=True))
    return across, down


def _agreeing(seen: float, said: float, attributive: bool) -> float:
    if said == 0.5 or (attributive and (seen - 0.5) * (said - 0.5) <= 0):  # The left tower may be right of the middle.
        return seen
    return 0.5 + math.copysign(max(abs(seen - 0.5), _CLEARLY_ASIDE), said - 0.5) if attributive else said


KIND = Kind(
    name=POSITION,
    depict=_depict,
    values=tuple(forms.PLACES),
    quick_hold=0.35,
    priority=0.9,
    in_paper=POSITION,
    pick=_pick,
    carries=(PRESENT,),
    carry=_carry,
)
