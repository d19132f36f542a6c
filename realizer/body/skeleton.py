"""A skeleton as data, and SMPL-X's 55 joints. Metres; the rest body faces +z with its left at +x and y up."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from realizer.body.rotations import matrix_from_rotvec
from schemas.form import SIDES
from schemas.space import ARM_LENGTH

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
"""How far the index fingertip lies past the last joint, where a skeleton does not say."""


def joint(side: str, name: str) -> int:
    """The index of a paired joint, such as `joint("LEFT", "wrist")`."""
    return JOINT[f"{side.lower()}_{name}"]


def branch(index: int) -> list[int]:
    """A joint and all that hang from it, depth first."""
    return [index, *(other for child in CHILDREN[index] for other in branch(child))]


@dataclass(frozen=True)
class SideRoles:
    """The indices of the joints on one side of the body."""

    collar: int
    shoulder: int
    elbow: int
    wrist: int
    fingers: Mapping[str, list[int]]
    """For each of `FINGERS`, its three joints from the knuckle outwards."""
    hip: int
    knee: int
    ankle: int
    eye: int

    @property
    def arm(self) -> list[int]:
        return [self.collar, self.shoulder, self.elbow, self.wrist]

    @property
    def hand(self) -> list[int]:
        """The 15 finger joints, in the order of `FINGERS`."""
        return [index for finger in FINGERS for index in self.fingers[finger]]

    @property
    def leg(self) -> list[int]:
        return [self.hip, self.knee, self.ankle]

    @property
    def knuckle(self) -> int:
        """The middle finger's first joint, where the palm ends."""
        return self.fingers["middle"][0]


@dataclass(frozen=True)
class Roles:
    """Which joint does what. Motion finds joints through these alone."""

    pelvis: int
    spine: list[int]
    """Three joints, from the waist up."""
    neck: int
    head: int
    jaw: int
    sides: Mapping[str, SideRoles]
    """By `LEFT` and `RIGHT`."""

    @classmethod
    def from_names(cls, names: tuple[str, ...]) -> "Roles":
        """For joints that bear SMPL-X's names, in any order and among any others."""
        index = names.index

        def side_roles(side: str) -> SideRoles:
            fingers = {finger: [index(f"{side}_{finger}{n}") for n in (1, 2, 3)] for finger in FINGERS}
            single = ("collar", "shoulder", "elbow", "wrist", "hip", "knee", "ankle", "eye")
            return SideRoles(fingers=fingers, **{role: index(f"{side}_{role}") for role in single})

        return cls(
            pelvis=index("pelvis"),
            spine=[index(f"spine{n}") for n in (1, 2, 3)],
            neck=index("neck"),
            head=index("head"),
            jaw=index("jaw"),
            sides={side: side_roles(side.lower()) for side in SIDES},
        )

    @property
    def chest(self) -> int:
        return self.spine[-1]

    @property
    def eyes(self) -> list[int]:
        return [side.eye for side in self.sides.values()]


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Joints in their rest pose: arms roughly out to the sides, and palms down."""

    rest: np.ndarray
    """(J, 3) joint positions with every rotation zero, in the skeleton's own frame."""
    floor: float
    """The height of the soles in that frame."""
    names: tuple[str, ...] = JOINT_NAMES
    parents: tuple[int, ...] = PARENTS
    """The root is first and has -1. Every other joint comes after its parent."""
    fingertips: Mapping[str, np.ndarray] | None = None
    """By side, the index fingertip from the finger's last joint. `None` puts it in line with the finger."""

    @cached_property
    def roles(self) -> Roles:
        return Roles.from_names(self.names)

    @cached_property
    def offsets(self) -> np.ndarray:
        """(J, 3) each joint from its parent; the root from the origin."""
        return self.rest - np.vstack([np.zeros(3), self.rest[list(self.parents[1:])]])

    @cached_property
    def shoulder_midpoint(self) -> np.ndarray:
        """(3,) the origin of the plan's space, at rest."""
        return self.rest[[side.shoulder for side in self.roles.sides.values()]].mean(axis=0)

    @cached_property
    def scale(self) -> float:
        """The length of this body's arms over that of the standard figure's."""
        bones = self.offsets[[index for side in self.roles.sides.values() for index in (side.elbow, side.wrist)]]
        return float(np.linalg.norm(bones, axis=1).sum() / len(SIDES) / (ARM_LENGTH / 100))

    def forward(self, poses: np.ndarray, trans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """World rotations (T, J, 3, 3) and positions (T, J, 3) for axis-angle `poses` (T, J, 3), `trans` (T, 3)."""
        rotations = matrix_from_rotvec(poses)
        positions = np.empty(poses.shape)
        positions[:, 0] = self.rest[0] + trans
        for index, parent in enumerate(self.parents[1:], start=1):
            positions[:, index] = positions[:, parent] + rotations[:, parent] @ self.offsets[index]
            rotations[:, index] = rotations[:, parent] @ rotations[:, index]
        return rotations, positions

    def skinning(self, poses: np.ndarray, trans: np.ndarray) -> np.ndarray:
        """(T, J, 3, 4) what each joint does to the points that it carries, from the rest pose to the world."""
        rotations, positions = self.forward(poses, trans)
        return np.concatenate([rotations, positions[..., None] - rotations @ self.rest[..., None]], axis=-1)

    def trans_from(self, other: "Skeleton", trans: np.ndarray) -> np.ndarray:
        """Another skeleton's `trans` for this one, in proportion to the legs, so that the feet stay on the floor."""
        share = (self.rest[0, 1] - self.floor) / (other.rest[0, 1] - other.floor)
        return (trans + np.array([0, other.floor, 0])) * share - (0, self.floor, 0)

    def fingertip_offset(self, side: str) -> np.ndarray:
        """The index fingertip from the finger's last joint."""
        if self.fingertips:
            return self.fingertips[side]
        bone = self.offsets[self.roles.sides[side].fingers["index"][-1]]
        return FINGERTIP_METRES * bone / np.linalg.norm(bone)

    def palm_offset(self, side: str) -> np.ndarray:
        """The palm's centre from the wrist."""
        return self.offsets[self.roles.sides[side].knuckle] / 2
