"""One behaviour of standard BML."""

import math
from collections.abc import Callable
from typing import Any

from lxml import etree

from bml_support.errors import WarningType, suggest
from schemas import plan
from schemas.names import (
    AUDIO_TYPE,
    FACE_SIDES,
    FORM_NAMESPACE,
    FORM_TYPE,
    INFLUENCES,
    OFFSET_DIRECTIONS,
    SSML_TYPE,
    STANCES,
)
from schemas.reader.attributes import Attributes, Log, choice, number, read_seconds, sha256
from schemas.reader.forms import read_form, read_screen
from schemas.reader.source import Element, children, name_of
from schemas.reader.text import SpokenText, read_text

Fields = dict[str, Any]

_OTHER_CORE_TAGS = ("locomotion",)
_NEEDED: dict[type[plan.Behavior], tuple[str]] = {
    **dict.fromkeys((plan.Gesture, plan.Head, plan.FaceLexeme), ("lexeme",)),
    **dict.fromkeys((plan.Pointing, plan.HeadDirectionShift), ("target",)),
    plan.FaceFacs: ("au",),
}
"""What a behaviour cannot play without."""
_UNREADABLE = "unreadable"
"""The field that says that a fault in a behaviour's form leaves nothing to perform."""
_CONTENTS = {FORM_TYPE: "form", AUDIO_TYPE: "file", SSML_TYPE: "speak"}
"""What a description of each type holds."""


def read_behavior(element: Element, log: Log, *, id: str, required: bool) -> plan.Behavior:
    name, before = name_of(element), element.getprevious()
    comment = " ".join((before.text or "").split()) if before is not None and before.tag is etree.Comment else None
    kind, read_fields = KINDS.get(name, (plan.Unsupported, _unsupported))
    # Nothing of an unsupported behaviour plays, so faults in it are not worth a message each.
    log = Log(log.file) if kind is plan.Unsupported else log
    with Attributes(element, log) as attributes:
        attributes.get("id", str)
        sync = {point: ref for point in kind.points if (ref := attributes.reference(point))}
        fields = {key: value for key, value in read_fields(element, attributes, log).items() if value is not None}
    if fields.pop(_UNREADABLE, False) or any(name not in fields for name in _NEEDED.get(kind, ())):
        log.add_outcome(f"{id} is left out")
        kind, fields = plan.Unsupported, _unsupported(element, attributes, log) | {"unreadable": True}
    return kind(id=id, sync=sync, required=required, comment=comment, line=element.sourceline, **fields)


def _description(element: Element, log: Log, wanted: str) -> Element | None:
    """The description of that type with the highest priority; the first on a tie."""
    ranked = []
    for description in children(element, "description"):
        kind = description.get("type", "").strip()
        if kind == wanted:
            with Attributes(description, log) as attributes:
                attributes.get("type", str)
                ranked.append((attributes.get("priority", number(0, 1e6)) or 0, description))
        elif children(description, _CONTENTS[wanted]):
            message = f'a description of type "{kind}" is skipped; {suggest(kind, [wanted])}'
            log.warn(WarningType.INEXACT, description, message)
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else None


def _speech(element: Element, attributes: Attributes, log: Log) -> Fields:
    log.expect(element, "text", "description")
    texts = children(element, "text")
    if len(texts) > 1 or "".join(element.xpath("text()")).strip():
        log.fail(element, "all the words of a <speech> go in one <text>; the others are not said")
    spoken = read_text(texts[0], log) if texts else SpokenText()
    if (ssml := _description(element, log, SSML_TYPE)) is not None:
        spoken = spoken.joined_with(read_text(ssml, Log(log.file)))  # What else SSML says is for other engines.
    recording = _recording(element, log)
    if spoken == SpokenText() and not recording.get("audio"):
        log.fail(element, "this <speech> has no text")
    return {
        "text": spoken.text,
        "marks": spoken.marks,
        "pauses": spoken.pauses,
        **recording,
        "voice": attributes.get(f"{{{FORM_NAMESPACE}}}voice", str),
        "picture": attributes.get(f"{{{FORM_NAMESPACE}}}picture", str),
        "picture_sha256": attributes.get(f"{{{FORM_NAMESPACE}}}pictureSha256", sha256),
        "screen": attributes.get(f"{{{FORM_NAMESPACE}}}screen", read_screen),
    }


def _recording(speech: Element, log: Log) -> Fields:
    description = _description(speech, log, AUDIO_TYPE)
    files = [] if description is None else log.expect(description, "file")
    if not files:
        return {}
    with Attributes(files[-1], log) as attributes:
        return {"audio": attributes.need("ref", str), "audio_sha256": attributes.get("sha256", sha256)}


