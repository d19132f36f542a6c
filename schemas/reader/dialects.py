"""Greta's, SmartBody's, ASAP's and draft BML, rewritten in place as BML 1.0. Nothing past the reader knows them."""

import re
from pathlib import Path

from lxml import etree

from bml_support.errors import WarningType
from schemas.names import AUDIO_TYPE, BML_NAMESPACE, INFLUENCES, OFFSET_DIRECTIONS
from schemas.reader.attributes import Log
from schemas.reader.lips import rewrite_lips
from schemas.reader.source import Element, children, name_of, namespace_of
from schemas.sync import GESTURE_POINTS, SPAN_POINTS
from schemas.synonyms import gesture_synonym, head_synonym, mode_in, names_the_listener, pose_synonym, words_of

_STROKE_POINT = re.compile(r"stroke[-_](start|end)")
_TIMES = (*GESTURE_POINTS, "attackPeak")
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
    *("language", "text", "type", "voice", "priority", "origin", "participant"),
    *("reaction_duration", "reaction_type", "social_attitude"),
}
"""Attributes that mean something only to the engine that wrote them."""
_AUTOMATIC = ("blinkemitter", "breathingemitter", "saccade")
"""Requests for what the figure always does."""
_HEAD_AXES = {"X": "NOD", "Y": "SHAKE", "Z": "TILT_LEFT"}
"""The draft names a head movement by its axis."""
_HEAD_TURN_DEGREES = 12
"""Greta names some head movements by their direction alone, and turns about this far."""
_SOUND_SUFFIXES = (".wav", ".ogg", ".mp3", ".flac", ".m4a", ".aiff", ".opus")
_UNSPACED_SCRIPTS = 0x0E00
"""From Thai on, scripts may write their words without spaces."""


def standardize(block: Element, log: Log) -> None:
    """Old spellings are accepted anywhere; guesses about meaning are made only outside the BML 1.0 namespace."""
    for element in list(block.iter(etree.Element)):
        _respell(element)
        if name_of(element) == "speech":
            _wrap_text(element)
        elif name_of(element) in _AUTOMATIC:
            _as_wait(element)
    if namespace_of(block) == BML_NAMESPACE:
        return
    rewrite_lips(block)
    _foreign_events(block, log)
    elements = list(block.iter(etree.Element))
    for element in elements:
        match name_of(element):
            case "gesture" | "torso" if pose := pose_synonym(element.get("lexeme", "").rpartition("=")[2]):
                _as_posture_shift(element, pose)
            case "gesture" | "animation":
                _foreign_gesture(element)
            case "speech":
                _foreign_speech(element, log)
            case "head":
                _foreign_head(element)
            case "face" | "faceLexeme":
                _foreign_face(element)
            case "gaze":
                _foreign_gaze(element)
        if names_the_listener(element.get("target", "")):
            element.set("target", "LISTENER")
    references = _References(elements)
    for element in elements:
        for key, value in element.items():
            if key in _ENGINE_SETTINGS and name_of(element) not in ("description", "stance"):
                del element.attrib[key]
            elif key in _TIMES:
                element.set(key, references.standard(value))


def _respell(element: Element) -> None:
    name = name_of(element)
    for old, value in element.items():
        new = _RENAMED.get(name, {}).get(old) or _camel_case(old)
        if new != old and new not in element.attrib:
            element.set(new, element.attrib.pop(old))
        if new in _VALUES:
            element.set(new, _VALUES[new].get(value.upper(), element.get(new, value)))
        elif new in GESTURE_POINTS or (new == "ref" and name not in ("file", "speech")):
            element.set(new, _camel_case(element.get(new, value)))
    if name in ("tm", "mark"):
        _as_sync(element)
    elif name == "head" and (axis := element.get("lexeme", "")) in _HEAD_AXES:
        element.set("lexeme", _HEAD_AXES[axis])
    elif element.get("offsetDirection", "").upper().startswith("POLAR"):
        element.set("offsetDirection", "POLAR")


def _camel_case(text: str) -> str:
    return _STROKE_POINT.sub(lambda match: "stroke" + match[1].title(), text)


def _as_sync(mark: Element) -> None:
    """SEMAINE puts the speech's id in a mark's name, and nothing but the mark between two words."""
    mark.tag = "sync"
    mark.set("id", mark.get("id", "").rpartition(":")[2])
    if mark.tail and mark.tail[0].isalnum() and ord(mark.tail[0]) < _UNSPACED_SCRIPTS:
        mark.tail = f" {mark.tail}"


def _as_wait(element: Element) -> None:
    """Nothing is left to do, but others may refer to its time."""
    _replace(element, "wait", start=element.get("start") or element.get("stroke", ""))


def _as_posture_shift(element: Element, pose: str) -> None:
    """Greta's leans and rest poses last until the next."""
    _replace(element, "postureShift", start=element.get("start", ""), end=element.get("end", ""))
    etree.SubElement(element, "pose", part="ARMS" if pose.startswith("ARMS") else "WHOLEBODY", lexeme=pose)


def _replace(element: Element, tag: str, **attributes: str) -> None:
    """Only its id and its place stay."""
    attributes["id"] = element.get("id", "")
    element.clear(keep_tail=True)
    element.tag = tag
    element.attrib.update(attributes)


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


def _foreign_events(block: Element, log: Log) -> None:
    if events := children(block, "event"):
        message = f"an <event> is a message to another program, and is not sent; this block has {len(events)}"
        log.warn(WarningType.CUSTOM_BEHAVIOUR_NOT_SUPPORTED, events[0], message)
    for event in events:
        _as_wait(event)


