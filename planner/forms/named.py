"""Shapes that the words give: a named figure, or what a class of thing is like."""

import math
from dataclasses import replace

import numpy as np

from planner.forms.extents import extent
from planner.forms.fitting import proportioned
from planner.forms.grips import Touch
from planner.forms.manner import Depiction, Manner
from planner.forms.outlines import clean
from planner.forms.pen import densified
from planner.forms.prototypes import Prototype, named_prototype, prototype_of
from planner.forms.sketch import Sketch
from planner.forms.techniques import performed, sketched, with_article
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
_BAR_WIDTH = 0.1
_PIXELS = 100
"""Silhouettes are measured in pixels, of which these shapes would have only one or two."""

_SOLIDS = (
    "ball",
    "box",
    "bowl",
    "column",
    "pointed",
    "pointed arch",
    "pyramid",
    "roof",
    "ring",
    "dome",
    "cone",
    "cylinder",
)
"""Prototypes. The paper's way draws the last three as flat outlines."""
_SAID_OF = {
    "circle": {"ball": "ball", "fruit": "ball", "dome": "dome", "roof": "dome", "mountain": "dome", "arch": "arch"},
    "square": {"box": "box"},
    "rectangle": {"box": "box"},
    "triangle": {"roof": "roof", "mountain": "roof", "pyramid": "pyramid"},
    "pointed": {"arch": "pointed arch", "window": "pointed arch", "door": "pointed arch", "roof": "roof"},
    "curve": {"roof": "dome", "dome": "dome"},
    "arch": {"roof": "dome"},
    "slant": {"roof": "slope", "slope": "slope", "mountain": "slope", "level": "slope"},
}
"""For a name, and the class of thing that it is said of, the prototype that is meant: a round roof is a dome."""
_PLANES = ("roof", "table", "level", "slope", "mountain", "bed")
"""Classes whose being level is shown with flat hands."""
_ASPECTS = {"oval": (1.25, 2.5), "rectangle": (1.25, 3.0), "triangle": (1.0, 2.2), "diamond": (1.0, 2.0)}
"""Figures whose proportions a picture may give, with the least and the most that the longer side is of the shorter."""

SHAPES = tuple(dict.fromkeys((*_OUTLINES, *_LINES, *_BARS, *_SOLIDS)))


def named_shape(name: str, manner: Manner, noun: str = "", aspect: float | None = None) -> Depiction:
    """One of `SHAPES`. The `noun` that it is said of picks the technique, and `aspect` is its width over its height."""
    kind = prototype_of(noun) if noun and manner.parts else None
    if solid := _solid(name, kind, manner):
        return performed(proportioned(solid, aspect) if aspect and solid.name != "ball" else solid, manner)
    if name in _BARS:
        is_plane = name == "level" or (kind is not None and kind.name in _PLANES)
        return extent(_BARS[name], _BAR_WIDTH, manner, flat=manner.parts and is_plane)
    if name in _LINES:
        sketch = Sketch.from_lines(*map(densified, _LINES[name]))
    else:
        sketch = clean(_with_aspect(name, aspect) * _PIXELS, manner)
        if name == "oval" and kind and kind.name in ("ball", "fruit") and len(sketch.passages[0].curves) == 2:
            sketch = sketch.touched(Touch.CUPPED)
    return sketched(with_article(name), sketch, manner, math.inf)  # Without its points, a star is no star.


def typical_shape(noun: str, manner: Manner) -> Depiction | None:
    """What things of that class are like, where no picture shows this one. `None` if the class is unknown."""
    if (prototype := prototype_of(noun)) is None:
        return None
    return performed(prototype, facing_the_listener(manner) if prototype.mask == "graph" else manner)


def facing_the_listener(manner: Manner) -> Manner:
    """For a graph, which is read from the listener's left, whoever the picture is drawn for."""
    return replace(manner, viewpoint="listener")


def _solid(name: str, kind: Prototype | None, manner: Manner) -> Prototype | None:
    if kind and (meant := _SAID_OF.get(name, {}).get(kind.name)):
        return named_prototype(meant)
    if kind and name == "circle" and kind.name in ("ring", "wheel", "bowl", "cylinder", "cake"):
        return kind  # It is round already, and in depth.
    if name in _SOLIDS and (manner.parts or name not in _OUTLINES):
        return named_prototype("point" if name == "pointed" else name)
    return None


def _with_aspect(name: str, aspect: float | None) -> Points:
    outline = _OUTLINES[name]
    if aspect is None or name not in _ASPECTS:
        return outline
    ratio = np.clip(max(aspect, 1 / aspect), *_ASPECTS[name])
    return outline / np.ptp(outline, axis=0) * ((ratio, 1) if aspect >= 1 else (1, ratio))
