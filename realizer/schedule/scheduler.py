"""A plan to a timeline: block by block, and then across blocks."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from realizer.lexicon import Lexicon, pointed_at
from realizer.schedule import beats
from realizer.schedule.casting import Say, cast
from realizer.schedule.cue import Cue
from realizer.schedule.overlaps import allot, link, on_side
from realizer.schedule.resolve import Known, Resolver
from realizer.schedule.retime import Reference, beat_reference, retime
from realizer.schedule.strokes import point_times
from realizer.schedule.timeline import RUSHED, Event, Timeline
from schemas import Block, InputError, Plan, Problem, WarningType
from schemas.form import SIDES
from schemas.limits import MAX_SECONDS
from schemas.pace import natural_phases


def schedule(
    plan: Plan,
    say: Say,
    lexicon: Lexicon,
    *,
    base: Callable[[Timeline], Reference] | None = None,
    history: Known | None = None,
) -> Timeline:
    """Resolve every behaviour to seconds.

    With a `base` clip, which is asked for its kinematics once speech has its times, the plan's own beats give way.
    `history` holds the blocks of a stream that have already been played.
    """
    return _Scheduler(plan, say, lexicon, history or {}).run(base)


def check_length(timeline: Timeline, plan: Plan) -> None:
    if timeline.end > MAX_SECONDS:
        line = max(timeline.events, key=lambda event: event.end).behavior.line
        raise InputError(f"a plan may last at most {MAX_SECONDS} s; split it", plan.source, line)


class _Scheduler:
    def __init__(self, plan: Plan, say: Say, lexicon: Lexicon, history: Known) -> None:
        self._plan, self._say, self._lexicon = plan, say, lexicon
        self._known = dict(history)
        self._events: list[Event] = []
        self._cues: dict[str, Cue] = {}
        self._blocks: dict[str, tuple[float, float]] = {}
        self._problems: list[Problem] = []

    def run(self, base: Callable[[Timeline], Reference] | None) -> Timeline:
        for block in self._plan.blocks:
            self._add(block)
        draft = Timeline(tuple(self._events), self._blocks, ())
        check_length(draft, self._plan)
        events = [
            (replace(event, form=None) if base else beats.vary(event, draft.words))
            if event.is_beat and event.form
            else event
            for event in self._events
        ]
        # A block that another waits for keeps its end, so that no speech moves.
        bounds = {name: (start, end if end < draft.end else math.inf) for name, (start, end) in self._blocks.items()}
        events = link(retime(events, base(draft) if base else beat_reference(events), bounds))
        self._report_haste(events)
        for index, event in enumerate(events):
            if event.form:
                pinned = self._known[event.block][event.behavior.id]
                events[index] = replace(event, point_times=point_times(event, event.form, pinned))
        ends = {name: start for name, (start, _) in self._blocks.items()}
        for event in events:
            ends[event.block] = max(ends[event.block], event.end)
        blocks = {name: (start, ends[name]) for name, (start, _) in self._blocks.items()}
        return Timeline(tuple(events), blocks, tuple(dict.fromkeys(self._problems)))

    def _add(self, block: Block) -> None:
        def report(kind: WarningType, message: str, line: int | None, behavior: str | None) -> None:
            name = f"{block.id}:{behavior}" if behavior else block.id
            self._problems.append(Problem(kind, message, name, self._plan.source, line))

        if block.composition == "REPLACE" and self._events:
            replaced = ", ".join(dict.fromkeys(event.block for event in self._events))
            report(WarningType.INEXACT, f"{block.id} replaces {replaced} at once; APPEND would wait", block.line, None)
            self._events, self._blocks = [], dict.fromkeys(self._blocks, (0.0, 0.0))
        start = max((end for _, end in self._blocks.values()), default=0.0) if block.composition == "APPEND" else 0.0
        running = [event for event in self._events if event.end > start]
        cues = [Cue(behavior, report) for behavior in block.behaviors]
        targets = {**self._lexicon.targets, **pointed_at(block.behaviors)}
        for cue in cues:
            cast(cue, self._say, self._lexicon, targets)
        resolver = Resolver(block, cues, start, self._known, report)
        times = resolver.resolve(max((event.end for event in running if event.utterance), default=0.0))
        events = allot({cue: _event(block, cue, times[cue.behavior.id]) for cue in cues if cue.plays}, running)
        if resolver.required_failed or any(cue.behavior.required and not cue.plays for cue in cues):
            message = f"{block.id} is left out: something in it that is <required> failed"
            report(self._problems[-1].type, message, block.line, None)
            events = []
        self._events += events
        self._cues |= {f"{block.id}:{cue.behavior.id}": cue for cue in cues}
        self._blocks[block.id] = (start, end := max((event.end for event in events), default=start))
        self._known[block.id] = {"bml": {"start": start, "end": end}, **times}

    def _report_haste(self, events: list[Event]) -> None:
        """Warn of pinned times that a hand can meet only by rushing, or not at all."""
        arrives_from_gesture = set()
        for side in SIDES:
            for first, second in pairwise(on_side(events, side)):
                if side in first.flows:
                    arrives_from_gesture.add(second)
                if first.end > second.start + 1e-3 and "end" in first.firm and "start" in second.firm:
                    message = (
                        f"{second.behavior.id} starts before {first.behavior.id} ends, so the hand goes straight on"
                    )
                    self._cues[second.id].warn(WarningType.INEXACT, message)
        for event in events:
            if not event.form or event.is_beat:
                continue
            natural, times = natural_phases(event.form), event.times
            moves = any(len(hand.strokes) > 1 or len(hand.strokes[0].points) > 1 for hand in event.form.hands)
            for begin, end, needed, applies in (
                ("start", "ready", natural.preparation, event not in arrives_from_gesture),
                ("strokeStart", "strokeEnd", natural.stroke, moves),
                ("relax", "end", natural.retraction, not event.flows),
            ):
                if applies and (given := times[end] - times[begin]) < RUSHED * needed:
                    cause = f"{begin} to {end} has {given:.2f} s and needs {needed:.2f} s"
                    self._cues[event.id].warn(WarningType.INEXACT, f"{event.behavior.id} is rushed: {cause}")


def _event(block: Block, cue: Cue, times: dict[str, float]) -> Event:
    form = cue.forms[0] if cue.forms else None
    pinned = {"strokeStart"} if form and form.slack else set(cue.behavior.sync)
    if len(times) > len(cue.natural):  # Some strokes have a start of their own.
        pinned.add("strokeEnd")
    own = {point: times[point] for point in cue.natural}
    return Event(block.id, cue.behavior, own, cue.utterance, form, None, cue.target, frozenset(pinned | cue.referred))
