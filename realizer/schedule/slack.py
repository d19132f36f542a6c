"""The paper's second pass: within its slack, each phase takes the length at which it moves most like the beats."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from realizer.schedule.overlaps import passage_seconds, successions
from realizer.schedule.timeline import Event
from schemas import Hand
from schemas.pace import natural_phases
from schemas.space import hanging

Reference = Callable[[float, float], np.ndarray]
"""Mean speed, acceleration and jerk of the reference's wrists between two times, in metres and seconds."""

_STEP_SECONDS = 1 / 30
_LEAST_REFERENCE = 1e-3
"""Stands in for a reference that does not move, since zero has no logarithm."""
_ORDERS = np.array([1, 2, 3])
_MINIMUM_JERK = np.array([1.0, 3.75, 23.09])
"""Mean absolute speed, acceleration and jerk of a minimum-jerk move of unit length in unit time."""


def kinematics(metres: float, seconds: float | np.ndarray, legs: int = 1) -> np.ndarray:
    """Mean speed, acceleration and jerk of a path of equal legs. Stretching time divides them by its powers."""
    return _MINIMUM_JERK * (metres / legs) / (np.maximum(seconds, _STEP_SECONDS) / legs) ** _ORDERS


def beat_reference(events: list[Event]) -> Reference | None:
    """The plan's own beats, if it has any."""
    beats = [
        kinematics(_stroke_metres(event.form.hands[0]), event.times["stroke"] - event.times["strokeStart"])
        for event in events
        if event.is_beat and event.form
    ]
    typical = np.median(beats, axis=0) if beats else None
    return None if typical is None else lambda start, end: typical


def take_up_slack(
    events: list[Event], reference: Reference | None, bounds: Mapping[str, tuple[float, float]]
) -> list[Event]:
    """`strokeStart` stays, and no gesture grows into the next one or out of its block's `bounds`."""
    deadlines = dict.fromkeys(events, math.inf)
    for first, second, side in successions(events):
        deadlines[first] = min(deadlines[first], second.times["ready"] - passage_seconds(first, second, side))
    return [
        _retimed(event, reference, bounds[event.block], deadlines[event]) if event.form and event.form.slack else event
        for event in events
    ]


def _retimed(event: Event, reference: Reference | None, bounds: tuple[float, float], deadline: float) -> Event:
    assert event.form
    times, slack, natural = dict(event.times), event.form.slack, natural_phases(event.form)
    hand = max(event.form.hands, key=_stroke_metres)

    def change(first: str, second: str, least: float, room: float, metres: float, legs: int = 1) -> float:
        """The seconds to add to one phase."""
        begin, planned = times[first], times[second] - times[first]
        longest = planned + min(planned * slack, max(room, 0.0))
        shortest = min(max(least, planned * (1 - slack)), longest)
        if reference is None or not metres:
            return max(shortest - planned, 0.0)
        wanted = np.maximum(reference(begin, begin + planned), _LEAST_REFERENCE)
        lengths = np.arange(shortest, longest + 1e-9, _STEP_SECONDS)
        scores = np.abs(np.log(kinematics(metres, lengths[:, None], legs) / wanted)).sum(axis=1)
        return float(lengths[np.argmin(scores)]) - planned

    rest = hanging(hand.side)
    if "start" not in event.firm:
        metres = math.dist(rest, hand.strokes[0].points[0]) / 100
        times["start"] -= change("start", "ready", natural.preparation, times["start"] - bounds[0], metres)
    if not event.firm & {"stroke", "strokeEnd", "relax", "end"}:
        room = min(deadline - times["relax"], bounds[1] - times["end"])
        legs = sum(1 if stroke.smooth else max(len(stroke.points) - 1, 1) for stroke in hand.strokes)
        added = change("strokeStart", "strokeEnd", natural.stroke, room, _stroke_metres(hand), legs)
        share = (times["stroke"] - times["strokeStart"]) / max(times["strokeEnd"] - times["strokeStart"], _STEP_SECONDS)
        for point, part in (("stroke", share), ("strokeEnd", 1), ("relax", 1), ("end", 1)):
            times[point] += added * part
    if "end" not in event.firm:
        metres = math.dist(hand.strokes[-1].points[-1], rest) / 100
        times["end"] += change("relax", "end", natural.retraction, bounds[1] - times["end"], metres)
    return replace(event, times=times)


def _stroke_metres(hand: Hand) -> float:
    return sum(math.dist(a, b) for stroke in hand.strokes for a, b in pairwise(stroke.points)) / 100
