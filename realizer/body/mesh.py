"""A skinned triangle mesh, with its materials and morphs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

INFLUENCES = 4
"""Joints to a vertex: what every game engine takes."""
GAMMA = 2.2


@dataclass(frozen=True, eq=False, kw_only=True)
class Material:
    name: str = "figure"
    texture: bytes | None = field(default=None, repr=False)
    """A PNG, JPEG or WebP file. It multiplies the vertices' colours."""
    repeats: bool = True
    """Whether the texture repeats past its edges, or its edges stretch."""
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    opacity: float = 1.0
    cutoff: float = 0.5
    """The opacity under which `MASK` leaves a hole."""
    double_sided: bool = False
    roughness: float = 0.6
    unlit: bool = False
    """Its light is painted on, as a cartoon's is."""


@dataclass(frozen=True, eq=False)
class Morph:
    """What a weight of 1 adds to some of the vertices."""

    indices: np.ndarray
    """(N,) ascending."""
    shifts: np.ndarray
    """(N, 3) metres."""
    normal_shifts: np.ndarray
    """(N, 3)."""

    @classmethod
    def from_dense(cls, shifts: np.ndarray, normal_shifts: np.ndarray) -> "Morph":
        indices = np.flatnonzero(shifts.any(axis=1))
        return cls(indices, shifts[indices].astype(np.float32), normal_shifts[indices].astype(np.float32))

    @classmethod
    def from_sum(cls, terms: Sequence[tuple["Morph", float]]) -> "Morph":
        """Several morphs, each at its weight, as one."""
        indices = np.unique(np.concatenate([morph.indices for morph, _ in terms]))
        shifts, normal_shifts = np.zeros((2, len(indices), 3), np.float32)
        for morph, weight in terms:
            rows = np.searchsorted(indices, morph.indices)
            shifts[rows] += weight * morph.shifts
            normal_shifts[rows] += weight * morph.normal_shifts
        return cls(indices, shifts, normal_shifts)


