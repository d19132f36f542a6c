"""The user's own SMPL-X model file. Nothing in it is unpickled."""

import zlib
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from bml_support.errors import InputError
from realizer.body.mesh import Mesh, linear_color
from realizer.body.skeleton import JOINT, JOINT_NAMES, Skeleton

KEYS = ("v_template", "shapedirs", "J_regressor", "weights", "f")
WANTED = "give an SMPL-X model such as SMPLX_NEUTRAL.npz, from smpl-x.is.tue.mpg.de"
_SKIN, _SHIRT, _TROUSERS, _SHOES = map(linear_color, (0xDFB28A, 0x2C7F8E, 0x46536B, 0xCFCBC2))


class SmplxFile:
    def __init__(self, path: Path, betas: np.ndarray) -> None:
        template, directions, regressor, self._weights, self._faces = _read(path)
        # Expression directions follow the shape's: 300 and 100 in version 1.1, 10 and 10 in version 1.0.
        count = 300 if directions.shape[2] >= 300 else min(10, directions.shape[2])
        self._vertices = template + directions[:, :, :count] @ betas[:count]
        self.skeleton = Skeleton(regressor @ self._vertices, float(self._vertices[:, 1].min()))

    def mesh(self) -> Mesh:
        """Without pose correctives, which BVH and glTF cannot carry."""
        sharpened = self._weights**4
        colors = sharpened @ _outfit() / sharpened.sum(axis=1, keepdims=True)
        return Mesh.from_surface(self._vertices, self._faces.astype(np.int64), weights=self._weights, colors=colors)


def _outfit() -> np.ndarray:
    """(55, 3) the colour of the body around each joint. The shirt's is far from the skin's, to set off the hands."""
    colors = np.tile(_SHIRT, (len(JOINT_NAMES), 1))
    colors[[JOINT["neck"], JOINT["head"], *range(JOINT["left_wrist"], len(colors))]] = _SKIN
    colors[[name.endswith(("pelvis", "hip", "knee")) for name in JOINT_NAMES]] = _TROUSERS
    colors[[name.endswith(("ankle", "foot")) for name in JOINT_NAMES]] = _SHOES
    return colors


def _read(path: Path) -> list[np.ndarray]:
    if not path.is_file():
        raise InputError(f"{'this is a folder' if path.is_dir() else 'no such file'}; {WANTED}", path)
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            if missing := [key for key in KEYS if key not in archive]:
                raise InputError(f"this is not a body model, as it has no {', '.join(missing)}; {WANTED}", path)
            arrays = [np.asarray(archive[key], float) for key in KEYS]
    except (BadZipFile, ValueError, EOFError, zlib.error) as error:
        raise InputError(f"this is not a whole .npz of plain arrays (pickles are not read); {WANTED}", path) from error
    if fault := _fault(*arrays):
        raise InputError(f"{fault}; {WANTED}", path)
    return arrays


def _fault(
    template: np.ndarray, directions: np.ndarray, regressor: np.ndarray, weights: np.ndarray, faces: np.ndarray
) -> str | None:
    joints, vertices = len(JOINT_NAMES), template.size // 3
    if regressor.ndim == 2 and len(regressor) != joints:
        return f"this model has {len(regressor)} joints, not {joints}"
    shapes = (template.shape, directions.shape[:-1], regressor.shape, weights.shape, faces.shape[1:])
    if shapes != ((vertices, 3), (vertices, 3), (joints, vertices), (vertices, joints), (3,)) or not faces.size:
        return "the sizes of its arrays do not fit together"
    if not all(np.isfinite(array).all() for array in (template, directions, regressor, weights)):
        return "it holds numbers that are not finite"
    if not ((faces >= 0) & (faces < vertices)).all():
        return "its faces name vertices that it does not have"
    if weights.min() < -1e-6 or not np.allclose(weights.sum(axis=1), 1, atol=0.01):
        return "its skin weights do not add up to one"
    if len(np.unique(regressor @ template, axis=0)) < joints:
        return "two of its joints are in the same place"
    return None
