"""ASAP: BML 1.0, with each hand path inline as MURML."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

import numpy as np
from lxml import etree

from realizer.export import holds
from realizer.export.anchors import Anchor
from realizer.export.bundle import Bundle
from realizer.export.holds import Look
from realizer.export.markup import Element, Words, add_break, child, document, number, offset_direction
from realizer.export.recordings import visemes_of, wav_of
from realizer.export.sampling import Sampler, hand_shapes, spread
from realizer.export.score import Act, Hold, Score, Tied
from realizer.lexicon.faces import ACTION_UNITS, VISEMES
from realizer.schedule.timeline import Event
from schemas import FacePart
from schemas.form import SIDES
from schemas.names import BML_NAMESPACE, EXTENSIONS_NAMESPACE, SSML_TYPE
from schemas.space import sign
from schemas.sync import FACE_POINTS, HOLD_POINTS

T = TypeVar("T", bound=Tied)

BMLT_NAMESPACE = "http://hmi.ewi.utwente.nl/bmlt"
SSML_NAMESPACE = "http://www.w3.org/2001/10/synthesis"
MURML_NAMESPACE = "http://www.techfak.uni-bielefeld.de/ags/soa/murml"
HAND_SHAPES = {
    "RELAXED": "BSneutral", "POINT": "BSifinger", "FLAT": "BSflato", "OPEN": "ASL5", "CUP": "ASLc", "FIST": "BSfist",
    "PINCH": "ASLo", "RING": "ASLo", "THUMB": "ASLa", "TWO": "ASL2", "THREE": "BSffinger", "FOUR": "BSffinger",
}  # fmt: skip

_RATE = 60
_TOLERANCE = 0.006
"""Metres by which the straight segments may leave the path."""
_TURN_RATE = 4
"""Hand orientations a second."""
_LISTENER = "camera"
_INFLUENCES = {"HEAD": "NECK", "WHOLE": "WAIST"}
_VOWELS = ("aa", "E", "I", "O", "U")
_JAW_DROP, _JAW_SECONDS = 26, 0.04


def export(score: Score) -> Bundle:
    recorded = {name: f"imaggen_{score.name}_{name}.wav" for name in score.speeches if score.speech(name).audio}

    def playable(tied: Sequence[T]) -> list[T]:
        return [replace(t, anchor=_playable(t.anchor, score), tail=_playable(t.tail, score)) for t in tied]

    gestures, heads = playable(score.kept_apart(score.gestures)), playable(score.heads)
    looks = playable(score.tied(holds.looks(score.timeline)))
    faces = playable(score.tied(holds.expressions(score.timeline)))
    stances = playable(score.tied(span for span in holds.stances(score.timeline) if span.value == "SITTING"))

    namespaces = {None: BML_NAMESPACE} | ({"ext": EXTENSIONS_NAMESPACE} if faces or recorded else {})
    namespaces |= {"bmlt": BMLT_NAMESPACE} if recorded else {}
    root = etree.Element(f"{{{BML_NAMESPACE}}}bml", id=score.name, nsmap=namespaces)
    if character := next((block.character for block in score.performance.plan.blocks if block.character), None):
        root.set("characterId", character)
    words = Words(score, [*gestures, *heads, *looks, *faces, *stances])
    for index, (name, start) in enumerate(score.speech_starts().items()):
        # ASAP delays an unpinned speech to make room for a preparation; pinned, it would omit the gesture.
        timing = {"start": start} if index else {}
        if name in recorded:
            child(root, f"{{{BMLT_NAMESPACE}}}audiofile", id=name, fileName=recorded[name], **timing)
            _add_jaw(root, score, name)
        else:
            _add_text(child(root, "speech", id=name, **timing), score, words, name)
    for act in gestures:
        _add_gesture(root, act, score.sampler)
    for act in heads:
        head = {"lexeme": act.head.lexeme, "repetition": act.head.repetition, "amount": act.head.amount}
        child(root, "head", id=act.id, **head, **act.refs("start", "end"))  # type: ignore[arg-type]
    for look in looks:
        _add_gaze(root, look)
    for face in faces:
        for unit in face.value:
            _add_facs(root, score.new_id(f"{face.id}_au{unit.au}"), unit, face.refs(*HOLD_POINTS).values())
    for stance in stances:
        _add_stance(root, score, stance)

    used = sorted({shape for shape in HAND_SHAPES.values() if root.xpath("//@*[. = $shape]", shape=shape)})
    file = f"{score.name}.asap.xml"
    steps = (
        *([f"See that the character's hand shapes include {', '.join(used)}."] if used else []),
        *([f"See that the world has an object named {_LISTENER}, where the listener is."] if looks else []),
        *([f"Copy {', '.join(recorded.values())} to the audio engine's resource folder."] if recorded else []),
        f"Send {file} to the realizer, as one BML block.",
    )
    return Bundle(
        files={file: document(root)},
        sounds={sound: wav_of(score.speeches[name]) for name, sound in recorded.items()},
        steps=steps,
        problems=tuple(score.left_out(_losses(score))),
    )


def _losses(score: Score) -> Iterator[tuple[Event, str]]:
    yield from score.shoulder_lifts()
    timeline = score.timeline
    poses = [*holds.leans(timeline), *(span for side in SIDES for span in holds.arm_poses(timeline, side))]
    for span in (*holds.stances(timeline), *poses):
        if span.value != "SITTING":
            yield span.event, f"ASAP's characters have no {span.value}"


def _playable(anchor: Anchor, score: Score) -> Anchor:
    """A sound file has no marks, and needs none."""
    if anchor.speech is None or not score.speech(anchor.speech).audio:
        return anchor
    return Anchor(score.speeches[anchor.speech].start, anchor.speech, "start")


def _add_text(speech: Element, score: Score, words: Words, name: str) -> None:
    words.fill(child(speech, "text"), name, "sync", "id")
    if score.speech(name).pauses:
        description = child(speech, "description", priority=1, type=SSML_TYPE)
        speak = etree.SubElement(description, f"{{{SSML_NAMESPACE}}}speak", nsmap={None: SSML_NAMESPACE})
        words.fill(speak, name, "mark", "name", add_break)


def _add_jaw(root: Element, score: Score, name: str) -> None:
    """ASAP moves no lips for a sound file, so the jaw drops on each vowel."""
    anchor = Anchor(0.0, name, "start")
    for viseme, start, end in visemes_of(score.speeches[name], score.performance):
        if viseme in _VOWELS:
            jaw = FacePart(au=_JAW_DROP, amount=VISEMES[viseme]["jawOpen"] / ACTION_UNITS[_JAW_DROP]["jawOpen"])
            times = (max(start - _JAW_SECONDS, 0), (2 * start + end) / 3, (start + 2 * end) / 3, end + _JAW_SECONDS)
            _add_facs(root, score.new_id(f"{name}_jaw"), jaw, map(anchor.ref, times))


def _add_facs(root: Element, name: str, unit: FacePart, refs: Iterable[str]) -> None:
    times = dict(zip(FACE_POINTS, refs, strict=True))
    tag = f"{{{EXTENSIONS_NAMESPACE}}}faceFacs"
    child(root, tag, id=name, au=unit.au or 0, side=unit.side, amount=unit.amount, **times)


def _add_gaze(root: Element, hold: Hold[Look]) -> None:
    times, look = hold.refs(*HOLD_POINTS), hold.value
    child(
        root,
        "gazeShift" if hold.lasts else "gaze",
        id=hold.id,
        target=_LISTENER,
        influence=_INFLUENCES.get(look.influence, look.influence),
        offsetDirection=offset_direction(look),
        offsetAngle=round(math.hypot(look.left, look.up), 1),
        **({"start": times["start"], "end": times["ready"]} if hold.lasts else times),
    )


def _add_stance(root: Element, score: Score, hold: Hold[str]) -> None:
    """ASAP's postures are rest poses, which only a shift changes."""
    start, ready, relax, end = hold.refs(*HOLD_POINTS).values()
    child(child(root, "postureShift", id=hold.id, start=start, end=ready), "stance", type=hold.value)
    if not hold.lasts:
        child(child(root, "postureShift", id=score.new_id(hold.id), start=relax, end=end), "stance", type="STANDING")


