"""A `Plan` to BML 1.0, laid out for people to edit."""

import re
from collections.abc import Iterable, Mapping
from html import escape
from itertools import count
from pathlib import Path

from lxml import etree

from bml_support.files import replacing
from schemas import plan
from schemas.form import Form, Grip
from schemas.names import (
    ASAP_NAMESPACE,
    AUDIO_TYPE,
    BML_NAMESPACE,
    EXTENSIONS_NAMESPACE,
    FORM_NAMESPACE,
    FORM_TYPE,
    PAUSE_STEM,
)
from schemas.sync import format_number

Lines = list[str]

_WIDTH = 110
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def write_plan(document: plan.Plan, path: Path | str) -> None:
    with replacing(Path(path)) as temporary:
        temporary.write_text(format_plan(document), encoding="utf-8")


def format_plan(document: plan.Plan) -> str:
    """Several blocks follow each other, as in a stream."""
    return "".join(format_block(block) + "\n" for block in document.blocks)


def format_block(block: plan.Block, *, one_line: bool = False) -> str:
    body: Lines = []
    for behavior in block.behaviors:
        body += _required(behavior.required, behavior_lines(behavior))
    for constraint in block.constraints:
        syncs = [line for ref in constraint.refs for line in _element("sync", {"ref": ref})]
        relation = _element(constraint.kind, {"ref": constraint.anchor}, syncs)
        body += _required(constraint.required, _element("constraint", {}, relation))
    attributes = {
        "xmlns": BML_NAMESPACE,
        "id": block.id,
        "characterId": block.character,
        "composition": None if block.composition == "MERGE" else block.composition,
        "xmlns:bmla": ASAP_NAMESPACE if block.append_after or block.chunk_after else None,
        "bmla:appendAfter": ",".join(block.append_after) or None,
        "bmla:chunkAfter": ",".join(block.chunk_after) or None,
    }
    lines = _element("bml", attributes, body)
    text = " ".join(line.strip().replace("\n", " ") for line in lines) if one_line else "\n".join(lines)
    return _NOT_XML.sub(" ", text)


def behavior_lines(behavior: plan.Behavior) -> Lines:
    """One behaviour, after its comment."""
    return [comment_text(behavior.comment), *_behavior(behavior)] if behavior.comment else _behavior(behavior)


def comment_text(words: str) -> str:
    return f"<!-- {re.sub('-(?=-)', '- ', ' '.join(words.split()))} -->"


def behavior_element(behavior: plan.Behavior) -> etree._Element:
    """One behaviour in the BML namespace, for documents that quote it."""
    block = format_block(plan.Block("quoted", (behavior,)))
    root = etree.fromstring(block, etree.XMLParser(recover=True, remove_comments=True, remove_blank_text=True))
    return root[0][0] if behavior.required else root[0]


def _required(required: bool, lines: Lines) -> Lines:
    return _element("required", {}, lines) if required else lines


def _element(tag: str, attributes: Mapping[str, object], body: Iterable[str] = ()) -> Lines:
    """Attributes that are `None` are left out."""
    lines = [f"<{tag}"]
    for name, value in attributes.items():
        if value is not None:
            if len(lines[-1]) + len(pair := f' {name}="{_value(value)}"') > _WIDTH and lines[-1].endswith('"'):
                lines.append(" " * (len(tag) + 1))
            lines[-1] += pair
    inner = [f"  {line}" for line in body]
    lines[-1] += ">" if inner else "/>"
    return [*lines, *inner, f"</{tag}>"] if inner else lines


