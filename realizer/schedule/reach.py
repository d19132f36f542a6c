"""Points that the hand cannot get to, found without solving any motion."""

import math

from realizer.schedule.cue import Cue
from schemas import Form, WarningType
from schemas.form import Vector
from schemas.space import intrusion, shortfall

_SHOULDER_GIVE = 2.0
"""Centimetres that the collar bone adds to the reach."""


def check_reach(cue: Cue, form: Form) -> None:
    """Warn once for each stroke, about its worst point."""
    points = [point for hand in form.hands for stroke in hand.strokes for point in stroke.points]
    if max(math.hypot(*point) for point in points) < 2:
        line = form.hands[0].strokes[0].line
        x, y, z = points[0]
        example = f"write {point_text((x * 100, y * 100, z * 100))} for {point_text(points[0])}"
        cue.drop(WarningType.CANNOT_CREATE_BEHAVIOR, f"its points look like metres, not centimetres; {example}", line)
        return
    for hand in form.hands:
        for stroke in hand.strokes:
            beyond, farthest = max((shortfall(point, hand.side, hand.grip(stroke)), point) for point in stroke.points)
            depth, deepest = max((intrusion(point), point) for point in stroke.points)
            if (beyond := beyond - _SHOULDER_GIVE) >= 0.5:
                fault = f"{point_text(farthest)} is {beyond:.0f} cm beyond the {hand.side.lower()} hand's reach"
            elif depth >= 0.5:
                fault = f"{point_text(deepest)} is {depth:.0f} cm inside the body"
            else:
                continue
            cue.warn(WarningType.OUT_OF_REACH, f"{fault}; the hand goes as near as it can", stroke.line)


def point_text(point: Vector) -> str:
    return ",".join(f"{round(value, 2):g}" for value in point)
