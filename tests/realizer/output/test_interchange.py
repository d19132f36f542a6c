"""BVH and glTF, read back by readers that share no code with the writers. benchmarks/interchange.py asks Blender."""

import json
import re
import struct
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from realizer.body.figure import standard_figure
from realizer.body.skeleton import JOINT, JOINT_NAMES, PARENTS
from realizer.output import save


def read_bvh(path, at_rest=False):
    """Each joint's world positions in metres, the frame time, and the channels."""
    hierarchy, motion = path.read_text().split("MOTION\n")
    count, frame_time, *rows = motion.splitlines()
    channels = np.array([row.split() for row in rows], float) * (not at_rest)
    assert count == f"Frames: {len(rows)}"
    columns, stack, joints = iter(channels.T), [(Rotation.identity(), np.zeros(3))], {}
    for word, *rest in map(str.split, hierarchy.splitlines()):
        if word in ("ROOT", "JOINT", "End"):
            name = rest[0]
        elif word == "OFFSET":
            stack.append((stack[-1][0], stack[-1][1] + stack[-1][0].apply(np.array(rest, float))))
        elif word == "CHANNELS":
            rotation, position = stack.pop()
            for channel in rest[1:]:
                values = np.outer(next(columns), np.eye(3)["XYZ".index(channel[0])])
                if channel.endswith("position"):
                    position = position + values
                else:
                    rotation = rotation * Rotation.from_rotvec(values, degrees=True)
            stack.append((rotation, position))
            joints[name] = position / 100
        elif word == "}":
            stack.pop()
    return np.stack([joints[name] for name in JOINT_NAMES], axis=1), float(frame_time.split()[-1]), channels


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        magic, version, total, length = struct.unpack("<4sIII", data[:16])
        assert (magic, version, total, length % 4) == (b"glTF", 2, len(data), 0)
        self.json, self.binary = json.loads(data[20 : 20 + length]), data[28 + length :]
        (animation,) = self.json["animations"]
        self.times = self.array(animation["samplers"][0]["input"]).ravel()
        self.tracks = {
            tuple(channel["target"].values()): self.array(animation["samplers"][channel["sampler"]]["output"])
            for channel in animation["channels"]
        }

    def array(self, index):
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        kind = {5121: "u1", 5123: "<u2", 5126: "<f4"}[accessor["componentType"]]
        data = self.binary[view["byteOffset"] :][: view["byteLength"]]
        return np.frombuffer(data, kind).reshape(accessor["count"], -1).copy()

    def world(self, index=0, above=None):
        """(T, 4, 4) for each node from this one down, by name."""
        node, matrix = self.json["nodes"][index], np.tile(np.eye(4), (len(self.times), 1, 1))
        matrix[:, :3, :3] = Rotation.from_quat(self.tracks[index, "rotation"]).as_matrix()
        matrix[:, :3, 3] = self.tracks.get((index, "translation"), node["translation"])
        matrices = {node["name"]: matrix if above is None else above @ matrix}
        for child in node.get("children", ()):
            matrices |= self.world(child, matrices[node["name"]])
        return matrices


def positions_of(performance):
    return performance.figure.skeleton.forward(performance.clip.poses, performance.clip.trans)[1]


@pytest.mark.parametrize("fps", [24, 25, 29.97, 60])
def test_every_joint_is_where_the_clip_puts_it_at_any_rate(perform, tmp_path, fps):
    performance = perform(fps, swing=1.0, figure=standard_figure(np.random.default_rng(round(fps)).normal(size=10)))
    save(performance, tmp_path / "a.bvh")
    save(performance, tmp_path / "a.glb")
    joints, frame_time, _ = read_bvh(tmp_path / "a.bvh")
    assert abs(joints - positions_of(performance)).max() < 2e-5
    assert frame_time == pytest.approx(1 / fps)
    glb = Glb(tmp_path / "a.glb")
    world = glb.world()
    assert abs(np.stack([world[name][:, :3, 3] for name in JOINT_NAMES], 1) - positions_of(performance)).max() < 2e-5
    assert np.allclose(glb.times, performance.clip.times)


