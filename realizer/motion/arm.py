"""An arm as nine anatomical angles.

The right arm is described in a mirror, so that the same angles mean the same on both sides. Each keeps its own bones.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from realizer.body.rotations import matrix_from_rotvec, rotvec_from_matrix
from realizer.body.skeleton import Skeleton
from schemas.space import ARM_LENGTH, sign


class Angles(NamedTuple):
    """Radians."""

    shrug: float
    """The collar, upwards."""
    retraction: float
    """The collar, backwards."""
    swing: float
    """The upper arm, from forward and in to back and out."""
    spread: float
    """The upper arm, from down and in to up and out."""
    roll: float
    """The upper arm about itself, inwards."""
    elbow: float
    pronation: float
    """From the hand held as in a handshake to palm down."""
    extension: float
    """The wrist, towards the back of the hand."""
    deviation: float
    """The wrist, towards the little finger."""


LOWER = np.array(Angles(-0.2, -0.35, -2.4, -1.1, -1.55, 0.15, -1.65, -1.05, -0.3))
UPPER = np.array(Angles(0.8, 0.3, 1.6, 1.25, 1.5, 2.5, 1.55, 1.2, 0.55))
HANGING = Angles(-0.1, 0.0, 0.8, -0.39, 0.25, 0.36, 0.15, 0.0, 0.05)

_OUT_DOWN_FORWARD, _OUT_UP = np.array([0.5, -0.55, 0.67]), np.array([0.55, 0.5, 0.0])
SHOULDER_FRAME = np.stack([_OUT_DOWN_FORWARD, _OUT_UP, np.cross(_OUT_DOWN_FORWARD, _OUT_UP)], axis=1)
SHOULDER_FRAME /= np.linalg.norm(SHOULDER_FRAME, axis=0)
"""The upper arm when its three angles are zero. This puts their gimbal lock where an elbow never goes."""

_ELBOW_POLE = np.array([0.5, -1.0, -0.6])
"""Where an elbow tends: out, down and back."""
_BEND_COSINES = (-0.8, 0.97)
"""An elbow that reaches for something is neither folded flat nor locked."""
_FOREARM_SHARE = 0.8
"""Of the pronation, how much the elbow joint carries. The wrist joint has the rest, as in captured motion."""


class Bones(NamedTuple):
    """Metres, in the chest's frame: from the midpoint of the shoulders, and mirrored for the right arm."""

    collar: np.ndarray
    """(3,) where the collar joint is."""
    clavicle: np.ndarray
    """(3,) from there to the shoulder."""
    lengths: np.ndarray
    """(3,) the upper arm, the forearm, and from the wrist to the knuckles."""

    @property
    def scale(self) -> float:
        """This arm's length over the standard figure's."""
        return (self.lengths[0] + self.lengths[1]) / (ARM_LENGTH / 100)


