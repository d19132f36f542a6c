"""A line drawing, and making it with fingertips or palms, in as much detail as time allows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from planner.forms.grips import Touch, on_surface, pointer
from planner.forms.manner import Manner
from planner.forms.pen import PRICES, Pen, Run
from planner.forms.stage import COMFORT, MOULDING_Z, Stage, in_order
from planner.scene.measure.curves import Points, as_complex, rotated
from schemas.form import Form, Grip, Hand, Stroke
from schemas.pace import natural_phases
from schemas.space import shortfall

FINGER = Grip(shape=Touch.FINGER.value)
GAPS = {Touch.FINGER: 4.0, Touch.FLAT: 9.0, Touch.CUPPED: 9.0}
"""Centimetres between two fingertips, or the centres of two palms, where they meet."""
LANDMARK_GAP = 8.0
"""A hand that holds its place stays this many centimetres to the side of what the other draws."""
LEAST_MOVE = 1.0
"""Centimetres. A shorter edge is dropped."""
SECONDS, QUICK_SECONDS, LONGEST = 2.8, 1.2, 3.9
OVERTIME = 0.07
"""Each step towards a coarser drawing allows it this many seconds more."""
SPANS, ROOMY_SPANS = {1: 54.0, 2: 68.0}, {1: 54.0, 2: 78.0}
"""The longer side of a full drawing in centimetres, by the number of hands."""
FINGERTIP_PLANE = 38.0
"""Centimetres before the shoulders at which a fingertip adds to what palms have moulded."""
PALM_DEPTH, FINGERTIP_DEPTH = 9.0, 14.0
"""A thing's depth is pressed into so many centimetres: those between the chest and a straight arm."""
MAX_PALM_TURN = np.radians(100)
"""Round a longer bend, a palm turns to stay on the surface."""

Curve = Points | list[Run]
"""Dense points, to which strokes are fitted, or the strokes themselves. Those may have a third column, for depth."""


@dataclass(frozen=True, eq=False)
class Passage:
    """What is drawn from one lift to the next."""

    curves: tuple[Curve | None, ...]
    """In the picture's axes: one, or one each for the hands on its left and right. `None` holds that hand."""
    divide: float | None = None
    """The x at which the two hands meet. Each keeps to its side."""
    touch: Touch = Touch.FINGER
    mirrored: bool = False
    """The left curve is the mirror image of the right, about x = 0."""

    @classmethod
    def from_half(cls, half: Curve, touch: Touch = Touch.FINGER) -> "Passage":
        """For both hands, from the right half of a symmetric line."""
        return cls((flipped(half), half), 0.0, touch, mirrored=True)

    def mapped(self, change: Callable[[Points], Points]) -> "Passage":
        """With the (N, 3) points of each stroke changed."""

        def moved(curve: Curve | None) -> Curve | None:
            return [Run(change(run.points), run.smooth) for run in curve] if isinstance(curve, list) else curve

        return replace(self, curves=tuple(map(moved, self.curves)), mirrored=False)


