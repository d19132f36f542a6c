"""Who gets a hand when two gestures want it, and how one gesture runs into the next."""

from bisect import bisect, insort
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from realizer.schedule.cue import Cue
from realizer.schedule.timeline import Event
from schemas import Gesture, Hand, WarningType
from schemas.form import SIDES
from schemas.pace import TRAJECTORY_LEXEMES, travel_seconds
from schemas.plan import Manual

_HURRY = 0.7
"""The share of its natural time in which a hand can still get from one gesture to the next."""
_FLOW_SECONDS = 1.8
"""A hand that is needed again within this time stays up."""


def _precedence(event: Event) -> tuple[bool, bool, float, bool]:
    """Larger wins: required, then not a beat, then importance, then the paper's order of drawn over held."""
    lexeme = event.behavior.lexeme if isinstance(event.behavior, Gesture) else None
    importance = event.form.importance if event.form else None
    default = 0.5 if not event.is_beat or _has_mode(event) else 0.0
    return (
        event.behavior.required,
        not event.is_beat,
        default if importance is None else importance,
        lexeme in TRAJECTORY_LEXEMES,
    )


def hand_of(event: Event, side: str) -> Hand:
    assert event.form
    return event.form.hands[event.sides.index(side)]


def passage_seconds(first: Event, second: Event, side: str) -> float:
    """The natural time from one gesture's last point to the next one's first."""
    return travel_seconds(hand_of(first, side).strokes[-1].points[-1], hand_of(second, side).strokes[0].points[0])


def on_side(events: Iterable[Event], side: str) -> list[Event]:
    return sorted((event for event in events if side in event.sides), key=_stroke_start)


class _Bookings:
    """The gestures that each hand has been given so far."""

    def __init__(self, events: Iterable[Event]) -> None:
        gestures = list(events)
        self._by_side = {side: on_side(gestures, side) for side in SIDES}

    def rival(self, event: Event) -> tuple[Event, str] | None:
        """A gesture that leaves no time for this one, and the hand that they share."""
        for side in event.sides:
            booked = self._by_side[side]
            index = bisect(booked, _stroke_start(event), key=_stroke_start)
            if index and not _fits(booked[index - 1], event, side):
                return booked[index - 1], side
            if index < len(booked) and not _fits(event, booked[index], side):
                return booked[index], side
        return None

    def add(self, event: Event) -> None:
        for side in event.sides:
            insort(self._by_side[side], event, key=_stroke_start)


def allot(drafts: dict[Cue, Event], running: list[Event]) -> list[Event]:
    """The events of a block that get the mouth or the hands they need, after the `running` ones of earlier blocks."""
    bookings, speeches = _Bookings(running), [event for event in running if _speaks(event)]
    allotted = {}
    for cue in sorted(drafts, key=lambda cue: _precedence(drafts[cue]), reverse=True):
        event = drafts[cue]
        if _speaks(event):
            if other := next((s for s in speeches if s.start < event.end - 1e-3 and event.start < s.end - 1e-3), None):
                cue.drop(WarningType.IMPOSSIBLE_TO_SCHEDULE, f"{other.behavior.id} is being said at the same time")
                continue
            speeches.append(event)
        elif rival := bookings.rival(event):
            options = (replace(event, form=form) for form in cue.forms[1:])
            if free := next((option for option in options if not bookings.rival(option)), None):
                event = free
            elif event.is_beat and not _has_mode(event):
                event = replace(event, form=None)
            else:
                cause = f"{rival[0].behavior.id} needs the {rival[1].lower()} hand at the same time"
                cue.drop(WarningType.IMPOSSIBLE_TO_SCHEDULE, cause)
                continue
        bookings.add(event)
        allotted[cue] = event
    return [allotted[cue] for cue in drafts if cue in allotted]


def link(events: list[Event]) -> list[Event]:
    """Let each hand go straight on where its next gesture is near, and make the times say so."""
    times = {event: dict(event.times) for event in events}
    flows: dict[Event, set[str]] = {event: set() for event in events}
    pairs = [(a, b, side) for side in SIDES for a, b in pairwise(on_side(events, side))]
    for first, second, side in pairs:
        near = second.times["ready"] - first.times["relax"] < _FLOW_SECONDS
        if not (_overlap(first, second) or (near and "end" not in first.firm and "start" not in second.firm)):
            continue
        flows[first].add(side)
        early, late, needed = times[first], times[second], passage_seconds(first, second, side)
        early["relax"] = max(_leaves(first), min(early["relax"], late["ready"] - needed))
        late["ready"] = min(_arrives(second), max(late["ready"], early["relax"] + needed))
    for first, second, _ in pairs:
        early, late = times[first], times[second]
        if early["end"] > late["start"]:
            middle = (early["relax"] + late["ready"]) / 2
            if flows[first] == set(first.sides) and "end" not in first.firm:
                early["end"] = min(early["end"], middle)
            if set(second.sides) <= flows[first] and "start" not in second.firm:
                late["start"] = max(late["start"], middle)
    return [replace(event, times=times[event], flows=frozenset(flows[event])) for event in events]


def _speaks(event: Event) -> bool:
    return bool(event.utterance and event.utterance.words)


def _has_mode(event: Event) -> bool:
    return isinstance(event.behavior, Manual) and event.behavior.mode is not None


def _stroke_start(event: Event) -> float:
    return event.times["strokeStart"]


def _leaves(event: Event) -> float:
    """The earliest time at which the hand may go."""
    return event.times["relax" if event.firm & {"relax", "end"} else "strokeEnd"]


def _arrives(event: Event) -> float:
    """The latest time at which the hand must be there."""
    return event.times["ready" if "ready" in event.firm else "strokeStart"]


def _overlap(first: Event, second: Event) -> bool:
    return first.envelope[-1] > second.envelope[0] + 1e-3


def _fits(first: Event, second: Event, side: str) -> bool:
    if not _overlap(first, second):
        return True
    needed = passage_seconds(first, second, side)
    if first.is_beat != second.is_beat:  # A beat never hurries a gesture that means something.
        return second.times["ready"] - first.times["relax"] >= needed
    return _arrives(second) - _leaves(first) >= _HURRY * needed
