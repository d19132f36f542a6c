"""The record that describes a kind of gesture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from planner.forms import Depiction, Manner
from planner.ideas import Idea
from planner.scene import Thing
from schemas.form import Form
from schemas.pace import Phases, default_phases


class Emblem(NamedTuple):
    """A gesture that the plan only names. The realizer's lexicon has its form, and so do other engines'."""

    lexeme: str
    sides: tuple[str, ...]
    """The hands that it takes."""
    stroke_seconds: float
    element: Literal["gesture", "head", "faceLexeme"] = "gesture"


Depict = Callable[[Manner], Depiction | Emblem]
"""Timing may ask again, for the other hand or for less detail."""


@dataclass(frozen=True)
class Referents:
    """What was found in the picture for an idea. Any of these may be empty."""

    things: Sequence[Thing] = ()
    """Those that it is about."""
    rivals: Sequence[Thing] = ()
    """All of the same name."""
    in_front: Callable[[Thing], Sequence[Thing]] = lambda thing: ()
    """Gives the things that hide some of one."""
    pictured: bool = True
    """Whether there is a picture at all."""


def first(idea: Idea, things: list[Thing]) -> list[Thing]:
    return things[:1]


def every(idea: Idea, things: list[Thing]) -> list[Thing]:
    return things


def as_many_as_named(idea: Idea, things: list[Thing]) -> list[Thing]:
    return things if idea.subject and idea.subject.plural else things[:1]


@dataclass(frozen=True, kw_only=True)
class Kind:
    name: str
    depict: Callable[[Idea, Referents], Depict | None]
    """What the words state comes from the words, and the rest from the picture. `None` if neither says enough."""
    values: Sequence[str] = ()
    """The names that an idea of this kind may have as its value."""
    pace: Callable[[Form, str | None], Phases] = default_phases
    """The unhurried phases of a form and its lexeme."""
    quick_stroke: float = 0.0
    """The least seconds for a quick stroke. A short move at its natural pace is over before it has been seen."""
    quick_hold: float = 0.15
    """Seconds for which the hands stay at the end of a quick stroke."""
    draws: bool = False
    """The eye follows its stroke, so the other hand waits until that is over."""
    priority: float = 1.0
    """Multiplies an idea's strength where ideas compete for a sentence's few gestures."""
    conversational: bool = False
    """It is addressed to the listener, and shows no thing."""
    in_paper: str | None = None
    """The one of the paper's four kinds that shows it with `--gestures all`, if any does."""
    pick: Callable[[Idea, list[Thing]], list[Thing]] = first
    """Which of its subject's instances it shows."""
    collective: bool = False
    """It is about several things at once, and so about every member of a list."""
    carries: tuple[str, ...] = ()
    """The kinds whose stated ideas its gesture can show as well."""
    carry: Callable[[Idea, Idea, Sequence[Thing], Manner], Manner] | None = None
    """Given an idea of this kind and the idea that carries it, how the latter's gesture is made."""

    def as_in_paper(self, idea: Idea) -> Idea | None:
        """Another kind leaves what is shown to the picture."""
        if self.in_paper == self.name:
            return idea
        return replace(idea, kind=self.in_paper, value=None) if self.in_paper else None


def labelled(things: Sequence[Thing], depict: Callable[[Manner], Depiction]) -> Depict:
    """The same form, with the name and the box of the things if there are any."""
    return (lambda manner: depict(manner).of(things)) if things else depict
