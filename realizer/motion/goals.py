"""What one arm should do in each frame of a run of gestures.

Only strokes and holds have goals for the hand. Between them smoothness alone leads the joints, which gives arcs
that ease in and out.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from realizer.motion.arm import HANGING, Angles, Arm
from realizer.motion.curves import ease, frames_within, ramp
from realizer.motion.hand_shapes import HandShape
from realizer.motion.paths import aim_path, hand_path, lifts
from realizer.motion.space import transformed
from realizer.schedule.timeline import Event
from schemas import Gesture
from schemas.form import Grip, Hand
from schemas.space import unit

THICKNESS = np.array([0.015, 0.035, 0.03, 0.032, 0.024, 0.024, 0.016, 0.016, 0.017, 0.017])
"""Metres from the bone to the skin on the standard figure, at each place that is kept out of the body: the upper arm,
the elbow, the forearm, the wrist, and the six `hand_points`."""
SQUARENESS = 3
"""A body is squarer than the ellipsoids that are fitted to it, so distance from their centres is taken in this norm."""
FAR_AWAY_METRES = 10.0

_TARGET_WEIGHT, _BEAT_WEIGHT, _AIMING_WEIGHT = 120.0, 30.0, 15.0
"""Per metre. Nobody checks where a beat goes, and a hand that points at a place may move to aim well."""
_AIM_WEIGHT = 15.0
_YIELDING = ((0.0, 0.015), (1.0, 0.12))
"""Metres that a target lies inside the body, and the share of its weight that it keeps there."""
_GIVE_WEIGHT = np.array(Angles(12.0, 12.0, 3.0, 3.0, 3.0, 3.0, 4.0, 4.0, 4.0))
"""How each angle holds on to its pose while the arm gives way to the body."""
_PALM_WEIGHT, _FINGERS_WEIGHT = 1.5, 2.0
_REST_WEIGHT = 20.0
_COMFORT = HANGING._replace(pronation=0.35, extension=0.15)
_COMFORT_WEIGHT = np.array(Angles(2.5, 2.0, 0.6, 0.9, 0.4, 0.1, 0.25, 0.7, 1.1))
_TURN_SECONDS = 0.4
"""The least time in which a hand changes its grip."""
_SPARE_REACH_METRES = 0.02
"""What the collar bone adds to the reach."""
_SHRUG_WEIGHT = 10.0
_FLICK_RADIANS = (0.08, -0.16)
"""The wrist's extension and deviation before a beat, and their opposites after it."""
_DRAWING_FINGERS = {"LEFT": (-0.4, 0.55, 0.73), "RIGHT": (0.4, 0.55, 0.73)}
"""Left to comfort, a finger that draws would aim at the listener, who would see a fist."""
_BENT_SHARE = 0.7
"""Of a hand's length, how much follows directed fingers and not the forearm, in the comfortable pose."""


class Goals(NamedTuple):
    """A row for each frame. Places and directions are in the arm's chest frame. A weight of zero frees its goal."""

    target: np.ndarray
    """(T, 3) where the effector should be."""
    target_weight: np.ndarray
    """(T, 1)"""
    palm: np.ndarray
    """(T, 3) the way that the palm should face."""
    palm_weight: np.ndarray
    """(T, 1)"""
    fingers: np.ndarray
    """(T, 4) what `finger_axis` should point at, in homogeneous coordinates: a direction and 0, or a place and 1."""
    fingers_weight: np.ndarray
    """(T, 1)"""
    known: np.ndarray
    """(T, 9) the angles of a known pose: the rest, or a comfortable way to reach the target."""
    known_weight: np.ndarray
    """(T, 9)"""
    effector: np.ndarray
    """(T, 3) the point of the hand that follows the path, in the hand's frame."""
    finger_axis: np.ndarray
    """(T, 3) in the hand's frame."""
    hand_points: np.ndarray
    """(T, 18) six points that outline the hand, in its own frame."""
    other_palm: np.ndarray
    """(T, 3) where the other hand is."""
    volumes: np.ndarray
    """(T, 15 K) for each keep-out ellipsoid: its centre, its radii, and its three axes."""


class Surroundings(NamedTuple):
    """What is around an arm in each frame, in its chest frame."""

    chest_from_plan: np.ndarray
    """(T, 4, 4)"""
    other_palm: np.ndarray
    volumes: np.ndarray
    """These two are as in `Goals`."""

    def at(self, rows: np.ndarray | slice) -> "Surroundings":
        return Surroundings(*(values[rows] for values in self))


