"""The record that describes a kind of gesture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from planner.forms import Depiction, Manner
from planner.ideas import Idea
from planner.scene import Thing
from schemas.form import Form
from schemas.pace import Phases, default_phases

Depict = Callable[[Manner], Depiction]
"""Makes a form. Timing may ask again, for the other hand or for less detail."""


@dataclass(frozen=True)
class Referents:
    """What was found in the picture for an idea. Any of these may be empty."""

    things: Sequence[Thing] = ()
    """Those that it is about."""
    rivals: Sequence[Thing] = ()
    """All of the same name."""


def first(idea: Idea, things: list[Thing]) -> list[Thing]:
    return things[:1]


@dataclass(frozen=True, kw_only=True)
class Kind:
    name: str
    depict: Callable[[Idea, Referents], Depict | None]
    """What the words state comes from the words, and the rest from the picture. `None` if neither says enough."""
    pace: Callable[[Form, str | None], Phases] = default_phases
    """The unhurried phases of a form and its lexeme."""
    draws: bool = False
    """The eye follows its stroke, so the other hand waits until that is over."""
    pick: Callable[[Idea, list[Thing]], list[Thing]] = first
    """Which of its subject's instances it shows."""
    collective: bool = False
    """It is about several things at once, and so about every member of a list."""
    carries: tuple[str, ...] = ()
    """The kinds whose stated ideas its gesture can show as well."""
    carry: Callable[[Idea, Idea, Sequence[Thing], Manner], Manner] | None = None
    """Given an idea of this kind and the idea that carries it, how the latter's gesture is made."""


def labelled(things: Sequence[Thing], depict: Depict) -> Depict:
    """The same form, with the name and the box of the things if there are any."""
    return (lambda manner: depict(manner).of(things)) if things else depict