def _manual(element: Element, attributes: Attributes, log: Log) -> Fields:
    log.expect(element, "description")
    description = _description(element, log, FORM_TYPE)
    form = None if description is None else read_form(description, log)
    return {
        "mode": attributes.get("mode", choice(plan.MODES)),
        "form": form,
        _UNREADABLE: description is not None and form is None,
    }


def _gesture(element: Element, attributes: Attributes, log: Log) -> Fields:
    return {"lexeme": attributes.need("lexeme", str.upper), **_manual(element, attributes, log)}


def _pointing(element: Element, attributes: Attributes, log: Log) -> Fields:
    return {**_target(element, attributes, log), **_manual(element, attributes, log)}


def _target(element: Element, attributes: Attributes, log: Log) -> Fields:
    return {"target": attributes.need("target", str)}


def _lexeme(element: Element, attributes: Attributes, log: Log) -> Fields:
    return {"lexeme": attributes.need("lexeme", str.upper), "amount": attributes.get("amount", number(0, 1))}


def _facs(element: Element, attributes: Attributes, log: Log) -> Fields:
    return {
        "au": attributes.need("au", lambda text: round(number(0, 100)(text))),
        "side": attributes.get("side", choice(FACE_SIDES)) or "BOTH",
        "amount": attributes.get("amount", number(0, 1)),
    }


def _face(element: Element, attributes: Attributes, log: Log) -> Fields:
    """The amounts of the face and of a part multiply. Where neither is given, the part has its default."""
    overall, parts = attributes.get("amount", number(0, 1)), []
    for child in log.expect(element, "lexeme", "facs", "description"):
        if name_of(child) != "description":
            with Attributes(child, log) as own:
                fields = (_facs if name_of(child) == "facs" else _lexeme)(child, own, log)
            amounts = [amount for amount in (overall, fields.pop("amount")) if amount is not None]
            if fields.get("lexeme") or fields.get("au") is not None:
                parts.append(plan.FacePart(**fields, amount=math.prod(amounts) if amounts else plan.FacePart.amount))
    return {"parts": tuple(parts)}


def _head(element: Element, attributes: Attributes, log: Log) -> Fields:
    repetition = attributes.get("repetition", number(0, 100))
    return {**_lexeme(element, attributes, log), "repetition": max(1, round(repetition or 1))}


def _gaze(element: Element, attributes: Attributes, log: Log) -> Fields:
    return {
        "target": attributes.get("target", str),
        "influence": attributes.get("influence", choice(INFLUENCES)),
        "offset_angle": attributes.get("offsetAngle", number(-180, 180)),
        "offset_direction": attributes.get("offsetDirection", choice(OFFSET_DIRECTIONS)),
    }


def _posture(element: Element, attributes: Attributes, log: Log) -> Fields:
    stance, poses = None, []
    log.expect(element, "stance", "pose", "description")
    for child in children(element, "stance"):
        with Attributes(child, log) as own:
            stance = own.need("type", choice(STANCES))
    for child in children(element, "pose"):
        with Attributes(child, log) as own:
            part, lexeme = own.need("part", str.upper), own.need("lexeme", str.upper)
        poses += [(part, lexeme)] if part and lexeme else []
    return {"stance": stance, "poses": tuple(poses)}


def _wait(element: Element, attributes: Attributes, log: Log) -> Fields:
    return {"duration": attributes.get("duration", read_seconds)}


def _unsupported(element: Element, attributes: Attributes, log: Log) -> Fields:
    xml = etree.tostring(element, encoding="unicode", with_tail=False)
    return {"name": name_of(element), "xml": xml, "core": name_of(element) in _OTHER_CORE_TAGS}


_READERS: tuple[tuple[type[plan.Behavior], Callable[[Element, Attributes, Log], Fields]], ...] = (
    (plan.Speech, _speech),
    (plan.Gesture, _gesture),
    (plan.Pointing, _pointing),
    (plan.Head, _head),
    (plan.HeadDirectionShift, _target),
    (plan.Gaze, _gaze),
    (plan.GazeShift, _gaze),
    (plan.Posture, _posture),
    (plan.PostureShift, _posture),
    (plan.FaceLexeme, _lexeme),
    (plan.FaceFacs, _facs),
    (plan.Face, _face),
    (plan.FaceShift, _face),
    (plan.Wait, _wait),
)
KINDS = {kind.tag: (kind, read) for kind, read in _READERS}
