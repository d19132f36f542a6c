"""The legs: their poses, and feet that stay where they are put."""

from functools import lru_cache

import numpy as np

from realizer.body.clip import Clip
from realizer.body.rotations import matrix_from_rotvec, rotvec_from_matrix
from realizer.body.skeleton import Skeleton
from schemas.space import sign

_STANCES = {  # Hip, knee and ankle of the left leg.
    "STANDING": ((-0.05, 0.08, 0.02), (0.1, 0, 0), (-0.05, 0.04, -0.02)),
    "SITTING": ((-1.45, 0.1, 0.08), (1.5, 0, 0), (-0.05, 0, 0)),
    "CROUCHING": ((-1.2, 0.15, 0.1), (1.75, 0, 0), (-0.55, 0, 0)),
}


def leg_pose(stance: str, side: str) -> np.ndarray:
    """(3, 3) the rotations of the hip, the knee and the ankle."""
    return np.array(_STANCES[stance]) * (1, sign(side), sign(side))


@lru_cache(maxsize=16)
def footprint(skeleton: Skeleton, side: str) -> tuple[np.ndarray, np.ndarray]:
    """The world rotation and position of the ankle of a figure that stands at the origin."""
    joints, pose = skeleton.roles.sides[side], np.zeros((1, len(skeleton.names), 3))
    pose[0, joints.leg] = leg_pose("STANDING", side)
    rotations, positions = skeleton.forward(pose, np.array([0.0, -skeleton.floor, 0.0]))
    return rotations[0, joints.ankle], positions[0, joints.ankle]


def hip_positions(clip: Clip, skeleton: Skeleton, side: str) -> np.ndarray:
    """(T, 3) in the world."""
    pelvis = skeleton.roles.pelvis
    offset = skeleton.rest[skeleton.roles.sides[side].hip] - skeleton.rest[pelvis]
    return skeleton.rest[pelvis] + clip.trans + matrix_from_rotvec(clip.poses[:, pelvis]) @ offset


def plant_foot(clip: Clip, skeleton: Skeleton, side: str) -> None:
    """Bend the knee, and turn the hip and the ankle, so that the foot lies on its footprint."""
    joints = skeleton.roles.sides[side]
    thigh, shin = np.diff(skeleton.rest[joints.leg], axis=0)
    foot, ankle = footprint(skeleton, side)
    pelvis = matrix_from_rotvec(clip.poses[:, skeleton.roles.pelvis])
    wanted = np.einsum("tji,tj->ti", pelvis, ankle - hip_positions(clip, skeleton, side))

    # The knee is a hinge about x, so thigh . shin = thigh_x shin_x + a cos(bend) + b sin(bend).
    a, b = thigh[1:] @ shin[1:], thigh[2] * shin[1] - thigh[1] * shin[2]
    product = ((wanted**2).sum(axis=1) - thigh @ thigh - shin @ shin) / 2 - thigh[0] * shin[0]
    bend = np.arctan2(b, a) + np.arccos(np.clip(product / np.hypot(a, b), -1, 1))
    knee = matrix_from_rotvec(np.outer(bend, (1, 0, 0)))

    hip = matrix_from_rotvec(clip.poses[:, joints.hip])
    hip = _turning(np.einsum("tij,tj->ti", hip, thigh + knee @ shin), wanted) @ hip
    clip.poses[:, joints.leg] = rotvec_from_matrix(np.stack([hip, knee, (pelvis @ hip @ knee).mT @ foot], axis=1))


def _turning(vectors: np.ndarray, towards: np.ndarray) -> np.ndarray:
    """(T, 3, 3) the least turns that point each vector along the other."""
    axes = np.cross(vectors, towards)
    sines = np.linalg.norm(axes, axis=1, keepdims=True)
    angles = np.arctan2(sines, (vectors * towards).sum(axis=1, keepdims=True))
    return matrix_from_rotvec(axes * angles / np.maximum(sines, 1e-12))
