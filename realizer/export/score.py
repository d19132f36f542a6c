"""What every exporter starts from: the resolved schedule, reduced to speech, hands and head, and tied to words."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from realizer.export.anchors import Anchor, Anchors
from realizer.export.sampling import Sampler
from realizer.performance import Performance
from realizer.schedule.timeline import Event
from schemas import Head, Problem, Speech, Wait, WarningType
from schemas.form import SIDES

_BEAT_NOD = Head(id="nod", lexeme="NOD", amount=0.2)
"""Stands in for a beat that the head does alone."""


@dataclass(frozen=True, eq=False)
class Act:
    """A movement of the hands or the head."""

    id: str
    events: tuple[Event, ...]
    """One, unless an engine needs several played as one."""
    times: dict[str, float]
    anchor: Anchor
    tail: Anchor
    """What its points from `strokeEnd` on are tied to."""

    @property
    def sides(self) -> tuple[str, ...]:
        return tuple(side for side in SIDES if any(side in event.sides for event in self.events))

    @property
    def head(self) -> Head:
        behavior = self.events[0].behavior
        return behavior if isinstance(behavior, Head) else _BEAT_NOD

    def refs(self, *points: str) -> dict[str, str]:
        late = ("strokeEnd", "relax", "end")
        return {point: (self.tail if point in late else self.anchor).ref(self.times[point]) for point in points}


@dataclass(frozen=True, eq=False)
class Score:
    name: str
    performance: Performance
    speeches: dict[str, Event]
    """By exported id, in order of time."""
    gestures: tuple[Act, ...]
    """In order of their strokes."""
    heads: tuple[Act, ...]
    sampler: Sampler

    @classmethod
    def from_performance(cls, performance: Performance, name: str | None = None) -> "Score":
        events = sorted(performance.timeline.events, key=lambda event: event.times.get("strokeStart", event.start))
        ids = dict(zip(events, _unique(identifier(event.behavior.id) for event in events), strict=True))
        speeches = {ids[event]: event for event in events if event.utterance and event.utterance.words}
        anchors = Anchors(speeches)
        moves = [event for event in events if event.form or event.is_beat or isinstance(event.behavior, Head)]
        acts = [Act(ids[event], (event,), event.times, anchor := anchors.of(event), anchor) for event in moves]
        source = performance.plan.source
        return cls(
            identifier(name or (source.stem if source else "plan")),
            performance,
            speeches,
            tuple(act for act in acts if act.sides),
            tuple(act for act in acts if not act.sides),
            Sampler(performance),
        )

    def speech_starts(self) -> dict[str, str]:
        """Each speech keeps its distance from the end of the one before."""
        ends = [Anchor(), *(Anchor(event.end, name, "end") for name, event in self.speeches.items())]
        return {name: end.ref(event.start) for end, (name, event) in zip(ends, self.speeches.items(), strict=False)}

    def problem(self, event: Event, message: str, kind: WarningType = WarningType.INEXACT) -> Problem:
        return Problem(kind, message, event.id, self.performance.plan.source, event.behavior.line)

    def left_out(self) -> Iterator[Problem]:
        """What no export carries, once for each kind."""
        carried = {event for act in (*self.gestures, *self.heads) for event in act.events}
        kinds: dict[str, list[Event]] = defaultdict(list)
        for event in self.performance.timeline.events:
            behavior = event.behavior
            if isinstance(behavior, Speech):
                if behavior.audio or behavior.voice:
                    kinds["the engine's own voice replaces the recording or voice of"].append(event)
            elif event not in carried and not isinstance(behavior, Wait):
                kinds[f"<{behavior.tag}> is not exported:"].append(event)
        for what, events in kinds.items():
            more = f" and {len(events) - 5} more" if len(events) > 5 else ""
            names = ", ".join(event.behavior.id for event in events[:5])
            yield self.problem(events[0], f"{what} {names}{more}", WarningType.BEHAVIOR_TYPE_NOT_SUPPORTED)


def kept_apart(gestures: Sequence[Act]) -> list[Act]:
    """Tie the end of a stroke to the next gesture's word, where a quicker voice would run the two together.

    A change of pace is thus taken up by the stroke or by the gap after it, whichever is longer.
    """
    acts = list(gestures)
    for index, (act, following) in enumerate(pairwise(gestures)):
        stroke = act.times["strokeEnd"] - act.times["strokeStart"]
        gap = following.times["strokeStart"] - act.times["strokeEnd"]
        if 0 <= gap < stroke and following.anchor.time > act.anchor.time:
            acts[index] = replace(act, tail=following.anchor)
    return acts


def identifier(name: str) -> str:
    """Letters, digits and underscores: every engine takes a hyphen in a reference for a minus."""
    plain = re.sub(r"\W+", "_", unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode())[:60]
    return plain if plain[:1].isalpha() else f"x{plain}"


def _unique(names: Iterable[str]) -> Iterator[str]:
    """Blocks may reuse an id, and Greta and some file systems ignore case."""
    taken = {"bml", "act"}
    for name in names:
        free, number = name, 1
        while free.lower() in taken:
            number += 1
            free = f"{name}_{number}"
        taken.add(free.lower())
        yield free
