"""The body under the gestures: a relaxed stance that breathes and sways, and the postures that change it."""

import numpy as np

from realizer.body.clip import Clip
from realizer.body.rotations import blend, compose
from realizer.body.skeleton import JOINT, SPINE, Skeleton, joint
from realizer.motion.arm import HANGING, Angles
from realizer.motion.curves import RATE, drift, plateau
from realizer.motion.gestures import arm_of, shape_of
from realizer.motion.hand_shapes import finger_joints
from realizer.schedule.timeline import Event
from schemas import Posture
from schemas.form import SIDES
from schemas.space import sign

_BREATH_HERTZ = 0.26
_LEGS = {  # Hip, knee and ankle of the left leg.
    "STANDING": ((-0.05, 0.08, 0.02), (0.1, 0, 0), (-0.05, 0.04, -0.02)),
    "SITTING": ((-1.45, 0.1, 0.08), (1.5, 0, 0), (-0.05, 0, 0)),
    "CROUCHING": ((-1.2, 0.15, 0.1), (1.75, 0, 0), (-0.55, 0, 0)),
}
_LEANS = {"UPRIGHT": 0.0, "LEANING_FORWARD": 0.22, "LEANING_BACKWARD": -0.12, "CROUCHING": 0.5}
_ARMS = {  # Left, right.
    "ARMS_DOWN": (HANGING, HANGING),
    "ARMS_OPEN": (Angles(-0.05, 0.05, 0.7, -0.25, -0.5, 0.9, -0.8, 0.2, 0.1),) * 2,
    "ARMS_AKIMBO": (Angles(-0.1, 0.09, 0.98, 0.25, 1.23, 1.66, -0.26, 0.51, -0.17),) * 2,
    "ARMS_CROSSED": (
        Angles(-0.03, -0.12, 0.18, -0.44, 0.98, 1.43, -0.42, -0.62, -0.28),
        Angles(-0.01, -0.06, -0.07, -0.36, 0.81, 1.56, -0.48, -0.43, -0.16),
    ),
}


def standing(skeleton: Skeleton, times: np.ndarray, speaking: np.ndarray) -> Clip:
    """`times` are on the conversation's clock. `speaking`, from 0 to 1, makes the hanging arms livelier."""
    poses = np.zeros((len(times), len(JOINT), 3))
    breath = np.sin(2 * np.pi * _BREATH_HERTZ * times)
    poses[:, SPINE[1:], 0] = np.outer(breath, (0.008, -0.018))
    poses[:, JOINT["neck"], 0] = 0.01 * breath
    sway = np.stack([0.008 * drift(times, 0.11, 1), 0.025 * drift(times, 0.09, 2), 0.012 * drift(times, 0.13, 3)], 1)
    poses[:, SPINE[0]] += sway
    for number, side in enumerate(SIDES):
        angles = np.tile(HANGING, (len(times), 1))
        angles[:, 0] += 0.012 * breath
        angles[:, 2] += 0.02 * drift(times, 0.17, 4 + number) - 0.04 * speaking
        angles[:, 5] += speaking * (0.2 + 0.16 * drift(times, 0.6, 6 + number))
        angles[:, 6] += 0.05 * drift(times, 0.15, 8 + number) - 0.2 * speaking * drift(times, 0.45, 10 + number)
        poses[:, arm_of(skeleton, side).joints] = arm_of(skeleton, side).as_rotvecs(angles)
        poses[:, finger_joints(side)] = shape_of(skeleton, side, "RELAXED").rotvecs
        poses[:, _leg(side)] = _leg_pose("STANDING", side)
    return Clip(poses, np.tile((0.0, -skeleton.floor, 0.0), (len(times), 1)), RATE)


def add_postures(clip: Clip, skeleton: Skeleton, events: list[Event]) -> None:
    """Shifts change the pose for good, in their order. Plain postures lie on top, and pass."""
    postures = [(event, event.behavior) for event in events if isinstance(event.behavior, Posture)]
    if not postures:
        return
    feet, lean = _feet(clip, skeleton), np.zeros(len(clip.poses))
    for event, posture in sorted(postures, key=lambda pair: ("relax" in pair[0].times, pair[0].start)):
        share = plateau(clip.times, *event.envelope)
        for joints, rotvecs in _joint_poses(posture, skeleton):
            now = clip.poses[:, joints]
            clip.poses[:, joints] = blend(now, np.broadcast_to(rotvecs, now.shape), share[:, None, None])
        names = [posture.stance] * bool(posture.stance) + [lexeme for _, lexeme in posture.poses]
        for name in (name for name in names if name in _LEANS or name in _LEGS):
            lean += (_LEANS.get(name or "", 0.0) - lean) * share
    clip.poses[:, SPINE, 0] += np.outer(lean, (0.6, 0.25, 0.15))
    clip.poses[:, JOINT["neck"], 0] -= 0.6 * lean
    for shoulder in (joint(side, "shoulder") for side in SIDES):  # The arms go on hanging straight down.
        clip.poses[:, shoulder] = compose(np.outer(lean, (-0.9, 0, 0)), clip.poses[:, shoulder])
    clip.trans[:] += feet - _feet(clip, skeleton)


def pin_root(clip: Clip, skeleton: Skeleton) -> None:
    """Move the root so that the feet stay on the floor at the origin."""
    ankles = skeleton.rest[[joint(side, "ankle") for side in SIDES]].mean(axis=0)
    clip.trans[:] += ankles - (0, skeleton.floor, 0) - _feet(clip, skeleton)


def _joint_poses(posture: Posture, skeleton: Skeleton) -> list[tuple[list[int], np.ndarray]]:
    result = [(_leg(side), _leg_pose(posture.stance, side)) for side in SIDES if posture.stance]
    for part, lexeme in posture.poses:
        for side, angles in zip(SIDES, _ARMS.get(lexeme, ()), strict=False):
            if part.startswith(side) or not part.startswith(SIDES):
                arm = arm_of(skeleton, side)
                result.append((arm.joints, arm.as_rotvecs(np.array([angles]))[0]))
    return result


def _leg(side: str) -> list[int]:
    return [joint(side, name) for name in ("hip", "knee", "ankle")]


def _leg_pose(stance: str, side: str) -> np.ndarray:
    return np.array(_LEGS[stance]) * (1, sign(side), sign(side))


def _feet(clip: Clip, skeleton: Skeleton) -> np.ndarray:
    """Between the ankles, at the height of the lower one."""
    ankles = skeleton.forward(clip.poses, clip.trans)[1][:, [joint(side, "ankle") for side in SIDES]]
    return np.column_stack([ankles[..., 0].mean(axis=1), ankles[..., 1].min(axis=1), ankles[..., 2].mean(axis=1)])
