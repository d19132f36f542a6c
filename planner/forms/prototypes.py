"""What a class of thing is like. `prototypes.toml` has the classes, and WordNet says which nouns belong to each."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files

import numpy as np

from planner.forms.grips import Touch
from planner.forms.pen import Run
from planner.forms.sketch import Curve, Passage, points_of
from planner.language import nouns
from planner.scene.measure.curves import Points

ARC_STEP_DEGREES = 30
_STEP = re.compile(r"\((?P<curve>[^)]*)\)|arc:(?P<arc>\S+)|(?P<point>[^\s()]+)")


@dataclass(frozen=True, eq=False)
class Prototype:
    name: str
    passages: list[Passage]
    """The first is its body, and the rest are what characterises it."""
    mask: str = "proportions"
    """What is taken from the picture. `planner.forms.fitting` has the choices."""
    stretch: float = 1.3
    """The factor by which its width over its height may follow the picture's."""
    marks: list[Passage] = field(default_factory=list)
    """The little that is added to a thing's own outline to show its class, placed as on its own body."""

    @property
    def body(self) -> Points:
        return ink(self.passages[:1])

    @property
    def aspect(self) -> float:
        width, height = np.ptp(ink(self.passages), axis=0)
        return float(width / height)

    def transformed(self, matrix: Points) -> "Prototype":
        """With x and y multiplied by a 2 by 2 matrix. If that reflects it, the two hands change places."""
        full = np.eye(3)
        full[:2, :2] = matrix

        def moved(curve: Curve | None) -> Curve | None:
            if isinstance(curve, list):
                return [Run(run.points @ full.T, run.smooth) for run in curve]
            return None if curve is None else curve @ matrix.T

        order = -1 if matrix[0, 0] < 0 else 1
        passages, marks = (
            [replace(one, curves=tuple(map(moved, one.curves))[::order]) for one in own]
            for own in (self.passages, self.marks)
        )
        return replace(self, passages=passages, marks=marks)

    def mapped(self, change: Callable[[Points], Points]) -> "Prototype":
        """With the (N, 3) points of each stroke changed, in any way that keeps x = 0 where it is."""
        return replace(self, passages=[one.mapped(change) for one in self.passages])


def prototype_of(noun: str) -> Prototype | None:
    """That of the nearest class: "poodle" is a quadruped, "taxi" a car, and "coffee mug" a cup."""
    _, by_kind, by_noun = _table()
    noun = noun.lower()
    for name in (noun, nouns.singular(noun), nouns.head(nouns.singular(noun))):
        if name in by_noun or name in by_kind:
            return by_noun.get(name) or by_kind[name]
    related = [*nouns.synonyms(name), *nouns.hypernyms(name)]
    return next((by_kind[kind] for kind in related if kind in by_kind), None)


def is_graph(noun: str) -> bool:
    """Whether it may name a plotted line. Unlike a road, a "line" or a "curve" that rises is read as one."""
    prototype = prototype_of(noun)
    return nouns.head(noun.lower()) in ("line", "curve") or (prototype is not None and prototype.mask == "graph")


def named_prototype(name: str) -> Prototype:
    return _table()[0][name]


def ink(passages: list[Passage]) -> Points:
    """The x and y of all their points."""
    return np.vstack([points_of(curve) for one in passages for curve in one.curves if curve is not None])[:, :2]


def by_nearer_hand(curve: Curve) -> Passage:
    """For the finger on that side of x = 0, while the other hand keeps hold of the thing."""
    return Passage((curve, None) if points_of(curve)[:, 0].mean() < 0 else (None, curve))


@cache
def _table() -> tuple[dict[str, Prototype], dict[str, Prototype | None], dict[str, Prototype]]:
    """By name, by each noun whose kinds belong too, and by each noun that belongs alone."""
    classes = tomllib.loads(files(__package__).joinpath("prototypes.toml").read_text("utf-8"))
    by_name: dict[str, Prototype] = {}
    by_kind: dict[str, Prototype | None] = dict.fromkeys(classes.pop("unlike"))
    by_noun: dict[str, Prototype] = {}
    for name, fields in classes.items():
        kinds, own, lines = fields.pop("kinds", ()), fields.pop("nouns", ()), fields.pop("lines")
        one_handed = all(line.split()[1] == "one" for line in lines)
        passages = [_passage(line, one_handed) for line in lines]
        marks = [_passage(line, one_handed) for line in fields.pop("marks", lines[1:])]
        by_name[name] = prototype = Prototype(name, passages, marks=marks, **fields)
        by_kind |= dict.fromkeys(kinds, prototype)
        by_noun |= dict.fromkeys(own, prototype)
    return by_name, by_kind, by_noun


def _passage(line: str, one_handed: bool) -> Passage:
    touch, hands, paths = line.split(maxsplit=2)
    curves: list[Curve] = [_runs(path) for path in paths.split("&")]
    if hands == "both":
        passage = Passage.from_half(curves[0])
    elif hands == "pair" or one_handed:
        passage = Passage(tuple(curves))
    else:
        passage = by_nearer_hand(curves[0])
    return replace(passage, touch=Touch[touch.upper()])


def _runs(path: str) -> list[Run]:
    """Each carries on from the last."""
    runs: list[Run] = []
    last = np.empty((0, 3))
    for step in _STEP.finditer(path):
        smooth = not step["point"]
        if step["arc"]:
            points = arc(*map(float, step["arc"].split(",")))[len(last) :]
        else:
            points = np.array([_point(text) for text in (step["curve"] or step["point"]).split()])
        if runs and not smooth and not runs[-1].smooth:
            runs[-1] = Run(np.vstack([runs[-1].points, points]), False)
        elif len(last) + len(points) > 1:
            runs.append(Run(np.vstack([last, points]), smooth))
        last = points[-1:]
    return runs


def _point(text: str) -> list[float]:
    return [*map(float, text.split(",")), 0.0][:3]


def arc(
    x: float,
    y: float,
    width: float,
    height: float,
    start: float,
    stop: float,
    depth: float = 0.0,
    step_degrees: float = ARC_STEP_DEGREES,
) -> Points:
    """(N, 3): part of an ellipse with those radii, in degrees clockwise from its top. With a depth it lies back."""
    angles = np.radians(np.linspace(start, stop, 1 + max(3, round(abs(stop - start) / step_degrees))))
    sines, cosines = np.round([np.sin(angles), np.cos(angles)], 9)
    return np.column_stack([x + width * sines, y - height * cosines, -depth * cosines])
