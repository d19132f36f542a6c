"""VRM Animation: motion, expressions and gaze for any VRM, without a mesh."""

from typing import BinaryIO

import numpy as np
from scipy.spatial.transform import Rotation

from realizer.avatar import Avatar
from realizer.avatar.bones import VRM_NAMES
from realizer.avatar.expressions import STOCK_VRM_FACE, VRM_PRESETS, plain_name
from realizer.body.clip import Clip
from realizer.body.rig import Rig
from realizer.body.rotations import continuous_quaternions
from realizer.body.skeleton import JOINT_NAMES, PARENTS
from realizer.gltf.builder import Builder, Json, Track
from realizer.output.tpose import TPose
from realizer.performance import Performance

_EXTENSION = "VRMC_vrm_animation"
_THUMB = np.array([1, 0, 1]) / np.sqrt(2)
"""Where the left thumb points in VRM's T-pose."""


def write(performance: Performance, file: BinaryIO) -> None:
    figure, clip, builder = performance.figure, performance.clip, Builder()
    bones, tracks = _humanoid(builder, figure, clip)
    extension: Json = {"specVersion": "1.0", "humanoid": {"humanBones": bones}}
    for name, weights in _expressions(figure, clip).items():
        node = builder.add("nodes", {"name": f"expression_{name}"})
        group = extension.setdefault("expressions", {}).setdefault("preset" if name in VRM_PRESETS else "custom", {})
        group[name] = {"node": node}
        tracks.append((node, "translation", np.outer(weights, (1.0, 0, 0))))

    roles = figure.skeleton.roles
    gaze = clip.poses[:, roles.eyes].mean(axis=1)
    look = builder.add("nodes", {"name": "lookAt"})
    extension["lookAt"] = {
        "node": look,
        "offsetFromHeadBone": (figure.eyes - figure.skeleton.rest[roles.head]).tolist(),
    }
    tracks.append((look, "rotation", Rotation.from_rotvec(gaze).as_quat()))

    builder.document["scene"] = builder.add("scenes", {"nodes": [0, *range(len(bones), look + 1)]})
    builder.document["extensions"] = {_EXTENSION: extension}
    builder.use(_EXTENSION)
    builder.animation("performance", clip.times, tracks)
    file.write(builder.as_glb())


def _humanoid(builder: Builder, figure: Rig, clip: Clip) -> tuple[Json, list[Track]]:
    """Add a node for each bone. A VRM gets just the bones that it has, since a player drops the others' turns."""
    skeleton = figure.skeleton
    joints = [joint for joint, name in enumerate(JOINT_NAMES) if not name.endswith(("eye", "jaw"))]
    names = {joint: VRM_NAMES[JOINT_NAMES[joint]] for joint in joints}
    tpose = TPose.from_skeleton(skeleton, thumb=_THUMB)
    turns, rest = tpose.turns, tpose.skeleton.rest
    if isinstance(figure, Avatar) and figure.vrm:  # Players take the pose in its file for the T.
        binding, own = figure.binding, {node: name for name, node in figure.vrm.bones.items()}
        turns, rest = binding.turns.mT, binding.posed
        driven = [*joints, skeleton.roles.jaw]
        names = {j: own[binding.nodes[j]] for j in sorted(driven) if j in binding.nodes and binding.shares[j]}
    rotations, positions = skeleton.forward(clip.poses, clip.trans)
    world = rotations @ turns.mT

    nodes: dict[int, int] = {}
    tracks: list[Track] = [(0, "translation", positions[:, 0])]
    for joint, name in names.items():
        parent = PARENTS[joint]
        while parent >= 0 and parent not in names:
            parent = PARENTS[parent]
        offset = rest[joint] - rest[parent] if joint else rest[joint]
        nodes[joint] = builder.add("nodes", {"name": name, "translation": offset.tolist()})
        if joint:
            builder.document["nodes"][nodes[parent]].setdefault("children", []).append(nodes[joint])
        local = Rotation.from_matrix(world[:, parent].mT @ world[:, joint] if joint else world[:, joint])
        tracks.append((nodes[joint], "rotation", continuous_quaternions(local, len(world))[:, 0]))
    return {names[joint]: {"node": node} for joint, node in nodes.items()}, tracks


def _expressions(figure: Rig, clip: Clip) -> dict[str, np.ndarray]:
    """A VRM's own expressions where the face drives those, such as ARKit's; or else the stock ones."""
    weights = STOCK_VRM_FACE.wanted(clip, figure.skeleton)
    if isinstance(figure, Avatar) and figure.vrm:
        own = {plain_name(name): name for name in figure.vrm.expressions}
        wanted = figure.face.wanted(clip, figure.skeleton)
        driven = {own[plain_name(name)]: track for name, track in wanted.items() if plain_name(name) in own}
        if driven.keys() - VRM_PRESETS.keys():
            weights = {}
        if "blink" in driven:
            weights = {name: track for name, track in weights.items() if not name.startswith("blink")}
        weights |= driven
    return {name: track for name, track in weights.items() if not name.startswith("look")}
