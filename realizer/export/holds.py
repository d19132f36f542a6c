"""Gaze, face and posture as plain holds, one after another.

Engines differ most in how shifts and passing behaviours combine, so that is settled here.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from realizer.lexicon.faces import ACTION_UNITS, by_side, weights_of
from realizer.lexicon.targets import TARGETS
from realizer.motion.shifts import is_shift, sides_of_part
from realizer.schedule.timeline import Event, Timeline
from schemas import FacePart, FaceShift, Facial, Gaze, HeadDirectionShift, Posture
from schemas.form import SIDES, Vector

T = TypeVar("T")

_EYES: Vector = (0.0, TARGETS["LISTENER"][1], 8.0)
_AT_THE_LISTENER_DEGREES = 3
_RETURN_SECONDS = 0.6
_SHORTEST_SECONDS = 0.1
_SHAPE_UNITS = {
    "cheekSquint": 6, "mouthShrugLower": 17, "mouthRollLower": 28, "eyeBlink": 43,
    **{shape: unit for unit, look in ACTION_UNITS.items() for shape in look if look == {shape: 1} and unit < 41},
}  # fmt: skip
"""For each of ARKit's shapes, the action unit that makes it."""


@dataclass(frozen=True)
class Span(Generic[T]):
    """The body takes on `value` from `start` to `ready`, and leaves it from `relax` to `end`."""

    event: Event
    value: T
    times: dict[str, float]
    lasts: bool = False
    """It is still in force when the plan ends."""


class Look(NamedTuple):
    """A direction from the listener, in degrees."""

    left: float
    up: float
    influence: str


def looks(timeline: Timeline) -> list[Span[Look]]:
    """When the figure does not look at the listener. It also looks at the places that it points at."""
    gestures = [event for event in timeline.events if event.form]

    def look(event: Event) -> Look | None:
        behavior = event.behavior
        place = event.target or _pointed_at(event) or _hands(gestures, event)
        x, y, z = np.subtract(place or TARGETS["LISTENER"], _EYES)
        left, up = math.degrees(math.atan2(x, z)), math.degrees(math.atan2(y, math.hypot(x, z)))
        if isinstance(behavior, Gaze):
            word = behavior.offset_direction or "RIGHT"
            way = (("LEFT" in word) - ("RIGHT" in word or word == "POLAR"), ("UP" in word) - ("DOWN" in word))
            left, up = np.add((left, up), np.multiply(way, behavior.offset_angle / math.hypot(*way))).tolist()
        influence = behavior.influence if isinstance(behavior, Gaze) else None
        return Look(left, up, influence or "HEAD") if math.hypot(left, up) > _AT_THE_LISTENER_DEGREES else None

    events = [e for e in timeline.events if isinstance(e.behavior, Gaze | HeadDirectionShift) or _pointed_at(e)]
    return _in_turn(events, look, timeline.end)


def expressions(timeline: Timeline) -> list[Span[tuple[FacePart, ...]]]:
    """As action units, which all three engines have. Unlike other holds, these may overlap."""
    faces = [event for event in timeline.events if isinstance(event.behavior, Facial)]
    shifts = [event for event in faces if isinstance(event.behavior, FaceShift)]
    spans = _in_turn(shifts, lambda event: _action_units(event) or None, timeline.end)
    for event in faces:
        if not is_shift(event) and (units := _action_units(event)):
            times = dict(zip(("start", "ready", "relax", "end"), event.times.values(), strict=True))
            spans.append(Span(event, units, times))
    return sorted(spans, key=lambda span: span.times["start"])


def stances(timeline: Timeline) -> list[Span[str]]:
    return _postures(timeline, lambda posture: posture.stance, rest="STANDING")


def leans(timeline: Timeline) -> list[Span[str]]:
    def lean(posture: Posture) -> str | None:
        names = [lexeme for _, lexeme in posture.poses if not lexeme.startswith("ARMS")]
        return names[-1] if names else "UPRIGHT" if posture.stance else None

    return _postures(timeline, lean, rest="UPRIGHT")


