"""Going on from the pose and the velocity that the last clip handed over.

The difference between that pose and the new clip's own first frame is added to the clip, and fades.
"""

import math
from collections.abc import Iterable

import numpy as np

from realizer.body.clip import Clip
from realizer.body.rotations import compose
from realizer.motion.context import Context
from realizer.motion.curves import RATE, ease

_LEAST_SECONDS, LONGEST_SECONDS = 0.5, 3.0
_QUICK_SECONDS = 0.25
"""For what is left of the difference once the gestures have been solved from the handed-over pose."""
_FACE_SECONDS = 0.1
_BRAKING_SECONDS = 0.15
"""A moving limb loses the velocity that was handed over within this time."""
_LOOP_SECONDS = 1.5
_TOP_SPEED = 0.8
"""Metres a second at which a hand or the head gives up its old place."""
_PEAK_OVER_MEAN_SPEED = 1.875
"""Of a minimum-jerk move."""
_PATH_STEPS = 9


def join_body(clip: Clip, context: Context) -> None:
    """Everything sets off from where it was, and takes the longer the further it has to go."""
    if (before := context.handover.frames) is None:
        return
    roles = context.roles
    arms = {side: [*joints.arm, *joints.hand] for side, joints in roles.sides.items()}
    face = [roles.jaw, *roles.eyes]
    apart = {*face, *(index for joints in arms.values() for index in joints)}
    metres = _path_lengths(clip, before, context)
    limbs = [roles.head, *(joints.wrist for joints in roles.sides.values())]

    def seconds_for(joint: int) -> float:
        return float(np.clip(_PEAK_OVER_MEAN_SPEED * metres[joint] / _TOP_SPEED, _LEAST_SECONDS, LONGEST_SECONDS))

    _join_joints(clip, before, [i for i in range(clip.poses.shape[1]) if i not in apart], seconds_for(roles.head))
    _join_values(clip.trans, before.trans, seconds_for(roles.head))
    assert clip.standpoint is not None and before.standpoint is not None
    whole_turns = np.round((before.standpoint[-1, 3] - clip.standpoint[0, 3]) / math.tau) * math.tau
    _join_values(clip.standpoint, before.standpoint - (0, 0, 0, whole_turns), seconds_for(roles.head))
    for side, joints in arms.items():
        if not _is_under_way(context, side):
            _join_joints(clip, before, joints, seconds_for(roles.sides[side].wrist))
    _join_joints(clip, before, face, _FACE_SECONDS)
    _join_face(clip, before, _FACE_SECONDS)
    context.signals["joining"] = context.times <= max(map(seconds_for, limbs))


def seconds_to_rest(context: Context) -> float:
    """When a finished clip has come out of the last one's pose, and has ended all that was handed over."""
    joining = context.signals["joining"].sum() / RATE if "joining" in context.signals else 0.0
    return max([joining, *(event.end for event in context.handover.events)]) + 1 / RATE


def join_arms(clip: Clip, context: Context) -> None:
    """A new gesture is solved from a standstill, so an arm that was cut off needs longer to lose its old velocity."""
    if (before := context.handover.frames) is not None:
        for side, joints in context.roles.sides.items():
            seconds = _QUICK_SECONDS if _is_under_way(context, side) else _LEAST_SECONDS
            _join_joints(clip, before, (*joints.arm, *joints.hand), seconds)


def close_loop(clip: Clip, context: Context) -> None:
    """Make the last frame of a loop the same as its first, and as fast: a join, backwards in time."""
    if not context.loops:
        return
    start = clip.part(slice(1, None, -1))
    face = {name: weights[::-1] for name, weights in clip.face.items()}
    backwards = Clip(clip.poses[::-1], clip.trans[::-1], RATE, face=face)  # Views, so the clip itself changes.
    _join_joints(backwards, start, range(clip.poses.shape[1]), _LOOP_SECONDS)
    _join_values(backwards.trans, start.trans, _LOOP_SECONDS)
    _join_face(backwards, start, _LOOP_SECONDS)


def _is_under_way(context: Context, side: str) -> bool:
    """Whether that arm goes on with a gesture of the last clip."""
    solved = filter(context.is_solved, context.handover.events)
    return any(side in event.sides and event.envelope[0] < 0 for event in solved)


def _path_lengths(clip: Clip, before: Clip, context: Context) -> np.ndarray:
    """(J,) how far each joint would travel from the old pose to the new at its greatest speed, in metres."""
    shares = np.linspace(0, 1, _PATH_STEPS)[:, None]
    turns = compose(-clip.poses[0], before.poses[-1]) * shares[..., None]
    poses = compose(np.broadcast_to(clip.poses[0], turns.shape), turns)
    positions = context.skeleton.forward(poses, (before.trans[-1] - clip.trans[0]) * shares)[1]
    return np.linalg.norm(np.diff(positions, axis=0), axis=-1).max(axis=0) * (_PATH_STEPS - 1)


def _join_joints(clip: Clip, before: Clip, indices: Iterable[int], seconds: float) -> None:
    joints = list(indices)
    poses = clip.poses[: _frames(seconds), joints]
    earlier = compose(poses[0], compose(-poses[1], poses[0]))  # Where the new clip would have been a frame before.
    offsets = compose(-np.stack([earlier, poses[0]]), before.poses[:, joints])
    clip.poses[: len(poses), joints] = compose(poses, _fading(offsets, len(poses), seconds))


def _join_values(values: np.ndarray, before: np.ndarray, seconds: float) -> None:
    head = values[: _frames(seconds)]
    head += _fading(before - np.stack([2 * head[0] - head[1], head[0]]), len(head), seconds)


def _join_face(clip: Clip, before: Clip, seconds: float) -> None:
    for name in dict.fromkeys([*clip.face, *before.face]):
        weights = clip.face.setdefault(name, np.zeros(len(clip.poses)))
        last = before.face[name][-1] if name in before.face else 0.0
        weights += (last - weights[0]) * (1 - ease(clip.times / seconds))
        np.clip(weights, 0, 1, out=weights)


def _fading(offsets: np.ndarray, frames: int, seconds: float) -> np.ndarray:
    """From two successive offsets, the next ones: they keep their velocity at first, and then ease to zero."""
    times = np.arange(frames) / RATE
    braking = np.minimum(times, _BRAKING_SECONDS)
    coasting = braking - braking**2 / (2 * _BRAKING_SECONDS)  # Steady braking is the gentlest for its distance.
    velocity, share = (offsets[1] - offsets[0]) * RATE, 1 - ease(times / seconds)
    return np.multiply.outer(share, offsets[1]) + np.multiply.outer(share * coasting, velocity)


def _frames(seconds: float) -> int:
    return int(seconds * RATE) + 2
