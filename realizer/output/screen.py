"""The screen beside a presenter: behind the figure in the video, and as planes in a .glb."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from realizer.body.mesh import Material
from realizer.gltf.builder import INDICES, VERTICES, Builder, Track
from realizer.output.camera import Camera
from realizer.output.model import add_material
from realizer.output.pictures import Look, Slide, drawn, fitted_size, looks_at
from realizer.output.render import Backdrop

_UV = np.array([(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)])
_BEZEL, _BEZEL_SHARE = (16, 18, 24), 0.012
_SHADOW_OPACITY = 0.4
_OVERSAMPLING = 2
_MIN_PIXELS = 4
"""A screen that is seen narrower than this is edge on."""
_TEXTURE_PIXELS = 2048


class Screens:
    """The backdrop at each moment, for a camera that stands still."""

    def __init__(self, slides: list[Slide], camera: Camera, wall: Backdrop) -> None:
        self._slides, self._camera, self._wall = slides, camera, wall
        self._still, self._blended = lru_cache(3)(self._make_still), lru_cache(1)(self._make_blended)

    def at(self, time: float) -> Backdrop:
        before, after, share = looks_at(self._slides, time)
        return self._blended(before, after, share) if 0 < share < 1 else self._still(after if share else before)

    def _make_blended(self, before: Look, after: Look, share: float) -> Backdrop:
        first, second = self._still(before), self._still(after)
        image = Image.blend(Image.fromarray(first.image), Image.fromarray(second.image), share)
        return Backdrop(np.asarray(image), second.nearness)

    def _make_still(self, look: Look) -> Backdrop:
        if look.slide.corners is None:
            return self._wall
        seen = self._camera.project(look.slide.corners).astype(float)
        span = np.ptp(seen[:, :2], axis=0)
        if span.min() < _MIN_PIXELS:
            return self._wall
        image = Image.fromarray(self._wall.image)
        width, height = np.minimum(span, image.size).round().astype(int).tolist()
        picture = drawn(look, (_OVERSAMPLING * width, _OVERSAMPLING * height))
        bezel = round(_BEZEL_SHARE * max(picture.size)) + 1
        framed = ImageOps.expand(picture, bezel, _BEZEL).convert("RGBA")
        coefficients = _homography(seen[:, :2] * _OVERSAMPLING, _UV * picture.size + bezel)
        large = (_OVERSAMPLING * image.width, _OVERSAMPLING * image.height)
        layer = framed.transform(large, Image.Transform.PERSPECTIVE, coefficients, Image.Resampling.BILINEAR)
        layer = layer.reduce(_OVERSAMPLING)
        cover = layer.getchannel("A")
        shadow = cover.filter(ImageFilter.GaussianBlur(bezel)).point(lambda value: value * _SHADOW_OPACITY)
        image.paste((0, 0, 0), (0, bezel // 2), shadow)
        image.paste(layer, mask=cover)

        # Across a plane, one over the depth is linear in the picture's columns and rows.
        across, down, constant = np.linalg.lstsq(np.c_[seen[:, :2], np.ones(4)], seen[:, 2])[0]
        rows, columns = np.ogrid[: image.height, : image.width]
        nearness = (across * columns + down * rows + constant) * (np.asarray(cover) > 0)
        return Backdrop(np.asarray(image), nearness.astype(np.float32))


def add_screens(builder: Builder, slides: list[Slide], times: np.ndarray, to_file: np.ndarray) -> list[Track]:
    """Add a plane for each slide. Returns tracks that scale each to nothing while another is on show."""
    showing = np.searchsorted([slide.start for slide in slides], times, side="right") - 1
    document, materials, tracks = builder.document, {}, []
    for number, slide in enumerate(slides):
        assert slide.corners is not None
        if slide.path not in materials:
            picture = drawn(Look(slide), fitted_size(slide.path, (_TEXTURE_PIXELS,) * 2, grow=False))
            picture.save(file := io.BytesIO(), "JPEG", quality=92, subsampling=0)
            material = Material(name="screen", texture=file.getvalue(), repeats=False, double_sided=True, unlit=True)
            materials[slide.path] = add_material(builder, material)
        corners = slide.corners @ to_file.T
        centre = corners.mean(axis=0)
        primitive = {
            "attributes": {
                "POSITION": builder.accessor(corners - centre, VERTICES, bounded=True),
                "TEXCOORD_0": builder.accessor(_UV, VERTICES),
            },
            "indices": builder.accessor(np.array([0, 3, 2, 0, 2, 1], np.uint16), INDICES),
            "material": materials[slide.path],
        }
        mesh = builder.add("meshes", {"name": "screen", "primitives": [primitive]})
        scale = np.outer(showing == number, np.ones(3))
        entry = {
            "name": f"screen{number + 1}",
            "mesh": mesh,
            "translation": centre.tolist(),
            "scale": scale[0].tolist(),
        }
        node = builder.add("nodes", entry)
        if "scenes" in document:
            document["scenes"][document.get("scene", 0)]["nodes"].append(node)
        if len(slides) > 1:
            tracks.append((node, "scale", scale))
    return tracks


def _homography(sources: np.ndarray, targets: np.ndarray) -> list[float]:
    """Pillow's eight coefficients, which take four points to four others."""
    rows = [
        row
        for (x, y), (u, v) in zip(sources, targets, strict=True)
        for row in ((x, y, 1, 0, 0, 0, -u * x, -u * y), (0, 0, 0, x, y, 1, -v * x, -v * y))
    ]
    return np.linalg.lstsq(np.array(rows), targets.ravel())[0].tolist()