def arm_poses(timeline: Timeline, side: str) -> list[Span[str]]:
    def pose(posture: Posture) -> str | None:
        names = [name for part, name in posture.poses if name.startswith("ARMS") and side in sides_of_part(part)]
        return names[-1] if names else None

    return _postures(timeline, pose, rest="ARMS_DOWN")


def _postures(timeline: Timeline, name_in: Callable[[Posture], str | None], rest: str) -> list[Span[str]]:
    names = {e: name for e in timeline.events if isinstance(e.behavior, Posture) and (name := name_in(e.behavior))}
    return _in_turn(list(names), lambda event: None if names[event] == rest else names[event], timeline.end)


def _in_turn(events: Sequence[Event], value_of: Callable[[Event], T | None], end: float) -> list[Span[T]]:
    """One channel's spans. A passing behaviour hides the shift in force, and a value of `None` is rest."""
    turns: list[tuple[float, float, Event, bool]] = []
    for event in events:
        turns.append((event.start, event.times.get("ready", event.end), event, True))
        if not is_shift(event):
            turns.append((event.times["relax"], event.end, event, False))
    shift: list[Event] = []
    passing: list[Event] = []
    changes: list[tuple[float, float, Event | None]] = [(0.0, 0.0, None)]
    for leaves, arrives, event, begins in sorted(turns, key=lambda turn: turn[0]):
        if is_shift(event):
            shift = [event]
        elif begins:
            passing.append(event)
        else:
            passing.remove(event)
        shown = next(reversed(passing or shift), None)
        if shown is not changes[-1][2]:
            changes.append((leaves, arrives, shown))
    after = max(end, changes[-1][1] + _SHORTEST_SECONDS)
    spans = []
    for index, (start, ready, shown) in enumerate(changes):
        lasts = index == len(changes) - 1
        relax, back, _ = (after, after + _RETURN_SECONDS, None) if lasts else changes[index + 1]
        if shown and back - start >= _SHORTEST_SECONDS and (value := value_of(shown)) is not None:
            times = {"start": start, "ready": min(ready, relax), "relax": relax, "end": back}
            spans.append(Span(shown, value, times, lasts))
    return spans


def _pointed_at(event: Event) -> Vector | None:
    places = [place for side in event.sides for stroke in event.hand(side)[0].strokes for place in stroke.at]
    return _middle(places)


def _hands(gestures: Iterable[Event], gaze: Event) -> Vector | None:
    """The middle of what the hands draw while the gaze lasts."""
    end = math.inf if is_shift(gaze) else gaze.end
    during = [event for event in gestures if event.times["strokeStart"] < end and gaze.start < event.times["relax"]]
    chosen = [event for event in during if not event.is_beat] or during
    strokes = [stroke for event in chosen for side in event.sides for stroke in event.hand(side)[0].strokes]
    return _middle([point for stroke in strokes for point in stroke.points])


def _middle(points: Sequence[Vector]) -> Vector | None:
    if not points:
        return None
    x, y, z = np.mean(points, axis=0).tolist()
    return (x, y, z)


def _action_units(event: Event) -> tuple[FacePart, ...]:
    assert isinstance(event.behavior, Facial)
    parts = event.behavior.expression
    weights = weights_of(tuple(part for part in parts if part.lexeme))
    amounts: dict[int, dict[str, float]] = defaultdict(dict)
    for shape, unit in _SHAPE_UNITS.items():
        for side in SIDES:
            (name,) = by_side({shape: 1}, side)
            amounts[unit][side] = round(min(weights.get(name, 0.0), 1.0), 3)
    units = [part for part in parts if part.au in ACTION_UNITS]
    for unit, by_sides in sorted(amounts.items()):
        alike = len(set(by_sides.values())) == 1
        sided = {"BOTH": by_sides["LEFT"]} if alike else by_sides
        units += [FacePart(au=unit, side=side, amount=amount) for side, amount in sided.items() if amount]
    return tuple(units)
