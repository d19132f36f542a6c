"""What every exporter starts from: the resolved schedule, in terms that engines share, and tied to words."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest
from typing import Generic, TypeVar

from realizer.export.anchors import Anchor, Anchors
from realizer.export.holds import Span
from realizer.export.sampling import Sampler
from realizer.performance import Performance
from realizer.schedule.timeline import Event
from schemas import Facial, Head, Problem, Speech, WarningType
from schemas.form import SIDES

T = TypeVar("T")

_BEAT_NOD = Head(id="nod", lexeme="NOD", amount=0.2)
"""Stands in for a beat that the head does alone."""
_SAFE_STRAIN, _MAX_STRAIN = 0.5, 0.9
"""Up to the first, not even a voice that took no time would make two strokes meet."""
_MAX_NAMED = 5


@dataclass(frozen=True, eq=False)
class Tied:
    """Something whose times are given from words."""

    id: str
    times: dict[str, float]
    anchor: Anchor
    tail: Anchor
    """What its points from `strokeEnd` on are tied to."""

    def refs(self, *points: str) -> dict[str, str]:
        late = ("strokeEnd", "relax", "end")
        return {point: (self.tail if point in late else self.anchor).ref(self.times[point]) for point in points}


@dataclass(frozen=True, eq=False)
class Act(Tied):
    """A movement of the hands or the head."""

    events: tuple[Event, ...]
    """One, unless an engine needs several played as one."""

    @property
    def sides(self) -> tuple[str, ...]:
        return tuple(side for side in SIDES if any(side in event.sides for event in self.events))

    @property
    def head(self) -> Head:
        behavior = self.events[0].behavior
        return behavior if isinstance(behavior, Head) else _BEAT_NOD


@dataclass(frozen=True, eq=False)
class Hold(Tied, Generic[T]):
    """A gaze, an expression or a posture."""

    event: Event
    value: T
    lasts: bool

    def returns_before(self, following: "Hold[T] | None") -> bool:
        """Whether the body goes back to rest, and not straight on to the next hold."""
        return not self.lasts and not (following and following.times["start"] < self.times["end"])


class Score:
    def __init__(self, performance: Performance, name: str | None = None) -> None:
        source, self.timeline = performance.plan.source, performance.timeline
        self.name = identifier(name or (source.stem if source else "plan"))
        self.performance, self.sampler = performance, Sampler(performance)
        self._numbers = {"bml": 1, "act": 1}
        events = sorted(self.timeline.events, key=lambda event: event.times.get("strokeStart", event.start))
        self.speeches = {self.new_id(e.behavior.id): e for e in events if e.utterance and e.utterance.words}
        """By exported id, in order of time."""
        self.anchors = Anchors(self.speeches)
        acts = [self._act(event) for event in events if event.form or event.is_beat or isinstance(event.behavior, Head)]
        self.gestures = tuple(act for act in acts if act.sides)
        """In order of their strokes."""
        self.heads = tuple(act for act in acts if not act.sides)

    def new_id(self, wanted: str) -> str:
        """Blocks may reuse an id, and Greta and some file systems ignore case."""
        name = free = identifier(wanted)
        while free.lower() in self._numbers:
            self._numbers[name.lower()] += 1
            free = f"{name}_{self._numbers[name.lower()]}"
        self._numbers[free.lower()] = 1
        return free

    def tied(self, spans: Iterable[Span[T]]) -> list[Hold[T]]:
        """Each ends with the last word of its speech that the quickest voice leaves after it has begun."""
        holds = []
        for span in spans:
            anchor, spare = self.anchors.nearest(span.times["ready"]), span.times["relax"] - span.times["ready"]
            words = self.anchors.between(anchor, span.times["end"])
            tails = [word for word in words if word.speech == anchor.speech and word.sooner - anchor.sooner < spare]
            name = self.new_id(span.event.behavior.id)
            holds.append(Hold(name, span.times, anchor, (tails or [anchor])[-1], span.event, span.value, span.lasts))
        return holds

    def tail_before(self, act: Act, following: Act) -> Anchor | None:
        """The word to tie the end of a stroke to, so that a quicker voice does not run it into the next stroke.

        The stroke and the gap after it share what such a voice takes away. `None` if they cannot make up for it.
        """
        stroke = act.times["strokeEnd"] - act.times["strokeStart"]
        gap = following.times["strokeStart"] - act.times["strokeEnd"]

        def strain(tail: Anchor) -> float:
            """The share of the stroke or of the gap that the quick voice takes, whichever is greater."""
            taken = (tail.sooner - act.anchor.sooner, following.anchor.sooner - tail.sooner)
            return max(*(lost / max(had, 1e-3) for lost, had in zip(taken, (stroke, gap), strict=True)), _SAFE_STRAIN)

        tail = min(self.anchors.between(act.anchor, following.anchor.time), key=strain)
        return tail if strain(tail) <= _MAX_STRAIN else None

    def kept_apart(self, gestures: Sequence[Act]) -> list[Act]:
        """With the ends of strokes tied so that a quicker voice shortens them. Strokes that overlap stay so."""
        acts = list(gestures)
        for index, (act, following) in enumerate(pairwise(gestures)):
            if act.times["strokeEnd"] <= following.times["strokeStart"]:
                acts[index] = replace(act, tail=self.tail_before(act, following) or act.anchor)
        return acts

    def speech_starts(self) -> dict[str, str]:
        """Each speech keeps its distance from the end of the one before."""
        ends = [Anchor(), *(Anchor(event.end, name, "end") for name, event in self.speeches.items())]
        return {name: end.ref(event.start) for end, (name, event) in zip(ends, self.speeches.items(), strict=False)}

    def speech(self, name: str) -> Speech:
        behavior = self.speeches[name].behavior
        assert isinstance(behavior, Speech)
        return behavior

    def problem(self, event: Event, message: str, kind: WarningType = WarningType.INEXACT) -> Problem:
        return Problem(kind, message, event.id, self.performance.plan.source, event.behavior.line)

    def left_out(self, losses: Iterable[tuple[Event, str]]) -> Iterator[Problem]:
        """One problem for each cause, among an engine's own `losses` and those of all engines."""
        causes: dict[str, dict[Event, None]] = defaultdict(dict)
        for event, cause in (*losses, *self._losses()):
            causes[cause][event] = None
        for cause, lost in causes.items():
            events = list(lost)
            names = ", ".join(event.behavior.id for event in events[:_MAX_NAMED])
            more = f" and {len(events) - _MAX_NAMED} more" if len(events) > _MAX_NAMED else ""
            yield self.problem(events[0], f"{cause}: {names}{more}", WarningType.BEHAVIOR_TYPE_NOT_SUPPORTED)

    def shoulder_lifts(self) -> Iterator[tuple[Event, str]]:
        """A loss for each gesture that moves a shoulder, in an engine that is given only the hands."""
        for event in self.timeline.events:
            hands = event.form.hands if event.form else ()
            if any(hand.grip(stroke).shoulder for hand in hands for stroke in hand.strokes):
                yield event, "the hands move, but the lift of the shoulders is not exported"

    def _losses(self) -> Iterator[tuple[Event, str]]:
        for event in self.timeline.events:
            behavior = event.behavior
            if isinstance(behavior, Speech):
                if behavior.voice and not behavior.audio:
                    yield event, "the engine's own voice replaces the plan's"
                if behavior.screen:
                    yield event, "the screen is not exported, so put one in the engine's scene"
                if behavior.audio and event not in self.speeches.values():
                    yield event, "a recording without words is not exported"
            elif isinstance(behavior, Facial) and any("VISEME_" in (p.lexeme or "") for p in behavior.expression):
                yield event, "visemes are left to the engine's own lip sync"

    def _act(self, event: Event) -> Act:
        anchor = self.anchors.of(event)
        return Act(self.new_id(event.behavior.id), event.times, anchor, anchor, (event,))


def with_next(holds: Sequence[Hold[T]]) -> Iterator[tuple[Hold[T], Hold[T] | None]]:
    return zip_longest(holds, holds[1:])


def identifier(name: str) -> str:
    """Letters, digits and underscores: every engine takes a hyphen in a reference for a minus."""
    plain = re.sub(r"\W+", "_", unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode())[:60]
    return plain if plain[:1].isalpha() else f"x{plain}"
