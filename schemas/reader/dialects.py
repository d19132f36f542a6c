"""Greta's, SmartBody's and draft BML, rewritten in place as BML 1.0. Nothing past the reader knows them."""

import re

from lxml import etree

from bml_support.errors import WarningType
from schemas.names import AUDIO_TYPE, BML_NAMESPACE
from schemas.reader.attributes import Log
from schemas.reader.source import Element, children, name_of, namespace_of
from schemas.sync import GESTURE_POINTS, SPAN_POINTS

_STROKE_POINT = re.compile(r"stroke[-_](start|end)")
_RENAMED = {
    "bml": {"character": "characterId"},
    "description": {"level": "priority"},
    "gesture": {"hand": "mode"},
    "pointing": {"hand": "mode"},
    "head": {"repeats": "repetition", "type": "lexeme"},
    "gaze": {"angle": "offsetAngle", "direction": "offsetDirection"},
    "wait": {"max-wait": "duration"},
    "mark": {"name": "id"},
}
_VALUES = {
    "mode": {"LEFT": "LEFT_HAND", "RIGHT": "RIGHT_HAND", "BOTH": "BOTH_HANDS"},
    "composition": {"BLEND": "MERGE"},
    "influence": {"TORSO": "WAIST", "BACK": "WAIST", "CHEST": "SHOULDER"},
}
_ENGINE_SETTINGS = {
    *("language", "text", "type", "voice", "priority", "origin"),
    *("reaction_duration", "reaction_type", "social_attitude"),
}
"""Attributes that mean something only to the engine that wrote them."""

_HEAD_AXES = {"X": "NOD", "Y": "SHAKE", "Z": "TILT_LEFT"}
"""The draft names a head movement by its axis."""
_HEAD_LEXEMES = {"NOD": "NOD", "SHAKE": "SHAKE", "TILT_LEFT": "ASIDE_LEFT|TOSS", "TILT_RIGHT": "ASIDE_RIGHT"}
_GESTURE_LEXEMES = {
    "BEAT": "BEAT|EMPHASI[SZ]E?|CHOP|RHYTHM",
    "ME": "ME|SELF|SELFTOUCH",
    "YOU": "YOU|DEICTIC|POINT",
    "WAVE": "WAVE|GREET(ING)?|HELLO|(GOOD)?BYE",
    "SHRUG": "SHRUG|WHY|DUNNO",
    "OFFER": "OFFER|PROPOSE|SUGGEST|ASK|INFORM|CONDUIT|METAPHORIC",
    "NEGATE": "NEGATION|DENY|REFUSE|NO",
}
"""Our lexeme for the first of these that is a word of a foreign gesture's name."""


def standardize(block: Element, log: Log) -> None:
    """Old spellings are accepted anywhere; guesses about meaning are made only outside the BML 1.0 namespace."""
    for element in list(block.iter(etree.Element)):
        _respell(element)
        if name_of(element) == "speech":
            _wrap_text(element)
    if namespace_of(block) == BML_NAMESPACE:
        return
    speeches = [element for element in block.iter(etree.Element) if name_of(element) == "speech"]
    for element in list(block.iter(etree.Element)):
        name = name_of(element)
        if name in ("gesture", "animation"):
            _foreign_gesture(element)
        elif name == "speech":
            _foreign_speech(element, log)
        elif name == "head" and (lexeme := element.get("lexeme", "").upper()):
            element.set("lexeme", next((ours for ours, p in _HEAD_LEXEMES.items() if re.search(p, lexeme)), lexeme))
        elif element.get("target", "").lower() in ("camera", "user"):
            element.set("target", "LISTENER")
        for key, value in element.items():
            if key in _ENGINE_SETTINGS and name not in ("description", "stance"):
                del element.attrib[key]
            elif key in GESTURE_POINTS:
                element.set(key, _foreign_reference(value, speeches))


