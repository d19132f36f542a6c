"""Adding, copying and deleting gestures."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bml_agent.studio.document import Document
from bml_agent.studio.edits import forms, references, stamps
from bml_agent.studio.edits.result import Edited
from bml_agent.studio.patches import ONLY_BY_HAND
from bml_support.picture import Picture
from bml_support.polylines import significance
from realizer.lexicon import HEAD_LEXEMES
from schemas import (
    Behavior,
    Form,
    Gesture,
    Hand,
    Head,
    InputError,
    Pointing,
    Screen,
    Speech,
    Stroke,
    SyncRef,
    file_sha256,
)
from schemas.form import Vector
from schemas.pointing import pointing_form

_BEAT_LEAD_SECONDS = 0.1
_JITTER_CM = 1.2
"""A drawn line's wobbles that are smaller than this are the mouse's."""
_CLOSED_CM, _SHORTEST_CM = 4.0, 3.0
_CORNER_DEGREES = 62
_PICTURE_AHEAD = Screen(top_left=(-75.0, 50.0, 80.0), bottom_right=(75.0, -55.0, 80.0))
"""Where a picture is imagined to be if the plan has no screen, the way round that the listener would see it."""


def add_lexeme(document: Document, speech_id: str, offset: int, lexeme: str) -> Edited:
    if lexeme in HEAD_LEXEMES:
        return _add(document, speech_id, offset, Head(id="head", lexeme=lexeme))
    return _add(document, speech_id, offset, Gesture(id="g", lexeme=lexeme))


def add_drawing(document: Document, speech_id: str, offset: int, path: Sequence[Vector]) -> Edited:
    """`path` is the mouse's, in the plan's space."""
    line = np.array(path, dtype=float).reshape(-1, 3)
    if len(line) < 2 or np.ptp(line, axis=0).max() < _SHORTEST_CM:
        raise InputError("the line is too short; hold the button down while you draw")
    if len(line) > 3 and math.dist(line[0], line[-1]) < _CLOSED_CM < np.ptp(line, axis=0).max() / 2:
        line[-1] = line[0]
    ranks = significance(line, floor=_JITTER_CM / 2)
    points = tuple(map(forms.rounded, line[ranks >= _JITTER_CM]))
    smooth = len(points) > 2 and max(_turns(points)) < _CORNER_DEGREES
    hand = Hand("LEFT" if line[:, 0].mean() > 0 else "RIGHT", (Stroke(points, smooth=smooth),), shape="POINT")
    gesture = Gesture(id="g", lexeme="TRACE", form=Form((forms.within_reach(hand),)))
    return _add(document, speech_id, offset, gesture)


def add_pointing(document: Document, speech_id: str, offset: int, name: str, box: Sequence[float]) -> Edited:
    """At a box of the picture that is on show during that speech, in its pixels."""
    speech = document.speech(speech_id)
    if not (picture := document.picture_of(speech)):
        raise InputError("this speech has no picture")
    path = document.plan.resolve(picture)
    (width, height), (x0, y0, x1, y1) = Picture.from_file(path).size, (float(round(value)) for value in box)
    place = (speech.screen or _PICTURE_AHEAD).place_of((x0 + x1) / 2 / width, (y0 + y1) / 2 / height)
    form = replace(
        pointing_form([[forms.rounded(place)]]),
        picture=picture,
        picture_sha256=file_sha256(path),
        object=name.strip() or None,
        box=(x0, y0, x1, y1),
    )
    target = "_".join(re.findall("[A-Za-z]+", name)) or "thing"
    target = forms.own_target(document, references.block_of(speech_id), target)
    return _add(document, speech_id, offset, Pointing(id="p", target=target, form=form))


def copy(document: Document, id: str) -> Edited:
    """The copy goes on the first later word that has room for it, or else after the last of its kind in the block."""
    event = document.event(id)
    if event.utterance:
        raise InputError("a speech cannot be copied; type its words")
    _, moment = references.anchor(document, event)
    block = [each for each in document.timeline.events if each.block == event.block]
    rivals = [event, *(each for each in block if each.form and event.form and not each.is_beat)]

    def has_room(time: float) -> bool:
        start, relax = (edge + time - moment for edge in (event.start, event.relax))
        return time > moment and all(start >= rival.relax or relax <= rival.start for rival in rivals)

    later = (
        (spoken.id, word.offset)
        for spoken in block
        if spoken.utterance
        for word in spoken.utterance.words
        if has_room(spoken.start + word.start)
    )
    if word := next(later, None):
        behavior = references.tied(event, references.mark_at(document, *word), moment)
    else:
        last = max(rivals, key=lambda rival: rival.end)
        behavior = references.tied(event, SyncRef(last.behavior.id, "end"), event.start)
    behavior = replace(stamps.without_stamp(behavior), required=False)
    if isinstance(behavior, Pointing) and behavior.form:
        behavior = replace(behavior, target=forms.own_target(document, event.block, behavior.target))
    new = document.add(event.block, behavior, event.end if word else math.inf)
    if word:  # What it said of its own points, it says of the copy's.
        name = document.behaviors[new].id
        document.behaviors[new] = references.with_references(
            document.behaviors[new], lambda ref: replace(ref, behavior=name) if ref.behavior == behavior.id else ref
        )
    return Edited(document, selected=new)


def delete(document: Document, id: str) -> Edited:
    """Its gazes and nods go with it, and so do its marks and constraints. What else was timed by it keeps its time."""
    if isinstance(document.behaviors[id], Speech):
        raise InputError("a speech can be deleted only in a text editor")
    gone = [id]
    if event := document.events.get(id):
        gone += [each.id for each in references.companions(document, event) if event.form]
        stamps.decline(document, event)
    remove_behaviors(document, references.block_of(id), gone)
    return Edited(document)


def remove_behaviors(document: Document, block: str, ids: Sequence[str]) -> None:
    gone = {document.behaviors[id].id: id for id in ids}
    marks = {target for id in ids for target in references.targets(document.behaviors.pop(id))}

    def freed(ref: SyncRef) -> SyncRef:
        event = document.events.get(gone.get(ref.behavior or "", ""))
        if not (event and ref.block in (None, block) and ref.point in event.times):
            return ref
        return references.reference_for(document, event, event.times[ref.point] + ref.offset)

    for id, behavior in document.in_block(block).items():
        if any(target.behavior in gone for target in references.targets(behavior)):
            document.behaviors[id] = references.with_references(behavior, freed)
    markup = document.markup
    for constraint in document.block_tag(block).find("constraint"):
        tags = [
            tag for relation in constraint.children for tag in (relation, *relation.children) if "ref" in tag.values
        ]
        if any(markup.get(tag, "ref").partition(":")[0] in gone for tag in tags):
            if len(tags) > 2:
                raise InputError(ONLY_BY_HAND)
            markup.remove(constraint.start, constraint.end)
    references.drop_unused_marks(document, block, marks)


def _add(document: Document, speech_id: str, offset: int, behavior: Behavior) -> Edited:
    spoken, mark = document.event(speech_id), references.mark_at(document, speech_id, offset)
    assert spoken.utterance
    start = replace(mark, offset=-_BEAT_LEAD_SECONDS) if behavior.is_beat else mark
    time = spoken.start + spoken.utterance.time_at(offset)
    return Edited(document, selected=document.add(spoken.block, replace(behavior, sync={"strokeStart": start}), time))


def _turns(points: Sequence[Vector]) -> list[float]:
    """Degrees, at each inner point."""
    edges = [edge / np.linalg.norm(edge) for edge in np.diff(points, axis=0)]
    return [math.degrees(math.acos(np.clip(first @ second, -1, 1))) for first, second in pairwise(edges)]
