"""The body under everything else: a relaxed stance that breathes. Angles are radians."""

import numpy as np

from realizer.body.clip import Clip
from realizer.body.skeleton import FINGERS
from realizer.motion.arm import HANGING, angle_rows, arm_of
from realizer.motion.context import Context
from realizer.motion.curves import Pulse, drift, pulsed, smoothed
from realizer.motion.hand_shapes import curling, hand_shape
from realizer.motion.legs import leg_pose
from realizer.motion.voice import speaking

_BREATH_HERTZ = 0.26
_BREATH_IN_SPINE, _BREATH_IN_NECK, _BREATH_IN_SHOULDERS = (0.0, 0.008, -0.018), 0.01, 0.012
_SWAY = ((0.008, 0.11), (0.025, 0.09), (0.012, 0.13))
"""Of the waist about each axis: how far, and how many times a second."""
_ARM_SWING, _ARM_TWIST, _ARM_HERTZ = 0.02, 0.06, 0.16
_TALKING_ELBOW, _TALKING_SWING = 0.12, -0.02
"""An arm hangs less heavily while the figure speaks."""
_ACCENT_ELBOW, _ACCENT_TWIST, _ACCENT_CURL = -0.14, -0.16, -0.3
"""What a word of full prominence does to a hanging arm. The last is in units of `curling`."""
_ACCENT_SECONDS = 0.25
_HAND_CURL, _FINGER_CURL, _CURL_HERTZ = 0.22, 0.12, 0.12
"""How far the fingers wander together, and each alone."""


def stand(clip: Clip, context: Context) -> None:
    roles, clock = context.roles, context.clock
    breath = np.sin(2 * np.pi * _BREATH_HERTZ * clock)
    clip.poses[:, roles.spine, 0] = np.outer(breath, _BREATH_IN_SPINE)
    clip.poses[:, roles.neck, 0] = _BREATH_IN_NECK * breath
    for axis, (angle, hertz) in enumerate(_SWAY):
        clip.poses[:, roles.spine[0], axis] += context.liveliness * angle * drift(clock, hertz, seed=axis + 1)
    for number, side in enumerate(roles.sides):
        _hang_arm(clip, context, side, breath, seed=40 + 10 * number)
        clip.poses[:, roles.sides[side].leg] = leg_pose("STANDING", side)
    clip.trans[:, 1] = -context.skeleton.floor
    assert clip.standpoint is not None
    clip.standpoint[:, :3] = clip.trans


def _hang_arm(clip: Clip, context: Context, side: str, breath: np.ndarray, seed: int) -> None:
    skeleton, clock, joints = context.skeleton, context.clock, context.roles.sides[side]
    life = context.liveliness if context.settings.base is None else 0.0
    talking = life * speaking(context.timeline, context.times, grace=0.1, fade=0.8)
    pulses = [
        Pulse(word.stress - _ACCENT_SECONDS, word.stress, [word.prominence * phrase.choices(side).random()])
        for phrase in context.phrases
        for word in phrase.accents
    ]
    accents = life * smoothed(pulsed(context.times, pulses, width=1)[:, 0], _ACCENT_SECONDS / 5)
    angles = angle_rows(
        HANGING,
        shrug=HANGING.shrug + _BREATH_IN_SHOULDERS * breath,
        swing=HANGING.swing + life * _ARM_SWING * drift(clock, _ARM_HERTZ, seed) + _TALKING_SWING * talking,
        elbow=HANGING.elbow + _TALKING_ELBOW * talking + _ACCENT_ELBOW * accents,
        pronation=HANGING.pronation + life * _ARM_TWIST * drift(clock, _ARM_HERTZ, seed + 1) + _ACCENT_TWIST * accents,
    )
    clip.poses[:, joints.arm] = arm_of(skeleton, side).as_rotvecs(angles)

    alone = np.stack([drift(clock, 2 * _CURL_HERTZ, seed + 3 + finger) for finger in range(len(FINGERS))], axis=1)
    together = life * _HAND_CURL * drift(clock, _CURL_HERTZ, seed + 2) + _ACCENT_CURL * accents
    curl = np.repeat(together[:, None] + life * _FINGER_CURL * alone, len(joints.hand) // len(FINGERS), axis=1)
    relaxed = hand_shape(skeleton, side, "RELAXED").rotvecs
    clip.poses[:, joints.hand] = relaxed + curl[..., None] * curling(skeleton, side)
