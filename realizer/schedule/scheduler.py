"""A plan to a timeline.

Each block in turn is bound, resolved to seconds, and given the hands that are free. Then, across blocks, beats are
varied, slack is taken up, and gestures are joined to each other.
"""

import math
import re
from collections import ChainMap
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from realizer.lexicon import Lexicon
from realizer.schedule import beats
from realizer.schedule.binding import Binder, Binding, Say
from realizer.schedule.lips import lips_on_words
from realizer.schedule.overlaps import Bookings, coarticulate, find_haste, resolve_overlaps
from realizer.schedule.problems import BlockLog, ProblemLog
from realizer.schedule.resolve import History, Resolver, Timing
from realizer.schedule.slack import Reference, beat_reference, take_up_slack
from realizer.schedule.strokes import point_times
from realizer.schedule.timeline import Event, Timeline
from realizer.speech.utterance import Utterance, Word
from schemas import Block, InputError, Plan, Speech, WarningType
from schemas.limits import MAX_CHARACTERS_PER_SECOND, MAX_SECONDS

_LONG_TEXT_CHARACTERS = 1_000
"""More than a voice says in a moment."""
_IMAGINED_RATE = 100


def schedule(
    plan: Plan,
    say: Say,
    lexicon: Lexicon,
    *,
    base: Callable[[Timeline], Reference] | None = None,
    history: History | None = None,
    is_spoken: Callable[[Speech], bool] = lambda speech: False,
) -> Timeline:
    """Resolve every behaviour to seconds. A plan that lasts too long raises an `InputError`.

    With a `base` clip, which is asked for its kinematics once speech has its times, the plan's own beats give way.
    `history` holds the blocks of a stream that have already been played.
    `is_spoken` tells which speeches `say` has ready.
    """
    speeches = [behavior for behavior in plan.behaviors if isinstance(behavior, Speech) and not is_spoken(behavior)]
    if sum(len(speech.text) for speech in speeches) > _LONG_TEXT_CHARACTERS or any(s.pauses for s in speeches):
        # So that a plan that is too long is refused before the voice has spent minutes on it.
        _Scheduler(plan, imagined_voice(MAX_CHARACTERS_PER_SECOND), lexicon, history or {}).draft()
    scheduler = _Scheduler(plan, say, lexicon, history or {})
    return scheduler.finish(scheduler.draft(), base)


def imagined_timeline(plan: Plan, lexicon: Lexicon, characters_per_second: float, max_seconds: float) -> Timeline:
    """The timeline for a voice of that pace, found without any sound."""
    scheduler = _Scheduler(plan, imagined_voice(characters_per_second), lexicon, {}, max_seconds)
    return scheduler.finish(scheduler.draft(), None)


def imagined_voice(characters_per_second: float) -> Say:
    def say(speech: Speech) -> Utterance:
        seconds = np.full(len(speech.text) + 1, 1 / characters_per_second)
        seconds[0] = 0.0
        for pause in () if speech.audio else speech.pauses:
            seconds[pause.offset] += pause.seconds
        onsets = np.cumsum(seconds).tolist()
        words = tuple(
            Word(
                text=match[0],
                offset=match.start(),
                start=onsets[match.start()],
                end=onsets[match.end() - 1] + 1 / characters_per_second,
                stress=onsets[match.start()],
                prominence=beats.ORDINARY_PROMINENCE,
            )
            for match in re.finditer(r"\S+", speech.text)
        )
        silence = np.broadcast_to(np.float32(0), round(onsets[-1] * _IMAGINED_RATE))
        return Utterance(samples=silence, rate=_IMAGINED_RATE, words=words, mouth=np.zeros(0), voiced=())

    return say


