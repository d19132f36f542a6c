"""A gesture that has been chosen, and not yet timed."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

from planner.forms import Depiction, Manner
from planner.ideas import Idea
from planner.kinds import Depict, Kind
from planner.scene import Thing
from schemas.pace import Phases, natural_phases

_SHORT_HOLD = 0.15


class Need(IntEnum):
    """How much is lost without it."""

    OPTIONAL = 0
    """The thing is only mentioned."""
    STATED = 1
    ESSENTIAL = 2
    """The words leave the property to the hands."""


@dataclass(frozen=True, kw_only=True)
class Intent:
    idea: Idea
    kind: Kind
    depict: Depict
    """Timing may ask again, for the other hand or for less detail."""
    manner: Manner
    need: Need
    words: str
    """The phrase."""
    noun: str
    things: tuple[Thing, ...]
    """What it shows. None, if it follows the words alone."""
    anchor: int
    """The offset in the utterance of the word on which its stroke starts."""
    earliest: int
    """Of the word on which it may start instead, to make room for the next."""
    importance: float
    hurry: float = 0.0
    """Seconds to take off the paper's minimum durations, as far as its natural pace allows."""

    @cached_property
    def depiction(self) -> Depiction:
        return self.depict(self.manner)

    @cached_property
    def phases(self) -> Phases:
        lexeme, form, _ = self.depiction
        natural, usual = natural_phases(form), self.kind.pace(form, lexeme)
        if self.manner.quick:
            return natural._replace(hold=_SHORT_HOLD)
        stroke = max(usual.stroke - self.hurry, natural.stroke)
        return usual._replace(stroke=stroke, hold=max(usual.hold - self.hurry + usual.stroke - stroke, _SHORT_HOLD))

    def in_manner(self, manner: Manner) -> "Intent":
        return replace(self, manner=manner)
