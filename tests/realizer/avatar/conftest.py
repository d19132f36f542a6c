"""Small avatars of boxes, which differ as real files do, and a player that shares no code with the writers."""

import io
import itertools
import json
import struct
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from realizer.avatar import read_avatar
from realizer.avatar.bones import MIXAMO_NAMES, VRM_NAMES
from realizer.body.clip import Clip
from realizer.body.skeleton import JOINT, JOINT_NAMES, PARENTS
from realizer.gltf.builder import Builder
from realizer.performance import Performance
from realizer.schedule.timeline import Timeline
from schemas import Plan

PLACES = {
    **{"pelvis": (0, 0.9, 0), "spine1": (0, 1.0, 0), "spine2": (0, 1.1, 0), "spine3": (0, 1.2, 0)},
    **{"neck": (0, 1.4, 0), "head": (0, 1.5, 0), "jaw": (0, 1.5, 0.03), "eye": (0.03, 1.58, 0.07)},
    **{"collar": (0.03, 1.35, 0), "shoulder": (0.17, 1.35, 0), "elbow": (0.41, 1.35, 0), "wrist": (0.63, 1.35, 0)},
    **{"hip": (0.09, 0.85, 0), "knee": (0.09, 0.48, 0.01), "ankle": (0.09, 0.08, 0), "foot": (0.09, 0.02, 0.1)},
    **{f"thumb{n}": (0.63 + 0.022 * n, 1.34, 0.022 * n) for n in (1, 2, 3)},
    **{
        f"{finger}{n}": (0.69 + 0.028 * n, 1.35, z)
        for finger, z in (("index", 0.025), ("middle", 0.005), ("ring", -0.015), ("pinky", -0.035))
        for n in (1, 2, 3)
    },
}
HALF_SIZES = {"pelvis": 0.11, "spine1": 0.1, "spine2": 0.1, "spine3": 0.12, "head": 0.09, "hip": 0.07, "foot": 0.02}
CUBE = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
SIDES = ConvexHull(CUBE).simplices
SIDES = np.where(np.linalg.det(CUBE[SIDES])[:, None] > 0, SIDES, SIDES[:, ::-1])


def matrix(rotation, translation, scale=1.0):
    return np.block([[rotation.as_matrix() * scale, np.reshape(translation, (3, 1))], [np.zeros(3), 1]])


@pytest.fixture
def build():
    """`kind` is mixamo, vrm0 or vrm1. The head is the colour of the texture, and each morph lifts it a centimetre."""

    def build(kind="mixamo", without=(), a_pose=False, turn=(0, 0, 0), unit=1.0, morphs=(), vrm=None):
        random, builder = np.random.default_rng(0), Builder()
        root = matrix(Rotation.from_rotvec((0, np.pi, 0) if kind == "vrm0" else turn), (0, 0, 0), unit)
        builder.add("nodes", {"name": "Armature", "scale": [0.01] * 3})
        worlds, nodes, boxes = [np.diag([0.01, 0.01, 0.01, 1])], {}, []
        for name in (name for name in JOINT_NAMES if not any(part in name for part in without)):
            part, side = name.split("_")[-1], -1 if name.startswith("right") else 1
            place = np.array(PLACES[part], float)
            if a_pose and place[0] > 0.2:  # Down by 50 degrees, and rolled so that the palms face forwards.
                place = PLACES["shoulder"] + Rotation.from_euler("xz", (-60, -50), True).apply(
                    place - PLACES["shoulder"]
                )
            place = (root @ np.append(place * (side, 1, 1), 1))[:3]
            parent = PARENTS[JOINT[name]]
            while parent >= 0 and JOINT_NAMES[parent] not in nodes:
                parent = PARENTS[parent]
            above = nodes[JOINT_NAMES[parent]] if parent >= 0 else 0
            worlds.append(matrix(Rotation.identity() if kind == "vrm0" else Rotation.random(rng=random), place, 0.01))
            local = np.linalg.inv(worlds[above]) @ worlds[-1]
            label = "mixamorig:" + MIXAMO_NAMES[name] if kind == "mixamo" else f"bone{len(nodes)}"
            nodes[name] = builder.add("nodes", {"name": label, "matrix": local.T.ravel().tolist()})
            builder.document["nodes"][above].setdefault("children", []).append(nodes[name])
            boxes.append(place + unit * HALF_SIZES.get(part, 0.008) * CUBE)

        count, owner = 8 * len(boxes), np.repeat(np.arange(len(boxes)), 8)
        head = np.flatnonzero(owner == nodes.get("head", 1) - 1)
        Image.fromarray(np.uint8([[(0, 0, 255), (255, 0, 0)]]).repeat(8, 1)).save(texture := io.BytesIO(), "PNG")
        builder.add("images", {"bufferView": builder.view(texture.getvalue()), "mimeType": "image/png"})
        builder.add("textures", {"source": 0})
        surface = {"baseColorTexture": {"index": 0}}
        builder.add("materials", {"pbrMetallicRoughness": surface, "extensions": {"KHR_materials_unlit": {}}})
        arrays = {
            "POSITION": np.vstack(boxes),
            "TEXCOORD_0": np.where(np.isin(np.arange(count), head)[:, None], (0.75, 0.5), (0.25, 0.5)),
            "JOINTS_0": np.pad(owner[:, None], ((0, 0), (0, 3))).astype(np.uint8),
            "WEIGHTS_0": np.tile([1.0, 0, 0, 0], (count, 1)),
        }
        primitive = {
            "attributes": {name: builder.accessor(array) for name, array in arrays.items()},
            "indices": builder.accessor((SIDES + 8 * np.arange(len(boxes))[:, None, None]).ravel().astype(np.uint16)),
            "material": 0,
            "targets": [
                {"POSITION": builder.sparse_accessor(count, head, np.tile([0, 0.01, 0], (8, 1)))} for _ in morphs
            ],
        }
        builder.add("meshes", {"primitives": [primitive], "extras": {"targetNames": list(morphs)}})
        inverses = builder.accessor(np.linalg.inv(worlds[1:]).mT)
        builder.add("skins", {"joints": list(nodes.values()), "inverseBindMatrices": inverses})
        builder.add("scenes", {"nodes": [0, builder.add("nodes", {"name": "Head", "mesh": 0, "skin": 0})]})
        builder.document["asset"]["copyright"] = "Boxes Ltd"

        bones = {VRM_NAMES[name]: node for name, node in nodes.items()}
        if kind == "vrm1":
            humanoid = {"humanBones": {name: {"node": node} for name, node in bones.items()}}
            builder.document["extensions"] = {"VRMC_vrm": {"humanoid": humanoid, **(vrm or {})}}
        elif kind == "vrm0":
            older = {
                n.replace("bProximal", "bIntermediate").replace("Metacarpal", "Proximal"): v for n, v in bones.items()
            }
            humanoid = {"humanBones": [{"bone": name, "node": node} for name, node in older.items()]}
            builder.document["extensions"] = {"VRM": {"humanoid": humanoid, **(vrm or {})}}
        builder.nodes = nodes
        return builder

    return build


