"""Which instances of a noun a phrase means: "the left tower", "the biggest window"."""

import math
from collections.abc import Callable, Sequence

from planner.language.phrase import INSIDE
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


_SCALES: list[tuple[Key, str, str]] = [
    (
        _bulk,
        "big bigger biggest large larger largest huge giant main",
        "small smaller smallest little tiny tiniest baby",
    ),
    (_height, "tall taller tallest", "short shorter shortest"),
    (_width, "wide wider widest broad broadest thick thickest", "narrow narrower narrowest thin thinner thinnest"),
    (_length, "long longer longest", ""),
    (_y, "lowest", "higher highest"),
    # What stands nearer the camera has its foot lower in the picture.
    (lambda thing: thing.box[3], "near nearer nearest closer closest front", "farther farthest furthest distant rear"),
]
_ORDINALS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "sixth": 5, "last": -1}


def has_scale(words: Sequence[str]) -> bool:
    return any(word in f"{more} {less}".split() for _, more, less in _SCALES for word in words)


def by_scale(things: list[Thing], words: Sequence[str], plural: bool) -> list[Thing]:
    """The biggest, the shortest, the nearest."""
    for key, more, less in _SCALES:
        direction = bool(set(more.split()) & set(words)) - bool(set(less.split()) & set(words))
        if direction and things:
            things = _foremost(things, {thing: direction * key(thing) for thing in things}, plural, words)
    return things


def by_place(things: list[Thing], place: str, words: Sequence[str], plural: bool) -> list[Thing]:
    """`place` is such as "left" or "top right", in the picture."""
    across = ("right" in place) - ("left" in place)
    down = ("bottom" in place) - ("top" in place)
    if across or down:
        return _foremost(things, {thing: across * _x(thing) + down * _y(thing) for thing in things}, plural, words)
    middle = sum(map(_x, things)) / len(things), sum(map(_y, things)) / len(things)
    return _foremost(things, {thing: -math.dist((_x(thing), _y(thing)), middle) for thing in things}, plural, ())


def by_order(things: list[Thing], words: Sequence[str]) -> list[Thing]:
    """ "The second window" counts from the left."""
    counted = len(things) > 1 and any(word in _ORDINALS for word in words)
    return by_place(things, "left", words, plural=False) if counted else things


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


def _foremost(things: list[Thing], scores: dict[Thing, float], plural: bool, words: Sequence[str]) -> list[Thing]:
    ranked = sorted(things, key=lambda thing: -scores[thing])
    if plural:
        best, worst = scores[ranked[0]], scores[ranked[-1]]
        alike = best - worst < min(map(_length, things)) / 3
        return [thing for thing in things if alike or scores[thing] >= (best + worst) / 2]
    rank = next((_ORDINALS[word] for word in words if word in _ORDINALS), 0)
    return ranked[rank : rank + 1 or None]
