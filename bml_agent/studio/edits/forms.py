"""Changing a gesture's form: its points, its size, and how the hands are held."""

import math
from dataclasses import replace

import numpy as np

from bml_agent.studio.document import Document
from bml_agent.studio.edits import references
from bml_agent.studio.edits.result import Edited
from realizer.lexicon.targets import target_key
from realizer.schedule import Event
from schemas import Form, Hand, InputError, Pointing, Stroke
from schemas.form import Direction, Vector
from schemas.pace import SAME_POINT
from schemas.plan import Manual
from schemas.space import SHOULDER_X, shortfall, sign

_NEW_POINT_CM = 8.0
"""How far a point that is added at a path's end lies beyond it."""
_WITHIN_REACH_CM = 1.0


def editable_form(event: Event) -> Form | None:
    """The form as the file has it; or else the one that plays, in round numbers that are fit to be written there."""
    if isinstance(event.behavior, Manual) and event.behavior.form:
        return event.behavior.form
    if not event.form:
        return None
    hands = (hand.mapped(rounded) for hand in event.form.hands)
    hands = (replace(h, fingers=rounded(h.fingers)) if isinstance(h.fingers, tuple) else h for h in hands)
    return replace(event.form, hands=tuple(hands))


def move_point(document: Document, id: str, hand: int, stroke: int, point: int, to: dict[str, float]) -> Edited:
    """`to` has those of x, y and z that change. Points in the same place go along, so a closed outline stays closed."""
    old_hand = _form(document, id).hands[hand]
    old = old_hand.strokes[stroke].points[point]
    x, y, z = (round(float(to[axis]), 3) if axis in to else value for axis, value in zip("xyz", old, strict=True))
    new_hand = old_hand.mapped(lambda each: (x, y, z) if math.dist(each, old) < SAME_POINT else each)
    if isinstance(document.behaviors[id], Pointing):
        new_hand = _aimed_anew(old_hand, new_hand)
    return _with_hands(document, id, {hand: new_hand})


def add_point(document: Document, id: str, hand: int, stroke: int, point: int) -> Edited:
    """After that point: halfway to the next, or beyond the path's end."""
    old = _form(document, id).hands[hand]
    side = sign(old.side)

    def with_one_more(points: tuple[Vector, ...]) -> tuple[Vector, ...]:
        here = np.array(points[point])
        if point + 1 < len(points):
            new = (here + points[point + 1]) / 2
        else:
            heading = here - points[point - 1] if point else np.array([-side, 0, 0])
            new = here + _NEW_POINT_CM * heading / (np.linalg.norm(heading) or 1)
        return (*points[: point + 1], rounded(new), *points[point + 1 :])

    path = old.strokes[stroke]
    longer = replace(path, points=with_one_more(path.points), at=path.at and with_one_more(path.at))
    return _with_hands(document, id, {hand: _with_stroke(old, stroke, [longer])})


def remove_point(document: Document, id: str, hand: int, stroke: int, point: int) -> Edited:
    """A closed outline stays closed. A stroke's only point takes the stroke with it."""
    old = _form(document, id).hands[hand]
    path = old.strokes[stroke]
    kept = [index for index in range(len(path.points)) if index != point]
    if len(path.points) > 3 and math.dist(path.points[0], path.points[-1]) < SAME_POINT:
        ring = [index for index in range(len(path.points) - 1) if index != point % (len(path.points) - 1)]
        kept = [*ring, ring[0]]
    if not kept and len(old.strokes) == 1:
        raise InputError("this is the hand's only point; delete the gesture instead")
    points, places = (tuple(values[index] for index in kept) if values else () for values in (path.points, path.at))
    remaining = [replace(path, points=points, at=places)] if kept else []
    return _with_hands(document, id, {hand: _with_stroke(old, stroke, remaining)})


def resize(document: Document, id: str, factor: float) -> Edited:
    """Scale the paths of both hands about their middle. A single point moves towards its shoulder, or away."""
    hands = _form(document, id).hands
    points = np.array([point for hand in hands for stroke in hand.strokes for point in stroke.points])
    middle = (points.min(axis=0) + points.max(axis=0)) / 2 if np.ptp(points, axis=0).any() else _shoulder(hands[0])

    def scaled(point: Vector) -> Vector:
        return rounded(middle + factor * (np.array(point) - middle))

    return _with_hands(document, id, {index: hand.mapped(scaled) for index, hand in enumerate(hands)})


