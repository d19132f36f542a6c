"""The form of a hand that points at places beyond it, such as those on a screen."""

import math
from collections.abc import Sequence

from schemas.form import Form, Hand, Stroke, Vector
from schemas.space import sign

_ORIGIN = (14.0, -12.0, 12.0)
"""From here a left hand points, in front of the chest and below the shoulder, so that its elbow can hang."""
_LEAST_REACH, _MOST_REACH, _REACH_SHARE = 36.0, 61.0, 0.15
"""Centimetres from there to the fingertip. The elbow opens for a further place, or all in a row would look alike."""
_STANDOFF = 12.0
"""The fingertip stays this far short of a place, so as not to hide it."""


def pointing_form(paths: Sequence[Sequence[Vector]], *, smooth: bool = False) -> Form:
    """The nearer hand points along each path of places in turn. A path of one place is a hold."""
    side = "LEFT" if sum(x for path in paths for x, _, _ in path) > 0 else "RIGHT"
    strokes = tuple(
        Stroke(tuple(_fingertip(place, side) for place in path), smooth=smooth, at=tuple(path)) for path in paths
    )
    return Form((Hand(side, strokes, shape="POINT"),))


def _fingertip(place: Vector, side: str) -> Vector:
    origin = (sign(side) * _ORIGIN[0], *_ORIGIN[1:])
    distance = max(math.dist(origin, place), 2 * _STANDOFF)
    share = min(_LEAST_REACH + _REACH_SHARE * distance, _MOST_REACH, distance - _STANDOFF) / distance
    x, y, z = (round(start + share * (end - start), 1) for start, end in zip(origin, place, strict=True))
    return (x, y, z)
