"""The user's own avatar: a VRM file, or a glTF file whose bones have Mixamo's names."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from bml_support.errors import InputError
from realizer.avatar.binding import Binding, bind
from realizer.avatar.bones import find_bones
from realizer.avatar.expressions import Expressions, find_expressions
from realizer.avatar.meshes import read_mesh
from realizer.avatar.vrm import Vrm
from realizer.body.rig import Rig
from realizer.body.volumes import fit_volumes
from realizer.gltf.reader import DAMAGE, Gltf

__all__ = ["Avatar", "read_avatar"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Avatar(Rig):
    """A rig that remembers its file, so that motion can be written back into it."""

    file: Gltf = field(repr=False)
    vrm: Vrm | None = field(repr=False)
    binding: Binding = field(repr=False)
    expressions: Expressions = field(repr=False)
    unread_textures: int
    """How many are in a format that the video cannot show."""


def read_avatar(path: Path | str) -> Avatar:
    path = Path(path)
    if not path.is_file():
        problem = "this is a folder" if path.is_dir() else "no such file"
        raise InputError(f"{problem}; an avatar is a .vrm, .glb or .gltf file", path)
    try:
        with np.errstate(invalid="raise", divide="raise", over="raise"):
            return _read(Gltf(path))
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from error
    except DAMAGE as error:
        detail = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise InputError(f"this glTF file is damaged: {detail}", path) from error


def _read(file: Gltf) -> Avatar:
    vrm = Vrm.from_file(file)
    bones = find_bones(file, vrm)
    expressions = find_expressions(file, vrm)
    # Where morphs move the jaw or the eyes, their bones stay still.
    shares = {"jaw": 0.0 if expressions.moves_mouth else 1.0}
    shares |= dict.fromkeys(("left_eye", "right_eye"), 0.0 if expressions.moves_eyes else vrm.eye_share if vrm else 1.0)
    binding = bind(file, bones, shares)
    mesh, unread_textures = read_mesh(file, binding, expressions)
    skeleton = binding.fitted_skeleton(mesh)
    return Avatar(
        skeleton=skeleton,
        keep_out=fit_volumes(mesh, skeleton),
        eyes=skeleton.rest[skeleton.roles.eyes].mean(axis=0),
        mesh=mesh,
        face=expressions.face,
        file=file,
        vrm=vrm,
        binding=binding,
        expressions=expressions,
        unread_textures=unread_textures,
    )
