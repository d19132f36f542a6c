"""A resolved schedule. Times are seconds from the time zero that motion, audio and feedback share."""

from dataclasses import dataclass, replace

from realizer.speech.utterance import Utterance, Word
from schemas.common.errors import Problem
from schemas.form import Form
from schemas.plan import Behavior


@dataclass(frozen=True, eq=False)
class Event:
    """A behaviour that plays."""

    block: str
    behavior: Behavior
    times: dict[str, float]
    """Every sync point, in order; for a speech, its marks too."""
    utterance: Utterance | None = None
    form: Form | None = None
    """For a gesture or pointing, what the hands do: its own form, or its lexeme's or target's."""
    point_times: list[list[list[float]]] | None = None
    """For each hand and stroke of the form, when each point is reached. A hold has two times."""

    @property
    def id(self) -> str:
        return f"{self.block}:{self.behavior.id}"

    @property
    def start(self) -> float:
        return self.times["start"]

    @property
    def end(self) -> float:
        return self.times["end"]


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

    @property
    def words(self) -> list[Word]:
        """Every spoken word, in order, on the shared clock."""
        words = (
            replace(word, start=word.start + event.start, end=word.end + event.start, stress=word.stress + event.start)
            for event in self.events
            if event.utterance
            for word in event.utterance.words
            if word.start + event.start < event.end
        )
        return sorted(words, key=lambda word: word.start)