class Held(NamedTuple):
    """A grip, and the time for which the hand keeps it."""

    start: float
    end: float
    grip: Grip


def grips(event: Event, side: str) -> list[Held]:
    hand, point_times = event.hand(side)
    if _draws_freely(event, hand):
        hand = replace(hand, fingers=_DRAWING_FINGERS[side])
    relax = event.times["relax"]
    spans = [Held(event.times["ready"], relax, hand.grip(hand.strokes[0]))]
    for stroke, (leaves, arrives) in zip(hand.strokes[1:], lifts(hand, point_times), strict=True):
        if hand.grip(stroke) != spans[-1].grip:
            shortage = max(_TURN_SECONDS - (arrives - leaves), 0) / 2
            spans[-1] = spans[-1]._replace(end=max(leaves - shortage, spans[-1].start))
            spans.append(Held(min(arrives + shortage, relax), relax, hand.grip(stroke)))
    return spans


def blended(spans: list[Held], times: np.ndarray, value: Callable[[Grip], np.ndarray]) -> np.ndarray:
    """A property of the grips at each time, eased from each grip to the next."""
    values = np.tile(value(spans[0].grip), (len(times), 1))
    for last, held in pairwise(spans):
        if (change := value(held.grip) - value(last.grip)).any():
            after = frames_within(times, last.end, np.inf)
            values[after] += change * ramp(times[after], last.end, held.start)[:, None]
    return values


def run_goals(
    run: list[Event],
    arm: Arm,
    shapes: Callable[[Grip], HandShape],
    times: np.ndarray,
    *,
    around: Surroundings,
    rest: np.ndarray,
    at_rest: np.ndarray,
    hand_points: np.ndarray,
) -> Goals:
    """`rest` holds the angles that the arm would have without the gestures, and has where `at_rest` is true."""
    chest_from_plan = around.chest_from_plan
    spans = [held for event in run for held in grips(event, arm.side)]
    target, palm, fingers = np.zeros((3, len(times), 3))
    target_weight, palm_weight, fingers_weight = np.zeros((3, len(times), 1))
    known, known_weight = rest.copy(), np.zeros_like(rest)
    known_weight[at_rest] = _REST_WEIGHT

    for event in run:
        frames = _covering(times, event.times["ready"], event.times["relax"])
        target[frames] = transformed(chest_from_plan[frames], hand_path(*event.hand(arm.side), times[frames]))
        target_weight[frames] = _BEAT_WEIGHT if event.is_beat else _TARGET_WEIGHT
        known[frames], known_weight[frames] = _COMFORT, _COMFORT_WEIGHT
        if event.is_beat:  # The wrist is cocked, and flicks down with the stroke.
            flick = 1 - 2 * ramp(times[frames], event.times["strokeStart"], event.times["stroke"])
            known[frames, -2:] += flick[:, None] * _FLICK_RADIANS
    for start, end, grip in spans:
        frames = _covering(times, start, end)
        for wanted, goal, weights, weight in (
            (grip.palm, palm, palm_weight, _PALM_WEIGHT),
            (grip.fingers, fingers, fingers_weight, _FINGERS_WEIGHT),
        ):
            if wanted:
                vectors = chest_from_plan[frames, :3, :3] @ unit(wanted, arm.side)
                goal[frames], weights[frames] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True), weight
        if grip.shoulder:
            lift = grip.shoulder / 100 * arm.scale / arm.bones.clavicle[0]
            known[frames, 0], known_weight[frames, 0] = HANGING.shrug + lift, _SHRUG_WEIGHT

    aims = np.column_stack([fingers, np.zeros(len(times))])
    for event in run:
        hand, point_times = event.hand(arm.side)
        for frames in _aiming(event, arm.side, times):
            places = transformed(chest_from_plan[frames], aim_path(hand, point_times, times[frames]))
            aims[frames] = np.column_stack([places, np.ones(len(places))])
            towards = places - target[frames]
            fingers[frames] = towards / (np.linalg.norm(towards, axis=1, keepdims=True) + 1e-9)
            target_weight[frames], fingers_weight[frames] = _AIMING_WEIGHT, _AIM_WEIGHT

    effector = blended(spans, times, lambda grip: shapes(grip).effector)
    target, aimed = _within_reach(target, effector, arm), target_weight[:, 0] > 0
    buried = depth_in_volumes(target[:, None], THICKNESS[-1:] * arm.scale, around.volumes)[:, 0]
    target_weight *= np.interp(buried, *_YIELDING)[:, None]
    # The comfortable pose has a hanging elbow, and a straight wrist unless the fingers are directed.
    length = np.linalg.norm(effector, axis=1, keepdims=True)
    bent = _BENT_SHARE * length * (fingers_weight > 0)
    known[aimed] = arm.reaching((target - bent * fingers)[aimed], (length - bent)[aimed, 0], known[aimed])
    return Goals(
        target=target,
        target_weight=target_weight,
        palm=palm,
        palm_weight=palm_weight,
        fingers=aims,
        fingers_weight=fingers_weight,
        known=known,
        known_weight=known_weight,
        effector=effector,
        finger_axis=blended(spans, times, lambda grip: shapes(grip).finger_axis),
        hand_points=hand_points,
        other_palm=around.other_palm,
        volumes=around.volumes,
    )