def set_grip(document: Document, id: str, hand: int, setting: str, value: Direction | None) -> Edited:
    """`setting` is shape, palm or fingers. It changes on the hand, and on each stroke that has its own."""
    if setting not in ("shape", "palm", "fingers"):
        raise InputError(f"a hand has no {setting}")
    old = _form(document, id).hands[hand]
    change: dict = {setting: value}
    strokes = [replace(stroke, **change) if getattr(stroke, setting) else stroke for stroke in old.strokes]
    if setting == "fingers":
        strokes = [replace(stroke, at=()) for stroke in strokes]
    new = replace(old, strokes=tuple(strokes), **change)
    # The path now leads the palm, perhaps, which reaches less far than a fingertip.
    return _with_hands(document, id, {hand: within_reach(new) if _shortfall(new) > max(_shortfall(old), 0) else new})


def within_reach(hand: Hand) -> Hand:
    """The same paths, moved towards the shoulder as far as is needed."""
    for _ in range(sum(len(stroke.points) for stroke in hand.strokes)):
        beyond, farthest = max(_shortfalls(hand))
        if beyond <= 0:
            break
        back = _shoulder(hand) - farthest
        shift = back / np.linalg.norm(back) * (beyond + _WITHIN_REACH_CM)
        hand = hand.mapped(lambda point, shift=shift: rounded(point + shift))  # type: ignore[misc]
    return hand


def rounded(point: Vector | np.ndarray) -> Vector:
    x, y, z = (round(float(value), 1) + 0.0 for value in point)
    return (x, y, z)


def own_target(document: Document, block: str, name: str, *, but: str | None = None) -> str:
    """A pointing with a form gives its target a place, for the whole block. So it needs a name that no other uses."""
    taken = [target_key(b.target) for id, b in document.in_block(block).items() if id != but and hasattr(b, "target")]
    if target_key(name) not in taken:
        return name
    return references.free_name("_".join(name.replace("-", " ").split()), taken)


def _form(document: Document, id: str) -> Form:
    if not (form := editable_form(document.event(id))):
        raise InputError(f"{id} does not move the hands")
    return form


def _shoulder(hand: Hand) -> np.ndarray:
    return np.array([sign(hand.side) * SHOULDER_X, 0.0, 0.0])


def _shortfalls(hand: Hand) -> list[tuple[float, Vector]]:
    return [
        (shortfall(point, hand.side, hand.grip(stroke)), point) for stroke in hand.strokes for point in stroke.points
    ]


def _shortfall(hand: Hand) -> float:
    return max(_shortfalls(hand))[0]


def _with_stroke(hand: Hand, index: int, strokes: list[Stroke]) -> Hand:
    return replace(hand, strokes=(*hand.strokes[:index], *strokes, *hand.strokes[index + 1 :]))


def _aimed_anew(old: Hand, new: Hand) -> Hand:
    """A pointing finger goes on pointing away from the shoulder."""
    shoulder, strokes = _shoulder(new), []
    for before, after in zip(old.strokes, new.strokes, strict=True):
        if after.at:
            moves = zip(before.points, after.points, after.at, strict=True)
            after = replace(after, at=tuple(_carried(shoulder, was, now, place) for was, now, place in moves))
        if after.fingers and after.points != before.points:
            after = replace(after, fingers=rounded(after.points[-1] - shoulder))
        strokes.append(after)
    fingers = new.fingers and rounded(new.strokes[-1].points[-1] - shoulder)
    return replace(new, strokes=tuple(strokes), fingers=fingers)


def _carried(shoulder: np.ndarray, was: Vector, now: Vector, place: Vector) -> Vector:
    """Where a pointed-at place goes when the fingertip moves: further, by as much as it is further away."""
    leverage = np.linalg.norm(place - shoulder) / max(float(np.linalg.norm(was - shoulder)), 1.0)
    return place if was == now else rounded(place + leverage * np.subtract(now, was))


def _with_hands(document: Document, id: str, changed: dict[int, Hand]) -> Edited:
    event, form = document.event(id), _form(document, id)
    behavior, hands = event.behavior, tuple(changed.get(index, hand) for index, hand in enumerate(form.hands))
    assert isinstance(behavior, Manual)
    if hands == form.hands:
        return Edited(document)
    if behavior.is_beat:  # The realizer puts only a plain beat on its stressed syllable.
        times = {point: references.reference_for(document, event, event.times[point]) for point in behavior.points}
        behavior = replace(behavior, sync=times | behavior.sync)
    if isinstance(behavior, Pointing) and not behavior.form:
        behavior = replace(behavior, target=own_target(document, event.block, behavior.target, but=id))
    document.behaviors[id] = replace(behavior, form=replace(form, hands=hands))
    return Edited(document)