def test_zero_rotations_give_an_upright_symmetric_t(perform, tmp_path):
    save(perform(), tmp_path / "a.bvh")
    rest = dict(zip(JOINT_NAMES, read_bvh(tmp_path / "a.bvh", at_rest=True)[0][0], strict=True))
    assert rest["head"][1] - rest["pelvis"][1] > 0.55
    for side, sign in (("left", 1), ("right", -1)):
        for a, b in (("shoulder", "elbow"), ("elbow", "wrist"), ("wrist", "middle3"), ("index1", "index3")):
            bone = rest[f"{side}_{b}"] - rest[f"{side}_{a}"]
            assert np.allclose(bone / np.linalg.norm(bone), (sign, 0, 0), atol=1e-4)
        assert np.allclose((rest[f"{side}_ankle"] - rest[f"{side}_hip"])[::2], 0, atol=1e-5)
    for name in filter(lambda name: name.startswith("left"), rest):
        assert np.linalg.norm(rest[name] * (-1, 1, 1) - rest[name.replace("left", "right")]) < 0.035


def test_channels_do_not_jump_when_a_joint_turns_right_round(perform, tmp_path):
    performance = perform()
    poses = performance.clip.poses.copy()
    for axis, name in enumerate(("spine1", "pelvis", "head")):
        poses[:, JOINT[name], axis] = np.linspace(0, 4 * np.pi, len(poses))
    performance = replace(performance, clip=replace(performance.clip, poses=poses))
    save(performance, tmp_path / "a.bvh")
    save(performance, tmp_path / "a.glb")
    joints, _, channels = read_bvh(tmp_path / "a.bvh")
    assert abs(np.diff(channels, axis=0)).max() < 13
    assert abs(joints - positions_of(performance)).max() < 2e-5
    assert all(abs(np.diff(track, axis=0)).max() < 0.12 for track in Glb(tmp_path / "a.glb").tracks.values())


def test_the_glb_skin_moves_like_the_figure(perform, tmp_path):
    performance = perform(swing=0.4)
    save(performance, tmp_path / "a.glb")
    glb = Glb(tmp_path / "a.glb")
    parts = [mesh["primitives"][0]["attributes"] for mesh in glb.json["meshes"]]
    arrays = {
        name: np.vstack([glb.array(part[name]) for part in parts]) for name in ("POSITION", "WEIGHTS_0", "JOINTS_0")
    }
    (skin,), world = glb.json["skins"], glb.world()
    matrices = np.array([world[glb.json["nodes"][node]["name"]][9] for node in skin["joints"]])
    matrices = matrices @ glb.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).mT
    points = np.c_[arrays["POSITION"], np.ones(len(arrays["POSITION"]))]
    played = np.einsum("vk,vkij,vj->vi", arrays["WEIGHTS_0"], matrices[arrays["JOINTS_0"]], points)[:, :3]

    mesh, skeleton, clip = performance.figure.mesh, performance.figure.skeleton, performance.clip
    (rotations,), (joints,) = skeleton.forward(clip.poses[9:10], clip.trans[9:10])
    moved = np.einsum("jab,vjb->vja", rotations, mesh.vertices[:, None] - skeleton.rest) + joints
    order = np.concatenate([np.unique(mesh.faces[mesh.face_materials == number]) for number in range(len(parts))])
    errors = np.linalg.norm(played - np.einsum("vj,vja->va", mesh.weights, moved)[order], axis=1)
    assert np.median(errors) < 1e-6
    assert errors.max() < 0.01  # Where joints share a vertex, binding it anew in the T-pose moves it a little.
    assert abs(arrays["POSITION"][:, 1].min()) < 0.005


def test_rotations_copied_to_another_t_posed_rig_point_the_same_way(perform, tmp_path):
    """The other rig's left arm and index finger lie along +x, whatever their lengths."""
    performance = perform(swing=0.6)
    save(performance, tmp_path / "a.glb")
    world, joints = Glb(tmp_path / "a.glb").world(), positions_of(performance)
    for child in map(JOINT.get, ("left_elbow", "left_wrist", "left_index2", "left_index3")):
        bone = joints[:, child] - joints[:, PARENTS[child]]
        theirs = world[JOINT_NAMES[PARENTS[child]]][:, :3, 0]
        assert np.allclose(theirs, bone / np.linalg.norm(bone, axis=1, keepdims=True), atol=1e-4)


def test_the_published_bone_map_covers_every_joint():
    page = (Path(__file__).parents[3] / "docs" / "files.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|([^|]*)\|", page, re.MULTILINE))))
    assert {name.replace("right_", "left_") for name in JOINT_NAMES} <= listed
