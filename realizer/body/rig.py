"""The body that performs, as data. Motion and output know a figure through this alone."""

from dataclasses import dataclass, field

import numpy as np

from realizer.body.clip import BETAS
from realizer.body.mesh import Mesh
from realizer.body.morphs import FaceMap
from realizer.body.skeleton import Skeleton


@dataclass(frozen=True, eq=False)
class Volume:
    """An ellipsoid that the arms keep out of. It reaches to the skin, and moves with its joint."""

    joint: int
    centre: np.ndarray
    """(3,) metres, in the skeleton's rest pose and frame."""
    radii: np.ndarray
    """(3,) metres, along that frame's axes."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Rig:
    skeleton: Skeleton
    """Joints, their roles, the rest pose and the fingertips."""
    keep_out: tuple[Volume, ...]
    eyes: np.ndarray
    """(3,) between the eyes, in metres, in the skeleton's rest pose and frame."""
    mesh: Mesh = field(repr=False)
    face: FaceMap = field(default_factory=FaceMap, repr=False)
    """What drives the mesh's morphs."""
    betas: np.ndarray = field(default_factory=lambda: np.zeros(BETAS))
    """(300,) the SMPL-X shape coefficients that a motion file records."""


def padded_betas(betas: np.ndarray | None) -> np.ndarray:
    given = np.ravel([] if betas is None else betas).astype(float)[:BETAS]
    return np.pad(given, (0, BETAS - len(given)))
