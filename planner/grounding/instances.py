"""Which instances of a noun a phrase means: "the left tower", "the biggest window"."""

import math
from collections.abc import Callable, Sequence

from planner.ideas import INSIDE, Measure, Selection
from planner.scene import Thing

Key = Callable[[Thing], float]
"""The instance that scores highest is the one meant."""


def _x(thing: Thing) -> float:
    return (thing.box[0] + thing.box[2]) / 2


def _y(thing: Thing) -> float:
    return (thing.box[1] + thing.box[3]) / 2


def _width(thing: Thing) -> float:
    return thing.box[2] - thing.box[0]


def _height(thing: Thing) -> float:
    return thing.box[3] - thing.box[1]


def _length(thing: Thing) -> float:
    return max(_width(thing), _height(thing))


def _bulk(thing: Thing) -> float:
    return math.sqrt(thing.mask.sum())


_MEASURES: dict[Measure, Key] = {
    "bulk": _bulk,
    "height": _height,
    "width": _width,
    "length": _length,
    "lowness": _y,
    "nearness": lambda thing: thing.box[3],  # What stands nearer the camera has its foot lower in the picture.
}


def by_measure(things: list[Thing], selection: Selection, plural: bool) -> list[Thing]:
    """The biggest, the shortest, the nearest."""
    for measure, direction in selection.extremes:
        if things:
            scores = {thing: direction * _MEASURES[measure](thing) for thing in things}
            things = _foremost(things, scores, plural, selection.rank)
    return things


def by_place(things: list[Thing], place: str, rank: int | None, plural: bool) -> list[Thing]:
    """`place` is such as "left" or "top right", in the picture."""
    across = ("right" in place) - ("left" in place)
    down = ("bottom" in place) - ("top" in place)
    if across or down:
        return _foremost(things, {thing: across * _x(thing) + down * _y(thing) for thing in things}, plural, rank)
    middle = sum(map(_x, things)) / len(things), sum(map(_y, things)) / len(things)
    return _foremost(things, {thing: -math.dist((_x(thing), _y(thing)), middle) for thing in things}, plural, None)


def by_rank(things: list[Thing], rank: int | None) -> list[Thing]:
    """ "The second window" counts from the left."""
    return by_place(things, "left", rank, plural=False) if len(things) > 1 and rank is not None else things


def by_landmark(things: list[Thing], relation: str, landmarks: Sequence[Thing], plural: bool) -> list[Thing]:
    """Those on that side of a landmark, or in, on or near it; the nearest first."""
    across = (relation == "right") - (relation == "left")
    down = (relation == "bottom") - (relation == "top")
    gaps = {}
    for thing in things:
        beside = [
            landmark
            for landmark in landmarks
            if landmark is not thing and across * (_x(thing) - _x(landmark)) + down * (_y(thing) - _y(landmark)) >= 0
        ]
        if beside:
            gaps[thing] = min(_gap(thing, landmark) for landmark in beside)
    ranked = sorted(gaps, key=gaps.__getitem__)
    if relation == INSIDE and (touching := [thing for thing in things if gaps.get(thing) == 0]):
        return touching
    if plural and ranked and not (across or down):
        return [thing for thing in ranked if gaps[thing] <= (gaps[ranked[0]] + gaps[ranked[-1]]) / 2 + _length(thing)]
    return ranked if plural else ranked[:1]


def _gap(thing: Thing, landmark: Thing) -> float:
    """The distance between their boxes."""
    x0, y0, x1, y1 = landmark.box
    across = max(x0 - thing.box[2], thing.box[0] - x1, 0)
    down = max(y0 - thing.box[3], thing.box[1] - y1, 0)
    return math.hypot(across, down)


def _foremost(things: list[Thing], scores: dict[Thing, float], plural: bool, rank: int | None) -> list[Thing]:
    ranked = sorted(things, key=lambda thing: -scores[thing])
    if plural:
        best, worst = scores[ranked[0]], scores[ranked[-1]]
        alike = best - worst < min(map(_length, things)) / 3
        return [thing for thing in things if alike or scores[thing] >= (best + worst) / 2]
    rank = rank or 0
    return ranked[rank : rank + 1 or None]