@pytest.fixture
def load(tmp_path):
    def load(builder):
        (tmp_path / "me.glb").write_bytes(builder.as_glb())
        return read_avatar(tmp_path / "me.glb")

    return load


@pytest.fixture
def perform():
    """Ten frames of random motion."""

    def perform(figure, **face):
        wander = gaussian_filter1d(np.random.default_rng(1).normal(size=(10, 56, 3)), 2, axis=0)
        clip = Clip(wander[:, :55], wander[:, 55] / 10 - (0, figure.skeleton.floor, 0), fps=30)
        clip = replace(clip, face={name: np.full(10, weight) for name, weight in face.items()})
        return Performance(Plan(()), Timeline((), {}, ()), figure, clip, np.zeros(1, "f4"), 22_050, (), ())

    return perform


class Played:
    """A written file's last animation."""

    def __init__(self, path):
        data = path.read_bytes()
        (length,) = struct.unpack("<I", data[12:16])
        self.json, self.binary = json.loads(data[20 : 20 + length]), data[28 + length :]
        animation, self.tracks = self.json["animations"][-1], {}
        for channel in animation["channels"]:
            accessor = self.json["accessors"][animation["samplers"][channel["sampler"]]["output"]]
            view = self.json["bufferViews"][accessor["bufferView"]]
            values = np.frombuffer(self.binary[view["byteOffset"] :][: view["byteLength"]], "<f4")
            self.tracks[channel["target"]["node"], channel["target"]["path"]] = values.reshape(10, -1).astype(float)

    def world(self, index):
        """(T, 4, 4)."""
        node, local = self.json["nodes"][index], np.tile(np.eye(4), (10, 1, 1))
        if "matrix" in node:
            assert not any(target == index for target, _ in self.tracks)
            local[:] = np.reshape(node["matrix"], (4, 4)).T
        else:
            turn = Rotation.from_quat(self.tracks.get((index, "rotation"), node.get("rotation", (0, 0, 0, 1))))
            local[:, :3, :3] = turn.as_matrix() * node.get("scale", 1)
            local[:, :3, 3] = self.tracks.get((index, "translation"), node.get("translation", 0))
        parents = [number for number, other in enumerate(self.json["nodes"]) if index in other.get("children", ())]
        return self.world(parents[0]) @ local if parents else local


@pytest.fixture
def play():
    return Played
