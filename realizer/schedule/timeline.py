"""A resolved schedule. Times are seconds from the time zero that motion, audio and feedback share."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from bml_support.errors import Problem
from realizer.speech.utterance import Utterance, Word
from schemas.form import Form, Hand, Vector
from schemas.pace import preparation_seconds, retraction_seconds
from schemas.plan import Behavior, Posture

RUSHED = 0.6
"""The least share of its natural time in which a phase can be performed."""
_LEAST_SECONDS = 0.25
_LEAST_POSTURE_SECONDS = 0.6


@dataclass(frozen=True, eq=False)
class Event:
    """A behaviour that plays."""

    block: str
    behavior: Behavior
    times: dict[str, float]
    """Every sync point, in order; for a speech, its marks too."""
    utterance: Utterance | None = None
    form: Form | None = None
    """What the hands do: the behaviour's own form, or its lexeme's or target's. A beat of the head alone has none."""
    point_times: list[list[list[float]]] | None = None
    """For each hand and stroke of the form, when each point is reached. A hold has two times."""
    target: Vector | None = None
    """Where a gaze or a head shift goes; `None` for the hands."""
    firm: frozenset[str] = frozenset()
    """The sync points that may not move."""
    flows: frozenset[str] = frozenset()
    """The sides whose hand goes straight on to its next gesture, without returning to rest."""

    @property
    def id(self) -> str:
        return f"{self.block}:{self.behavior.id}"

    @property
    def start(self) -> float:
        return self.times["start"]

    @property
    def relax(self) -> float:
        """When only its retraction is left. For an event without one, that is its end."""
        return self.times.get("relax", self.end)

    @property
    def end(self) -> float:
        return self.times["end"]

    @property
    def sides(self) -> tuple[str, ...]:
        return tuple(hand.side for hand in self.form.hands) if self.form else ()

    @cached_property
    def envelope(self) -> tuple[float, float, float, float]:
        """When the body sets off, arrives, leaves and is back. It sets off early or is back late rather than jump."""
        ready, relax = self.times.get("ready", self.end), self.times.get("relax", math.inf)
        least = _LEAST_POSTURE_SECONDS if isinstance(self.behavior, Posture) else _LEAST_SECONDS
        there = back = least
        if self.form:
            there, back = RUSHED * preparation_seconds(self.form), RUSHED * retraction_seconds(self.form)
        return min(self.start, ready - there), ready, relax, max(self.end, relax + back)

    def hand(self, side: str) -> tuple[Hand, list[list[float]]]:
        """That side's hand of the form, and its point times."""
        assert self.form and self.point_times
        return self.form.hands[self.sides.index(side)], self.point_times[self.sides.index(side)]

    @property
    def is_beat(self) -> bool:
        return self.behavior.is_beat


@dataclass(frozen=True, eq=False)
class Timeline:
    events: tuple[Event, ...]
    """In the plan's order."""
    blocks: dict[str, tuple[float, float]]
    """Each block's start and end."""
    problems: tuple[Problem, ...]

    @property
    def end(self) -> float:
        return max((end for _, end in self.blocks.values()), default=0.0)

    @cached_property
    def words(self) -> list[Word]:
        """Every spoken word, in order, on the shared clock."""
        words = (word.later(event.start) for event in self.events if event.utterance for word in event.utterance.words)
        return sorted(words, key=lambda word: word.start)


def on_side(events: Iterable[Event], side: str) -> list[Event]:
    """The gestures of one hand, in order of time."""
    return sorted((event for event in events if side in event.sides), key=lambda event: event.times["strokeStart"])