def _respell(element: Element) -> None:
    name = name_of(element)
    for old, value in element.items():
        new = _RENAMED.get(name, {}).get(old) or _camel_case(old)
        if new != old and new not in element.attrib:
            element.set(new, element.attrib.pop(old))
        if new in _VALUES:
            element.set(new, _VALUES[new].get(value.upper(), element.get(new, value)))
        elif new in GESTURE_POINTS or (new == "ref" and name != "file"):
            element.set(new, _camel_case(element.get(new, value)))
    if name in ("tm", "mark"):
        element.tag = "sync"
    if name_of(element) == "sync":
        element.attrib.pop("time", "")
    elif name == "head" and (axis := element.get("lexeme", "")) in _HEAD_AXES:
        element.set("lexeme", _HEAD_AXES[axis])
    elif element.get("offsetDirection", "").upper().startswith("POLAR"):
        element.set("offsetDirection", "POLAR")


def _camel_case(text: str) -> str:
    return _STROKE_POINT.sub(lambda match: "stroke" + match[1].title(), text)


def _wrap_text(speech: Element) -> None:
    """Greta and SmartBody put words and marks directly in `<speech>`."""
    if children(speech, "text"):
        return
    text = etree.Element("text")
    text.text, speech.text = speech.text or "", None
    for child in list(speech):
        if name_of(child) == "description":
            etree.SubElement(text, "br").tail, child.tail = child.tail, None
        else:
            text.append(child)
    if not "".join(text.itertext()).strip():
        text.text = speech.get("text", "")
    speech.append(text)


def _foreign_gesture(element: Element) -> None:
    names = [element.get(key, "") for key in ("lexeme", "name", "type")]
    references = ["".join(e.itertext()) for e in element.iter(etree.Element) if name_of(e) == "reference"]
    words = [word.upper() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", " ".join(names + references))]
    ours = next((ours for ours, p in _GESTURE_LEXEMES.items() if any(re.fullmatch(p, word) for word in words)), None)
    if name_of(element) == "animation" and not ours:
        return
    if ours == "YOU" and element.get("target"):
        element.tag = "pointing"
        element.attrib.pop("lexeme", "")
    else:
        element.tag = "gesture"
        element.set("lexeme", ours or next(filter(None, names), ""))
    element.attrib.pop("name", "")
    hands = {"L": "LEFT_HAND", "R": "RIGHT_HAND", "B": "BOTH_HANDS", "ARMS": "BOTH_HANDS"}
    if "mode" not in element.attrib and (mode := next((hands[w] for w in reversed(words) if w in hands), None)):
        element.set("mode", mode)


def _foreign_speech(speech: Element, log: Log) -> None:
    speech.attrib.pop("ref", "")
    etree.strip_tags(speech, "{*}pitchaccent", "{*}boundary")  # Greta's advice to its own voice.
    if "stroke" in speech.attrib:  # SmartBody's recorded speech carries placeholder times, which it ignores.
        for point in GESTURE_POINTS[1:]:
            speech.attrib.pop(point, "")
    for description in children(speech, "description"):
        files = children(description, "file")
        if description.get("type") == AUDIO_TYPE and files and "." not in files[0].get("ref", ""):
            message = f'"{files[0].get("ref")}" names an asset of SmartBody, not a file, so the voice reads the text'
            log.warn(WarningType.INEXACT, description, message)
            speech.remove(description)


def _foreign_reference(text: str, speeches: list[Element]) -> str:
    if re.fullmatch(r"\s*-[\d.]+\s*", text):  # Greta starts a behaviour that is already under way at once.
        return "0"
    for speech in speeches:
        marks = {element.get("id") for element in speech.iter("sync")}
        for point in set(GESTURE_POINTS) - set(SPAN_POINTS) - marks:
            edge = "end" if point in ("strokeEnd", "relax") else "start"
            text = re.sub(rf"^({re.escape(speech.get('id', ''))}):{point}\b", rf"\1:{edge}", text)
    return text
