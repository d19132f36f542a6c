"""Moving a behaviour to another word, and the edges of its phases."""

from dataclasses import replace

from bml_agent.studio.document import Document
from bml_agent.studio.edits import references, stamps
from bml_agent.studio.edits.result import Edited
from schemas import InputError, Mark, SyncRef

_SAME_SECONDS = 0.005


def move_to_word(document: Document, id: str, speech_id: str, offset: int) -> Edited:
    """Move the behaviour's mark if it has one to itself; otherwise tie it to a mark before that word."""
    event, speech = document.event(id), document.speech(speech_id)
    if event.utterance or references.block_of(speech_id) != event.block:
        raise InputError("a gesture can move only to a word of its own block")
    if not 0 <= offset < len(speech.text):
        raise InputError(f"{speech.id} has no word there")
    own, moment = references.anchor(document, event)
    old = references.mark_of(document, event.block, own) if own and own.behavior == speech.id else None
    if old and old.offset == offset:
        return Edited(document)
    moving = [event, *references.companions(document, event)]
    stamps.decline(document, event)
    if own and old and references.targets(event.behavior) == {own} and not references.shares_mark(document, event, own):
        marks = (Mark(old.id, offset) if mark == old else mark for mark in document.speech(speech_id).marks)
        document.behaviors[speech_id], mark = replace(speech, marks=tuple(marks)), own
    else:
        mark = references.mark_at(document, speech_id, offset)
    for each in moving:
        goes_by_itself = all(
            ((ref.behavior, ref.point) == (mark.behavior, mark.point) and mark == own)
            or ref.behavior in (event.behavior.id, each.behavior.id)
            for ref in references.references(each.behavior)
        )
        if not goes_by_itself or (each is event and mark != own):
            document.behaviors[each.id] = references.tied(each, mark, moment)
    return Edited(document)


def move_edge(document: Document, id: str, point: str, time: float) -> Edited:
    """Pin a sync point at that time. Its neighbours stay where they are, unless it passes one and pushes it along."""
    event = document.event(id)
    if event.utterance or point not in event.times:
        raise InputError(f"{id} has no edge {point}")
    edges = {name: seconds for name, seconds in event.times.items() if name != "stroke"}
    old, time = event.times[point], max(time, document.timeline.blocks[event.block][0])
    # Edges that coincide move as one, except that the outer one may leave the stroke's edge to make a hold.
    opens_hold = (point == "ready" and time < old) or (point == "relax" and time > old)
    moved = [point] if opens_hold else [name for name in edges if abs(edges[name] - old) < _SAME_SECONDS]
    names = list(edges)
    before, after = names[: names.index(moved[0])], names[names.index(moved[-1]) + 1 :]
    times = edges | dict.fromkeys(moved, time)
    if before and (excess := edges[before[-1]] - time) > 0:
        times |= {name: edges[name] - excess for name in before}
    if after and (excess := time - edges[after[0]]) > 0:
        times |= {name: edges[name] + excess for name in after}
    if "stroke" in event.times:
        span = max(edges["strokeEnd"] - edges["strokeStart"], _SAME_SECONDS)
        share = (event.times["stroke"] - edges["strokeStart"]) / span
        times["stroke"] = times["strokeStart"] + share * (times["strokeEnd"] - times["strokeStart"])

    sync: dict[str, SyncRef] = dict(event.behavior.sync)
    for name in {*moved, *before[-1:], *after[:1], *sync}:
        if name not in sync or abs(times[name] - event.times[name]) >= _SAME_SECONDS:
            sync[name] = references.reference_for(document, event, times[name])
    document.behaviors[id] = replace(event.behavior, sync=sync)
    return Edited(document)
