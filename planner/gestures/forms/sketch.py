"""A line drawing, and tracing it with one index finger or with two in as much detail as time allows."""

from dataclasses import dataclass

import numpy as np

from planner.gestures.forms.manner import Manner
from planner.gestures.forms.pen import PRICES, Pen, Run, densified
from planner.gestures.forms.stage import Stage, both_hands, in_order
from planner.scene.measure.axes import symmetry
from planner.scene.measure.curves import Points, as_complex, closed, rotated
from planner.scene.measure.seesaw import cutting_point, seesaw
from planner.scene.measure.silhouette import Silhouette
from schemas.form import Form, Grip, Stroke
from schemas.pace import natural_phases

FINGER = Grip(shape="POINT")
FINGER_GAP = 4.0
"""Centimetres between two fingertips where they meet."""
OUTLINE_SECONDS, QUICK_SECONDS = 3.4, 1.7
MAX_TILT, UPRIGHT = 15, 3
"""Degrees. Two hands share a drawing whose axis leans by at most the first; up to the second it is set straight."""
SYMMETRIC, NEARLY_SYMMETRIC = 0.9, 0.75
MISMATCH = 0.055
"""A thing of thin parts overlaps its mirror image poorly. It is symmetric if no point is farther off than this."""


@dataclass(frozen=True, eq=False)
class Sketch:
    curves: list[Points]
    """Dense, in the picture's axes and in drawing order. The hand lifts between them."""
    tilt: float | None = None
    """If set, the curves are the right half of a drawing about x = 0, which leans by this many degrees."""

    @classmethod
    def from_outline(cls, silhouette: Silhouette, contour: Points, manner: Manner) -> "Sketch":
        """Once round a contour from the top: with both hands if it is symmetric."""
        contour = densified(closed(contour))[:-1]
        if both_hands(manner) and (half := _half(silhouette, contour)):
            return half
        return cls([closed(np.roll(contour, -int((contour @ (0.3, 1)).argmin()), axis=0))])

    @classmethod
    def from_polygon(cls, polygon: Points, manner: Manner) -> "Sketch":
        """The same for a clean clockwise polygon, whose corners stay exact."""
        return cls.from_outline(Silhouette(polygon), polygon, manner)

    def paths(self, curve: Points) -> list[Points]:
        """What each hand does for one curve, the hand on the picture's left first."""
        return [curve] if self.tilt is None else [rotated(curve * (side, 1), self.tilt) for side in (-1, 1)]

    def traced(self, manner: Manner, seconds: float = OUTLINE_SECONDS, *, exact: bool = False) -> Form:
        """The finest version whose stroke takes at most `seconds`, or else the coarsest.

        An `exact` drawing has nothing to spare: a star takes its time, since without its points it is no star.
        """
        paths = self.paths(np.vstack(self.curves))
        stage = Stage.fit(paths, FINGER, manner)
        span = float(np.ptp(np.vstack(paths), axis=0).max())
        pens = [Pen(curve, span, stage.scale) for curve in self.curves]
        for price in PRICES:
            form = self._form([run for pen in pens for run in pen.runs(price)], stage)
            if exact or natural_phases(form).stroke <= (QUICK_SECONDS if manner.quick else seconds):
                break
        return form

    def _form(self, runs: list[Run], stage: Stage) -> Form:
        if self.tilt is not None:
            runs = [_off_axis(run, FINGER_GAP / 2 / stage.scale) for run in runs]
        step = 0.5 if self.tilt or any(run.smooth for run in runs) else 1.0
        strokes = [[Stroke(stage.points(path, step), run.smooth) for path in self.paths(run.points)] for run in runs]
        hands = [
            stage.hand(side, own)
            for side, own in zip(stage.sides, zip(*strokes, strict=True), strict=True)
        ]
        return Form(in_order(*hands), together=len(hands) == 2)


def _off_axis(run: Run, least: float) -> Run:
    """The same half of a drawing, but never so near the axis that the fingertips would touch."""
    points = np.maximum(run.points, (least, -np.inf))
    moves = np.abs(np.diff(as_complex(points), prepend=np.inf)) > least / 2
    return Run(points[moves], run.smooth and moves.sum() > 2)


def _half(silhouette: Silhouette, contour: Points) -> Sketch | None:
    """The mean of SeeSaw's two paths, if the thing is symmetric about a nearly upright axis."""
    axis = symmetry(silhouette, within=MAX_TILT)
    if axis.score < NEARLY_SYMMETRIC:
        return None
    upright = rotated(contour - silhouette.centroid, -axis.angle)
    left, right = seesaw(upright, cutting_point(upright, 0.0))
    mirrored = densified(left * (-1, 1))
    distances = np.abs(as_complex(right)[:, None] - as_complex(mirrored))
    mismatch = max(distances.min(axis=0).max(), distances.min(axis=1).max()) / silhouette.span
    if mismatch > MISMATCH * (2 if axis.score >= SYMMETRIC else 1):
        return None
    half = np.maximum((right + mirrored[distances.argmin(axis=1)]) / 2, (0, -np.inf))
    half[[0, -1], 0] = 0
    return Sketch([half], axis.angle if abs(axis.angle) > UPRIGHT else 0.0)
