"""Shapes that the words name, drawn clean."""

import math

import numpy as np

from planner.forms.extents import extent
from planner.forms.manner import Depiction, Manner, hands_in
from planner.forms.outlines import clean
from planner.forms.pen import densified
from planner.forms.sketch import Sketch
from planner.scene.measure.curves import Points, from_complex


def _arc(start: float, stop: float, radius: float | np.ndarray = 1.0, count: int = 73) -> Points:
    """Degrees are clockwise from the top."""
    return from_complex(-1j * radius * np.exp(1j * np.radians(np.linspace(start, stop, count))))


def _regular(corners: int, start: float = 0.0) -> Points:
    return _arc(start, start + 360, count=corners + 1)[:-1]


def _path(*pieces: Points | tuple[float, float]) -> Points:
    return np.vstack(pieces).astype(float)


def _mirrored(right_half: Points) -> Points:
    return np.vstack([right_half, right_half[::-1] * (-1, 1)])


_OUTLINES = {
    "circle": _regular(72),
    "oval": _regular(72) * (1.5, 1),
    "square": _regular(4, 45),
    "rectangle": _regular(4, 45) * (1.6, 1),
    "triangle": _regular(3),
    "diamond": _regular(4) * (0.7, 1),
    "pentagon": _regular(5),
    "hexagon": _regular(6, 30),
    "octagon": _regular(8, 22.5),
    "star": _regular(10) * np.resize([1, 0.4], 10)[:, None],
    "heart": _mirrored(_path(_arc(-70, 135, 0.5) + np.array([0.47, 0]), (0, 1.25))),
    "dome": _arc(-90, 90),
    "cone": _path((0, -2.2), _arc(90, 270) * (1, 0.35)),
    "cylinder": _path(_arc(-90, 90) * (1, 0.35), _arc(90, 270) * (1, 0.35) + (0, 2.4)),
    "crescent": _path(_arc(150, 390), _arc(353, 187, 0.87) + np.array([0.6, 0])),
}
_CREST = _arc(-70, 70) - _arc(-70, 70)[0]
_LINES = {
    "cross": [_path((0, -1), (0, 1)), _path((-1, 0), (1, 0))],
    "arch": [_path((-1, 1), _arc(-90, 90), (1, 1))],
    "curve": [_arc(-65, 65)],
    "bend": [_path((0, 2), (0, 0.9), (0.7, 0))],
    "wave": [_path(*((_CREST + step * _CREST[-1]) * (1, (-1) ** step) for step in range(4)))],
    "zigzag": [_path((0, 1.5), (1, 0), (2, 1.5), (3, 0), (4, 1.5), (5, 0))],
    "spiral": [_arc(0, 720, np.linspace(1, 0.2, 145), 145)],
    "L": [_path((0, 0), (0, 1.5), (1, 1.5))],
    "S": [_path(_arc(60, -180), _arc(0, 240) + np.array([0, 2])) * (1.2, 1)],
    "T": [_path((-1, 0), (1, 0)), _path((0, 0), (0, 2))],
    "U": [_path((-1, -1.4), _arc(270, 90), (1, -1.4))],
    "V": [_path((-1, 0), (0, 2), (1, 0))],
}
_BARS = {
    "level": _path((0, 0), (1, 0)),
    "long": _path((0, 0), (1, 0)),
    "tall": _path((0, 0), (0, 1)),
    "slant": _path((0, 1), (0.7, 0)),
}
_PIXELS = 100
"""Silhouettes are measured in pixels, of which these shapes would have only one or two."""

SHAPES = (*_OUTLINES, *_LINES, *_BARS)


def named_shape(name: str, manner: Manner) -> Depiction:
    """One of `SHAPES`."""
    if name in _BARS:
        return extent(_BARS[name], 0.1, manner)
    if name in _LINES:
        sketch = Sketch.from_lines(*map(densified, _LINES[name]))
    else:
        sketch = clean(_OUTLINES[name] * _PIXELS, manner)
    form = sketch.traced(manner, math.inf)  # without its points, a star is no star
    article = "an" if name[0] in "aoLS" else "a"
    return Depiction("TRACE", form, f"{article} {name}, traced with {hands_in(form)}")
