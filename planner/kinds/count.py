"""A number on the fingers, or a list counted off on them."""

from functools import partial

from planner.forms.presenting import fingers
from planner.ideas import COUNT, Idea
from planner.kinds.kind import Depict, Kind, Referents


def _depict(idea: Idea, found: Referents) -> Depict:
    last = idea.count or 1
    return partial(fingers, range(1 if idea.value == "list" else last, last + 1))


KIND = Kind(name=COUNT, depict=_depict, quick_hold=0.3, priority=0.9, conversational=True)
