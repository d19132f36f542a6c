"""The marks and sync references that tie behaviours to words and to each other."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import count

from bml_agent.studio.document import Document
from realizer.schedule import Event
from schemas import Behavior, InputError, Mark, Speech, SyncRef
from schemas.plan import Manual
from schemas.sync import TELLING_POINTS

_POINTS = (*TELLING_POINTS, "attackPeak")


def references(behavior: Behavior) -> list[SyncRef]:
    """Its pins, the most telling first, and then its strokes' own."""
    hands = behavior.form.hands if isinstance(behavior, Manual) and behavior.form else ()
    pins = [behavior.sync[point] for point in _POINTS if point in behavior.sync]
    return [*pins, *(stroke.start for hand in hands for stroke in hand.strokes if stroke.start)]


def with_references(behavior: Behavior, change: Callable[[SyncRef], SyncRef]) -> Behavior:
    behavior = replace(behavior, sync={point: change(ref) for point, ref in behavior.sync.items()})
    if not (isinstance(behavior, Manual) and behavior.form):
        return behavior
    hands = tuple(
        replace(
            hand, strokes=tuple(replace(stroke, start=stroke.start and change(stroke.start)) for stroke in hand.strokes)
        )
        for hand in behavior.form.hands
    )
    return replace(behavior, form=replace(behavior.form, hands=hands))


def targets(behavior: Behavior) -> set[SyncRef]:
    """The marks and other behaviours' points that it refers to, without offsets."""
    return {SyncRef(ref.behavior, ref.point) for ref in references(behavior) if ref.behavior not in (None, behavior.id)}


def block_of(id: str) -> str:
    return id.rpartition(":")[0]


def mark_of(document: Document, block: str, ref: SyncRef) -> Mark | None:
    speech = document.behaviors.get(f"{ref.block or block}:{ref.behavior}")
    marks = speech.marks if isinstance(speech, Speech) else ()
    return next((mark for mark in marks if mark.id == ref.point), None)


def peak(event: Event) -> str:
    """The sync point that belongs on the word."""
    points = ("stroke",) if event.is_beat else ("strokeStart", "attackPeak", "ready", "start")
    return next(point for point in points if point in event.times)


def anchor(document: Document, event: Event) -> tuple[SyncRef | None, float]:
    """The mark that a behaviour hangs on, if any, and the moment of it that is on that word."""
    for point in _POINTS:
        ref = event.behavior.sync.get(point)
        if ref and ref.block in (None, event.block) and mark_of(document, event.block, ref):
            return SyncRef(ref.behavior, ref.point), event.times[point] - ref.offset
    return None, event.times[peak(event)]


def reference_for(document: Document, event: Event, time: float) -> SyncRef:
    """That time, counted from the behaviour's mark, or else from its block's start."""
    mark, _ = anchor(document, event)
    if mark and (spoken := document.events.get(f"{event.block}:{mark.behavior}")):
        return replace(mark, offset=round(time - spoken.times[str(mark.point)], 2))
    return SyncRef(offset=round(max(time - document.timeline.blocks[event.block][0], 0.0), 2))


def tied(event: Event, mark: SyncRef, moment: float) -> Behavior:
    """With every pinned time hung on the mark, at the distance that it now has from `moment`."""
    behavior = event.behavior

    def moved(old: SyncRef | None, time: float) -> SyncRef:
        return old if old and old.behavior == behavior.id else replace(mark, offset=round(time - moment, 2))

    pinned: dict[str, SyncRef | None] = dict(behavior.sync)
    if all(ref.behavior == behavior.id for ref in behavior.sync.values()):
        pinned[peak(event)] = None
    behavior = replace(behavior, sync={point: moved(old, event.times[point]) for point, old in pinned.items()})
    if not (isinstance(behavior, Manual) and behavior.form and event.point_times):
        return behavior
    hands = []
    for hand, point_times in zip(behavior.form.hands, event.point_times, strict=True):
        starts = (
            stroke.start and moved(stroke.start, times[0])
            for stroke, times in zip(hand.strokes, point_times, strict=True)
        )
        hands.append(
            replace(hand, strokes=tuple(replace(s, start=start) for s, start in zip(hand.strokes, starts, strict=True)))
        )
    return replace(behavior, form=replace(behavior.form, hands=tuple(hands)))


def shares_mark(document: Document, event: Event, mark: SyncRef) -> bool:
    """Whether another gesture needs that mark."""
    others = (b for id, b in document.in_block(event.block).items() if isinstance(b, Manual) and id != event.id)
    return any(mark in targets(other) for other in others)


def companions(document: Document, event: Event) -> Iterator[Event]:
    """The gazes, nods and faces that are timed by a gesture, or by a mark that is its alone."""
    mark, _ = anchor(document, event)
    own = mark if mark and not shares_mark(document, event, mark) else None
    for id, other in document.in_block(event.block).items():
        follows = any(target == own or target.behavior == event.behavior.id for target in targets(other))
        if follows and id != event.id and id in document.events and not isinstance(other, Manual | Speech):
            yield document.events[id]


def mark_at(document: Document, speech_id: str, offset: int) -> SyncRef:
    """The mark before that word, which is added if there is none."""
    speech = document.speech(speech_id)
    if not 0 <= offset <= len(speech.text):
        raise InputError(f"{speech.id} has no word there")
    if there := [mark.id for mark in speech.marks if mark.offset == offset]:
        return SyncRef(speech.id, there[0])
    word = re.match("[A-Za-z]+", speech.text[offset:])
    return add_mark(document, speech_id, offset, word[0].lower() if word else "word")


def add_mark(document: Document, speech_id: str, offset: int, stem: str) -> SyncRef:
    speech = document.speech(speech_id)
    name = free_name(stem, [*(mark.id for mark in speech.marks), *speech.points])
    document.behaviors[speech_id] = replace(speech, marks=(*speech.marks, Mark(name, offset)))
    return SyncRef(speech.id, name)


def drop_unused_marks(document: Document, block: str, candidates: set[SyncRef]) -> None:
    used = {target for behavior in document.behaviors.values() for target in targets(behavior)}
    for constraint in (constraint for each in document.plan.blocks for constraint in each.constraints):
        used |= {SyncRef(ref.behavior, ref.point) for ref in (*constraint.refs, constraint.anchor) if ref}
    for ref in candidates - used:
        if mark := mark_of(document, block, ref):
            speech = document.speech(id := f"{block}:{ref.behavior}")
            document.behaviors[id] = replace(speech, marks=tuple(kept for kept in speech.marks if kept != mark))


def free_name(stem: str, taken: Iterable[str]) -> str:
    """`stem`, `stem2`, `stem3`: the first that is not taken, in capitals or not."""
    names = {name.lower() for name in taken}
    return next(name for number in count(1) if (name := f"{stem}{number if number > 1 else ''}").lower() not in names)
