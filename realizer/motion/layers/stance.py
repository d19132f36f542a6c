"""The body under the gestures: a relaxed stance that breathes and sways."""

import numpy as np

from realizer.body.clip import Clip
from realizer.motion.arm import HANGING, arm_of
from realizer.motion.context import Context
from realizer.motion.curves import drift
from realizer.motion.hand_shapes import hand_shape
from realizer.motion.voice import speaking
from schemas.space import sign

_BREATH_HERTZ = 0.26
_LEGS = {  # Hip, knee and ankle of the left leg.
    "STANDING": ((-0.05, 0.08, 0.02), (0.1, 0, 0), (-0.05, 0.04, -0.02)),
    "SITTING": ((-1.45, 0.1, 0.08), (1.5, 0, 0), (-0.05, 0, 0)),
    "CROUCHING": ((-1.2, 0.15, 0.1), (1.75, 0, 0), (-0.55, 0, 0)),
}


def stand(clip: Clip, context: Context) -> None:
    skeleton, roles, times, poses = context.skeleton, context.roles, context.clock, clip.poses
    talking = speaking(context.timeline, context.times, grace=0.1, fade=0.8) * (context.settings.base is None)
    breath = np.sin(2 * np.pi * _BREATH_HERTZ * times)
    poses[:, roles.spine[1:], 0] = np.outer(breath, (0.008, -0.018))
    poses[:, roles.neck, 0] = 0.01 * breath
    sway = np.stack([0.008 * drift(times, 0.11, 1), 0.025 * drift(times, 0.09, 2), 0.012 * drift(times, 0.13, 3)], 1)
    poses[:, roles.spine[0]] += sway
    for number, (side, joints) in enumerate(roles.sides.items()):
        angles = np.tile(HANGING, (len(times), 1))
        angles[:, 0] += 0.012 * breath
        angles[:, 2] += 0.02 * drift(times, 0.17, 4 + number) - 0.04 * talking
        angles[:, 5] += talking * (0.2 + 0.16 * drift(times, 0.6, 6 + number))
        angles[:, 6] += 0.05 * drift(times, 0.15, 8 + number) - 0.2 * talking * drift(times, 0.45, 10 + number)
        poses[:, joints.arm] = arm_of(skeleton, side).as_rotvecs(angles)
        poses[:, joints.hand] = hand_shape(skeleton, side, "RELAXED").rotvecs
        poses[:, joints.leg] = leg_pose("STANDING", side)
    clip.trans[:, 1] = -skeleton.floor


def leg_pose(stance: str, side: str) -> np.ndarray:
    return np.array(_LEGS[stance]) * (1, sign(side), sign(side))
