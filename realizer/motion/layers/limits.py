"""What a body cannot do, whatever the plan asks: reach into itself, or move at any speed."""

import numpy as np
from scipy.spatial.transform import Rotation

from realizer.body.clip import Clip
from realizer.body.rotations import compose, continuous_quaternions
from realizer.motion.arm import arm_of
from realizer.motion.context import Context
from realizer.motion.curves import RATE, ramp, smoothed, spans_where
from realizer.motion.goals import clearance_goals
from realizer.motion.hand_shapes import hand_points
from realizer.motion.surroundings import depths, surroundings
from schemas.form import SIDES

_TOLERANCE_METRES = 0.002
_MARGIN_FRAMES = 9
"""An arm begins to give way this long before it would touch."""
_TOP_SPEED = np.radians(24)
"""Of any joint, in one frame."""
_BLUR_FRAMES, _MOST_BLURS = 3, 200


def keep_arms_clear(clip: Clip, context: Context) -> None:
    """Where an arm would be inside the body, move it as little as gets it out."""
    for side in SIDES:
        arm = arm_of(context.skeleton, side)
        around = surroundings(clip, context.rig, arm)
        points = hand_points(clip.poses[:, context.roles.sides[side].hand], context.skeleton, side)
        inside = depths(clip.poses[:, arm.joints], arm, around, points) > _TOLERANCE_METRES
        for frames in spans_where(inside, _MARGIN_FRAMES):
            poses, times = clip.poses[frames, arm.joints], context.times[frames]
            angles = arm.from_rotvecs(poses)
            solved = context.settings.solve(
                angles, clearance_goals(angles, around.at(frames), points[frames]), arm.bones
            )
            fade = _MARGIN_FRAMES / RATE  # But not at the clip's own first or last frame.
            share = ramp(times, times[0], times[0] + fade) if frames.start else np.ones(len(times))
            if frames.stop < len(clip.poses):
                share *= 1 - ramp(times, times[-1] - fade, times[-1])
            change = compose(-arm.as_rotvecs(angles), arm.as_rotvecs(solved)) * share[:, None, None]
            clip.poses[frames, arm.joints] = compose(poses, change)


def limit_speed(clip: Clip, context: Context) -> None:
    """Where a plan leaves a limb too little time, its movement is rounded and spread over more frames."""
    roles = context.roles
    limbs = [joints for side in roles.sides.values() for joints in (side.arm, side.hand)]
    for joints in (*limbs, [*roles.spine, roles.neck, roles.head]):
        poses = clip.poses[:, joints]
        # An axis-angle vector changes at least as fast as its rotation does.
        suspect = np.linalg.norm(np.diff(poses, axis=0), axis=-1).max(axis=1) > _TOP_SPEED
        for frames in spans_where(np.append(suspect, False), margin=RATE):
            clip.poses[frames, joints] = _slowed(poses[frames])


def _slowed(poses: np.ndarray) -> np.ndarray:
    quaternions = continuous_quaternions(Rotation.from_rotvec(poses.reshape(-1, 3)), len(poses))
    for _ in range(_MOST_BLURS):
        cosines = (quaternions[1:] * quaternions[:-1]).sum(axis=-1).min(axis=1)
        too_fast = np.append(cosines < np.cos(_TOP_SPEED / 2), False)
        if not too_fast.any():
            break
        share = np.minimum(_BLUR_FRAMES * smoothed(too_fast.astype(float), _BLUR_FRAMES / RATE), 1)[1:-1, None, None]
        quaternions[1:-1] += share * np.diff(quaternions, 2, axis=0) / 4
        quaternions /= np.linalg.norm(quaternions, axis=-1, keepdims=True)
    return Rotation.from_quat(quaternions.reshape(-1, 4)).as_rotvec().reshape(poses.shape)
