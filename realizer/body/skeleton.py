"""The 55-joint SMPL-X skeleton. Metres; the rest body faces +z with its left at +x and y up."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from realizer.body.rotations import matrix_from_rotvec

FINGERS = ("index", "middle", "pinky", "ring", "thumb")
"""In SMPL-X's order."""

JOINT_NAMES = (
    *("pelvis", "left_hip", "right_hip", "spine1", "left_knee", "right_knee", "spine2", "left_ankle", "right_ankle"),
    *("spine3", "left_foot", "right_foot", "neck", "left_collar", "right_collar", "head", "left_shoulder"),
    *("right_shoulder", "left_elbow", "right_elbow", "left_wrist", "right_wrist", "jaw", "left_eye", "right_eye"),
    *(f"{side}_{finger}{n}" for side in ("left", "right") for finger in FINGERS for n in (1, 2, 3)),
)
JOINT = {name: index for index, name in enumerate(JOINT_NAMES)}
PARENTS = (
    *(-1, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19, 15, 15, 15),
    *(JOINT[name.split("_")[0] + "_wrist"] if name[-1] == "1" else JOINT[name] - 1 for name in JOINT_NAMES[25:]),
)
CHILDREN = tuple(tuple(child for child, parent in enumerate(PARENTS) if parent == index) for index in JOINT.values())
SPINE = [JOINT["spine1"], JOINT["spine2"], JOINT["spine3"]]

FINGERTIP_METRES = 0.027
"""How far the index fingertip lies past the last joint."""


def joint(side: str, name: str) -> int:
    """The index of a paired joint, such as `joint("LEFT", "wrist")`."""
    return JOINT[f"{side.lower()}_{name}"]


def branch(index: int) -> list[int]:
    """A joint and all that hang from it, depth first."""
    return [index, *(other for child in CHILDREN[index] for other in branch(child))]


@dataclass(frozen=True, eq=False)
class Skeleton:
    rest: np.ndarray
    """(55, 3) joint positions with every rotation zero, in SMPL-X's own frame."""
    floor: float
    """The height of the soles in that frame."""

    @cached_property
    def offsets(self) -> np.ndarray:
        """(55, 3) each joint from its parent; the pelvis from the origin."""
        return self.rest - np.vstack([np.zeros(3), self.rest[list(PARENTS[1:])]])

    def forward(self, poses: np.ndarray, trans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """World rotations (T, 55, 3, 3) and positions (T, 55, 3) for axis-angle `poses` (T, 55, 3), `trans` (T, 3)."""
        rotations = matrix_from_rotvec(poses)
        positions = np.empty(poses.shape)
        positions[:, 0] = self.rest[0] + trans
        for index, parent in enumerate(PARENTS[1:], start=1):
            positions[:, index] = positions[:, parent] + rotations[:, parent] @ self.offsets[index]
            rotations[:, index] = rotations[:, parent] @ rotations[:, index]
        return rotations, positions

    def fingertip_offset(self, side: str) -> np.ndarray:
        """The index fingertip from the finger's last joint, in line with the finger."""
        bone = self.offsets[joint(side, "index3")]
        return FINGERTIP_METRES * bone / np.linalg.norm(bone)

    def palm_offset(self, side: str) -> np.ndarray:
        """The palm's centre from the wrist."""
        return self.offsets[joint(side, "middle1")] / 2
