"""Where the plan's space is in the world."""

import numpy as np

from realizer.body.clip import Clip
from realizer.body.rotations import matrix_from_rotvec
from realizer.body.skeleton import Skeleton


def world_from_plan(skeleton: Skeleton, clip: Clip) -> np.ndarray:
    """(T, 4, 4) from the plan's centimetres to world metres.

    The space stands where the figure stands, and does not sway or tilt with its hips.
    """
    standpoint = root_standpoint(clip, skeleton) if clip.standpoint is None else clip.standpoint
    heading = matrix_from_rotvec(np.outer(standpoint[:, 3], (0, 1, 0)))
    transforms = np.tile(np.eye(4), (len(heading), 1, 1))
    transforms[:, :3, :3] = heading * skeleton.scale / 100
    pelvis = skeleton.rest[skeleton.roles.pelvis]
    transforms[:, :3, 3] = pelvis + standpoint[:, :3] + heading @ (skeleton.shoulder_midpoint - pelvis)
    return transforms


def root_standpoint(clip: Clip, skeleton: Skeleton) -> np.ndarray:
    """(T, 4) the root's own place and heading."""
    left = matrix_from_rotvec(clip.poses[:, skeleton.roles.pelvis])[:, :, 0]
    return np.column_stack([clip.trans, np.unwrap(np.arctan2(-left[:, 2], left[:, 0]))])


def transformed(transforms: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Apply (T, 4, 4) transforms to one point, or to one for each frame."""
    return (transforms[:, :3, :3] @ points[..., None])[..., 0] + transforms[:, :3, 3]


def between_feet(clip: Clip, skeleton: Skeleton) -> np.ndarray:
    """(T, 3) between the ankles, at the height of the lower one."""
    ankles = skeleton.forward(clip.poses, clip.trans)[1][:, [side.ankle for side in skeleton.roles.sides.values()]]
    return np.column_stack([ankles[..., 0].mean(axis=1), ankles[..., 1].min(axis=1), ankles[..., 2].mean(axis=1)])
