"""Where the figure is seen from."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from realizer.body.clip import Clip
from realizer.body.rig import Rig
from realizer.body.rotations import matrix_from_rotvec
from realizer.output.options import VIEWS

Window = tuple[float, float, float, float]
"""x0, y0, x1, y1 in pixels."""

DISTANCE = 4.0
"""Metres, for the standard figure. From this far, a shape drawn in front of the chest keeps its proportions."""
PITCH = np.radians(3.0)
FOLLOW_SECONDS = 1.5
"""The camera follows a walking figure, but not its sway."""

_GESTURE_SPACE = np.array([(x, y, z) for x in (-0.42, 0.42) for y in (-0.58, 0.3) for z in (-0.1, 0.3)])
"""From between the standard figure's shoulders. It is always seen, so that most videos are framed alike."""
_PRESENTERS_SPACE = np.array([(x, y, 0) for x in (-0.3, 0.3) for y in (-0.5, 0.3)])
_AIM = np.array([0, -0.05, 0])
_MARGIN = 0.055
_SAMPLES_PER_SECOND = 10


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


def follow(figure: Rig, clip: Clip, view: str, window: Window) -> list[Camera]:
    """A camera for each frame, which keeps the upper body and both hands inside `window`."""
    subject = _Subject(figure, clip)
    track = gaussian_filter1d(subject.shoulders, FOLLOW_SECONDS * clip.fps, axis=0, mode="nearest")
    track[:, 1] = track[:, 1].max()  # A figure that sits down should be seen to sink.
    moving = (subject.points - track[:: subject.step, None]).reshape(-1, 3)
    points = np.vstack([moving, subject.turned(_GESTURE_SPACE)])
    camera = _framing(points, subject.turned(_AIM), subject.axes(view, PITCH), subject.scale, window)
    camera = _centred(camera, points, window)
    return [Camera(camera.position + place, camera.axes, camera.focal, camera.centre) for place in track]


def presenters_shot(figure: Rig, clip: Clip, view: str, window: Window, corners: np.ndarray) -> Camera:
    """One level camera that has the upper body and a screen's (N, 3) corners inside `window`."""
    subject = _Subject(figure, clip)
    shoulders = subject.shoulders.mean(axis=0)
    points = np.vstack([subject.points.reshape(-1, 3), shoulders + subject.turned(_PRESENTERS_SPACE), corners])
    # Standing in front of the figure, and not of the screen, it meets her gaze.
    return _framing(points, shoulders, subject.axes(view, 0.0), subject.scale, window)


class _Subject:
    """What of a moving figure must be seen."""

    def __init__(self, figure: Rig, clip: Clip) -> None:
        skeleton, roles = figure.skeleton, figure.skeleton.roles
        self.scale, self.step = skeleton.scale, max(1, int(clip.fps / _SAMPLES_PER_SECOND))
        self.shoulders = skeleton.shoulder_midpoint + clip.trans
        rotations, joints = skeleton.forward(clip.poses[:: self.step], clip.trans[:: self.step])
        facing = rotations[:, roles.pelvis, :, 2].mean(axis=0)
        self._heading = np.arctan2(facing[0], facing[2])

        head = figure.mesh.vertices[figure.mesh.influences[0][:, 0] == roles.head] - skeleton.rest[roles.head]
        extremes = head[np.r_[head.argmax(axis=0), head[:, 0].argmin()]] if len(head) else np.zeros((1, 3))
        outline = joints[:, roles.head, None] + extremes @ rotations[:, roles.head].mT
        arms = [index for side in roles.sides.values() for index in (*side.arm, *side.hand)]
        self.points = np.concatenate([joints[:, [roles.pelvis, roles.head, *arms]], outline], axis=1)

    def turned(self, points: np.ndarray) -> np.ndarray:
        """Offsets on the standard figure, as they are on this one."""
        return self.scale * points @ _turn(self._heading).T

    def axes(self, view: str, pitch: float) -> np.ndarray:
        return (_turn(self._heading - np.radians(VIEWS[view])) @ matrix_from_rotvec(np.array([-pitch, 0, 0]))).T


def _framing(points: np.ndarray, aim: np.ndarray, axes: np.ndarray, scale: float, window: Window) -> Camera:
    nearest = max(0.0, float(((points - aim) @ axes[2]).max()) - scale)
    position = aim + (DISTANCE * scale + nearest) * axes[2]
    seen = Camera(position, axes, 1.0, (0.0, 0.0)).project(points)[:, :2]
    low, high = seen.min(axis=0) - _MARGIN / DISTANCE, seen.max(axis=0) + _MARGIN / DISTANCE
    corner, far_corner = np.reshape(window, (2, 2))
    focal = float(((far_corner - corner) / (high - low)).min())
    x, y = (corner + far_corner - focal * (low + high)) / 2
    return Camera(position, axes, focal, (x, y))


def _centred(camera: Camera, points: np.ndarray, window: Window) -> Camera:
    """With its aim as near the window's middle as the points allow, so that a wide gesture does not move the figure."""
    left, _, right, _ = window
    columns, margin = camera.project(points)[:, 0], camera.focal * _MARGIN / DISTANCE
    wanted = (left + right) / 2 - camera.centre[0]
    shift = np.clip(wanted, left + margin - columns.min(), right - margin - columns.max())
    return replace(camera, centre=(camera.centre[0] + float(shift), camera.centre[1]))


def _turn(angle: float) -> np.ndarray:
    return matrix_from_rotvec(np.array([0, angle, 0]))
