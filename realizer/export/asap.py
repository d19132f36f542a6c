"""ASAP: BML 1.0, with each hand path inline as MURML."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from lxml import etree

from realizer.export.bundle import Bundle
from realizer.export.markup import Element, add_words, child, document, number
from realizer.export.sampling import Sampler, hand_shapes, spread
from realizer.export.score import Act, Score, kept_apart
from schemas.names import BML_NAMESPACE
from schemas.space import sign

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


def export(score: Score) -> Bundle:
    gestures = kept_apart(score.gestures)
    root = etree.Element(f"{{{BML_NAMESPACE}}}bml", id=score.name, nsmap={None: BML_NAMESPACE})
    if character := next((block.character for block in score.performance.plan.blocks if block.character), None):
        root.set("characterId", character)
    for index, (name, start) in enumerate(score.speech_starts().items()):
        # ASAP delays an unpinned speech to make room for a preparation; pinned, it would omit the gesture.
        speech = child(root, "speech", id=name, **({"start": start} if index else {}))
        add_words(child(speech, "text"), score, name, [*gestures, *score.heads], "sync", "id")
    for act in gestures:
        _add_gesture(root, act, score.sampler)
    for act in score.heads:
        head = {"lexeme": act.head.lexeme, "repetition": act.head.repetition, "amount": act.head.amount}
        child(root, "head", id=act.id, **head, **act.refs("start", "end"))  # type: ignore[arg-type]

    used = sorted({shape for shape in HAND_SHAPES.values() if root.xpath("//@*[. = $shape]", shape=shape)})
    file = f"{score.name}.asap.xml"
    steps = (
        *([f"See that the character's hand shapes include {', '.join(used)}."] if used else []),
        f"Send {file} to the realizer, as one BML block.",
    )
    return Bundle({file: document(root)}, steps, tuple(score.left_out()))


def _add_gesture(root: Element, act: Act, sampler: Sampler) -> None:
    """An engine without MURML falls back on a beat, the one lexeme that BML itself defines."""
    mode = "BOTH_HANDS" if len(act.sides) == 2 else f"{act.sides[0]}_HAND"
    points = ("strokeStart", "strokeEnd") if act.times["strokeEnd"] > act.times["strokeStart"] else ("strokeStart",)
    gesture = child(root, "gesture", id=act.id, lexeme="BEAT", mode=mode, **act.refs(*points))
    description = child(gesture, "description", priority=2, type="murmlgesture")
    murml = etree.SubElement(description, f"{{{MURML_NAMESPACE}}}murmlgesture", nsmap={None: MURML_NAMESPACE})
    parallel = child(child(murml, "murml-description"), "parallel")

    span = act.times["strokeStart"], act.times["strokeEnd"]
    paths = [sampler.origin + sampler.wrist(side, spread(*span, _RATE)).points / 100 for side in act.sides]
    corners = _corners(np.stack(paths, axis=1))
    for side, path in zip(act.sides, paths, strict=True):
        scope, times = f"{side.lower()}_arm", spread(*span, _TURN_RATE)
        _add_path(parallel, scope, path[corners])
        rotations = sampler.wrist(side, times).rotations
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
