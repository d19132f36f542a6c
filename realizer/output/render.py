"""Pictures of the figure, on the CPU."""

import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image

from realizer.body.clip import Clip
from realizer.body.mesh import Material, Mesh
from realizer.body.rig import Rig
from realizer.output import raster
from realizer.output.camera import Camera, follow
from realizer.output.lighting import light

Line = tuple[np.ndarray, np.ndarray]
"""(N, 3) world points, and (N,) how strongly each shows, from 0 to 1."""

TRAIL_COLOR = (255, 176, 46)
_TRAIL_CORE, _TRAIL_GLOW = np.array([255, 214, 110], np.float32), np.array([255, 128, 20], np.float32)
_TRAIL_RADIUS_METRES = 0.0045
_WALL_CENTRE, _WALL_EDGE = np.array([74, 84, 106]), np.array([27, 32, 45])
_MAX_TEXTURE_SIDE = 1024
_MIN_ROUGHNESS = 0.3
"""A smaller highlight would fall between vertices, and flicker."""
_MIN_WEIGHT = 0.002
_SHADOW_METRES = 1.8


@dataclass(frozen=True, eq=False)
class Backdrop:
    """What the figure is drawn over."""

    image: np.ndarray
    """(H, W, 3) sRGB bytes."""
    nearness: np.ndarray
    """(H, W) one over the depth, and zero for what is behind everything."""

    @classmethod
    def from_spotlight(cls, size: tuple[int, int], spotlight: float = 0.5) -> "Backdrop":
        """A plain wall, which is brightest at that share of its width."""
        width, height = size
        y, x = np.ogrid[:height, :width]
        glow = np.exp(-(((x - spotlight * width) / 0.8) ** 2 + ((y - 0.36 * height) / 0.7) ** 2) / height**2)
        image = _WALL_EDGE + glow[..., None] * (_WALL_CENTRE - _WALL_EDGE)
        return cls(image.round().astype(np.uint8), np.zeros((height, width), np.float32))


