"""Where a rig comes from."""

from pathlib import Path

import numpy as np

from realizer.body.mesh import Mesh
from realizer.body.morphs import FaceMap
from realizer.body.presenter import presenter_mesh, smplx_skeleton, standard_skeleton
from realizer.body.rig import Rig, padded_betas
from realizer.body.skeleton import Skeleton
from realizer.body.smplx_file import SmplxFile
from realizer.body.volumes import fit_volumes


def standard_figure(betas: np.ndarray | None = None) -> Rig:
    """The default figure. Her joints follow the first ten shape coefficients."""
    betas = padded_betas(betas)
    skeleton = smplx_skeleton(betas) if betas.any() else standard_skeleton()
    return _rig(skeleton, presenter_mesh(skeleton), betas)


def smplx_figure(path: Path | str, betas: np.ndarray | None = None) -> Rig:
    """The body in an SMPL-X model file, such as SMPLX_NEUTRAL.npz."""
    betas = padded_betas(betas)
    body = SmplxFile(Path(path), betas)
    return _rig(body.skeleton, body.mesh(), betas)


def _rig(skeleton: Skeleton, mesh: Mesh, betas: np.ndarray) -> Rig:
    return Rig(
        skeleton=skeleton,
        keep_out=fit_volumes(mesh, skeleton),
        eyes=skeleton.rest[skeleton.roles.eyes].mean(axis=0),
        mesh=mesh,
        face=FaceMap({name: {name: 1.0} for name in mesh.morphs}),
        betas=betas,
    )
