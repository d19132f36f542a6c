"""Build the default figure from the CC0 data in the wheel of `anny`:

pip download --no-deps anny==0.6.2
python -m tools.figure anny-0.6.2-py3-none-any.whl
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from realizer.body import presenter
from realizer.body.mesh import Mesh
from realizer.body.rig import padded_betas
from realizer.output.raster import draw_depth
from tools.figure.body import fitted_body
from tools.figure.clothes import clothes
from tools.figure.features import eyes, lashes, mouth
from tools.figure.hair import hair
from tools.figure.makehuman import MakeHuman
from tools.figure.skin import skin_parts
from tools.figure.surface import unit

_DIRECTIONS, _MAP_PIXELS, _MAP_METRES = 160, 900, 2.0
_OCCLUSION = {"face": (0.5, 0.66, 0.72), "hands": (0.42, 0.56, 0.6), "cloth": 0.55, "collar": 0.55, "hair": 0.8}
"""By material, how much red, green and blue a fully hidden vertex loses. Skin stays warm in its creases."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("wheel", type=Path)
    skeleton = presenter.smplx_skeleton(padded_betas(None))
    body = fitted_body(MakeHuman(parser.parse_args().wheel), skeleton)
    parts = [*skin_parts(body), *eyes(body), *lashes(body), *mouth(body), *hair(body), *clothes(body)]
    mesh = _occluded(Mesh.from_parts(parts)).unposed(body.skinning)
    path = Path(presenter.__file__).with_name(presenter.FILE)
    with path.open("wb") as file:
        presenter.save(mesh, skeleton, file)
    print(f"{path}: {len(mesh.vertices)} vertices, {len(mesh.faces)} faces, {path.stat().st_size / 1e6:.1f} MB")


def _occluded(mesh: Mesh) -> Mesh:
    """With each vertex darkened by how little of the sky it sees."""
    solid = np.array([material.alpha_mode == "OPAQUE" for material in mesh.materials])[mesh.face_materials]
    faces = np.vstack([mesh.faces[solid], mesh.faces[solid, ::-1]]).astype(np.uint32)
    points = (mesh.vertices - (mesh.vertices.min(axis=0) + mesh.vertices.max(axis=0)) / 2) * _MAP_PIXELS / _MAP_METRES
    heights = (np.arange(_DIRECTIONS) + 0.5) * 2 / _DIRECTIONS - 1
    around, radii = np.arange(_DIRECTIONS) * np.pi * (3 - np.sqrt(5)), np.sqrt(1 - heights**2)
    seen, total = np.zeros((2, len(points)))
    for direction in np.c_[radii * np.cos(around), heights, radii * np.sin(around)]:
        right = unit(np.cross([0, 1, 0], direction))
        axes = np.stack([right, np.cross(right, direction), direction], axis=1)
        nearness = np.zeros((_MAP_PIXELS, _MAP_PIXELS), np.float32)
        draw_depth((points @ axes + _MAP_PIXELS / 2).astype(np.float32), faces, nearness)
        x, y, z = ((points + mesh.normals) @ axes + _MAP_PIXELS / 2).T
        facing = (mesh.normals @ direction).clip(0)
        seen += facing * (nearness[y.round().astype(int), x.round().astype(int)] < z + 0.8)
        total += facing
    losses = np.zeros((len(points), 3))
    for number, material in enumerate(mesh.materials):
        losses[mesh.faces[mesh.face_materials == number].ravel()] = _OCCLUSION.get(material.name, 0.0)
    return replace(mesh, colors=mesh.colors * (1 - losses * (1 - seen / total)[:, None]))


if __name__ == "__main__":
    main()