class Renderer:
    """Keeps its buffers from frame to frame, so use one to a thread."""

    def __init__(self, figure: Rig, size: tuple[int, int] = (1280, 720)) -> None:
        self.figure, self.size = figure, size
        self._model = _model(figure.mesh)
        self._wall = Backdrop.from_spotlight(size)
        self._nearness = np.zeros((size[1], size[0], raster.SAMPLES), np.float32)
        self._samples = np.zeros(self._nearness.shape, np.uint32)
        self._ink = np.zeros((size[1], size[0], 2), np.float32)

    def camera(self, clip: Clip, view: str = "front") -> Camera:
        """One camera for stills from all over a clip."""
        return follow(self.figure, clip, view, (0, 0, *self.size))[len(clip.poses) // 2]

    def frame(
        self,
        pose: np.ndarray,
        trans: np.ndarray,
        camera: Camera | str = "front",
        lines: Iterable[Line] = (),
        *,
        face: Mapping[str, float] | None = None,
        backdrop: Backdrop | None = None,
    ) -> np.ndarray:
        """(H, W, 3) sRGB bytes for a (55, 3) pose. `camera` may be a view's name. `face` is a frame of `Clip.face`."""
        weights = {name: np.array([weight]) for name, weight in (face or {}).items()}
        still = Clip(pose[None], trans[None], fps=1, face=weights)
        if isinstance(camera, str):
            camera = self.camera(still, camera)
        model, backdrop, lines = self._model, backdrop or self._wall, list(lines)
        points, normals, chest = self._posed(still, camera)
        span = _SHADOW_METRES * self.figure.skeleton.scale
        shades = light(points, normals, model.colors, model.finish, model.casters, span)

        screen = camera.project_local(points + (camera.axes @ (chest - camera.position)).astype(np.float32))
        traces = [camera.project(points) for points, _ in lines]
        metres = _TRAIL_RADIUS_METRES * self.figure.skeleton.scale
        radii = [max(1.0, metres * camera.focal * float(trace[0, 2])) for trace in traces]
        box, image = self._box([screen, *traces], raster.GLOW * max(radii, default=0)), backdrop.image.copy()
        raster.clear(image, backdrop.nearness, box, self._nearness, self._samples)
        for faces, paint in model.batches:
            raster.draw_triangles(screen, shades, model.uv, faces, paint, self._nearness, self._samples)
        raster.resolve(self._samples, box, image)

        for trace, radius, (_, strength) in zip(traces, radii, lines, strict=True):
            raster.draw_line(trace, strength.astype(np.float32), radius, self._nearness, self._ink)
        if lines:
            raster.apply_ink(self._ink, _TRAIL_CORE, _TRAIL_GLOW, image)
        return image

    def _posed(self, still: Clip, camera: Camera) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Points and normals along the camera's axes, from the chest; and where the chest is in the world."""
        model, skeleton, mesh = self._model, self.figure.skeleton, self.figure.mesh
        vertices, normals = model.vertices.copy(), model.normals.copy()
        for name, (weight,) in self.figure.face.weights(still, skeleton).items():
            if weight > _MIN_WEIGHT and (morph := mesh.morphs.get(name)):
                raster.add_morph(vertices, morph.indices, morph.shifts, float(weight))
                raster.add_morph(normals, morph.indices, morph.normal_shifts, float(weight))
        (transforms,) = skeleton.skinning(still.poses, still.trans)
        chest = transforms[skeleton.roles.chest] @ np.append(skeleton.rest[skeleton.roles.chest], 1)
        transforms[:, :, 3] -= chest
        points, normals = raster.skin(vertices, normals, *mesh.influences, (camera.axes @ transforms).astype("f4"))
        return points, normals, chest

    def _box(self, screens: list[np.ndarray], margin: float) -> raster.Box:
        """The part of the frame that holds all those points."""
        columns, rows, _ = np.vstack(screens).T
        left, right = np.clip([columns.min() - margin - 1, columns.max() + margin + 2], 0, self.size[0])
        top, bottom = np.clip([rows.min() - margin - 1, rows.max() + margin + 2], 0, self.size[1])
        return int(left), int(top), int(right), int(bottom)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Model:
    """A mesh in the types that the compiled loops take."""

    vertices: np.ndarray
    normals: np.ndarray
    colors: np.ndarray
    uv: np.ndarray
    finish: np.ndarray
    casters: np.ndarray
    batches: list[tuple[np.ndarray, raster.Paint]]
    """The faces of each material. Those that blend come last."""


@lru_cache(maxsize=1)
def _model(mesh: Mesh) -> _Model:
    """Kept, so that the threads of a video share it."""
    finish, batches = np.ones((len(mesh.vertices), 2), np.float32), []
    for number, material in enumerate(mesh.materials):
        faces = mesh.faces[mesh.face_materials == number].astype(np.uint32)
        finish[faces.ravel()] = max(_MIN_ROUGHNESS, material.roughness), material.unlit
        batches.append((faces, _paint(material)))
    solid = np.array([material.alpha_mode != "BLEND" for material in mesh.materials])
    return _Model(
        **{name: np.ascontiguousarray(getattr(mesh, name), "f4") for name in ("vertices", "normals", "colors", "uv")},
        finish=finish,
        casters=mesh.faces[solid[mesh.face_materials]].astype(np.uint32),
        batches=sorted(batches, key=lambda batch: batch[1].blends),
    )


def _paint(material: Material) -> raster.Paint:
    image = Image.open(io.BytesIO(material.texture)) if material.texture else Image.new("RGB", (1, 1), "white")
    pixels = np.array(image.convert("RGBA"))
    pixels[..., 3] = 255 if material.alpha_mode == "OPAQUE" else pixels[..., 3] * material.opacity
    side = min(_MAX_TEXTURE_SIDE, 2 ** (max(image.size) - 1).bit_length())
    levels = [Image.fromarray(pixels).resize((side, side), Image.Resampling.BILINEAR)]
    while levels[-1].width > 1:
        levels.append(levels[-1].reduce(2))
    return raster.Paint(
        texels=np.concatenate([np.frombuffer(level.tobytes(), "<u4") for level in levels]),
        side=side,
        repeats=material.repeats,
        double_sided=material.double_sided,
        blends=material.alpha_mode == "BLEND",
        cutoff=round(255 * material.cutoff) if material.alpha_mode == "MASK" else 1,
    )