def _add_gesture(root: Element, act: Act, sampler: Sampler) -> None:
    """An engine without MURML falls back on a beat, the one lexeme that BML itself defines."""
    mode = "BOTH_HANDS" if len(act.sides) == 2 else f"{act.sides[0]}_HAND"
    points = ("strokeStart", "strokeEnd") if act.times["strokeEnd"] > act.times["strokeStart"] else ("strokeStart",)
    gesture = child(root, "gesture", id=act.id, lexeme="BEAT", mode=mode, **act.refs(*points))
    description = child(gesture, "description", priority=2, type="murmlgesture")
    murml = etree.SubElement(description, f"{{{MURML_NAMESPACE}}}murmlgesture", nsmap={None: MURML_NAMESPACE})
    parallel = child(child(murml, "murml-description"), "parallel")

    span = act.times["strokeStart"], act.times["strokeEnd"]
    paths = [sampler.origin + sampler.hand(side, spread(*span, _RATE)).wrists / 100 for side in act.sides]
    corners = _corners(np.stack(paths, axis=1))
    for side, path in zip(act.sides, paths, strict=True):
        scope, times = f"{side.lower()}_arm", spread(*span, _TURN_RATE)
        _add_path(parallel, scope, path[corners])
        rotations = sampler.hand(side, times).rotations
        _add_slot(parallel, "HandShape", scope, [HAND_SHAPES[name] for name in hand_shapes(act.events, side, times)])
        # ASAP merges these two by their values' positions, so both are dynamic and of one length.
        _add_dynamic(parallel, "ExtFingerOrientation", scope, [_vector(v) for v in sign(side) * rotations[:, :, 0]])
        _add_dynamic(parallel, "PalmOrientation", scope, [_vector(v) for v in -rotations[:, :, 1]])


