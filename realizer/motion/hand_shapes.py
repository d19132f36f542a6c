"""Finger poses, referenced to the flat hand."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from realizer.body.rotations import matrix_from_rotvec, rotvec_from_matrix
from realizer.body.skeleton import FINGERS, Skeleton
from realizer.motion.arm import arm_of

Finger = tuple[int, int, int, int]
"""Degrees: the bend of each of three joints, and the spread towards the thumb."""
Thumb = tuple[int, int, int, int, int]
"""Degrees: down across the palm, in towards the fingers, about itself, and the bend of its last two joints."""

_STRAIGHT, _CLOSED = (0, 0, 0, 0), (78, 95, 55, 0)
_RING_IN, _PINKY_IN = (78, 95, 55, -3), (78, 90, 55, 2)

_SHAPES: dict[str, tuple[Finger, Finger, Finger, Finger, Thumb]] = {  # Index, middle, pinky, ring and thumb.
    "RELAXED": ((12, 20, 10, -2), (16, 27, 13, 1), (24, 32, 16, 15), (20, 31, 15, 5), (16, 6, 0, 12, 14)),
    "POINT": (_STRAIGHT, (70, 92, 50, 0), _PINKY_IN, _RING_IN, (40, 28, -12, 22, 20)),
    "FLAT": ((2, 2, 0, -5), (2, 2, 0, 3), (2, 2, 0, 24), (2, 2, 0, 9), (-6, 22, 0, 6, 0)),
    "OPEN": ((0, 4, 2, 7), (0, 5, 2, 3), (3, 7, 3, 6), (2, 6, 3, -1), (2, -4, 0, -2, -4)),
    "CUP": ((22, 28, 14, -5), (22, 30, 15, 3), (22, 26, 15, 23), (22, 30, 15, 9), (12, 16, 5, 12, 10)),
    "FIST": ((75, 98, 55, -4), _CLOSED, _PINKY_IN, _RING_IN, (36, 14, -11, 27, 30)),
    "PINCH": ((52, 48, 22, 0), (58, 70, 35, 0), (68, 80, 45, 4), (64, 76, 42, 0), (57, 6, -23, 19, 17)),
    "RING": ((42, 60, 34, 2), (12, 16, 8, 2), (0, 6, 4, 6), (5, 10, 6, 0), (47, 10, -22, 25, 23)),
    "THUMB": ((75, 98, 55, -4), _CLOSED, _PINKY_IN, _RING_IN, (0, -14, 0, -12, -14)),
    "TWO": ((0, 0, 0, 7), (0, 0, 0, -3), _PINKY_IN, _RING_IN, (55, 32, -15, 32, 24)),
    "THREE": ((0, 0, 0, 7), (0, 0, 0, 3), _PINKY_IN, (4, 4, 0, 0), (36, 44, -10, 46, 36)),
    "FOUR": ((0, 0, 0, 6), (0, 0, 0, 3), (0, 0, 0, 8), (0, 0, 0, 0), (32, 40, -6, 48, 42)),
}
_PALM = np.array([0.0, -1.0, 0.0])
_OUTER_FINGERS = ("index", "middle", "pinky", "thumb")


@dataclass(frozen=True, eq=False)
class HandShape:
    rotvecs: np.ndarray
    """(15, 3) for the joints of `SideRoles.hand`."""
    effector: np.ndarray
    """What follows the path. This and the rest are in the arm's hand frame."""
    finger_axis: np.ndarray
    """What `fingers` directs."""


@lru_cache(maxsize=256)
def hand_shape(skeleton: Skeleton, side: str, name: str) -> HandShape:
    arm, joints = arm_of(skeleton, side), skeleton.roles.sides[side]
    bones = skeleton.offsets[joints.hand].reshape(len(FINGERS), 3, 3) * arm.mirror
    along = bones[:, 1] / np.linalg.norm(bones[:, 1], axis=1, keepdims=True)
    hinges, up = np.cross(along, _PALM), -_PALM
    *fingers, thumb = map(np.radians, _SHAPES[name])
    turns = [
        (_turn(_PALM * spread, hinge * base), _turn(hinge * middle), _turn(hinge * tip))
        for hinge, (base, middle, tip, spread) in zip(hinges, fingers, strict=False)
    ]
    down, inward, about, middle, tip = thumb
    hinge = (up + hinges[-1]) / np.sqrt(2)
    turns.append(
        (_turn(np.array([down, 0, 0]), up * inward, along[-1] * about), _turn(hinge * middle), _turn(hinge * tip))
    )
    rotvecs = arm.mirrored(rotvec_from_matrix(np.array(turns)).reshape(-1, 3))

    first, second, third = matrix_from_rotvec(rotvecs[:3])
    knuckle, proximal, medial = skeleton.offsets[joints.fingers["index"]]
    finger = first @ (proximal + second @ (medial + third @ skeleton.fingertip_offset(arm.side)))
    fingertip = arm.in_hand_frame(knuckle + finger)
    if name == "POINT":
        return HandShape(rotvecs, fingertip, arm.in_hand_frame(finger / np.linalg.norm(finger)))
    return HandShape(rotvecs, arm.in_hand_frame(skeleton.palm_offset(arm.side)), np.array([1.0, 0, 0]))


@lru_cache(maxsize=16)
def curling(skeleton: Skeleton, side: str) -> np.ndarray:
    """(15, 3) what, added to a hand's rotations, closes it by as much as lies between open and relaxed."""
    return hand_shape(skeleton, side, "RELAXED").rotvecs - hand_shape(skeleton, side, "OPEN").rotvecs


def hand_points(rotvecs: np.ndarray, skeleton: Skeleton, side: str) -> np.ndarray:
    """(T, 18) the two outer knuckles and the tips of `_OUTER_FINGERS` in the hand's frame, for (T, 15, 3) rotations."""
    joints, outer = skeleton.roles.sides[side], [FINGERS.index(finger) for finger in _OUTER_FINGERS]
    offsets = skeleton.offsets[joints.hand].reshape(len(FINGERS), 3, 3)[outer]
    turns = matrix_from_rotvec(rotvecs.reshape(len(rotvecs), len(FINGERS), 3, 3)[:, outer])
    # Each last bone is taken to be as long as the index finger's.
    tips = offsets[:, 2] / np.linalg.norm(offsets[:, 2], axis=1, keepdims=True)
    tips = tips * np.linalg.norm(skeleton.fingertip_offset(side))
    for joint in (2, 1, 0):
        tips = offsets[:, joint] + (turns[:, :, joint] @ tips[..., None])[..., 0]
    outer_knuckles = skeleton.offsets[[joints.fingers[finger][0] for finger in ("index", "pinky")]]
    knuckles = np.broadcast_to(outer_knuckles, (len(rotvecs), 2, 3))
    return arm_of(skeleton, side).in_hand_frame(np.hstack([knuckles, tips])).reshape(len(rotvecs), -1)


def _turn(*rotvecs: np.ndarray) -> np.ndarray:
    """Several rotations, the last applied first."""
    return np.linalg.multi_dot([np.eye(3), *matrix_from_rotvec(np.array(rotvecs))])
