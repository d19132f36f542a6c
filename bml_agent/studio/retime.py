"""Moving a gesture to another word."""

import re
from dataclasses import replace
from itertools import count, islice

from bml_agent.studio.document import Document
from bml_agent.studio.markup import Tag
from realizer.schedule.timeline import Event
from schemas import Behavior, InputError, Mark, Speech, Stroke, SyncRef
from schemas.plan import Manual
from schemas.sync import TELLING_POINTS


def anchor(document: Document, event: Event) -> tuple[SyncRef | None, float]:
    """The mark that a gesture hangs on, if any, and the moment that goes to the new word."""
    marks = {(b.id, mark.id) for b in _neighbours(document, event) if isinstance(b, Speech) for mark in b.marks}
    for point in TELLING_POINTS:
        ref = event.behavior.sync.get(point)
        if ref and ref.block in (None, event.block) and (ref.behavior, ref.point) in marks:
            return SyncRef(ref.behavior, ref.point), event.times[point] - ref.offset
    return None, event.times[_peak(event)]


def move_to_word(document: Document, id: str, speech_id: str, offset: int) -> bytes:
    """Move the gesture's mark if it has one to itself; otherwise tie it to a mark before that word."""
    event, spoken = document.event(id), document.event(speech_id)
    speech = spoken.behavior
    if not (isinstance(event.behavior, Manual) and isinstance(speech, Speech) and spoken.block == event.block):
        raise InputError("a gesture can move only to a word of its own block")
    if not 0 <= offset < len(speech.text):
        raise InputError(f"{speech.id} has no word there")
    own, moment = anchor(document, event)
    marks, changed = list(speech.marks), {}
    if own and own.point and own.behavior == speech.id and _alone_on(document, event, own):
        name = own.point
        marks = [mark for mark in marks if mark.id != name]
        _place(document, spoken, offset, _take_mark(document, spoken, name))
    elif not (name := next((mark.id for mark in marks if mark.offset == offset), "")):
        name = _fresh_name(speech, offset)
        _place(document, spoken, offset, f'<{document.tag(spoken).prefix}sync id="{name}"/>')
    if name not in {mark.id for mark in marks}:
        marks = sorted([*marks, Mark(name, offset)], key=lambda mark: mark.offset)
    if (target := SyncRef(speech.id, name)) != own or not _alone_on(document, event, target):
        changed[id] = _tie(document, event, target, moment)
    return document.checked({speech_id: replace(speech, marks=tuple(marks)), **changed})


def _peak(event: Event) -> str:
    return "stroke" if event.is_beat else "strokeStart"


def _neighbours(document: Document, event: Event) -> tuple[Behavior, ...]:
    return next(block for block in document.plan.blocks if block.id == event.block).behaviors


def _marks_used(behavior: Behavior) -> set[tuple[str | None, str | None]]:
    hands = behavior.form.hands if isinstance(behavior, Manual) and behavior.form else ()
    refs = [*behavior.sync.values(), *(stroke.start for hand in hands for stroke in hand.strokes)]
    return {(ref.behavior, ref.point) for ref in refs if ref and ref.behavior != behavior.id}


def _alone_on(document: Document, event: Event, mark: SyncRef) -> bool:
    """Whether the gesture needs no other mark, and no other gesture needs this one. A gaze or a nod may go along."""
    key = (mark.behavior, mark.point)
    others = (b for b in _neighbours(document, event) if isinstance(b, Manual) and b.id != event.behavior.id)
    return _marks_used(event.behavior) == {key} and not any(key in _marks_used(other) for other in others)


def _take_mark(document: Document, spoken: Event, name: str) -> str:
    tags = document.tag(spoken).find("sync", "tm", "mark")
    tag = next(tag for tag in tags if name in (document.get(tag, "id"), document.get(tag, "name")))
    document.remove(tag)
    return document.text[tag.start : tag.end]


def _place(document: Document, spoken: Event, offset: int, mark: str) -> None:
    assert isinstance(spoken.behavior, Speech)
    before = len(spoken.behavior.text[:offset].replace(" ", ""))
    for place in islice(document.letters(document.tag(spoken)), before, before + 1):
        document.replace(place, place, mark)


def _fresh_name(speech: Speech, offset: int) -> str:
    stem = found[0].lower() if (found := re.match("[A-Za-z]+", speech.text[offset:])) else "word"
    taken = {*(mark.id for mark in speech.marks), *speech.points}
    return next(name for n in count(1) if (name := f"{stem}{n if n > 1 else ''}") not in taken)


def _tie(document: Document, event: Event, mark: SyncRef, moment: float) -> Behavior:
    """Hang every pinned time on the mark, at the distance that it now has from `moment`."""
    behavior = event.behavior
    assert isinstance(behavior, Manual)

    def tied(tag: Tag, name: str, old: SyncRef | None, time: float) -> SyncRef:
        if old and old.behavior == behavior.id:
            return old
        new = replace(mark, offset=round(time - moment, 2))
        # Older dialects spell strokeStart with an underscore or a hyphen.
        document.set(
            tag, next((n for n in tag.values if re.sub("[-_]", "", n).lower() == name.lower()), name), str(new)
        )
        return new

    def tied_stroke(tag: Tag, stroke: Stroke, times: list[float]) -> Stroke:
        return replace(stroke, start=tied(tag, "start", stroke.start, times[0])) if stroke.start else stroke

    pinned: dict[str, SyncRef | None] = dict(behavior.sync)
    if all(ref.behavior == behavior.id for ref in behavior.sync.values()):
        pinned[_peak(event)] = None
    sync = {point: tied(document.tag(event), point, old, event.times[point]) for point, old in pinned.items()}
    if not (behavior.form and event.point_times):
        return replace(behavior, sync=sync)
    hands = (
        replace(hand, strokes=tuple(map(tied_stroke, tag.named("stroke"), hand.strokes, times)))
        for tag, hand, times in zip(document.hands(event), behavior.form.hands, event.point_times, strict=True)
    )
    return replace(behavior, sync=sync, form=replace(behavior.form, hands=tuple(hands)))
