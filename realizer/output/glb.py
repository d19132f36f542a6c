"""Binary glTF 2.0: the skinned figure and its animation, in metres."""

import json
import struct
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, BinaryIO

import numpy as np
from scipy.spatial.transform import Rotation

from realizer.body.clip import Clip
from realizer.body.mesh import Mesh
from realizer.body.rig import Rig
from realizer.body.rotations import continuous_quaternions
from realizer.body.skeleton import CHILDREN, JOINT_NAMES
from realizer.output.tpose import TPose
from realizer.performance import Performance

Json = dict[str, Any]

_COMPONENTS = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
_TYPES = {(): "SCALAR", (3,): "VEC3", (4,): "VEC4", (4, 4): "MAT4"}
_VERTICES, _INDICES = 34962, 34963
_MATERIAL = {"name": "figure", "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.6}}


@dataclass
class _Buffer:
    data: bytearray = field(default_factory=bytearray)
    views: list[Json] = field(default_factory=list)
    accessors: list[Json] = field(default_factory=list)

    def add(self, array: np.ndarray, target: int | None = None, bounded: bool = False) -> int:
        """Store an array, and return its accessor's number."""
        array = array.astype(np.float32) if array.dtype.kind == "f" else array
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": array.nbytes}
        accessor = {
            "bufferView": len(self.views),
            "componentType": _COMPONENTS[array.dtype.name],
            "type": _TYPES[array.shape[1:]],
            "count": len(array),
        }
        if bounded:
            accessor |= {"min": array.min(axis=0).ravel().tolist(), "max": array.max(axis=0).ravel().tolist()}
        self.data += array.tobytes() + bytes(-array.nbytes % 4)
        self.views.append(view | {"target": target} if target else view)
        self.accessors.append(accessor)
        return len(self.accessors) - 1


def write(performance: Performance, file: BinaryIO) -> None:
    tpose, mesh = _at_rest(performance.figure)
    buffer, count = _Buffer(), len(JOINT_NAMES)
    # A skinned mesh takes its place from its joints alone, so its node stands beside the rig, not under it.
    nodes = [*_joints(tpose), {"name": "figure", "mesh": 0, "skin": 0}, {"name": "rig", "children": [0]}]
    document = {
        "asset": {"version": "2.0", "generator": "imaggen-bml"},
        "scene": 0,
        "scenes": [{"nodes": [count, count + 1]}],
        "nodes": nodes,
        "materials": [_MATERIAL],
        "meshes": [{"name": "figure", "primitives": [_primitive(mesh, buffer)]}],
        "skins": [_skin(tpose, buffer)],
        "animations": [_animation(tpose, performance.clip, buffer)],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    file.write(struct.pack("<4sII", b"glTF", 2, 28 + len(text) + len(buffer.data)))
    file.write(struct.pack("<I4s", len(text), b"JSON") + text)
    file.write(struct.pack("<I4s", len(buffer.data), b"BIN\0") + buffer.data)


@lru_cache(maxsize=1)
def _at_rest(figure: Rig) -> tuple[TPose, Mesh]:
    """Kept, because the studio writes the same figure after every edit."""
    tpose = TPose.from_skeleton(figure.skeleton)
    return tpose, tpose.posed(figure.mesh)


def _joints(tpose: TPose) -> list[Json]:
    offsets = tpose.skeleton.offsets.tolist()
    nodes: list[Json] = [{"name": name, "translation": offsets[index]} for index, name in enumerate(JOINT_NAMES)]
    return [node | {"children": below} if below else node for node, below in zip(nodes, CHILDREN, strict=True)]


def _primitive(mesh: Mesh, buffer: _Buffer) -> Json:
    joints, weights = mesh.influences
    arrays = {"NORMAL": mesh.normals, "COLOR_0": mesh.colors.clip(0, 1), "JOINTS_0": joints, "WEIGHTS_0": weights}
    attributes = {name: buffer.add(array, _VERTICES) for name, array in arrays.items()}
    attributes["POSITION"] = buffer.add(mesh.vertices, _VERTICES, bounded=True)
    indices = mesh.faces.ravel().astype(np.uint16 if len(mesh.vertices) < 0xFFFF else np.uint32)
    return {"attributes": attributes, "indices": buffer.add(indices, _INDICES), "material": 0}


def _skin(tpose: TPose, buffer: _Buffer) -> Json:
    inverses = np.tile(np.eye(4), (len(JOINT_NAMES), 1, 1))
    inverses[:, 3, :3] = -tpose.skeleton.rest  # glTF's matrices go column by column.
    return {"joints": list(range(len(inverses))), "skeleton": 0, "inverseBindMatrices": buffer.add(inverses)}


def _animation(tpose: TPose, clip: Clip, buffer: _Buffer) -> Json:
    rotations, pelvis = tpose.motion(clip)
    quaternions = continuous_quaternions(
        Rotation.from_matrix(rotations.reshape(-1, 3, 3), assume_valid=True), len(pelvis)
    )
    tracks = [(0, "translation", pelvis), *((j, "rotation", quaternions[:, j]) for j in range(len(JOINT_NAMES)))]
    times = buffer.add(clip.times, bounded=True)
    return {
        "name": "performance",
        "samplers": [{"input": times, "output": buffer.add(values)} for _, _, values in tracks],
        "channels": [{"sampler": i, "target": {"node": j, "path": path}} for i, (j, path, _) in enumerate(tracks)],
    }
