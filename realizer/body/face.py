"""Eyes, brows, a nose, a mouth and hair for a head that has none.

Lengths are metres on the standard head, from its crown. They stretch with the head's width and height.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.polynomial.polynomial import polyvander2d

from realizer.body.mesh import SKIN, Mesh, linear_color
from realizer.body.skeleton import JOINT, JOINT_NAMES

_HEAD_SIZE = np.array([0.182, 0.242])
_EYE_X, _EYE_Y, _MOUTH_Y = 0.034, -0.108, -0.170
_EYE_DEPTH, _JAW_DEPTH = 0.024, 0.085
"""How far behind the face they turn."""
_EYE_PIVOT_X, _IRIS_SHARE = 0.026, 0.5
"""The iris slides over the cheek's slope, and only so far that it stays on the white."""
_HAIR, _WHITE, _IRIS, _MOUTH = map(linear_color, (0x5C3D2E, 0xF4F1EA, 0x35251F, 0x7A3232))

_RINGS, _SPOKES = 5, 24
_RADIUS = np.r_[0, np.repeat(np.sin(np.linspace(0, np.pi / 2, _RINGS + 1)[1:]), _SPOKES)]
_ANGLE = np.r_[0, np.tile(np.arange(_SPOKES) * 2 * np.pi / _SPOKES, _RINGS)]
_U, _V = _RADIUS * np.cos(_ANGLE), _RADIUS * np.sin(_ANGLE)
"""A unit disc, which each feature bends into its own outline."""
_DOME = np.sqrt(1 - _RADIUS**2)


class Face:
    def __init__(self, skull: np.ndarray) -> None:
        """`skull` is (V, 3): the head's vertices in the rest pose, without the neck's."""
        self._crown = np.array([0, skull[:, 1].max()])
        self._scale = np.ptp(skull[:, :2], axis=0) / _HEAD_SIZE
        self._middle = (skull[:, 2].min() + skull[:, 2].max()) / 2
        x, y = self._standard(skull)
        front = (abs(x) < 0.065) & (y > -0.2) & (y < -0.06) & (skull[:, 2] > self._middle + 0.068 * self._scale[1])
        self._relief = np.linalg.lstsq(_powers(x[front], y[front]), skull[front, 2])[0]

    @cached_property
    def joints(self) -> dict[str, np.ndarray]:
        x, y = np.array([0, _EYE_PIVOT_X, -_EYE_PIVOT_X]), np.array([_MOUTH_Y + 0.012, _EYE_Y, _EYE_Y])
        positions = self._on_skin(x, y, -np.array([_JAW_DEPTH, _EYE_DEPTH, _EYE_DEPTH]))
        return dict(zip(("jaw", "left_eye", "right_eye"), positions, strict=True))

    def dressed(self, skull: Mesh) -> Mesh:
        """The skull with its features, and with a chin that follows the jaw."""
        x, y = self._standard(skull.vertices)
        chin = _ramp(y, _MOUTH_Y + 0.008, _MOUTH_Y - 0.02) * _ramp(skull.vertices[:, 2] - self._middle, -0.01, 0.08)
        skull = replace(skull, weights=_weights("jaw", 0.7 * chin * _ramp(abs(x), 0.085, 0.02)))
        nose = self._patch(0.0125 * _U * (1 - 0.25 * _V), -0.136 + 0.015 * _V, 0.013 * _DOME * (1 - 0.4 * _V) - 0.002)
        eyes = [*self._eye("left_eye", 1), *self._eye("right_eye", -1)]
        return Mesh.from_parts([skull, self._hair(skull), nose, self._mouth(), *eyes])

    def _eye(self, joint: str, side: int) -> list[Mesh]:
        x, gaze = side * _EYE_X, (joint, _IRIS_SHARE)
        white = self._patch(x + 0.0155 * _U, _EYE_Y + 0.0115 * _V, 0.0015, _WHITE)
        iris = self._patch(x + 0.0092 * _U, _EYE_Y + 0.0102 * _V, 0.0065 * np.sqrt(_DOME), _IRIS, *gaze)
        glint = self._patch(x - 0.003 + 0.0022 * _U, _EYE_Y + 0.004 + 0.0022 * _V, 0.0068, _WHITE, *gaze)
        arch = 0.027 - 0.004 * (_U + 0.2 * side) ** 2
        brow = self._patch(x + 0.002 * side + 0.018 * _U, _EYE_Y + arch + 0.003 * _V, 0.0005 + 0.002 * _DOME, _HAIR)
        return [white, iris, glint, brow]

    def _mouth(self) -> Mesh:
        """A smile, whose lower edge the jaw pulls open."""
        y = _MOUTH_Y + 0.0075 * _U**2 + 0.002 * _V
        lower_lip = (np.sqrt(np.maximum(0, 1 - _U**2)) - _V) / 2
        return self._patch(0.025 * _U, y, 0.002, _MOUTH, "jaw", 0.95 * lower_lip)

    def _hair(self, skull: Mesh) -> Mesh:
        """A second skull, which rises out of the first along the hairline."""
        x, y = self._standard(skull.vertices)
        depth = (skull.vertices[:, 2] - self._middle) / self._scale[1]
        hairline = -0.052 - 0.06 * _ramp(depth, 0.075, 0.0) - 0.06 * _ramp(depth, 0.01, -0.07) - 0.1 * x * (depth > 0)
        lift = 0.009 * np.tanh((y - hairline) / 0.016)
        vertices = skull.vertices + lift[:, None] * skull.normals
        faces = skull.faces[(lift[skull.faces] > 0).any(axis=1)]
        return Mesh(vertices, faces, skull.weights, np.tile(_HAIR, (len(vertices), 1))).trimmed()

    def _patch(
        self,
        x: np.ndarray,
        y: np.ndarray,
        lift: np.ndarray | float,
        color: np.ndarray = SKIN,
        joint: str = "head",
        share: np.ndarray | float = 1.0,
    ) -> Mesh:
        weights = _weights(joint, np.broadcast_to(share, x.shape))
        return Mesh(self._on_skin(x, y, lift), _disc_faces(), weights, np.tile(color, (len(x), 1)))

    def _on_skin(self, x: np.ndarray, y: np.ndarray, lift: np.ndarray | float) -> np.ndarray:
        return np.column_stack([np.c_[x, y] * self._scale + self._crown, _powers(x, y) @ self._relief + lift])

    def _standard(self, vertices: np.ndarray) -> np.ndarray:
        return ((vertices[:, :2] - self._crown) / self._scale).T


def _powers(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The terms of a smooth, symmetric surface."""
    return polyvander2d((10 * x) ** 2, 10 * (y - _EYE_Y), [2, 4])


def _ramp(values: np.ndarray, zero: float, one: float) -> np.ndarray:
    share = np.clip((values - zero) / (one - zero), 0, 1)
    return share**2 * (3 - 2 * share)


def _weights(joint: str, share: np.ndarray) -> np.ndarray:
    """That share to the joint, and the rest to the head."""
    weights = np.zeros((len(share), len(JOINT_NAMES)), np.float32)
    weights[:, JOINT["head"]] = 1 - share
    weights[:, JOINT[joint]] += share
    return weights


def _disc_faces() -> np.ndarray:
    ring = 1 + np.arange(_RINGS * _SPOKES).reshape(_RINGS, _SPOKES)
    after = np.roll(ring, -1, axis=1)
    corners = [(0 * ring[0], ring[0], after[0]), (ring[:-1], ring[1:], after[1:]), (ring[:-1], after[1:], after[:-1])]
    return np.vstack([np.stack(triangles, axis=-1).reshape(-1, 3) for triangles in corners])