def clearance_goals(angles: np.ndarray, around: Surroundings, hand_points: np.ndarray) -> Goals:
    """Goals for an arm that has nothing to do but stay near these angles, and out of the body."""
    frames = len(angles)
    anywhere, unweighted = np.zeros((frames, 3)), np.zeros((frames, 1))
    return Goals(
        target=anywhere,
        target_weight=unweighted,
        palm=anywhere,
        palm_weight=unweighted,
        fingers=np.zeros((frames, 4)),
        fingers_weight=unweighted,
        known=angles,
        known_weight=np.tile(_GIVE_WEIGHT, (frames, 1)),
        effector=anywhere,
        finger_axis=anywhere,
        hand_points=hand_points,
        other_palm=np.full((frames, 3), FAR_AWAY_METRES),
        volumes=around.volumes,
    )


def depth_in_volumes(points: np.ndarray, thickness: np.ndarray, volumes: np.ndarray) -> np.ndarray:
    """(T, P) metres that balls of (P,) thickness around (T, P, 3) points reach into the body; negative outside."""
    parts = volumes.reshape(len(points), 1, -1, 5, 3)
    radii = parts[..., 1, :] + thickness[:, None, None]
    offsets = (parts[..., 2:, :] @ (points[:, :, None] - parts[..., 0, :])[..., None])[..., 0]
    depths = (1 - np.linalg.norm(offsets / radii, SQUARENESS, axis=-1)) * radii.min(axis=-1)
    return depths.max(axis=-1, initial=-np.inf)


def first_guess(goals: Goals) -> np.ndarray:
    """The known poses, eased into each other."""
    frames, given = np.arange(len(goals.known)), np.flatnonzero(goals.known_weight.any(axis=1))
    position = np.interp(frames, given, np.arange(len(given)))
    position = np.floor(position) + ease(position % 1)
    return np.stack([np.interp(position, np.arange(len(given)), column[given]) for column in goals.known.T], axis=1)


def _draws_freely(event: Event, hand: Hand) -> bool:
    """Whether it outlines something with a finger, and the plan does not say how that is held."""
    traces = isinstance(event.behavior, Gesture) and event.behavior.lexeme == "TRACE"
    return traces and all(
        (grip := hand.grip(stroke)).shape == "POINT" and not (grip.palm or grip.fingers or stroke.at)
        for stroke in hand.strokes
    )


def _aiming(event: Event, side: str, times: np.ndarray) -> Iterator[slice]:
    """The frames of each stroke that points at places, with the holds and the lifts between two such strokes."""
    hand, point_times = event.hand(side)
    for number, stroke in enumerate(hand.strokes):
        if stroke.at:
            start = point_times[number][0] if number else event.times["ready"]
            if number == len(hand.strokes) - 1:
                end = event.times["relax"]
            else:
                end = point_times[number + 1][0] if hand.strokes[number + 1].at else point_times[number][-1]
            yield _covering(times, start, end)


def _covering(times: np.ndarray, start: float, end: float) -> slice:
    """The frames nearest to a span: at least one."""
    half = (times[1] - times[0]) / 2
    return frames_within(times, start - half, end + half)


def _within_reach(target: np.ndarray, effector: np.ndarray, arm: Arm) -> np.ndarray:
    """A point out of reach would pull against the joint limits, so the nearest one within reach stands for it."""
    shoulder = arm.bones.collar + arm.bones.clavicle
    reach = arm.bones.lengths[:2].sum() + np.linalg.norm(effector, axis=1, keepdims=True) + _SPARE_REACH_METRES
    distance = np.linalg.norm(target - shoulder, axis=1, keepdims=True)
    return shoulder + (target - shoulder) * reach / np.maximum(distance, reach)
