"""Postures: sitting, crouching, leaning, and the poses of the arms."""

import numpy as np

from realizer.body.clip import Clip
from realizer.body.rotations import blend, compose
from realizer.motion.arm import HANGING, Angles, Arm, arm_of
from realizer.motion.context import Context
from realizer.motion.legs import leg_pose
from realizer.motion.shifts import influences, sides_of_part
from realizer.motion.space import between_feet
from realizer.schedule.timeline import Event
from schemas import Posture
from schemas.form import SIDES

_LEANS = {
    "STANDING": 0.0,
    "SITTING": 0.0,
    "CROUCHING": 0.5,
    "UPRIGHT": 0.0,
    "LEANING_FORWARD": 0.22,
    "LEANING_BACKWARD": -0.12,
}
"""Radians forwards."""
_SPINE_SHARES = (0.6, 0.25, 0.15)
"""Of a lean, from the waist up."""
_NECK_UNDOES, _SHOULDERS_UNDO = 0.6, 0.9
"""Shares of a lean: the head stays nearly upright, and the arms go on hanging straight down."""
_LAP_CM = (12.0, -41.0, 27.0)
_LAP_ANGLES = HANGING._replace(pronation=1.15, extension=0.3)
_ARMS = {  # Left, right.
    "ARMS_DOWN": (HANGING, HANGING),
    "ARMS_OPEN": (Angles(-0.05, 0.05, 0.7, -0.25, -0.5, 0.9, -0.8, 0.2, 0.1),) * 2,
    "ARMS_AKIMBO": (Angles(-0.1, 0.09, 0.98, 0.25, 1.23, 1.66, -0.26, 0.51, -0.17),) * 2,
    "ARMS_CROSSED": (
        Angles(-0.03, -0.12, 0.18, -0.44, 0.98, 1.43, -0.42, -0.62, -0.28),
        Angles(-0.01, -0.06, -0.07, -0.36, 0.81, 1.56, -0.48, -0.43, -0.16),
    ),
}


def add_postures(clip: Clip, context: Context) -> None:
    """Shifts change the pose for good, in their order. Plain postures lie on top, and pass."""
    events = [event for event in context.events if isinstance(event.behavior, Posture)]
    if not events:
        return
    feet = between_feet(clip, context.skeleton)
    for side in SIDES:
        _pose_leg(clip, context, events, side)
        _pose_arm(clip, context, events, side)
    _lean(clip, context, events)
    sinking = feet - between_feet(clip, context.skeleton)
    assert clip.standpoint is not None
    clip.trans[:] += sinking
    clip.standpoint[:, :3] += sinking


def _pose_leg(clip: Clip, context: Context, events: list[Event], side: str) -> None:
    context.signals["standing"] = standing = np.ones(len(clip.poses))
    context.signals["sitting"] = sitting = np.zeros(len(clip.poses))
    for event, frames, share in influences(events, "legs", context.times):
        standing[frames] += ((_posture(event).stance == "STANDING") - standing[frames]) * share
        sitting[frames] += ((_posture(event).stance == "SITTING") - sitting[frames]) * share
        _blend_towards(clip, frames, context.roles.sides[side].leg, leg_pose(_posture(event).stance or "", side), share)


def _pose_arm(clip: Clip, context: Context, events: list[Event], side: str) -> None:
    arm = arm_of(context.skeleton, side)
    context.signals[f"{side} arm posed"] = posed = np.zeros(len(clip.poses))
    posed += context.signals["sitting"]
    if posed.any() and context.settings.base is None:
        _blend_towards(clip, slice(None), arm.joints, _on_lap(arm), posed)
    for event, frames, share in influences(events, f"{side} arm", context.times):
        for part, lexeme in _posture(event).poses:
            if lexeme in _ARMS and side in sides_of_part(part):
                angles = np.array([_ARMS[lexeme][SIDES.index(side)]])
                _blend_towards(clip, frames, arm.joints, arm.as_rotvecs(angles)[0], share)
                posed[frames] += ((lexeme != "ARMS_DOWN") - posed[frames]) * share


def _on_lap(arm: Arm) -> np.ndarray:
    """(4, 3) the rotations of a seated figure's arm that no pose has claimed."""
    place = np.array([_LAP_CM]) * arm.scale / 100
    return arm.as_rotvecs(arm.reaching(place, arm.bones.lengths[2:] / 2, np.array([_LAP_ANGLES])))[0]


def _lean(clip: Clip, context: Context, events: list[Event]) -> None:
    lean, roles = np.zeros(len(clip.poses)), context.roles
    for event, frames, share in influences(events, "lean", context.times):
        posture = _posture(event)
        for name in (posture.stance, *(lexeme for _, lexeme in posture.poses)):
            if name in _LEANS:
                lean[frames] += (_LEANS[name] - lean[frames]) * share
    clip.poses[:, roles.spine, 0] += np.outer(lean, _SPINE_SHARES)
    clip.poses[:, roles.neck, 0] -= _NECK_UNDOES * lean
    for side in roles.sides.values():
        clip.poses[:, side.shoulder] = compose(np.outer(lean, (-_SHOULDERS_UNDO, 0, 0)), clip.poses[:, side.shoulder])


def _blend_towards(clip: Clip, frames: slice, joints: list[int], rotvecs: np.ndarray, share: np.ndarray) -> None:
    now = clip.poses[frames, joints]
    clip.poses[frames, joints] = blend(now, np.broadcast_to(rotvecs, now.shape), share[:, None, None])


def _posture(event: Event) -> Posture:
    assert isinstance(event.behavior, Posture)
    return event.behavior