def _gretas_references(element: Element) -> list[str]:
    """The entries of Greta's libraries that its description names, as `category=entry`."""
    return ["".join(e.itertext()).strip() for e in element.iter(etree.Element) if name_of(e) == "reference"]


def _foreign_gesture(element: Element) -> None:
    names = [element.get(key, "") for key in ("lexeme", "name", "type")]
    description = " ".join(names + _gretas_references(element))
    ours = gesture_synonym(description)
    if name_of(element) == "animation" and not ours:
        return
    if ours and ours.name == "YOU" and element.get("target"):
        element.tag = "pointing"
        element.attrib.pop("lexeme", "")
    else:
        element.tag = "gesture"
        element.set("lexeme", ours.name if ours else next(filter(None, names), ""))
    element.attrib.pop("name", "")
    if "mode" not in element.attrib and (mode := mode_in(description)):
        element.set("mode", mode)


def _foreign_head(head: Element) -> None:
    if ours := head_synonym(" ".join([head.get("lexeme", ""), *_gretas_references(head)])):
        head.set("lexeme", ours.name)
    elif (direction := "".join(words_of(head.get("lexeme", "")))) in OFFSET_DIRECTIONS:
        times = {point: head.get(point, "") for point in SPAN_POINTS}
        _replace(head, "gaze", offsetDirection=direction, offsetAngle=str(_HEAD_TURN_DEGREES), **times)
    if head.get("amount", "").startswith("-"):  # SmartBody's way to go the other way.
        head.set("amount", head.attrib["amount"][1:])
        if head.get("lexeme") == "TILT_LEFT":
            head.set("lexeme", "TILT_RIGHT")


def _foreign_face(face: Element) -> None:
    """SmartBody and the draft give one action unit or kind in attributes, and Greta a name in a description."""
    if children(face, "lexeme") or children(face, "facs"):
        return
    if "au" in face.attrib:
        face.tag = "faceFacs"
    elif name := next(filter(None, [face.get("lexeme"), *_gretas_references(face), face.get("type")]), None):
        face.tag = "faceLexeme"
        face.set("lexeme", "_".join(words_of(name.rpartition("=")[2])))
    peaks = [face.attrib.pop(point, "") for point in ("attackPeak", "ready", "stroke", "strokeStart", "strokeEnd")]
    face.set("attackPeak", next(filter(None, peaks), ""))


def _foreign_gaze(gaze: Element) -> None:
    """SmartBody lists the joints that turn."""
    for key in gaze.attrib:
        if str(key).endswith("joint-range"):
            joints = [_VALUES["influence"].get(joint, joint) for joint in gaze.attrib.pop(key).upper().split()]
            gaze.set("influence", next((part for part in reversed(INFLUENCES) if part in joints), ""))


def _foreign_speech(speech: Element, log: Log) -> None:
    etree.strip_tags(speech, "{*}pitchaccent", "{*}boundary")  # Greta's advice to its own voice.
    if "stroke" in speech.attrib:  # SmartBody's recorded speech carries placeholder times, which it ignores.
        for point in GESTURE_POINTS[1:]:
            speech.attrib.pop(point, "")
    if (asset := speech.attrib.pop("ref", "")) and (sound := _sound_of(asset, log)):
        etree.SubElement(etree.SubElement(speech, "description", type=AUDIO_TYPE), "file", ref=sound)
    for description in children(speech, "description"):
        files = children(description, "file") if description.get("type") == AUDIO_TYPE else []
        if not files or (asset := files[0].get("ref", "")).lower().endswith(_SOUND_SUFFIXES):
            continue
        if sound := _sound_of(asset, log):
            files[0].set("ref", sound)
            continue
        speech.remove(description)
        has_words = "".join(speech.itertext()).strip()
        result = "the voice reads the text" if has_words else "there is no sound"
        message = f'"{asset}" names an asset of SmartBody, and there is no {asset}.wav beside the plan, so {result}'
        log.warn(WarningType.INEXACT, description, message)
        if not has_words and not any(mark is not None for mark in speech.iter("{*}sync")):
            _as_wait(speech)


def _sound_of(asset: str, log: Log) -> str | None:
    """The name of the recording that lies beside the plan."""
    folder = log.file.parent if log.file else Path()
    try:
        return next((asset + end for end in (*_SOUND_SUFFIXES, "") if (folder / (asset + end)).is_file()), None)
    except OSError:  # No file can have that name.
        return None


class _References:
    """Sync references that other engines let pass."""

    def __init__(self, elements: list[Element]) -> None:
        self._ids = {element.get("id") for element in elements}
        speeches = [element for element in elements if name_of(element) == "speech"]
        self._marks = {speech.get("id"): {mark.get("id") for mark in speech.iter("{*}sync")} for speech in speeches}

    def standard(self, text: str) -> str:
        if re.fullmatch(r"\s*-[\d.]+\s*", text):  # Greta starts a behaviour that is already under way at once.
            return "0"
        if not (match := re.fullmatch(r"\s*([^\s:]+):(?:\1:)?(\w+)([^:]*)", text)):
            return text
        name, point, offset = match.groups()
        if name not in self._ids and len(self._marks) == 1:  # The Virtual Human Toolkit calls any speech sp1.
            name = next((speech for speech, marks in self._marks.items() if point in marks), name)
        if point in GESTURE_POINTS and point not in SPAN_POINTS and point not in self._marks.get(name, [point]):
            point = "end" if point in ("strokeEnd", "relax") else "start"
        return f"{name}:{point}{offset}"
