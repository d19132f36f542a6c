"""Binary glTF 2.0: the default figure or the avatar's own file, with the performance as its last animation."""

from collections.abc import Callable
from copy import deepcopy
from functools import lru_cache
from typing import BinaryIO

import numpy as np
from scipy.spatial.transform import Rotation

from realizer.avatar import Avatar
from realizer.avatar.meshes import default_weights
from realizer.body.clip import Clip
from realizer.body.rig import Rig
from realizer.body.rotations import continuous_quaternions
from realizer.gltf.builder import Builder, Json, Track
from realizer.gltf.reader import local_matrix
from realizer.output.model import add_model
from realizer.output.options import VideoOptions
from realizer.output.pictures import find_slides
from realizer.output.screen import add_screens
from realizer.output.tpose import TPose
from realizer.performance import Performance


def write(performance: Performance, file: BinaryIO, options: VideoOptions, notify: Callable[[str], None]) -> None:
    figure, clip = performance.figure, performance.clip
    if isinstance(figure, Avatar):
        builder, tracks = _avatar(figure, clip)
        to_file = np.linalg.inv(figure.binding.from_file)
        if figure.vrm and figure.vrm.forbidden:
            notify(
                f"{figure.file.path}: its licence does not allow {' or '.join(figure.vrm.forbidden)}, and a .glb is a"
                " changed copy of it; a .vrma holds only the motion"
            )
    else:
        (builder, tracks), to_file = _figure(figure, clip), np.eye(3)
    slides = find_slides(performance, notify, on_screen=True) if options.picture else []
    builder.animation("performance", clip.times, tracks, steps=add_screens(builder, slides, clip.times, to_file))
    file.write(builder.as_glb())


def _figure(figure: Rig, clip: Clip) -> tuple[Builder, list[Track]]:
    tpose, model, morphs = _at_rest(figure)
    rotations, pelvis = tpose.motion(clip)
    turns = Rotation.from_matrix(rotations.reshape(-1, 3, 3), assume_valid=True)
    quaternions = continuous_quaternions(turns, len(pelvis))
    weights = figure.face.weights(clip, figure.skeleton)
    return deepcopy(model), [
        (0, "translation", pelvis),
        *((joint, "rotation", quaternions[:, joint]) for joint in range(quaternions.shape[1])),
        *((node, "weights", np.stack([weights[name] for name in names], axis=1)) for node, names in morphs.items()),
    ]


@lru_cache(maxsize=1)
def _at_rest(figure: Rig) -> tuple[TPose, Builder, dict[int, list[str]]]:
    """Kept, because a batch or a live stream writes the same figure again and again."""
    tpose, builder = TPose.from_skeleton(figure.skeleton), Builder()
    return tpose, builder, add_model(builder, tpose.skeleton, tpose.posed(figure.mesh))


def _avatar(avatar: Avatar, clip: Clip) -> tuple[Builder, list[Track]]:
    builder, frames = Builder(deepcopy(avatar.file.document), bytearray(avatar.file.data)), len(clip.poses)
    tracks: list[Track] = [(avatar.binding.nodes[0], "translation", avatar.binding.hips_translation(clip))]
    for node, turn in avatar.binding.node_turns(clip).items():
        own = Rotation.from_quat(_animatable(builder.document["nodes"][node]).get("rotation", (0, 0, 0, 1)))
        tracks.append((node, "rotation", continuous_quaternions(turn * own, frames)[:, 0]))

    weights: dict[int, np.ndarray] = {}
    for name, track in avatar.face.weights(clip, avatar.skeleton).items():
        for node, number, weight in avatar.expressions.targets[name]:
            if node not in weights:
                weights[node] = np.tile(default_weights(avatar.file, node), (frames, 1))
                _animatable(builder.document["nodes"][node])
            weights[node][:, number] += weight * track
    return builder, [*tracks, *((node, "weights", values) for node, values in weights.items())]


def _animatable(node: Json) -> Json:
    """Take a node's matrix apart, since glTF animates no node that has one."""
    if "matrix" in node:
        matrix = local_matrix(node)
        scale = np.linalg.norm(matrix[:3, :3], axis=0) * np.sign(np.linalg.det(matrix[:3, :3]))
        rotation = Rotation.from_matrix(matrix[:3, :3] / scale).as_quat()
        node.update(translation=matrix[:3, 3].tolist(), rotation=rotation.tolist(), scale=scale.tolist())
        del node["matrix"]
    return node
