"""The arms of a speaker: beats, the free hand, and the rests between gestures.

These need no solver. Each palm glides from pose to pose, the strokes are added, and the arm reaches for the result.
"""

import math
from collections.abc import Iterator

import numpy as np

from realizer.body.clip import Clip
from realizer.body.rotations import blend
from realizer.motion.arm import HANGING, angle_rows, arm_of
from realizer.motion.beat_score import STAY_SECONDS, Engagement, engagements, rest_poses
from realizer.motion.beat_styles import AT_WAIST, HANGING_DOWN, STIRRING, HandPose
from realizer.motion.context import Context
from realizer.motion.curves import Move, Pulse, drift, glide, pulsed, smoothed
from realizer.motion.hand_shapes import curling, hand_shape
from schemas.form import SIDES

_LULL_SECONDS = 8.0
"""Through a longer time without gestures, the arms hang."""
_RISE_SECONDS, _HOLD_SECONDS, _SINK_SECONDS = 0.8, 0.15, 1.0
_LEAST_MOVE_SECONDS = 0.45
_WRIST_LAG_SECONDS, _FINGER_LAG_SECONDS = 0.05, 0.08
"""The hand follows the arm, and the fingers the hand."""
_FLICK_RADIANS_PER_CM = 0.022
_TWIST_RADIANS_PER_CM = 0.015
_OPENING_PER_CM = 0.025
"""How much a stroke opens the fingers, in units of `curling`."""
_SHRUG_RADIANS_PER_CM = 0.003
"""The collar bone rises with the palm."""
_FLOAT_CM, _FLOAT_HERTZ = 1.0, 0.3
"""A hand that is held in the air is never quite still."""
_ROUNDING_SECONDS = 0.025

_PLACE, _PRONATION, _EXTENSION, _RAISED, _OPTIONAL, _FINGERS = slice(3), 3, 4, 5, 6, slice(7, None)
"""The columns of a pose as numbers."""


def add_beats(clip: Clip, context: Context) -> None:
    if context.settings.base is not None:
        return
    score = engagements(context)
    for side in SIDES:
        name = f"{side} hand"
        first = context.carried(name, _as_numbers(HANGING_DOWN, context, side))
        moves = [
            Move(start, end, _as_numbers(pose, context, side))
            for start, end, pose in _moves(score, context, side, starts_up=first[_RAISED] > 0)
        ]
        context.signals[name] = poses = glide(context.times, first, moves)
        if poses[:, _RAISED].any():
            pulses = [Pulse(each.ready, each.relax, each.swings[side]) for each in score if each.swings]
            _pose_arm(clip, context, side, poses, pulses)


def _moves(
    score: list[Engagement], context: Context, side: str, *, starts_up: bool
) -> Iterator[tuple[float, float, HandPose]]:
    """When the hand sets off for each pose, and when it is there."""
    last = Engagement(ready=-_HOLD_SECONDS, relax=-_HOLD_SECONDS, poses={}, swings={}) if starts_up else None
    for engagement in score:
        needed = engagement.gesture.envelope[0] if engagement.gesture else engagement.ready - _RISE_SECONDS / 2
        pinned = engagement.start is not None or (last is not None and last.end is not None)
        stays = last is not None and needed - last.relax < (0 if pinned else STAY_SECONDS)
        if last and not stays:
            rests = not pinned and needed - last.relax < _LULL_SECONDS
            yield _letting_go(last, context, side, rests=rests, deadline=engagement.start or math.inf)
        yield _taking_up(engagement, context, side, last.relax if last and stays else None)
        last = engagement
    if last is None:
        return
    goes_on = context.continues and last.end is None
    if not (goes_on and context.times[-1] - last.relax < STAY_SECONDS):
        yield _letting_go(last, context, side, rests=goes_on, deadline=math.inf if goes_on else context.times[-3])


