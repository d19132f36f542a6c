"""The line that a hand leaves in the air."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from realizer.output.render import Line
from realizer.performance import Trail

HOLD_SECONDS = 0.7
"""The whole shape stays this long after its last stroke, unless another begins."""
FADE_SECONDS = 0.6
_SETTLED, _SETTLING_SECONDS = 0.7, 0.5
"""Fresh ink dims to this strength, which shows the direction of drawing."""


class Trails:
    def __init__(self, trails: Iterable[Trail]) -> None:
        strokes = defaultdict(list)
        for trail in trails:
            strokes[trail.event].append(trail)
        self._shapes = list(strokes.values())
        self._starts = np.array([min(trail.times[0] for trail in shape) for shape in self._shapes])
        ends = np.array([max(trail.times[-1] for trail in shape) for shape in self._shapes])
        following = [self._starts[self._starts >= end].min(initial=np.inf) for end in ends]
        self._gone = np.minimum(ends + HOLD_SECONDS, np.maximum(ends, np.subtract(following, 0.2))) + FADE_SECONDS

    def at(self, time: float) -> list[Line]:
        lines = []
        for index in np.flatnonzero((self._starts <= time) & (time < self._gone)):
            opacity = min(1.0, (self._gone[index] - time) / FADE_SECONDS)
            lines += [_drawn(trail, time, opacity) for trail in self._shapes[index] if trail.times[0] <= time]
        return lines


def _drawn(trail: Trail, time: float, opacity: float) -> Line:
    """The stroke so far, ending exactly where the hand is."""
    times = np.append(trail.times[trail.times <= time], min(time, trail.times[-1]))
    points = np.stack([np.interp(times, trail.times, axis) for axis in trail.points.T], axis=1)
    return points, opacity * (_SETTLED + (1 - _SETTLED) * np.exp((times - time) / _SETTLING_SECONDS))
