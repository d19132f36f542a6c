"""How big a thing is, as the gap between two parallel palms."""

from dataclasses import replace

import numpy as np

from planner.forms.manner import Depiction, Manner
from planner.forms.places import corners
from planner.forms.stage import (
    COMFORT,
    HIGH,
    HOME,
    PALM_Z,
    in_order,
    rounded,
    side_for,
    spot,
)
from planner.scene.measure.axes import elongation
from planner.scene.measure.curves import Points
from planner.scene.measure.silhouette import Silhouette
from planner.scene.thing import Thing
from schemas.form import Direction, Form, Hand, Stroke
from schemas.space import shortfall, sign

SIZES = {"tiny": 7.0, "small": 15.0, "medium": 28.0, "large": 46.0, "huge": 64.0}
"""Centimetres."""
WHOLE_PICTURE = 64.0
COMPRESSION = 0.8
"""Most things fill a small share of their picture. This power of the share spreads them over the hands' range."""
LEAST_GAP, WIDEST, TALLEST = 7.0, 96.0, 64.0
LOWEST = -33.0
"""The lower palm of a height, at the waist."""
ASLANT = 0.35
"""The sine of the angle from the level or the upright, under which a size is shown straight."""
LEAST_ELONGATION = 1.5
"""A rounder thing has no long axis of its own."""
BESIDE_THE_FACE, TALL_GAP, LOWER_ASIDE = 19.0, 40.0, 3.0
"""Centimetres: the x of a palm above the chin; and, past this gap, the farthest that the lower palm follows it."""
BEFORE_THE_CHEST = 10.0
"""Centimetres to its own side, within which a level palm turns its fingers inwards."""
CENTRES = (-22.0, -26.0), (22.0, -6.0)
"""The corners of the region in which both hands can show a size at its place."""
_LEVEL, _UPRIGHT = np.array([1.0, 0.0]), np.array([0.0, 1.0])


def size(what: Thing | float, axis: str | None, manner: Manner) -> Depiction:
    """Of a thing, or of so many centimetres. `axis` is `wide`, `tall`, `long`, or `None` for a thing's longer side."""
    gap, along = _measured(what, axis) if isinstance(what, Thing) else (what, _UPRIGHT if axis == "tall" else _LEVEL)
    upright = abs(along[0]) < ASLANT
    gap = round(min(max(gap, LEAST_GAP), WIDEST if along[1] == 0 else TALLEST))
    if manner.hand:
        form = _one_handed(gap, upright, manner.hand)
    else:
        form = _two_handed(gap, _UPRIGHT if upright else along * (manner.rightwards, -1), manner)
    depiction = Depiction("SIZE", form, f"shown {gap} cm {axis or ('tall' if upright else 'wide')}")
    return depiction.of([what]) if isinstance(what, Thing) else depiction


def _measured(thing: Thing, axis: str | None) -> tuple[float, Points]:
    """The gap, and its direction in the picture. All things and axes of a picture share one scale, so sizes compare."""
    if axis == "long" and (long_axis := elongation(Silhouette.from_mask(thing.mask))).ratio > LEAST_ELONGATION:
        vector = long_axis.ends[1] - long_axis.ends[0]
    else:
        width, height = np.ptp(corners(thing), axis=0)
        vector = _UPRIGHT * height if axis == "tall" or (axis != "wide" and height > width) else _LEVEL * width
    length = float(np.linalg.norm(vector))
    gap = WHOLE_PICTURE * (length / max(thing.mask.shape)) ** COMPRESSION
    return gap, _LEVEL if abs(vector[1]) < ASLANT * length else vector / length


def _two_handed(gap: float, along: Points, manner: Manner) -> Form:
    """At its place, or as near to that as both hands reach."""
    wanted = HOME if manner.place is None else np.clip(spot(manner.place, manner), *CENTRES)
    for share in np.linspace(0, 1, 11):
        hands = _palms(gap, along, wanted + (HOME - wanted) * share, side_for(manner))
        if all(shortfall(hand.strokes[0].points[0], hand.side, hand) <= -COMFORT for hand in hands):
            break
    return Form(in_order(*hands), together=True)


def _palms(gap: float, along: Points, centre: Points, upper: str) -> list[Hand]:
    rise = gap * abs(along[1])
    x, y = centre[0], max(min(centre[1], HIGH[1] - rise / 2), LOWEST + rise / 2)
    if along[0] == 0:
        lower = "LEFT" if upper == "RIGHT" else "RIGHT"
        # Above the chin, the upper hand goes beside the face, and the lower follows as far as it can.
        top = max(sign(upper) * x, BESIDE_THE_FACE) * sign(upper) if y + rise / 2 > HIGH[1] else x
        bottom = sign(upper) * min(sign(upper) * top, LOWER_ASIDE) if rise > TALL_GAP else x
        return [_palm(upper, top, y + rise / 2, "DOWN"), _palm(lower, bottom, y - rise / 2, "UP")]
    hands = []
    for side in ("RIGHT", "LEFT"):
        dx, dy = along * sign(side) * np.sign(along[0])
        facing: Direction = (round(-dx, 2), round(-dy, 2), 0.0) if dy else "IN"
        hands.append(_palm(side, x + dx * gap / 2, y + dy * gap / 2, facing))
    return hands


def _palm(side: str, x: float, y: float, facing: Direction) -> Hand:
    fingers = "FORWARD IN" if facing in ("UP", "DOWN") and sign(side) * x < BEFORE_THE_CHEST else "FORWARD"
    return Hand(side, (Stroke((rounded((x, y, PALM_Z)),)),), shape="FLAT", palm=facing, fingers=fingers)


def _one_handed(gap: float, upright: bool, side: str) -> Form:
    """A pinch for something tiny. Otherwise a flat hand marks one end, and moves to the other."""
    x, y = sign(side) * 20.0, HOME[1]
    if gap <= SIZES["tiny"]:
        return Form((Hand(side, (Stroke((rounded((x, y + 6, PALM_Z)),)),), shape="PINCH", palm="IN"),))
    if upright:
        y = max(y - gap / 2, LOWEST)
        first, last = _palm(side, x, y, "DOWN"), _palm(side, x, y + gap, "DOWN")
    else:
        half = sign(side) * min(gap, TALLEST) / 2
        first, last = _palm(side, x - half, y, "IN"), _palm(side, x + half, y, "IN")
    return Form((replace(last, strokes=(Stroke(first.strokes[0].points + last.strokes[0].points),)),))