def _taking_up(
    engagement: Engagement, context: Context, side: str, up_since: float | None
) -> tuple[float, float, HandPose]:
    pose = engagement.poses[side]
    if engagement.gesture and side in engagement.gesture.sides:  # This move is hidden under the gesture.
        return engagement.ready - _LEAST_MOVE_SECONDS / 2, max(engagement.relax, engagement.ready), pose
    if engagement.gesture and up_since is not None:
        pose = AT_WAIST
    elif pose is STIRRING:
        pose = pose._replace(raised=pose.raised * min(context.liveliness, 1))
    if engagement.gesture:
        return engagement.gesture.start, max(engagement.ready, engagement.gesture.start + _RISE_SECONDS), pose
    if up_since is not None:  # The stroke itself carries the hand to its new place.
        start = max(up_since, engagement.relax - _RISE_SECONDS)
        return min(start, engagement.relax - _LEAST_MOVE_SECONDS), engagement.relax, pose
    end = engagement.ready + (engagement.relax - engagement.ready) / 3
    start = max(end - _RISE_SECONDS, 0.0) if engagement.start is None else engagement.start
    return start, max(end, start + _LEAST_MOVE_SECONDS), pose


def _letting_go(
    last: Engagement, context: Context, side: str, *, rests: bool, deadline: float
) -> tuple[float, float, HandPose]:
    pose = rest_poses(context, last.relax)[side] if rests else HANGING_DOWN
    if last.gesture and side in last.gesture.sides:  # The gesture's own retraction leads to this pose.
        return last.relax, last.relax + _HOLD_SECONDS, pose
    end = min(last.relax + _HOLD_SECONDS + _SINK_SECONDS, deadline, math.inf if last.end is None else last.end)
    return max(end - _SINK_SECONDS, last.relax), max(end, last.relax + _LEAST_MOVE_SECONDS), pose


def _as_numbers(pose: HandPose, context: Context, side: str) -> np.ndarray:
    relaxed, shaped = (hand_shape(context.skeleton, side, name).rotvecs.ravel() for name in ("RELAXED", pose.shape))
    fingers = relaxed + pose.tension * (shaped - relaxed)
    return np.array([*pose.place, pose.pronation, pose.extension, pose.raised, pose.optional, *fingers])


def _pose_arm(clip: Clip, context: Context, side: str, poses: np.ndarray, pulses: list[Pulse]) -> None:
    times, arm, number = context.times, arm_of(context.skeleton, side), SIDES.index(side)

    def swing(lag: float) -> np.ndarray:
        return smoothed(pulsed(times - lag, pulses, width=3), _ROUNDING_SECONDS)

    floating = np.stack([drift(context.clock, _FLOAT_HERTZ, seed=20 + 3 * number + axis) for axis in range(3)], axis=1)
    place = poses[:, _PLACE] + swing(0) + _FLOAT_CM * context.liveliness * floating
    drop = -swing(_WRIST_LAG_SECONDS)[:, 1]
    pronation = poses[:, _PRONATION] - _TWIST_RADIANS_PER_CM * drop
    flick = _FLICK_RADIANS_PER_CM * drop  # Downwards, whichever way the palm faces.
    angles = angle_rows(
        HANGING,
        shrug=HANGING.shrug + _SHRUG_RADIANS_PER_CM * (place[:, 1] - HANGING_DOWN.place[1]),
        pronation=pronation,
        extension=poses[:, _EXTENSION] - flick * np.sin(pronation),
        deviation=HANGING.deviation + flick * np.cos(pronation),
    )
    reached = arm.reaching(place * arm.scale / 100, arm.bones.lengths[2:] / 2, angles)

    raised = poses[:, _RAISED] * (1 - poses[:, _OPTIONAL] * context.signals.get(f"{side} arm posed", 0))
    share = raised[:, None, None]
    clip.poses[:, arm.joints] = blend(clip.poses[:, arm.joints], arm.as_rotvecs(reached), share)
    hand = context.roles.sides[side].hand
    opening = _OPENING_PER_CM * swing(_FINGER_LAG_SECONDS)[:, 1, None, None] * curling(context.skeleton, side)
    fingers = poses[:, _FINGERS].reshape(-1, len(hand), 3) + opening
    clip.poses[:, hand] += share * (fingers - hand_shape(context.skeleton, side, "RELAXED").rotvecs)
