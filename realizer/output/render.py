"""Pictures of the figure, on the CPU."""

from collections.abc import Iterable

import numpy as np

from realizer.body.clip import Clip
from realizer.body.rig import Rig
from realizer.body.skeleton import JOINT
from realizer.output import raster
from realizer.output.camera import DISTANCE, Camera, follow
from realizer.output.lighting import light

Line = tuple[np.ndarray, np.ndarray]
"""(N, 3) world points, and (N,) how strongly each shows, from 0 to 1."""

TRAIL_COLOR = (255, 176, 46)
_TRAIL_CORE, _TRAIL_GLOW = np.array([255, 214, 110], np.float32), np.array([255, 128, 20], np.float32)
_TRAIL_RADIUS_METRES = 0.0045
_BACKDROP_CENTRE, _BACKDROP_EDGE = np.array([58, 68, 90]), np.array([21, 25, 36])


class Renderer:
    """Keeps its buffers from frame to frame, so use one to a thread."""

    def __init__(self, figure: Rig, size: tuple[int, int] = (1280, 720), spotlight: float = 0.5) -> None:
        """`spotlight` is where the backdrop is brightest, as a share of the width."""
        self.figure, self.size = figure, size
        mesh = figure.mesh
        self._skin = (mesh.vertices.astype(np.float32), mesh.normals.astype(np.float32), *mesh.influences)
        self._colors, self._faces = mesh.colors.astype(np.float32), mesh.faces.astype(np.uint32)
        self._backdrop = _backdrop(*size, spotlight)
        self._nearness = np.zeros((size[1], size[0], raster.SAMPLES), np.float32)
        self._samples = np.zeros(self._nearness.shape, np.int32)
        self._ink = np.zeros((size[1], size[0], 2), np.float32)

    def camera(self, clip: Clip, view: str = "front") -> Camera:
        """One camera for stills from all over a clip."""
        return follow(self.figure.skeleton, clip, view, (0, 0, *self.size))[len(clip.poses) // 2]

    def frame(
        self, pose: np.ndarray, trans: np.ndarray, camera: Camera | str = "front", lines: Iterable[Line] = ()
    ) -> np.ndarray:
        """(H, W, 3) sRGB bytes for a (55, 3) pose. `camera` may be a view's name."""
        if isinstance(camera, str):
            camera = self.camera(Clip(pose[None], trans[None], fps=1), camera)
        skeleton = self.figure.skeleton
        (rotations,), (joints,) = skeleton.forward(pose[None], trans[None])
        chest = joints[JOINT["spine3"]]
        shifts = joints[:, :, None] - rotations @ skeleton.rest[:, :, None] - chest[:, None]
        transforms = (camera.axes @ np.concatenate([rotations, shifts], axis=2)).astype(np.float32)
        points, normals = raster.skin(*self._skin, transforms)
        colors = light(points, normals, self._colors, self._faces)

        self._nearness.fill(0)
        screen = camera.project(points @ camera.axes + chest)
        raster.draw_triangles(screen, colors, self._faces, self._nearness, self._samples)
        image = self._backdrop.copy()
        raster.resolve(self._nearness, self._samples, image)
        self._draw_lines(list(lines), camera, image)
        return image

    def _draw_lines(self, lines: list[Line], camera: Camera, image: np.ndarray) -> None:
        radius = max(1.0, _TRAIL_RADIUS_METRES * camera.focal / DISTANCE)
        for points, strength in lines:
            raster.draw_line(camera.project(points), strength.astype(np.float32), radius, self._nearness, self._ink)
        if lines:
            raster.apply_ink(self._ink, _TRAIL_CORE, _TRAIL_GLOW, image)


def _backdrop(width: int, height: int, spotlight: float) -> np.ndarray:
    y, x = np.ogrid[:height, :width]
    glow = np.exp(-(((x - spotlight * width) / 0.8) ** 2 + ((y - 0.42 * height) / 0.7) ** 2) / height**2)
    return (_BACKDROP_EDGE + glow[..., None] * (_BACKDROP_CENTRE - _BACKDROP_EDGE)).round().astype(np.uint8)
