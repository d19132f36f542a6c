"""A line drawing, and tracing it with one index finger or with two, in as much detail as time allows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from planner.forms.manner import Manner
from planner.forms.pen import PRICES, Pen, Run
from planner.forms.stage import Stage, in_order
from planner.scene.measure.curves import Points, as_complex, rotated
from schemas.form import Form, Grip, Stroke
from schemas.pace import natural_phases

FINGER = Grip(shape="POINT")
FINGER_GAP = 4.0
"""Centimetres between two fingertips where they meet."""
LANDMARK_GAP = 8.0
"""A finger that holds its place stays this far to the side of what the other draws."""
SECONDS, QUICK_SECONDS, LONGEST = 2.8, 1.2, 3.9
OVERTIME = 0.07
"""Each step towards a coarser drawing allows it this many seconds more."""
SPANS = {1: 54.0, 2: 68.0}
"""The longer side of a full drawing, by the number of hands."""


@dataclass(frozen=True, eq=False)
class Passage:
    """What is drawn from one lift to the next."""

    curves: tuple[Points | None, ...]
    """Dense, in the picture's axes: one, or one each for the hands on its left and right. `None` holds that hand."""
    divide: float | None = None
    """The x at which the two hands meet. Each keeps to its side."""


@dataclass(frozen=True, eq=False)
class Sketch:
    passages: list[Passage]
    tilt: float = 0.0
    """Degrees by which the whole is turned when it is drawn."""
    mirrored: bool = False
    """The left curves are mirror images of the right, about x = 0."""
    weigh: Callable[[Points], np.ndarray] | None = None
    """How much each point of a curve matters, where detail has to go."""
    ruled: bool = False
    """It has straight edges only."""

    @classmethod
    def from_lines(cls, *curves: Points) -> "Sketch":
        """For one hand."""
        return cls([Passage((curve,)) for curve in curves])

    @classmethod
    def from_halves(cls, halves: list[Points], tilt: float) -> "Sketch":
        """For both hands, from the right half of a symmetric drawing."""
        return cls([Passage((half * (-1, 1), half), 0.0) for half in halves], tilt, mirrored=True)

    def traced(self, manner: Manner, seconds: float = SECONDS) -> Form:
        """The finest version that takes about `seconds`. It runs over rather than lose what makes it that shape."""
        by_hand = zip(*(passage.curves for passage in self.passages), strict=True)
        paths = [rotated(np.vstack([curve for curve in own if curve is not None]), self.tilt) for own in by_hand]
        stage = Stage.fit(paths, FINGER, manner, SPANS[len(paths)])
        span = float(np.ptp(np.vstack(paths), axis=0).max())
        pens = [
            [None if c is None else Pen(c, span, stage.scale, self.weigh and self.weigh(c), self.ruled) for c in curves]
            for curves in (passage.curves[self.mirrored :] for passage in self.passages)
        ]
        for step, price in enumerate(PRICES):
            form = self._form([[pen.runs(price) if pen else [] for pen in own] for own in pens], stage)
            if natural_phases(form).stroke <= max(seconds, min(seconds + OVERTIME * step, LONGEST)):
                break
        return form

    def _form(self, drawn: list[list[list[Run]]], stage: Stage) -> Form:
        """`drawn` has the runs of each passage and hand."""
        hands: list[list[Run]] = [[] for _ in stage.sides]
        for passage, runs in zip(self.passages, drawn, strict=True):
            if self.mirrored:
                runs = [[Run(run.points * (-1, 1), run.smooth) for run in runs[0]], runs[0]]
            for index, (own, side) in enumerate(zip(runs, (-1, 1), strict=False)):
                if not own:
                    own = [_landmark(hands[index], runs[1 - index], side, LANDMARK_GAP / stage.scale)]
                elif passage.divide is not None:
                    own = _kept_aside(own, passage.divide, side, FINGER_GAP / 2 / stage.scale)
                hands[index] += own
        step = 0.5 if self.tilt or any(run.smooth for runs in hands for run in runs) else 1.0
        strokes = [[Stroke(stage.points(rotated(r.points, self.tilt), step), r.smooth) for r in runs] for runs in hands]
        return Form(in_order(*map(stage.hand, stage.sides, strokes)), together=len(hands) == 2)


def _kept_aside(runs: list[Run], divide: float, side: int, least: float) -> list[Run]:
    """The same, but never so near the other hand's side that the fingertips would touch."""
    kept: list[Run] = []
    for run in runs:
        points = np.column_stack([side * np.maximum(side * run.points[:, 0], side * divide + least), run.points[:, 1]])
        if kept:
            points[0] = kept[-1].points[-1]
        moves = np.abs(np.diff(as_complex(points), prepend=np.inf)) > least / 2
        if moves.sum() > 1:
            kept.append(Run(points[moves], bool(run.smooth and moves.sum() > 2)))
    return kept or [Run(points[:1], False)]


def _landmark(before: list[Run], other: list[Run], side: int, gap: float) -> Run:
    """A hold where the hand ended, or as far outwards from there as the other hand's work needs."""
    x, y = before[-1].points[-1] if before else other[0].points[0]
    edge = max((side * run.points[:, 0]).max() for run in other)
    return Run(np.array([[x if side * x > edge + gap / 2 else side * (edge + gap), y]]), False)