@dataclass(frozen=True, eq=False)
class Sketch:
    passages: list[Passage]
    tilt: float = 0.0
    """Degrees by which the whole is turned when it is drawn."""
    weigh: Callable[[Points], np.ndarray] | None = None
    """How much each point of a curve matters, where detail has to go."""
    ruled: bool = False
    """It has straight edges only."""
    roomy: bool = False
    """It takes the larger stage, which is for a thing's shape."""

    @classmethod
    def from_lines(cls, *curves: Curve) -> "Sketch":
        """For one hand."""
        return cls([Passage((curve,)) for curve in curves])

    @classmethod
    def from_halves(cls, halves: list[Points], tilt: float) -> "Sketch":
        """For both hands, from the right half of a symmetric drawing."""
        return cls([Passage.from_half(half) for half in halves], tilt)

    def touched(self, touch: Touch) -> "Sketch":
        """The same lines, made with that part of the hand."""
        return replace(self, passages=[replace(passage, touch=touch) for passage in self.passages])

    def traced(self, manner: Manner, seconds: float = SECONDS) -> Form:
        """The finest version that takes about `seconds`. It runs over rather than lose what makes it that shape."""
        by_hand = zip(*(passage.curves for passage in self.passages), strict=True)
        paths = [np.vstack([points_of(curve) for curve in own if curve is not None]) for own in by_hand]
        grip = Grip(shape=self.passages[0].touch.value)
        flat = [rotated(path[:, :2], self.tilt) for path in paths]
        stage = Stage.fit(flat, grip, manner, (ROOMY_SPANS if self.roomy else SPANS)[len(paths)], roomy=self.roomy)
        span = float(np.ptp(np.vstack(flat), axis=0).max())
        pens = [
            [self._pen(curve, span, stage.scale) for curve in _parted(passage, stage.scale)[passage.mirrored :]]
            for passage in self.passages
        ]
        for step, price in enumerate(PRICES):
            drawn = [[pen.runs(price) if isinstance(pen, Pen) else pen for pen in own] for own in pens]
            form = self._form(drawn, stage)
            settled = not any(isinstance(pen, Pen) for own in pens for pen in own)
            if settled or natural_phases(form).stroke <= max(seconds, min(seconds + OVERTIME * step, LONGEST)):
                break
        while not _is_within_reach(form):  # Depth, and a hand that stands aside, go beyond what the stage was told of.
            form = self._form(drawn, stage := stage.drawn_in())
        return form

    def _pen(self, curve: Curve | None, span: float, scale: float) -> Pen | list[Run]:
        if isinstance(curve, np.ndarray):
            return Pen(curve, span, scale, self.weigh and self.weigh(curve), self.ruled)
        return curve or []

    def _form(self, drawn: list[list[list[Run]]], stage: Stage) -> Form:
        """`drawn` has the runs of each passage and hand."""
        hands: list[list[tuple[Run, Grip]]] = [[] for _ in stage.sides]
        for passage, runs in zip(self.passages, drawn, strict=True):
            runs = [[Run(points_of([run]), run.smooth) for run in own] for own in runs]
            if passage.mirrored:
                runs = [_flipped_runs(runs[0]), runs[0]]
            elif len(runs) == 2 and all(runs) and passage.divide is None:
                _part_ends(runs, GAPS[passage.touch] / stage.scale)
            middle = np.vstack([run.points for own in runs for run in own])
            middle = (middle.min(axis=0) + middle.max(axis=0))[:2] / 2
            for index, (own, side) in enumerate(zip(runs, stage.sides, strict=True)):
                outwards = 2 * index - 1
                if not own:
                    hands[index].append(self._waiting(hands[index], runs[1 - index], side, outwards, stage))
                    continue
                if passage.divide is not None:
                    own = _kept_aside(own, passage.divide, outwards, GAPS[passage.touch] / 2, stage.scale)
                hands[index] += _gripped(own, passage.touch, side, middle, stage.rightwards)
        return Form(in_order(*self._hands(hands, stage)), together=len(hands) == 2)

    def _waiting(
        self, before: list[tuple[Run, Grip]], other: list[Run], side: str, outwards: int, stage: Stage
    ) -> tuple[Run, Grip]:
        """While the other hand works, this one holds what it has moulded by its side, or keeps a finger on the line."""
        touch, last, grip = self.passages[0].touch, before[-1][0].points[-1] if before else None, pointer(side)
        if moulded := [run.points for run, held in before if held.shape != FINGER.shape]:
            points = np.vstack(moulded)
            last = np.array([outwards * (outwards * points[:, 0]).max(), *points[:, 1:].mean(axis=0)])
            grip = on_surface(touch, side, np.array([-outwards * stage.rightwards, 0.0]))
        return _landmark(last, other, outwards, LANDMARK_GAP / stage.scale), grip

    def _hands(self, hands: list[list[tuple[Run, Grip]]], stage: Stage) -> Iterator[Hand]:
        runs = [run for own in hands for run, _ in own]
        step = 0.5 if self.tilt or any(run.smooth for run in runs) else 1.0
        moulds = any(passage.touch is not Touch.FINGER for passage in self.passages)
        depths: dict[bool, list[float]] = {True: [0.0], False: []}
        for run, grip in (one for own in hands for one in own):
            depths[grip.shape == FINGER.shape] += run.points[:, 2].tolist()
        for side, own in zip(stage.sides, hands, strict=True):
            strokes = []
            for run, grip in own:
                draws = grip.shape == FINGER.shape
                forward = _pressed(run.points[:, 2], depths[draws], draws, stage.scale)
                plane = (FINGERTIP_PLANE if draws else MOULDING_Z) if moulds else None
                points = stage.points(rotated(run.points[:, :2], self.tilt), step, plane=plane, depths=forward)
                strokes.append(Stroke(points, run.smooth, shape=grip.shape, palm=grip.palm, fingers=grip.fingers))
            yield _hand(side, strokes)


def points_of(curve: Curve) -> Points:
    """(N, 3): with the depth towards the listener."""
    arrays = [curve] if isinstance(curve, np.ndarray) else [run.points for run in curve]
    return np.vstack([np.pad(points, ((0, 0), (0, 3 - points.shape[1]))) for points in arrays])


def flipped(curve: Curve) -> Curve:
    """Its mirror image about x = 0."""
    return curve * (-1, 1) if isinstance(curve, np.ndarray) else _flipped_runs(curve)


def _flipped_runs(runs: list[Run]) -> list[Run]:
    return [Run(points_of([run]) * (-1, 1, 1), run.smooth) for run in runs]


