"""Who gets the mouth or a hand when two behaviours want it, and how one gesture runs into the next."""

from bisect import bisect, insort
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise

from realizer.schedule.binding import Binding
from realizer.schedule.problems import BlockLog
from realizer.schedule.timeline import RUSHED, Event, on_side
from schemas import Gesture, WarningType
from schemas.form import SIDES
from schemas.pace import TRAJECTORY_LEXEMES, natural_phases, travel_seconds
from schemas.plan import Manual

_HURRY = 0.7
"""The share of its natural time in which a hand can still get from one gesture to the next."""
_FLOW_SECONDS = 1.8
"""A hand that is needed again within this time stays up."""
_TOLERANCE_SECONDS = 1e-3
_DEFAULT_IMPORTANCE = 0.5
_MOUTH = "MOUTH"


class Bookings:
    """The events that have been given the mouth and each hand, on top of some `earlier` bookings."""

    def __init__(self, earlier: "Bookings | None" = None) -> None:
        self._events: dict[str, list[Event]] = {part: [] for part in (*SIDES, _MOUTH)}
        self._layers = [*([earlier._events] if earlier else []), self._events]

    def add(self, event: Event) -> None:
        for part in _parts(event):
            insort(self._events[part], event, key=_booked_from)

    def rival(self, event: Event) -> tuple[Event, str] | None:
        """An event that leaves no time for this one, and the part of the body that they share."""
        for part in _parts(event):
            before, after = [], []
            for layer in self._layers:
                index = bisect(layer[part], _booked_from(event), key=_booked_from)
                before += layer[part][max(index - 1, 0) : index]
                after += layer[part][index : index + 1]
            if before and not _fits(last := max(reversed(before), key=_booked_from), event, part):
                return last, part
            if after and not _fits(event, following := min(after, key=_booked_from), part):
                return following, part
        return None


def resolve_overlaps(
    drafts: list[Event], bindings: Mapping[str, Binding], earlier: Bookings | None, log: BlockLog
) -> list[Event]:
    """Those of a block's events that get the mouth or the hands that they need. `earlier` blocks keep theirs."""
    bookings, granted = Bookings(earlier), {}
    for draft in sorted(drafts, key=_precedence, reverse=True):
        event: Event | None = draft
        if rival := bookings.rival(draft):
            options = _alternatives(draft, bindings[draft.behavior.id])
            event = next((option for option in options if not bookings.rival(option)), None)
            if event is None:
                other, part = rival
                wants = "is being said" if part == _MOUTH else f"needs the {part.lower()} hand"
                cause = f"{other.behavior.id} {wants} at the same time"
                log.leave_out(draft.behavior, WarningType.IMPOSSIBLE_TO_SCHEDULE, cause)
        if event:
            bookings.add(event)
            granted[draft] = event
    return [granted[draft] for draft in drafts if draft in granted]


def coarticulate(events: list[Event]) -> list[Event]:
    """Let each hand go straight on where its next gesture is near, and make the times say so."""
    times = {event: dict(event.times) for event in events}
    flows: dict[Event, set[str]] = {event: set() for event in events}
    pairs = successions(events)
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


def find_haste(events: list[Event]) -> Iterator[tuple[Event, str]]:
    """Each gesture whose pinned times a hand can meet only by rushing, or not at all, with a message."""
    arrives_from_gesture = set()
    for first, second, side in successions(events):
        if side in first.flows:
            arrives_from_gesture.add(second)
        if first.end > second.start + _TOLERANCE_SECONDS and "end" in first.firm and "start" in second.firm:
            yield second, f"{second.behavior.id} starts before {first.behavior.id} ends, so the hand goes straight on"
    for event in events:
        if not event.form or event.is_beat:
            continue
        natural, times = natural_phases(event.form), event.times
        moves = any(len(hand.strokes) > 1 or len(hand.strokes[0].points) > 1 for hand in event.form.hands)
        for begin, end, needed, applies in (
            ("start", "ready", natural.preparation, event not in arrives_from_gesture),
            ("strokeStart", "strokeEnd", natural.stroke, moves),
            ("relax", "end", natural.retraction, not event.flows),
        ):
            if applies and (given := times[end] - times[begin]) < RUSHED * needed:
                shortage = f"{begin} to {end} has {given:.2f} s and needs {needed:.2f} s"
                yield event, f"{event.behavior.id} is rushed: {shortage}"


def successions(events: Iterable[Event]) -> list[tuple[Event, Event, str]]:
    """Each gesture with the next one of the same hand, and that hand's side."""
    gestures = list(events)
    return [(first, second, side) for side in SIDES for first, second in pairwise(on_side(gestures, side))]


def passage_seconds(first: Event, second: Event, side: str) -> float:
    """The natural time from one gesture's last point to the next one's first."""
    assert first.form and second.form
    leaving, arriving = first.form.hands[first.sides.index(side)], second.form.hands[second.sides.index(side)]
    return travel_seconds(leaving.strokes[-1].points[-1], arriving.strokes[0].points[0])


def _precedence(event: Event) -> tuple[bool, bool, float, bool]:
    """Larger wins: required, then not a beat, then importance, then the paper's order of drawn over held."""
    lexeme = event.behavior.lexeme if isinstance(event.behavior, Gesture) else None
    importance = event.form.importance if event.form else None
    if importance is None:
        importance = 0.0 if _may_use_head(event) else _DEFAULT_IMPORTANCE
    return event.behavior.required, not event.is_beat, importance, lexeme in TRAJECTORY_LEXEMES


def _alternatives(event: Event, binding: Binding) -> Iterator[Event]:
    yield from (replace(event, form=form) for form in binding.forms[1:])
    if _may_use_head(event):
        yield replace(event, form=None)


def _may_use_head(event: Event) -> bool:
    return event.is_beat and isinstance(event.behavior, Manual) and event.behavior.mode is None


def _parts(event: Event) -> tuple[str, ...]:
    return (_MOUTH,) if event.utterance and event.utterance.words else event.sides


def _booked_from(event: Event) -> float:
    return event.start if event.utterance else event.times["strokeStart"]


def _leaves(event: Event) -> float:
    """The earliest time at which the hand may go."""
    return event.times["relax" if event.firm & {"relax", "end"} else "strokeEnd"]


def _arrives(event: Event) -> float:
    """The latest time at which the hand must be there."""
    return event.times["ready" if "ready" in event.firm else "strokeStart"]


def _overlap(first: Event, second: Event) -> bool:
    return first.envelope[-1] > second.envelope[0] + _TOLERANCE_SECONDS


def _fits(first: Event, second: Event, part: str) -> bool:
    if part == _MOUTH:
        return first.end <= second.start + _TOLERANCE_SECONDS
    if not _overlap(first, second):
        return True
    needed = passage_seconds(first, second, part)
    if first.is_beat != second.is_beat:  # A beat never hurries a gesture that means something.
        return second.times["ready"] - first.times["relax"] >= needed
    return _arrives(second) - _leaves(first) >= _HURRY * needed
