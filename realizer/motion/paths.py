"""Where a hand should be at each moment of a gesture, in the plan's space."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from realizer.motion.curves import ease, ramp
from realizer.schedule import Event
from schemas import Hand, Stroke
from schemas.pace import SAME_POINT, travel_seconds

_LIFT = np.array([0.0, 0.05, -0.3])
"""How a hand bows away from the drawing between two strokes, as a share of their distance."""
_MAX_LIFT_SPAN = 18.0
_RUN_UP_SECONDS = 0.4
_UNHURRIED = 1.25
"""With time to spare, a lift takes this many times its natural length."""
_CORNER_MARGIN = 0.1
"""A loop's first point is a corner if the cosine of its turn is this much less than every other."""


def lifts(hand: Hand, times: list[list[float]]) -> list[tuple[float, float]]:
    """When the hand leaves each stroke and reaches the next. With time to spare, it waits where it is."""
    return [
        (max(before[-1], after[0] - _UNHURRIED * travel_seconds(last.points[-1], stroke.points[0])), after[0])
        for (last, stroke), (before, after) in zip(pairwise(hand.strokes), pairwise(times), strict=True)
    ]


def hand_path(hand: Hand, point_times: list[list[float]], times: np.ndarray) -> np.ndarray:
    """(T, 3). The hand waits at its first point beforehand, and at its last afterwards."""
    return _path(hand.strokes, lifts(hand, point_times), point_times, times, _LIFT)


def points_at_places(event: Event) -> bool:
    return bool(event.form and any(stroke.at for hand in event.form.hands for stroke in hand.strokes))


def aim_path(hand: Hand, point_times: list[list[float]], times: np.ndarray) -> np.ndarray:
    """(T, 3) the place that the hand points at. A stroke that names none stands for its own points."""
    strokes = tuple(replace(stroke, points=stroke.at or stroke.points) for stroke in hand.strokes)
    return _path(strokes, lifts(hand, point_times), point_times, times, lift=np.zeros(3))


def _path(
    strokes: tuple[Stroke, ...],
    passages: list[tuple[float, float]],
    point_times: list[list[float]],
    times: np.ndarray,
    lift: np.ndarray,
) -> np.ndarray:
    path = stroke_path(strokes[0], point_times[0], times)
    for (last, stroke), own_times, passage in zip(pairwise(strokes), point_times[1:], passages, strict=True):
        jump = np.subtract(stroke.points[0], last.points[-1])
        share = ramp(times, *passage)[:, None]
        path += stroke_path(stroke, own_times, times) - stroke.points[0]
        path += jump * share + lift * min(float(np.linalg.norm(jump)), _MAX_LIFT_SPAN) * 4 * share * (1 - share)
    return path


def stroke_path(stroke: Stroke, point_times: list[float], times: np.ndarray) -> np.ndarray:
    points = np.array(stroke.points, dtype=float)
    if len(points) == 1:
        return np.tile(points, (len(times), 1))
    knots = np.array(point_times) + 1e-6 * np.arange(len(points))
    distinct = np.append(True, np.linalg.norm(np.diff(points, axis=0), axis=1) > SAME_POINT)
    if stroke.smooth and distinct.sum() > 2:
        return _curve(points[distinct], knots[distinct], times)
    edge = np.clip(np.searchsorted(knots, times) - 1, 0, len(points) - 2)
    share = ease((times - knots[edge]) / (knots[edge + 1] - knots[edge]))
    return points[edge] + (points[edge + 1] - points[edge]) * share[:, None]


def _curve(points: np.ndarray, knots: np.ndarray, times: np.ndarray) -> np.ndarray:
    """A centripetal spline through the points, which gathers speed at the start and loses it at the end."""
    from scipy.interpolate import CubicSpline, PchipInterpolator  # A tenth of a second that most plans do not need.

    edges = np.diff(points, axis=0)
    lengths = np.linalg.norm(edges, axis=1)
    along = np.append(0, np.cumsum(np.sqrt(lengths)))
    headings = edges / lengths[:, None]
    straightness = (headings * np.roll(headings, 1, axis=0)).sum(axis=1)
    # A loop closes smoothly, unless it begins at its one sharp corner, as a heart does.
    loops = (
        np.linalg.norm(points[0] - points[-1]) < SAME_POINT
        and straightness[0] > straightness[1:].min() - _CORNER_MARGIN
    )
    if loops:
        points = np.vstack([points[:-1], points[0]])
    shape = CubicSpline(along, points, bc_type="periodic" if loops else "natural")

    seconds = knots[-1] - knots[0]
    run_up, elapsed = min(_RUN_UP_SECONDS, seconds / 2), np.clip(times - knots[0], 0, seconds)
    covered = _covered(elapsed, run_up) - _covered(elapsed - seconds + run_up, run_up)
    return shape(PchipInterpolator(knots, along)(knots[0] + covered * seconds / (seconds - run_up)))


def _covered(seconds: np.ndarray, run_up: float) -> np.ndarray:
    """The distance gone at a speed that rises smoothly from 0 to 1 over the run-up."""
    u = np.clip(seconds / run_up, 0, 1)
    return run_up * (u**3 - u**4 / 2) + np.maximum(seconds - run_up, 0)