class _Scheduler:
    def __init__(
        self, plan: Plan, say: Say, lexicon: Lexicon, history: History, max_seconds: float = MAX_SECONDS
    ) -> None:
        self._plan, self._say, self._lexicon, self._max_seconds = plan, say, lexicon, max_seconds
        self._log = ProblemLog(plan.source)
        self._times: dict[str, Mapping[str, Mapping[str, float]]] = {}
        """This plan's part of the history."""
        self._history = ChainMap(self._times, history)  # type: ignore[arg-type]  # It is only read.
        self._clear()

    def draft(self) -> Timeline:
        """The events of all blocks, each with the times that its own block gives it."""
        for block in self._plan.blocks:
            self._add(block)
        spans = {block.id: self._spans.get(block.id, (0.0, 0.0)) for block in self._plan.blocks}
        return Timeline(tuple(self._events), spans, ())

    def finish(self, draft: Timeline, base: Callable[[Timeline], Reference] | None) -> Timeline:
        events = list(draft.events)
        for index, event in enumerate(events):
            if event.is_beat and event.form:
                events[index] = replace(event, form=None) if base else beats.vary(event, draft.words)
        # A block that another waits for keeps its end, so that no speech moves.
        bounds = {name: (start, end if end < self._end else math.inf) for name, (start, end) in draft.blocks.items()}
        events = coarticulate(take_up_slack(events, base(draft) if base else beat_reference(events), bounds))
        for event, message in find_haste(events):
            self._log.report(WarningType.INEXACT, message, event.id, event.behavior.line)
        ends = {name: start for name, (start, _) in draft.blocks.items()}
        for index, event in enumerate(events):
            ends[event.block] = max(ends[event.block], event.end)
            if event.form:
                pinned = self._times[event.block][event.behavior.id]
                events[index] = replace(event, point_times=point_times(event, event.form, pinned))
        spans = {name: (start, ends[name]) for name, (start, _) in draft.blocks.items()}
        return Timeline(tuple(events), spans, tuple(dict.fromkeys(self._log.problems)))

    def _clear(self) -> None:
        self._events: list[Event] = []
        self._spans: dict[str, tuple[float, float]] = {}
        self._subsides: dict[str, float] = {}
        """When each block has only retractions left."""
        self._bookings = Bookings()
        self._end = self._speech_end = 0.0

    def _add(self, block: Block) -> None:
        if block.composition == "REPLACE" and self._events:
            replaced = ", ".join(dict.fromkeys(event.block for event in self._events))
            message = f"{block.id} replaces {replaced} at once; APPEND would wait"
            self._log.report(WarningType.INEXACT, message, block.id, block.line)
            self._clear()
        appends = block.composition == "APPEND"
        start = self._end if appends else self._start_after(block)
        log = BlockLog(self._log, block)
        binder = Binder(block, self._say, self._lexicon, log)
        bindings = {behavior.id: binder.bind(behavior) for behavior in block.behaviors}
        timings = Resolver(block, list(bindings.values()), start, self._history, log).resolve(self._speech_end)
        drafts = [_event(block, bindings[b.id], timings[b.id]) for b in block.behaviors if log.plays(b)]
        drafts = lips_on_words(drafts, start)
        self._check_length(drafts)
        events = resolve_overlaps(drafts, bindings, None if appends else self._bookings, log)
        if log.required_failure:
            message = f"{block.id} is left out: something in it that is <required> failed"
            self._log.report(log.required_failure, message, block.id, block.line)
            events = []
        self._events += events
        for event in events:
            self._bookings.add(event)
        end = max((event.end for event in events), default=start)
        self._spans[block.id] = (start, end)
        self._subsides[block.id] = max((event.relax for event in events), default=start)
        self._times[block.id] = {"bml": {"start": start, "end": end}} | {n: t.times for n, t in timings.items()}
        self._end = max(self._end, end)
        self._speech_end = max([self._speech_end, *(event.end for event in events if event.utterance)])

    def _start_after(self, block: Block) -> float:
        """As in ASAP, a block that is not playing counts as having ended."""
        ends = [self._spans[name][1] for name in block.append_after if name in self._spans]
        return max([0.0, *ends, *(self._subsides.get(name, 0.0) for name in block.chunk_after)])

    def _check_length(self, events: list[Event]) -> None:
        if late := next((event for event in events if event.end > self._max_seconds), None):
            message = f"a plan may last at most {MAX_SECONDS} s; split it"
            raise InputError(message, self._plan.source, late.behavior.line)


def _event(block: Block, binding: Binding, timing: Timing) -> Event:
    form = binding.forms[0] if binding.forms else None
    pinned = {"strokeStart"} if form and form.slack else set(binding.behavior.sync)
    if len(timing.times) > len(binding.natural):  # Some strokes have a start of their own.
        pinned.add("strokeEnd")
    return Event(
        block=block.id,
        behavior=binding.behavior,
        times={point: timing.times[point] for point in binding.natural},
        utterance=binding.utterance,
        form=form,
        target=binding.target,
        firm=timing.referred | pinned,
    )