@dataclass(frozen=True, eq=False)
class Arm:
    side: str
    joints: list[int]
    """The collar, the shoulder, the elbow and the wrist."""
    scale: float
    """The body's size over the standard figure's."""
    bones: Bones
    alignments: np.ndarray
    """(3, 3, 3) the turns that lay the resting upper arm, forearm and hand along x."""

    @classmethod
    def from_skeleton(cls, skeleton: Skeleton, side: str) -> "Arm":
        mirror, roles = np.array([sign(side), 1, 1]), skeleton.roles.sides[side]
        limbs = skeleton.offsets[[roles.elbow, roles.wrist, roles.knuckle]] * mirror
        bones = Bones(
            collar=(skeleton.rest[roles.collar] - skeleton.shoulder_midpoint) * mirror,
            clavicle=skeleton.offsets[roles.shoulder] * mirror,
            lengths=np.linalg.norm(limbs, axis=1),
        )
        alignments = np.stack([Rotation.align_vectors([1, 0, 0], limb)[0].as_matrix() for limb in limbs])
        return cls(side=side, joints=roles.arm, scale=skeleton.scale, bones=bones, alignments=alignments)

    @property
    def mirror(self) -> np.ndarray:
        """Multiply a position or a direction by this to go into or out of the arm's frame."""
        return np.array([sign(self.side), 1, 1])

    def in_hand_frame(self, vector: np.ndarray) -> np.ndarray:
        """Vectors of the resting wrist's frame, with the hand along x and the palm facing -y."""
        return (vector * self.mirror) @ self.alignments[2].T

    def mirrored(self, rotvecs: np.ndarray) -> np.ndarray:
        """Rotations, into or out of the arm's frame."""
        return rotvecs * self.mirror * sign(self.side)

    def as_rotvecs(self, angles: np.ndarray) -> np.ndarray:
        """(T, 9) angles to the (T, 4, 3) rotations of `joints`."""
        a, (upper, fore, hand) = Angles(*angles.T), self.alignments
        local = (
            _euler("ZY", a.shrug, a.retraction),
            SHOULDER_FRAME @ _euler("YZX", a.swing, a.spread, a.roll) @ upper,
            upper.T @ _euler("YX", -a.elbow, _FOREARM_SHARE * a.pronation) @ fore,
            fore.T @ _euler("XZY", (1 - _FOREARM_SHARE) * a.pronation, a.extension, a.deviation) @ hand,
        )
        return self.mirrored(rotvec_from_matrix(np.stack(local, axis=1)))

    def from_rotvecs(self, rotvecs: np.ndarray) -> np.ndarray:
        """The angles nearest to any rotations of `joints`; exact for those of `as_rotvecs`."""
        collar, shoulder, elbow, wrist = matrix_from_rotvec(self.mirrored(rotvecs)).swapaxes(0, 1)
        upper, fore, hand = self.alignments
        shrug, retraction, _ = _angles("ZYX", collar)
        level = _euler("ZY", shrug, retraction).swapaxes(1, 2) @ collar
        swing, spread, roll = _angles("YZX", SHOULDER_FRAME.T @ level @ shoulder @ upper.T)
        bend, _, twist = _angles("YZX", upper @ elbow @ fore.T)
        more_twist, extension, deviation = _angles("XZY", fore @ wrist @ hand.T)
        angles = (shrug, retraction, swing, spread, roll, -bend, twist + more_twist, extension, deviation)
        return np.clip(np.stack(angles, axis=1), LOWER, UPPER)

    def reaching(self, target: np.ndarray, hand: np.ndarray, angles: np.ndarray) -> np.ndarray:
        """`angles` with the elbow down and out, and the point `hand` metres past a straight wrist near the target."""
        upper, lower = self.bones.lengths[0], self.bones.lengths[1] + hand
        towards = target - self.bones.collar - self.bones.clavicle
        distance = np.linalg.norm(towards, axis=1) + 1e-9
        towards /= distance[:, None]
        bend = np.arccos(np.clip((distance**2 - upper**2 - lower**2) / (2 * upper * lower), *_BEND_COSINES))
        outwards = _ELBOW_POLE - towards * (towards @ _ELBOW_POLE)[:, None]
        outwards /= np.linalg.norm(outwards, axis=1, keepdims=True) + 1e-9
        lean = np.arctan2(lower * np.sin(bend), upper + lower * np.cos(bend))[:, None]
        x = towards * np.cos(lean) + outwards * np.sin(lean)
        z = towards * np.sin(lean) - outwards * np.cos(lean)
        shoulder = _angles("YZX", SHOULDER_FRAME.T @ np.stack([x, np.cross(z, x), z], axis=2)).T
        return np.clip(np.column_stack([angles[:, :2], shoulder, bend, angles[:, 6:]]), LOWER, UPPER)


@lru_cache(maxsize=16)
def arm_of(skeleton: Skeleton, side: str) -> Arm:
    return Arm.from_skeleton(skeleton, side)


def angle_rows(angles: Angles, **curves: np.ndarray) -> np.ndarray:
    """(T, 9) those angles in each frame, with the named ones replaced by (T,) curves."""
    return np.column_stack(np.broadcast_arrays(*(angles._asdict() | curves).values()))


def _euler(axes: str, *angles: float | np.ndarray) -> np.ndarray:
    return Rotation.from_euler(axes, np.stack(angles, axis=-1)).as_matrix()


def _angles(axes: str, matrices: np.ndarray) -> np.ndarray:
    return Rotation.from_matrix(matrices, assume_valid=True).as_euler(axes, suppress_warnings=True).T
