"""The rest pose of BVH and glTF files: a true T, which is what retargeting to another character assumes.

SMPL-X's own rest pose has drooping arms and splayed legs and fingers. Straightening it changes the stored rotations,
but no joint's position in any frame.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.spatial.transform import Rotation

from realizer.body.clip import Clip
from realizer.body.mesh import Mesh
from realizer.body.rotations import matrix_from_rotvec
from realizer.body.skeleton import JOINT_NAMES, PARENTS, Skeleton, joint
from schemas.form import SIDES
from schemas.space import sign

_ARM = ("shoulder", "elbow", "wrist", "middle1")
_LEG: tuple[str, ...] = ("hip", "knee", "ankle")
_THUMB = ("thumb1", "thumb2", "thumb3")
_FINGERS = [tuple(f"{finger}{n}" for n in (1, 2, 3)) for finger in ("index", "middle", "ring", "pinky")]


@dataclass(frozen=True, eq=False)
class TPose:
    source: Skeleton
    turns: np.ndarray
    """(55, 3, 3) each joint's world rotation, from SMPL-X's rest pose to the T."""
    skeleton: Skeleton
    """Standing on y = 0."""

    @classmethod
    def from_skeleton(cls, source: Skeleton, thumb: np.ndarray | None = None) -> "TPose":
        """`thumb` is where the left thumb should point. Without it, the thumbs stay as they are."""
        aims = _aims(thumb)
        turns, rest = np.tile(np.eye(3), (len(JOINT_NAMES), 1, 1)), source.rest.copy()
        for index, parent in enumerate(PARENTS[1:], start=1):
            rest[index] = rest[parent] + turns[parent] @ source.offsets[index]
            if index in aims:
                child, direction = aims[index]
                turns[index] = Rotation.align_vectors(direction, source.offsets[child])[0].as_matrix()
            elif not JOINT_NAMES[index].endswith("ankle"):  # The soles stay level.
                turns[index] = turns[parent]
        ankles = [joint(side, "ankle") for side in SIDES]
        rest[:, 1] -= source.floor + (rest - source.rest)[ankles, 1].mean()
        return cls(source, turns, Skeleton(rest, floor=0.0))

    def motion(self, clip: Clip) -> tuple[np.ndarray, np.ndarray]:
        """Parent-relative rotations (T, 55, 3, 3) from the T, and the pelvis's world positions (T, 3)."""
        above = self.turns[[0, *PARENTS[1:]]]
        return above @ matrix_from_rotvec(clip.poses) @ self.turns.mT, self.source.rest[0] + clip.trans

    def posed(self, mesh: Mesh) -> Mesh:
        """The mesh in the T that, turned back to SMPL-X's rest pose, is the given one."""
        back = self.turns.mT
        shifts = self.source.rest[..., None] - back @ self.skeleton.rest[..., None]
        return mesh.unposed(np.concatenate([back, shifts], axis=2))


def _aims(thumb: np.ndarray | None) -> dict[int, tuple[int, np.ndarray]]:
    """For each joint that is straightened, its child and the direction in which that lies."""
    aims: dict[int, tuple[int, np.ndarray]] = {}
    for side in SIDES:
        directions = {_LEG: np.array([0, -1, 0]), **dict.fromkeys([_ARM, *_FINGERS], np.array([sign(side), 0, 0]))}
        if thumb is not None:
            directions[_THUMB] = thumb * (sign(side), 1, 1)
        for chain, direction in directions.items():
            aims |= {joint(side, name): (joint(side, child), direction) for name, child in pairwise(chain)}
    return aims