def attribute_text(value: object) -> str:
    """As a plan writes it, before XML's escapes."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float | int):
        return format_number(value)
    if isinstance(value, tuple):
        return ",".join(map(format_number, value))
    if isinstance(value, plan.Screen):
        return f"{attribute_text(value.top_left)} {attribute_text(value.bottom_right)}"
    return str(value)


def _value(value: object) -> str:
    text = escape(attribute_text(value), quote=False)
    return text.translate({ord('"'): "&quot;", ord("\n"): "&#10;", ord("\t"): "&#9;"})


def _behavior(behavior: plan.Behavior) -> Lines:
    own: dict[str, object] = {}
    body: Lines = []
    match behavior:
        case plan.Unsupported():
            return [behavior.xml]
        case plan.Speech():
            own = _speech_attributes(behavior)
            body = [_text(behavior)]
            if behavior.audio:
                body += _description(
                    AUDIO_TYPE, _element("file", {"ref": behavior.audio, "sha256": behavior.audio_sha256})
                )
        case plan.Gesture():
            own = {"lexeme": behavior.lexeme, "mode": behavior.mode}
        case plan.Pointing():
            own = {"target": behavior.target, "mode": behavior.mode}
        case plan.Head():
            own = {"lexeme": behavior.lexeme, "repetition": behavior.repetition, "amount": behavior.amount}
        case plan.FaceLexeme():
            own = {"lexeme": behavior.lexeme, "amount": behavior.amount}
        case plan.FaceFacs():
            own = _facs(behavior)
        case plan.Face():
            body = [line for part in behavior.parts for line in _face_part(part)]
            own = {"amount": 1}
        case plan.HeadDirectionShift():
            own = {"target": behavior.target}
        case plan.Gaze():
            own = {"target": behavior.target, "influence": behavior.influence}
            own |= {"offsetAngle": behavior.offset_angle or None, "offsetDirection": behavior.offset_direction}
        case plan.Posture():
            body = _element("stance", {"type": behavior.stance}) if behavior.stance else []
            body += [line for p, lexeme in behavior.poses for line in _element("pose", {"part": p, "lexeme": lexeme})]
        case plan.Wait():
            own = {"duration": behavior.duration}
    if isinstance(behavior, plan.Manual) and behavior.form:
        body = _description(FORM_TYPE, _form(behavior.form))
    sync = {point: behavior.sync.get(point) for point in behavior.points}
    return _element(behavior.tag, {"id": behavior.id, **own, **sync}, body)


def _speech_attributes(speech: plan.Speech) -> dict[str, object]:
    own = {
        "form:voice": speech.voice,
        "form:picture": speech.picture,
        "form:pictureSha256": speech.picture_sha256,
        "form:screen": speech.screen,
    }
    return {"xmlns:form": FORM_NAMESPACE, **own} if speech.pauses or any(own.values()) else {}


def _text(speech: plan.Speech) -> str:
    """A pause is written on a `<sync>`, which is the only element that a strict parser accepts among the words."""
    taken = {mark.id for mark in speech.marks}
    names = (name for number in count(1) if (name := f"{PAUSE_STEM}{number}") not in taken)
    syncs = [(pause.offset, f'id="{next(names)}" form:pause="{_value(pause.seconds)}"') for pause in speech.pauses]
    for mark in speech.marks:
        recorded = "" if mark.recorded is None else f' time="{_value(mark.recorded)}"'
        syncs.append((mark.offset, f'id="{_value(mark.id)}"{recorded}'))
    text, done = "", 0
    for offset, attributes in sorted(syncs, key=lambda sync: sync[0]):
        text += escape(speech.text[done:offset], quote=False) + f"<sync {attributes}/>"
        done = offset
    return f"<text>{text}{escape(speech.text[done:], quote=False)}</text>"


def _facs(unit: plan.FaceFacs | plan.FacePart) -> dict[str, object]:
    return {"xmlns": EXTENSIONS_NAMESPACE, "au": unit.au, "side": unit.side, "amount": unit.amount}


def _face_part(part: plan.FacePart) -> Lines:
    if part.lexeme is None:
        return _element("facs", _facs(part))
    return _element("lexeme", {"lexeme": part.lexeme, "amount": part.amount})


def _description(kind: str, body: Lines) -> Lines:
    return _element("description", {"priority": 1, "type": kind}, body)


def _grip(grip: Grip) -> dict[str, object]:
    return {"shape": grip.shape, "palm": grip.palm, "fingers": grip.fingers, "shoulder": grip.shoulder}


def _form(form: Form) -> Lines:
    hands: Lines = []
    for hand in form.hands:
        strokes: Lines = []
        for stroke in hand.strokes:
            own = {"start": stroke.start, "smooth": stroke.smooth or None, **_grip(stroke)}
            points, places = (" ".join(map(_value, vectors)) for vectors in (stroke.points, stroke.at))
            strokes += _element("stroke", {**own, "points": points, "at": places or None})
        hands += _element("hand", {"side": hand.side, **_grip(hand)}, strokes)
    attributes = {
        "xmlns": FORM_NAMESPACE,
        "picture": form.picture,
        "pictureSha256": form.picture_sha256,
        "object": form.object,
        "box": form.box and " ".join(map(format_number, form.box)),
        "importance": form.importance,
        "slack": form.slack or None,
        "together": form.together or None,
    }
    return _element("form", attributes, hands)