def _corners(paths: np.ndarray) -> list[int]:
    """Douglas and Peucker's simplification of (N, hands, 3) paths. Shared corners keep two hands in step."""
    start, chord = paths[0], paths[-1] - paths[0]
    along = np.clip(((paths - start) * chord).sum(axis=(1, 2)) / ((chord**2).sum() + 1e-12), 0, 1)
    # A hand that doubles back on its own line has still turned a corner.
    along = np.maximum.accumulate(along)
    distances = np.linalg.norm(paths - start - along[:, None, None] * chord, axis=2).max(axis=1)[1:-1]
    if distances.max(initial=0) < _TOLERANCE:
        return [0, len(paths) - 1]
    split = 1 + int(distances.argmax())
    return _corners(paths[: split + 1])[:-1] + [split + index for index in _corners(paths[split:])]


def _add_path(parallel: Element, scope: str, points: np.ndarray) -> None:
    """ASAP divides by each segment's length, so none may be empty."""
    kept = [points[0]]
    for point in points[1:]:
        if np.linalg.norm(point - kept[-1]) > _TOLERANCE:
            kept.append(point)
    if len(kept) == 1:
        child(parallel, "static", slot="HandLocation", scope=scope, value=_vector(kept[0]))
        return
    dynamic = child(parallel, "dynamic", slot="HandLocation", scope=scope)
    for index, (start, end) in enumerate(pairwise(kept)):
        segment = child(dynamic, "dynamicElement", type="linear")
        if not index:
            child(segment, "value", type="start", name=_vector(start))
        child(segment, "value", type="end", name=_vector(end))


def _add_slot(parallel: Element, slot: str, scope: str, values: Sequence[str]) -> None:
    if len(set(values)) == 1:
        child(parallel, "static", slot=slot, scope=scope, value=values[0])
    else:
        _add_dynamic(parallel, slot, scope, values)


def _add_dynamic(parallel: Element, slot: str, scope: str, values: Sequence[str]) -> None:
    """Values that ASAP spreads evenly over the stroke. One without a type would have the whole block refused."""
    element = child(child(parallel, "dynamic", slot=slot, scope=scope), "dynamicElement")
    for kind, value in zip(["start", *["via"] * (len(values) - 2), "end"], values, strict=True):
        child(element, "value", type=kind, name=value)


def _vector(vector: np.ndarray) -> str:
    return " ".join(number(round(value, 3)) for value in vector)
