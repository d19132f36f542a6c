"""The length and direction of something long and thin."""

import numpy as np

from planner.gestures.forms.manner import Depiction, Manner, hands_in
from planner.gestures.forms.sketch import Sketch
from planner.gestures.forms.stage import Stage, both_hands, in_order
from planner.scene.measure.curves import Points, rotated
from schemas.form import Form, Grip, Hand, Stroke

SPAN = 72.0
HAND_GAP = 14.0
"""Centimetres between the palms' centres as they start."""
LEAST_LENGTH = 24.0
THICK = 0.14
"""A thing wider than this share of its length is held in cupped hands, and a thinner one is pinched."""
STEEP = 55.0


def extent(ends: Points, width: float, manner: Manner) -> Depiction:
    """Both hands take hold of its middle and slide apart to its ends. One hand alone draws it as a line."""
    ends = _straightened(ends)
    dx, dy = ends[1] - ends[0]
    slope = np.degrees(np.arctan2(abs(dy), abs(dx)))
    if both_hands(manner) and (manner.size or SPAN) >= LEAST_LENGTH:
        form = _slide(ends, "CUP" if width > THICK * np.hypot(dx, dy) else "PINCH", slope > STEEP, manner)
    else:
        form = Sketch([ends[::-1] if slope > STEEP and dy > 0 else ends]).traced(manner)
    lie = "level" if slope < 15 else "upright" if slope > 75 else "slanting"
    return Depiction("EXTENT", form, f"long and {lie}, drawn out with {hands_in(form)}")


def _slide(ends: Points, shape: str, steep: bool, manner: Manner) -> Form:
    grip = Grip(shape=shape, palm="IN" if steep else "DOWN")
    middle = ends.mean(axis=0)
    stage = Stage.fit([np.array([middle, end]) for end in ends], grip, manner, SPAN)
    share = min(HAND_GAP / stage.scale / float(np.linalg.norm(ends[1] - ends[0])), 0.8)
    hands = [
        Hand(
            side, (Stroke(stage.points(np.array([middle + (end - middle) * share, end]))),), shape=shape, palm=grip.palm
        )
        for side, end in zip(stage.sides, ends, strict=True)
    ]
    return Form(in_order(*hands), together=True)


def _straightened(ends: Points) -> Points:
    """From left to right, and level or upright if it is within three degrees of that."""
    dx, dy = ends[1] - ends[0]
    tilt = (np.degrees(np.arctan2(dy, dx)) + 45) % 90 - 45
    ends = np.round(rotated(ends, -tilt), 6) if abs(tilt) <= 3 else ends
    return ends[np.lexsort(ends.T[::-1])]