def _pressed(own: np.ndarray, everything: list[float], draws: bool, scale: float) -> np.ndarray:
    """Depths within the room that there is. A palm cannot go behind its plane, so its work comes forward instead."""
    nearest, farthest = min(everything), max(everything)
    room, deep = (FINGERTIP_DEPTH, 2 * max(-nearest, farthest)) if draws else (PALM_DEPTH, farthest - nearest)
    return (own if draws else own - nearest) * min(1.0, room / max(deep * scale, 1e-6))


def _hand(side: str, strokes: list[Stroke]) -> Hand:
    """What all the strokes share is said once, of the hand."""
    first = strokes[0]
    shared = {
        name: getattr(first, name)
        for name in ("shape", "palm", "fingers")
        if all(getattr(stroke, name) == getattr(first, name) for stroke in strokes)
    }
    unsaid: dict[str, Any] = dict.fromkeys(shared)
    return Hand(side, tuple(replace(stroke, **unsaid) for stroke in strokes), **shared)


def _is_within_reach(form: Form) -> bool:
    return all(
        shortfall(point, hand.side, hand.grip(stroke)) <= -COMFORT
        for hand in form.hands
        for stroke in hand.strokes
        for point in stroke.points
    )


def _gripped(runs: list[Run], touch: Touch, side: str, middle: Points, rightwards: int) -> Iterator[tuple[Run, Grip]]:
    """A palm faces into the thing, so each face of it is a stroke of its own."""
    if touch is Touch.FINGER:
        yield from ((run, pointer(side)) for run in runs)
        return
    for face in (face for run in runs for face in _faces(run)):
        points = as_complex(face.points)
        across = 1j * (points[-1] - points[0]) or 1j
        towards_middle = complex(*middle) - points.mean() + 1e-6j  # A level line by itself is a top.
        across *= np.sign((across * np.conj(towards_middle)).real) or np.sign(across.imag) or 1
        yield face, on_surface(touch, side, np.array([across.real * rightwards, -across.imag]) / abs(across))


def _faces(run: Run) -> list[Run]:
    if not run.smooth:
        return [Run(np.array(edge), False) for edge in pairwise(run.points)] or [run]
    edges = np.diff(as_complex(run.points))
    if abs(np.angle(edges[1:] * edges[:-1].conj()).sum()) < MAX_PALM_TURN or len(run.points) < 5:
        return [run]
    half = len(run.points) // 2
    return [Run(run.points[: half + 1], True), Run(run.points[half:], True)]


def _parted(passage: Passage, scale: float) -> tuple[Curve | None, ...]:
    """Its curves, less the ends that lie between two palms. Pushed aside instead, they would put a step in a slope."""
    if passage.divide is None or passage.mirrored or passage.touch is Touch.FINGER:
        return passage.curves
    curves = []
    for outwards, curve in zip((-1, 1), passage.curves, strict=True):
        if isinstance(curve, np.ndarray):
            clear = np.flatnonzero(outwards * (curve[:, 0] - passage.divide) * scale >= GAPS[passage.touch] / 2)
            if len(clear) > len(curve) / 2:
                curve = curve[max(clear[0] - 1, 0) : clear[-1] + 2]
        curves.append(curve)
    return tuple(curves)


def _kept_aside(runs: list[Run], divide: float, side: int, least: float, scale: float) -> list[Run]:
    """The same, but at least so many centimetres from the other hand's side, so that the two never touch."""
    kept: list[Run] = []
    for run in runs:
        points = run.points.copy()
        points[:, 0] = side * np.maximum(side * points[:, 0], side * divide + least / scale)
        if kept:
            points[0] = kept[-1].points[-1]
        moves = np.abs(np.diff(as_complex(points), prepend=np.inf)) * scale > LEAST_MOVE
        if moves.sum() > 1:
            kept.append(Run(points[moves], bool(run.smooth and moves.sum() > 2)))
    return kept or [Run(points[:1], False)]


def _part_ends(runs: list[list[Run]], gap: float) -> None:
    """Where two hands would begin or end at one point, move those points this far apart."""
    for end in (0, -1):
        left, right = (own[end].points[end] for own in runs)
        if np.linalg.norm((right - left)[:2]) < gap:
            left[0], right[0] = (left[0] + right[0]) / 2 + np.array([-gap, gap]) / 2


def _landmark(last: Points | None, other: list[Run], side: int, gap: float) -> Run:
    """A hold where the hand ended, or as far outwards from there as the other hand's work needs."""
    x, y, z = other[0].points[0] if last is None else last
    edge = max((side * run.points[:, 0]).max() for run in other)
    return Run(np.array([[x if side * x > edge + gap / 2 else side * (edge + gap), y, z]]), False)
