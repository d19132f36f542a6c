"""A skinned triangle mesh."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from realizer.body.skeleton import JOINT, JOINT_NAMES

INFLUENCES = 4
"""Joints to a vertex: what every game engine takes."""


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: np.ndarray
    """(V, 3) metres, in the skeleton's rest pose and frame."""
    faces: np.ndarray
    """(F, 3) vertex indices, anticlockwise from outside."""
    weights: np.ndarray
    """(V, J) how much each joint moves each vertex."""
    colors: np.ndarray
    """(V, 3) linear RGB, from 0 to 1."""
    morphs: Mapping[str, np.ndarray] = field(default_factory=dict)
    """By name, (V, 3) metres that the vertices move at a weight of 1."""

    @classmethod
    def from_parts(cls, parts: Sequence["Mesh"]) -> "Mesh":
        arrays = ("vertices", "faces", "weights", "colors")
        joined = {name: np.concatenate([getattr(part, name) for part in parts]) for name in arrays}
        sizes = np.array([len(part.vertices) for part in parts])
        joined["faces"] += np.repeat(np.cumsum(sizes) - sizes, [len(part.faces) for part in parts])[:, None]
        morphs = {
            name: np.concatenate([part.morphs.get(name, np.zeros_like(part.vertices)) for part in parts])
            for name in dict.fromkeys(name for part in parts for name in part.morphs)
        }
        return cls(**joined, morphs=morphs)

    def trimmed(self) -> "Mesh":
        """Without the vertices that no face uses."""
        used, faces = np.unique(self.faces, return_inverse=True)
        morphs = {name: shifts[used] for name, shifts in self.morphs.items()}
        return Mesh(self.vertices[used], faces.reshape(-1, 3), self.weights[used], self.colors[used], morphs)

    @cached_property
    def normals(self) -> np.ndarray:
        """(V, 3) unit vectors, weighted by the area of the faces around each vertex."""
        a, b, c = self.vertices[self.faces.T]
        areas = np.repeat(np.cross(b - a, c - a), 3, axis=0)
        sums = np.stack([np.bincount(self.faces.ravel(), axis, len(self.vertices)) for axis in areas.T], axis=1)
        sums[~sums.any(axis=1)] = (0, 0, 1)  # A vertex that no face uses still needs a unit normal in glTF.
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    @cached_property
    def influences(self) -> tuple[np.ndarray, np.ndarray]:
        """Each vertex's strongest joints (V, 4), and their weights, which add up to one."""
        joints = np.argsort(-self.weights, axis=1, kind="stable")[:, :INFLUENCES]
        weights = np.take_along_axis(self.weights, joints, axis=1)
        weights = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
        return np.where(weights > 0, joints, 0).astype(np.uint8), weights


def linear_color(srgb: int) -> np.ndarray:
    """Linear RGB for a colour written as 0xRRGGBB."""
    return (np.array([srgb >> 16, srgb >> 8 & 255, srgb & 255]) / 255) ** 2.2


SKIN, _SHIRT, _TROUSERS, _SHOES = map(linear_color, (0xDFB28A, 0x2C7F8E, 0x46536B, 0xCFCBC2))


def outfit() -> np.ndarray:
    """(55, 3) the colour of the body around each joint. The shirt's is far from the skin's, to set off the hands."""
    colors = np.tile(_SHIRT, (len(JOINT_NAMES), 1))
    colors[[JOINT["neck"], JOINT["head"], *range(JOINT["left_wrist"], len(colors))]] = SKIN
    colors[[name.endswith(("pelvis", "hip", "knee")) for name in JOINT_NAMES]] = _TROUSERS
    colors[[name.endswith(("ankle", "foot")) for name in JOINT_NAMES]] = _SHOES
    return colors
