"""Having the planner propose gestures, around what the user has made."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from bml_agent.studio.document import Document
from bml_agent.studio.edits import references, stamps
from bml_agent.studio.edits.forms import own_target
from bml_agent.studio.edits.gestures import remove_behaviors
from bml_agent.studio.edits.result import Edited
from bml_agent.studio.markup import Span
from realizer.lexicon.targets import target_key
from schemas import Behavior, Block, Gaze, InputError, Pointing, Speech, SyncRef
from schemas.plan import Manual
from schemas.reader.text import offset_map
from schemas.writer import comment_text

if TYPE_CHECKING:
    from planner import Planner

_CORRECTION = re.compile(r"<!-- In (?P<picture>.+?): (?P<noun>[^=:<>\n]+)=(?P<box>\d+,\d+,\d+,\d+) -->")
_NOUN = re.compile(r"\w+(?:[ '-]\w+)*")


class Correction(NamedTuple):
    """Where the user says that a thing is. The plan keeps it in a comment."""

    noun: str
    box: str
    """x0,y0,x1,y1 in the picture's pixels."""
    span: Span = (0, 0)

    def __str__(self) -> str:
        return f"{self.noun}={self.box}"


def corrections(document: Document, picture: str) -> list[Correction]:
    found = _CORRECTION.finditer(document.markup.text)
    ours = (match for match in found if comment_text(match["picture"]) == comment_text(picture))
    return [Correction(match["noun"], match["box"], match.span()) for match in ours]


def propose(document: Document, planner: Planner) -> Edited:
    """Replace the proposals that nobody has changed. New ones go only where the user's gestures leave room."""
    if not document.speeches:
        raise InputError("type some words first")
    return _plan(document, planner, [id for id in document.behaviors if stamps.is_untouched(document, id)])


def correct(document: Document, planner: Planner, speech_id: str, name: str, box: Sequence[float]) -> Edited:
    """Note where a thing is in that speech's picture, and plan its gestures again."""
    noun, picture = " ".join(name.lower().split()), document.picture_of(document.speech(speech_id))
    if not (picture and _NOUN.fullmatch(noun)):
        raise InputError("name the thing as the words do, such as roof" if picture else "this speech has no picture")
    correction = Correction(noun, ",".join(str(max(round(value), 0)) for value in box))
    for earlier in corrections(document, picture):
        if earlier.noun == noun:
            document.markup.remove(*earlier.span)
    tag = document.tag(speech_id)
    document.markup.insert(tag.start_with_comment, [comment_text(f"In {picture}: {correction}")])
    document = document.with_words({})

    # A gesture that the studio did not propose, and that shows this thing, was planned from the wrong box too.
    wrong = [
        event
        for event in document.timeline.events
        if isinstance(event.behavior, Manual) and (form := event.behavior.form)
        if (form.picture, form.object) == (picture, noun) and not stamps.was_proposed(event.behavior)
    ]
    stale = {id for id in document.behaviors if stamps.is_untouched(document, id)}
    stale |= {each.id for event in wrong for each in (event, *references.companions(document, event))}
    return _plan(document, planner, [id for id in document.behaviors if id in stale])


def _plan(document: Document, planner: Planner, stale: Sequence[str]) -> Edited:
    notices: list[str] = []
    blocks = dict(_planned(document, planner, notices))
    # Directions such as {wave} are not to be spoken. Once they have left the words, their gestures are the user's.
    directed = {id: _speech(block).text for id, block in blocks.items() if _loses_braces(document.speech(id), block)}
    old_texts = {id: speech.text for id, speech in document.speeches.items()}
    document = document.with_words(directed) if directed else document
    for name in dict.fromkeys(map(references.block_of, stale)):
        remove_behaviors(document, name, [id for id in stale if references.block_of(id) == name])
    busy = [
        (event.start, event.times["relax"])
        for event in document.timeline.events
        if isinstance(event.behavior, Manual) and event.id in document.behaviors
    ]
    for id, block in blocks.items():
        for new in _adopt(document, id, block, old_texts[id], busy):
            if id not in directed:
                stamps.stamp(document, new)
    return Edited(document, notices=tuple(dict.fromkeys(notices)))


def _planned(document: Document, planner: Planner, notices: list[str]) -> Iterator[tuple[str, Block]]:
    """A block for each speech that plays."""
    plan, shown = document.plan, None
    talk = planner.conversation(folder=plan.source and plan.source.parent, images=None, notify=notices.append)
    for id, speech in document.speeches.items():
        if (picture := document.picture_of(speech)) != shown:
            boxes = [str(correction) for correction in corrections(document, picture)] if picture else []
            talk.show(plan.resolve(picture) if picture else None, boxes=boxes)
            shown = picture
        audio = plan.resolve(speech.audio) if speech.audio else None
        if id in document.events and speech.text and (block := talk.feed(speech.text, audio)):
            yield id, block


def _speech(block: Block) -> Speech:
    return next((b for b in block.behaviors if isinstance(b, Speech)), Speech(id="s1", text=""))


def _loses_braces(speech: Speech, block: Block) -> bool:
    return bool(_speech(block).text) and _speech(block).text.count("{") < speech.text.count("{")


def _adopt(
    document: Document, speech_id: str, block: Block, old_text: str, busy: Sequence[tuple[float, float]]
) -> Iterator[str]:
    """Add the planner's behaviours, word by word, and yield their ids. `old_text` is the one that the timeline has."""
    planned, spoken, name = _speech(block), document.event(speech_id), references.block_of(speech_id)
    assert spoken.utterance
    speech = document.speech(speech_id)
    if planned.screen and not speech.screen:
        document.behaviors[speech_id] = replace(speech, screen=planned.screen)
    place, old_place = offset_map(planned.text, speech.text), offset_map(planned.text, old_text)
    offsets = {mark.id: mark.offset for mark in planned.marks} | {"start": 0, "end": len(planned.text)}
    declined = {mark.offset for mark in speech.marks if mark.id.startswith(stamps.DECLINED)}
    taken = {
        mark.offset
        for behavior in document.in_block(name).values()
        for ref in references.references(behavior)[:1]
        if ref.behavior == speech.id and (mark := references.mark_of(document, name, ref))
    }
    by_word: dict[int, list[Behavior]] = defaultdict(list)
    for behavior in block.behaviors:
        if pins := [ref for ref in references.references(behavior) if ref.behavior == planned.id]:
            by_word[offsets[str(pins[0].point)]].append(behavior)

    def in_our_names(ref: SyncRef) -> SyncRef:
        return replace(references.mark_at(document, speech_id, place(offsets[str(ref.point)])), offset=ref.offset)

    for offset, behaviors in by_word.items():
        time = spoken.start + spoken.utterance.time_at(old_place(offset))
        if place(offset) in declined | taken or any(start <= time <= end for start, end in busy):
            continue
        pointed = [behavior.target for behavior in behaviors if isinstance(behavior, Pointing) and behavior.form]
        renamed = {target_key(target): own_target(document, name, target) for target in pointed}
        for behavior in behaviors:
            if isinstance(behavior, Pointing | Gaze):
                behavior = replace(behavior, target=renamed.get(target_key(behavior.target), behavior.target))
            yield document.add(name, references.with_references(behavior, in_our_names), time)
