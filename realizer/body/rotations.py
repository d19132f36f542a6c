"""Rotations with any leading dimensions. Axis-angle vectors are in radians."""

import numpy as np
from scipy.spatial.transform import Rotation


def matrix_from_rotvec(rotvecs: np.ndarray) -> np.ndarray:
    return Rotation.from_rotvec(np.array(rotvecs, float).reshape(-1, 3)).as_matrix().reshape(*rotvecs.shape, 3)


def compose(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """`second` within the frame that `first` turns to; both axis-angle."""
    return rotvec_from_matrix(matrix_from_rotvec(first) @ matrix_from_rotvec(second))


def blend(first: np.ndarray, second: np.ndarray, share: np.ndarray | float) -> np.ndarray:
    """The shortest turn from one axis-angle rotation towards another. `share` broadcasts against them."""
    return compose(first, compose(-first, second) * share)


def continuous_quaternions(rotations: Rotation, frames: int) -> np.ndarray:
    """(frames, joints, 4). q and -q are one rotation; each joint keeps to one sign, so that blending does not spin."""
    quaternions = rotations.as_quat().reshape(frames, -1, 4)
    agreement = np.where((quaternions[1:] * quaternions[:-1]).sum(axis=-1) < 0, -1, 1)
    quaternions[1:] *= np.cumprod(agreement, axis=0)[..., None]
    return quaternions


def rotvec_from_matrix(matrices: np.ndarray) -> np.ndarray:
    rotations = Rotation.from_matrix(np.array(matrices, float).reshape(-1, 3, 3), assume_valid=True)
    return rotations.as_rotvec().reshape(matrices.shape[:-1])
