"""A thing that the listener should attend to."""

from functools import partial

from planner import forms
from planner.forms.presenting import present
from planner.ideas import POSITION, PRESENT, Idea
from planner.kinds.kind import Depict, Kind, Referents, as_many_as_named, labelled

_LARGE_SHARE = 0.1
"""Things that fill more of the picture than this are presented with an open hand, and smaller ones pointed at."""


def _depict(idea: Idea, found: Referents) -> Depict:
    if not found.things:
        return partial(present, None)
    large = sum(thing.mask.mean() for thing in found.things) > _LARGE_SHARE
    return labelled(found.things, partial(present if large else forms.point, forms.place_of(found.things)))


KIND = Kind(
    name=PRESENT,
    depict=_depict,
    quick_stroke=0.45,
    quick_hold=0.45,
    priority=0.8,
    in_paper=POSITION,
    pick=as_many_as_named,
)