@dataclass(frozen=True, eq=False, kw_only=True)
class Mesh:
    vertices: np.ndarray
    """(V, 3) metres, in the skeleton's rest pose and frame."""
    normals: np.ndarray
    """(V, 3) unit vectors."""
    weights: np.ndarray
    """(V, J) how much each joint moves each vertex."""
    colors: np.ndarray
    """(V, 3) linear RGB, from 0 to 1."""
    uv: np.ndarray
    """(V, 2) places in the texture, from its top left corner."""
    faces: np.ndarray
    """(F, 3) vertex indices, anticlockwise from outside."""
    face_materials: np.ndarray
    """(F,) indices into `materials`."""
    materials: tuple[Material, ...] = (Material(),)
    morphs: Mapping[str, Morph] = field(default_factory=dict)

    @classmethod
    def from_surface(
        cls,
        vertices: np.ndarray,
        faces: np.ndarray,
        *,
        weights: np.ndarray,
        colors: np.ndarray,
        uv: np.ndarray | None = None,
        material: Material = Material(),
    ) -> "Mesh":
        """A smooth surface of one material. One row of `weights` or `colors` serves for all vertices."""
        count = len(vertices)
        return cls(
            vertices=vertices,
            normals=vertex_normals(vertices, faces),
            weights=np.broadcast_to(weights, (count, weights.shape[-1])).astype(np.float32),
            colors=np.broadcast_to(colors, (count, 3)).astype(np.float32),
            uv=np.zeros((count, 2), np.float32) if uv is None else uv,
            faces=faces,
            face_materials=np.zeros(len(faces), int),
            materials=(material,),
        )

    @classmethod
    def from_parts(cls, parts: Sequence["Mesh"]) -> "Mesh":
        starts = np.cumsum([0, *(len(part.vertices) for part in parts[:-1])])
        materials = tuple(dict.fromkeys(material for part in parts for material in part.materials))
        pieces: dict[str, list[tuple[Morph, float]]] = {}
        for part, start in zip(parts, starts, strict=True):
            for name, morph in part.morphs.items():
                pieces.setdefault(name, []).append((replace(morph, indices=morph.indices + start), 1.0))
        numbers = [np.array([materials.index(material) for material in part.materials]) for part in parts]
        return cls(
            **{name: np.concatenate([getattr(part, name) for part in parts]) for name in _VERTEX_ARRAYS},
            faces=np.concatenate([part.faces + start for part, start in zip(parts, starts, strict=True)]),
            face_materials=np.concatenate([new[part.face_materials] for part, new in zip(parts, numbers, strict=True)]),
            materials=materials,
            morphs={name: Morph.from_sum(terms) for name, terms in pieces.items()},
        )

    def selected(self, chosen: np.ndarray) -> "Mesh":
        """The faces for which `chosen` (F,) holds, with only their own vertices and morphs."""
        used, faces = np.unique(self.faces[chosen], return_inverse=True)
        morphs = {}
        for name, morph in self.morphs.items():
            if (kept := np.isin(morph.indices, used)).any():
                rows = np.searchsorted(used, morph.indices[kept])
                morphs[name] = Morph(rows, morph.shifts[kept], morph.normal_shifts[kept])
        return replace(
            self,
            **{name: getattr(self, name)[used] for name in _VERTEX_ARRAYS},
            faces=faces.reshape(-1, 3),
            face_materials=self.face_materials[chosen],
            morphs=morphs,
        )

    def transformed(self, matrices: np.ndarray) -> "Mesh":
        """With each vertex moved by its own (V, 3, 4) matrix."""
        linear = matrices[:, :, :3]
        normals = _applied(linear, self.normals)
        lengths = np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-12)
        morphs = {
            name: Morph(
                morph.indices,
                _applied(linear[morph.indices], morph.shifts),
                _applied(linear[morph.indices], morph.normal_shifts) / lengths[morph.indices],
            )
            for name, morph in self.morphs.items()
        }
        vertices = _applied(linear, self.vertices) + matrices[:, :, 3]
        return replace(self, vertices=vertices, normals=normals / lengths, morphs=morphs)

    def blended(self, transforms: np.ndarray) -> np.ndarray:
        """(V, 3, 4) each vertex's mixture of the joints' (J, 3, 4) transforms: linear blend skinning."""
        joints, weights = self.influences
        return np.einsum("vk,vkij->vij", weights, transforms[joints])

    def unposed(self, transforms: np.ndarray) -> "Mesh":
        """The mesh at rest which those (J, 3, 4) transforms of the joints bring into this one's shape."""
        blended = self.blended(transforms)
        inverse = np.linalg.inv(blended[:, :, :3])
        return self.transformed(np.concatenate([inverse, -inverse @ blended[:, :, 3:]], axis=2))

    @cached_property
    def influences(self) -> tuple[np.ndarray, np.ndarray]:
        """Each vertex's strongest joints (V, 4), and their weights, which add up to one."""
        joints = np.argsort(-self.weights, axis=1, kind="stable")[:, :INFLUENCES]
        weights = np.take_along_axis(self.weights, joints, axis=1)
        weights = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
        return np.where(weights > 0, joints, 0).astype(np.uint8), weights


_VERTEX_ARRAYS = ("vertices", "normals", "weights", "colors", "uv")


def vertex_normals(vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """(V, 3) unit vectors, weighted by the area of the faces around each vertex."""
    a, b, c = vertices[faces.T]
    areas = np.repeat(np.cross(b - a, c - a), 3, axis=0)
    sums = np.stack([np.bincount(faces.ravel(), axis, len(vertices)) for axis in areas.T], axis=1)
    sums[~sums.any(axis=1)] = (0, 0, 1)  # A vertex that no face uses still needs a unit normal in glTF.
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)


def linear_color(srgb: int) -> np.ndarray:
    """Linear RGB for a colour written as 0xRRGGBB."""
    return (np.array([srgb >> 16, srgb >> 8 & 255, srgb & 255]) / 255) ** GAMMA


def _applied(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return np.einsum("vij,vj->vi", matrices, vectors).astype(np.float32)
