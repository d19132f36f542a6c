"""A gesture that has been chosen, and not yet timed."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

from planner.forms import Depiction, Manner
from planner.ideas import Idea
from planner.kinds import Depict, Emblem, Kind
from planner.scene import Thing
from schemas.form import Vector
from schemas.pace import Phases, natural_phases
from schemas.space import sign

_SHORTEST_HOLD = 0.15
_EMBLEM_TRAVEL = 0.65
"""Seconds from the hanging arm to an emblem, and back."""


class Need(IntEnum):
    """How much is lost without it."""

    OPTIONAL = 0
    """The thing is only mentioned, or the sentence has a better gesture."""
    STATED = 1
    ESSENTIAL = 2
    """The words leave the property to the hands, or the author asks for it."""


@dataclass(frozen=True, kw_only=True)
class Intent:
    idea: Idea
    kind: Kind
    depict: Depict
    manner: Manner
    need: Need
    words: str
    """The phrase, for comments and notices."""
    noun: str
    things: tuple[Thing, ...]
    """What it shows. None, if it follows the words alone."""
    anchor: int
    """The offset in the utterance of the word on which its stroke starts."""
    earliest: int
    """Of the word on which it may start instead, to make room for the next."""
    importance: float
    holds_speech: bool = True
    """Whether the speech may wait for it."""
    hurry: float = 0.0
    """Seconds to take off the paper's minimum durations, as far as its natural pace allows."""

    @cached_property
    def movement(self) -> Depiction | Emblem:
        return self.depict(self.manner)

    @cached_property
    def hands(self) -> dict[str, tuple[Vector, Vector]]:
        """Where each hand that it takes starts and ends. An emblem is taken to be made out to the side."""
        if isinstance(self.movement, Emblem):
            return {side: ((sign(side) * 34, -4, 32),) * 2 for side in self.movement.sides}
        return {one.side: (one.strokes[0].points[0], one.strokes[-1].points[-1]) for one in self.movement.form.hands}

    @cached_property
    def phases(self) -> Phases:
        if isinstance(self.movement, Emblem):
            return Phases(_EMBLEM_TRAVEL, self.movement.stroke_seconds, 2 * _SHORTEST_HOLD, _EMBLEM_TRAVEL)
        lexeme, form, _ = self.movement
        natural, usual = natural_phases(form), self.kind.pace(form, lexeme)
        if self.manner.quick:
            usual = natural._replace(stroke=max(natural.stroke, self.kind.quick_stroke), hold=self.kind.quick_hold)
        stroke = max(usual.stroke - self.hurry, natural.stroke)
        hold = max(usual.hold - self.hurry + usual.stroke - stroke, _SHORTEST_HOLD)
        return usual._replace(stroke=stroke, hold=hold)

    def in_manner(self, manner: Manner) -> "Intent":
        return replace(self, manner=manner)
