"""Where something goes. Each path also moves across or up, since the listener hardly sees a move towards them."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from planner.forms.manner import Depiction, Manner, hands_in
from planner.forms.movements import INWARDS, mirrored_pair, one_hand, pair, right, side_towards
from planner.forms.named import facing_the_listener
from planner.forms.pen import Run
from planner.forms.sketch import Sketch
from planner.forms.stage import rounded
from schemas.form import Vector

_FINGER_UP: Vector = (0.35, 0.8, 0.5)
_TREND_STEPS = {"up": [-1.0], "down": [1.0], "across": [0.0], "over": [-1.0, 1.0], "winding": [-0.6, 0.6, -0.6, 0.6]}
"""For each path that a graph can take: how far down it goes in each step to the right."""
_TREND_STEP_WIDTH, _TREND_SPAN = 0.65, 46.0
"""A step's width as a share of a full rise, and the centimetres of the longer side of them all."""


def _circuit(turns: float, radius: float, bottom: float, climb: float, tilt: float) -> list[Vector]:
    """Round an upright axis. Its far side is raised by `tilt`, so that the listener sees an ellipse and no line."""
    angles = [math.pi / 2 * step for step in range(round(4 * turns) + 1)]
    return [
        rounded(
            (
                -14 - radius * math.cos(angle),
                bottom + climb * angle / angles[-1] - tilt * math.sin(angle),
                43 + radius * 0.45 * math.sin(angle),
            )
        )
        for angle in angles
    ]


_ONE_HANDED = {
    "up": right("FLAT", (-17, -31, 35), (-23, -12, 40), (-27, 11, 38), palm=INWARDS, fingers="UP FORWARD", smooth=True),
    "down": right("FLAT", (-28, 1, 33), (-25, -12, 39), (-22, -36, 35), palm="DOWN IN", fingers="FORWARD", smooth=True),
    "around": right("POINT", *_circuit(1.25, 19, -10, 0, 6), fingers=_FINGER_UP, smooth=True),
    "spiral": right("POINT", *_circuit(2, 11, -22, 32, 3), fingers=_FINGER_UP, smooth=True),
    "over": right("CUP", (4, -24, 35), (-17, -2, 39), (-41, -24, 33), palm="DOWN", smooth=True),
    "winding": right(
        "FLAT", (-20, -32, 32), (-34, -21, 35), (-12, -11, 38), (-33, -1, 40), (-22, 7, 42), palm=INWARDS, smooth=True
    ),
    "ahead": right("FLAT", (-33, 3, 22), (-28, 1, 38), (-17, -9, 50), palm=INWARDS, fingers="FORWARD UP", smooth=True),
    "back": right("CUP", (-33, -16, 46), (-15, -10, 25), palm="BACK UP"),
    "swinging": right("FLAT", (-38, -12, 34), (-6, -14, 38), (-38, -12, 34), (-8, -14, 38), palm=INWARDS),
}
_ACROSS = right("FLAT", (8, -15, 35), (-18, -12, 41), (-47, -15, 32), palm="DOWN", smooth=True)
_TURN = right("FLAT", (-13, -17, 28), (-22, -12, 41), (-50, -9, 34), palm="FORWARD IN", fingers="OUT", smooth=True)
_MIRRORED = {
    "apart": right("OPEN", (-8, -17, 35), (-40, -13, 33), palm="FORWARD IN"),
    "together": right("FLAT", (-36, -15, 33), (-6, -16, 36), palm="IN", fingers="FORWARD UP"),
}
_THROUGH = right("FLAT", (-33, -21, 25), (-4, -20, 45), palm="IN", fingers="FORWARD IN")
_OPENING = right("CUP", (-1, -8, 36), palm="DOWN", fingers="IN FORWARD")

PATHS = (*_ONE_HANDED, "across", "left", "right", "through", *_MIRRORED)
TRENDS = tuple(_TREND_STEPS)


def path(name: str, manner: Manner) -> Depiction:
    """One of `PATHS`. Across goes from left to right, as the picture is read."""
    if name in _MIRRORED:
        form = mirrored_pair(_MIRRORED[name])
    elif name == "through":
        form = one_hand(_THROUGH, manner) if manner.hand else pair(_THROUGH, _OPENING)
    elif name == "across":
        form = one_hand(_ACROSS, manner, manner.hand or side_towards("right", manner))
    elif name in ("left", "right"):
        form = one_hand(_TURN, manner, side_towards(name, manner))
    else:
        form = one_hand(_ONE_HANDED[name], manner)
    return Depiction("PATH", form, f"a path {name}, with {hands_in(form)}")


def trend(names: Sequence[str], manner: Manner) -> Depiction:
    """A graph that takes each of those `TRENDS` in turn: one stroke, from the listener's left to their right."""
    heights = np.cumsum([0.0, *(step for name in names for step in _TREND_STEPS[name])])
    line = np.column_stack([_TREND_STEP_WIDTH * np.arange(len(heights)), heights])
    sketch = Sketch.from_lines([Run(line, smooth=False)])
    form = sketch.traced(replace(facing_the_listener(manner), size=_TREND_SPAN, place=None))
    return Depiction("PATH", form, f"a graph that goes {' and '.join(names)}, with {hands_in(form)}")
