"""Where the figure is seen from."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from realizer.body.clip import Clip
from realizer.body.rig import Rig
from realizer.body.rotations import matrix_from_rotvec
from realizer.body.skeleton import JOINT
from realizer.output.options import VIEWS

DISTANCE = 4.0
"""Metres. From this far, a shape drawn in front of the chest keeps its proportions."""
PITCH = np.radians(4.0)
FOLLOW_SECONDS = 1.5
"""The camera follows a walking figure, but not its sway."""

_FRAMED = [JOINT["pelvis"], *range(JOINT["neck"], len(JOINT))]
_ALWAYS_SEEN = np.array([(x, y, z) for x in (-0.42, 0.42) for y in (-0.16, 0.79) for z in (-0.1, 0.3)])
"""From the pelvis: the head, the hanging hands and the usual gesture space, so that most videos are framed alike."""
_MARGIN = 0.06


@dataclass(frozen=True, eq=False)
class Camera:
    position: np.ndarray
    axes: np.ndarray
    """Rows: the picture's right, its up, and the direction towards the viewer."""
    focal: float
    """Pixels."""
    centre: tuple[float, float]
    """The pixel that the camera looks at."""

    def project(self, points: np.ndarray) -> np.ndarray:
        """(N, 3) world points as column, row and nearness, which is one over the depth."""
        return self.project_local((points - self.position) @ self.axes.T)

    def project_local(self, points: np.ndarray) -> np.ndarray:
        """The same for points that are given from the camera, along its axes."""
        x, y, z = points.T
        nearness = 1 / np.maximum(-z, 0.1)
        scale = self.focal * nearness
        return np.stack([self.centre[0] + x * scale, self.centre[1] - y * scale, nearness], axis=1, dtype=np.float32)


def follow(figure: Rig, clip: Clip, view: str, window: tuple[float, float, float, float]) -> list[Camera]:
    """A camera for each frame, which keeps the upper body and both hands inside `window`: x0, y0, x1, y1 in pixels."""
    skeleton = figure.skeleton
    pelvis = skeleton.rest[0] + clip.trans
    track = gaussian_filter1d(pelvis, FOLLOW_SECONDS * clip.fps, axis=0, mode="nearest")
    track[:, 1] = track[:, 1].max()  # A figure that sits down should be seen to sink.
    step = max(1, int(clip.fps / 10))
    rotations, joints = skeleton.forward(clip.poses[::step], clip.trans[::step])
    facing = rotations[:, 0, :, 2].mean(axis=0)
    heading = np.arctan2(facing[0], facing[2])
    axes = (_turn(heading - np.radians(VIEWS[view])) @ matrix_from_rotvec(np.array([-PITCH, 0, 0]))).T

    moving = (joints[:, _FRAMED] - track[::step, None]).reshape(-1, 3)
    points = np.vstack([moving, _ALWAYS_SEEN @ _turn(heading).T])
    offset = np.array([0, 0.35, 0]) + DISTANCE * axes[2]
    seen = Camera(offset, axes, 1.0, (0.0, 0.0)).project(points)[:, :2]
    low, high = seen.min(axis=0) - _MARGIN / DISTANCE, seen.max(axis=0) + _MARGIN / DISTANCE
    corner, far_corner = np.reshape(window, (2, 2))
    focal = float(((far_corner - corner) / (high - low)).min())
    x, y = (corner + far_corner - focal * (low + high)) / 2
    return [Camera(position + offset, axes, focal, (x, y)) for position in track]


def _turn(angle: float) -> np.ndarray:
    return matrix_from_rotvec(np.array([0, angle, 0]))
