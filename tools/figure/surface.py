"""Modelling operations on triangle surfaces."""

import io
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image
from scipy.sparse import coo_array, csr_array

from realizer.body.mesh import Material, Mesh, vertex_normals
from realizer.body.skeleton import JOINT, JOINT_NAMES

CM = 0.01


@dataclass(frozen=True, eq=False)
class Surface:
    points: np.ndarray
    faces: np.ndarray
    weights: np.ndarray
    """(V, 55) skin weights."""

    @property
    def normals(self) -> np.ndarray:
        return vertex_normals(self.points, self.faces)

    @property
    def edges(self) -> np.ndarray:
        """(3F, 2) each face's three, in its own direction."""
        return np.stack([self.faces, np.roll(self.faces, -1, axis=1)], axis=2).reshape(-1, 2)

    def averaging(self) -> csr_array:
        """The matrix that gives each vertex the mean of its neighbours. The border stays as it is."""
        pairs = np.unique(np.vstack([self.edges, self.edges[:, ::-1]]), axis=0)
        border = np.unique(self.border())
        pairs = np.vstack([pairs[~np.isin(pairs[:, 0], border)], np.c_[border, border]])
        shares = 1 / np.bincount(pairs[:, 0])[pairs[:, 0]]
        return coo_array((shares, tuple(pairs.T)), shape=(len(self.points),) * 2).tocsr()

    def border(self) -> np.ndarray:
        """The edges that have one face."""
        edges, count = self.edges, len(self.points)
        return edges[~np.isin(edges @ (count, 1), edges @ (1, count))]

    def loops(self) -> list[np.ndarray]:
        """The vertices round each opening, in order."""
        following, loops = dict(self.border().tolist()), []
        while following:
            loop = [next(iter(following))]
            while (vertex := following.pop(loop[-1])) != loop[0]:
                loop.append(vertex)
            loops.append(np.array(loop))
        return loops

    def trimmed(self) -> "Surface":
        used, faces = np.unique(self.faces, return_inverse=True)
        return Surface(self.points[used], faces.reshape(-1, 3), self.weights[used])

    def subdivided(self) -> "Surface":
        """Each face as four."""
        ends, numbers = np.unique(np.sort(self.edges), axis=0, return_inverse=True)
        (a, b, c), (ab, bc, ca) = self.faces.T, len(self.points) + numbers.reshape(-1, 3).T
        faces = np.vstack([np.c_[a, ab, ca], np.c_[b, bc, ab], np.c_[c, ca, bc], np.c_[ab, bc, ca]])
        points, weights = (np.vstack([values, values[ends].mean(axis=1)]) for values in (self.points, self.weights))
        return Surface(points, faces, weights)

    def smoothed(self, rounds: int) -> "Surface":
        averaging, points = self.averaging(), self.points
        for _ in range(rounds):
            points = (points + averaging @ points) / 2
        return replace(self, points=points)

    def cut(self, field: np.ndarray) -> "Surface":
        """The part where `field` (V,) is positive, with a clean edge along its zero."""
        values, crossings, faces = list(np.hstack([self.points, self.weights])), {}, []

        def crossing(first: int, second: int) -> int:
            if (key := frozenset((first, second))) not in crossings:
                share = field[first] / (field[first] - field[second])
                crossings[key] = len(values)
                values.append(values[first] + share * (values[second] - values[first]))
            return crossings[key]

        for face in self.faces[(field[self.faces] > 0).any(axis=1)].tolist():
            corners = []
            for first, second in zip(face, face[1:] + face[:1], strict=True):
                corners += [first] if field[first] > 0 else []
                corners += [crossing(first, second)] if (field[first] > 0) != (field[second] > 0) else []
            faces += [[corners[0], *corners[n : n + 2]] for n in range(1, len(corners) - 1)]
        table = np.array(values)
        return Surface(table[:, :3], np.array(faces), table[:, 3:]).trimmed()

    def as_mesh(self, colors: np.ndarray, material: Material, uv: np.ndarray | None = None) -> Mesh:
        return Mesh.from_surface(self.points, self.faces, weights=self.weights, colors=colors, uv=uv, material=material)


def triangles(quads: np.ndarray) -> np.ndarray:
    return np.vstack([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])


def sheet(points: np.ndarray, weights: np.ndarray, closed: bool = False) -> Surface:
    """The surface through a (rows, columns, 3) grid. It faces the side from which rows go down and columns right."""
    rows, columns = points.shape[:2]
    index = np.arange(rows * columns).reshape(rows, columns)
    index = np.c_[index, index[:, :1]] if closed else index
    quads = np.stack([index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]], axis=-1).reshape(-1, 4)
    weights = np.broadcast_to(weights, (rows, columns, len(JOINT_NAMES))).reshape(rows * columns, -1)
    return Surface(points.reshape(-1, 3), triangles(quads), weights)


def ball(latitudes: np.ndarray, spokes: int) -> np.ndarray:
    """A grid for `sheet` on the unit sphere, in rings at those degrees from +z."""
    polar, around = np.meshgrid(np.radians(latitudes), np.arange(spokes) * 2 * np.pi / spokes, indexing="ij")
    return np.stack([np.sin(polar) * np.cos(around), np.sin(polar) * np.sin(around), np.cos(polar)], axis=-1)


def only(joint: str) -> np.ndarray:
    """The skin weights of what follows one joint."""
    return np.eye(len(JOINT_NAMES))[JOINT[joint]]


def ramp(values: np.ndarray, zero: float, one: float) -> np.ndarray:
    share = np.clip((values - zero) / (one - zero), 0, 1)
    return share**2 * (3 - 2 * share)


def spot(points: np.ndarray, centre: np.ndarray | tuple[float, ...], radii: float | tuple[float, ...]) -> np.ndarray:
    """A soft airbrush: 1 at the centre, and about a third at the radii."""
    return np.exp(-(((points - centre) / radii) ** 2).sum(axis=-1))


def mix(first: np.ndarray, second: np.ndarray, share: np.ndarray) -> np.ndarray:
    return first + (second - first) * share[..., None]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def png(pixels: np.ndarray) -> bytes:
    """From sRGB values between 0 and 1."""
    file = io.BytesIO()
    Image.fromarray((pixels.clip(0, 1) * 255).round().astype(np.uint8)).save(file, "PNG", optimize=True)
    return file.getvalue()
