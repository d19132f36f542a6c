"""What a hand leaves in the air: a line after a fingertip, and a band after a palm that moulds."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from realizer.output.render import Line
from realizer.performance import Trail

HOLD_SECONDS = 0.7
"""The whole shape stays this long after its last stroke, unless another begins."""
FADE_SECONDS = 0.6
_SETTLED, _SETTLING_SECONDS = 0.7, 0.5
"""Fresh ink dims to this strength, which shows the direction of drawing."""
_BAND = ((0.12, 0.42), (0.24, 0.34), (0.36, 0.27), (0.48, 0.2), (0.6, 0.13))
"""The fainter lines of a band: each one's share of the way from the palm to the fingers, and its strength."""
_MEETING_METRES = 0.105
"""Two palms whose centres are this near lie side by side, and cover the surface between them."""
_LEAST_CONVERGENCE = 0.55
"""The cosine of the steepest slope at which two trails are carried on to a point. Steeper ones are joined level."""
_LEAST_STRAIGHTNESS = 0.985
"""The cosine of the turn that a trail may make near its end. One that turns more is round, and has no point."""


class Trails:
    def __init__(self, trails: Iterable[Trail]) -> None:
        strokes = defaultdict(list)
        for trail in trails:
            strokes[trail.event].append(trail)
        self._shapes = [[_closed(trail, shape) for trail in shape] for shape in strokes.values()]
        self._starts = np.array([min(trail.times[0] for trail in shape) for shape in self._shapes])
        ends = np.array([max(trail.times[-1] for trail in shape) for shape in self._shapes])
        following = [self._starts[self._starts >= end].min(initial=np.inf) for end in ends]
        self._gone = np.minimum(ends + HOLD_SECONDS, np.maximum(ends, np.subtract(following, 0.2))) + FADE_SECONDS

    def at(self, time: float) -> list[Line]:
        lines = []
        for index in np.flatnonzero((self._starts <= time) & (time < self._gone)):
            opacity = min(1.0, (self._gone[index] - time) / FADE_SECONDS)
            for trail in self._shapes[index]:
                if trail.times[0] <= time:
                    lines += _drawn(trail, time, opacity)
        return lines


def _closed(trail: Trail, shape: list[Trail]) -> Trail:
    """A palm's trail, carried on at either end to where it meets the other palm."""
    if trail.fingers is None:
        return trail
    times, points, fingers = trail.times, trail.points, trail.fingers
    others = [other for other in shape if other.side != trail.side and other.fingers is not None]
    for end, at in ((-1, len(times)), (0, 0)):
        carries_on = any(one.side == trail.side and np.isclose(one.times[-1 - end], times[end]) for one in shape)
        meeting = [other.points for other in others if np.isclose(other.times[end], times[end])]
        if meeting and not carries_on and np.linalg.norm(gap := meeting[0][end] - points[end]) < _MEETING_METRES:
            times = np.insert(times, at, times[end])
            own, other = (line[::-1] if end else line for line in (trail.points, meeting[0]))
            step = (_onwards(own, gap / 2) + gap + _onwards(other, -gap / 2)) / 2
            points, fingers = (np.insert(line, at, line[end] + step, axis=0) for line in (points, fingers))
    return replace(trail, times=times, points=points, fingers=fingers)


def _onwards(points: np.ndarray, to_middle: np.ndarray) -> np.ndarray:
    """From a line's first point to the middle: up its own slope if it is a roof's, to the ridge, and else level."""
    half_gap = np.linalg.norm(to_middle)
    away = np.linalg.norm(points - points[0], axis=1)
    heading, chord = (
        points[0] - points[np.argmax(away >= min(far, away.max()))] for far in (half_gap / 2, 4 * half_gap)
    )
    seen = heading[:2], chord[:2]
    if seen[0] @ seen[1] < _LEAST_STRAIGHTNESS * np.prod(np.linalg.norm(seen, axis=1)):
        return to_middle
    inwards = heading @ to_middle / max(half_gap**2, 1e-9)
    is_converging = inwards * half_gap > _LEAST_CONVERGENCE * np.linalg.norm(heading)
    return heading / inwards if is_converging and heading[1] > 0 else to_middle


def _drawn(trail: Trail, time: float, opacity: float) -> list[Line]:
    """The stroke so far, ending exactly where the hand is."""
    past = trail.times <= time
    times = np.append(trail.times[past], min(time, trail.times[-1]))
    strength = opacity * (_SETTLED + (1 - _SETTLED) * np.exp((times - time) / _SETTLING_SECONDS))

    def so_far(line: np.ndarray) -> np.ndarray:
        return np.vstack([line[past], [np.interp(times[-1], trail.times, axis) for axis in line.T]])

    points = so_far(trail.points)
    if trail.fingers is None:
        return [(points, strength)]
    across = so_far(trail.fingers) - points
    return [(points, strength), *((points + share * across, strength * faint) for share, faint in _BAND)]
