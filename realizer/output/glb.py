"""Binary glTF 2.0: the skinned figure and its animation, in metres."""

from copy import deepcopy
from functools import lru_cache
from typing import BinaryIO

import numpy as np
from scipy.spatial.transform import Rotation

from realizer.body.rig import Rig
from realizer.body.rotations import continuous_quaternions
from realizer.gltf.builder import Builder
from realizer.output.model import add_model
from realizer.output.tpose import TPose
from realizer.performance import Performance


def write(performance: Performance, file: BinaryIO) -> None:
    figure, clip = performance.figure, performance.clip
    tpose, model, morphs = _at_rest(figure)
    rotations, pelvis = tpose.motion(clip)
    turns = Rotation.from_matrix(rotations.reshape(-1, 3, 3), assume_valid=True)
    quaternions = continuous_quaternions(turns, len(pelvis))
    weights = figure.face.weights(clip, figure.skeleton)
    tracks = [
        (0, "translation", pelvis),
        *((joint, "rotation", quaternions[:, joint]) for joint in range(quaternions.shape[1])),
        *((node, "weights", np.stack([weights[name] for name in names], axis=1)) for node, names in morphs.items()),
    ]
    builder = deepcopy(model)
    builder.animation("performance", clip.times, tracks)
    file.write(builder.as_glb())


@lru_cache(maxsize=1)
def _at_rest(figure: Rig) -> tuple[TPose, Builder, dict[int, list[str]]]:
    """Kept, because the studio writes the same figure after every edit."""
    tpose, builder = TPose.from_skeleton(figure.skeleton), Builder()
    return tpose, builder, add_model(builder, tpose.skeleton, tpose.posed(figure.mesh))
