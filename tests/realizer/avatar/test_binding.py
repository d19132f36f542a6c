import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from realizer import Realizer, save
from realizer.avatar.bones import VRM_NAMES
from realizer.body.presenter import standard_skeleton
from realizer.body.skeleton import JOINT
from realizer.output.model import browser_glb
from realizer.output.render import Renderer
from schemas import InputError, parse_plan

SPARSE = ("spine2", "neck", "collar", "jaw", "eye", "foot", "pinky", "ring3")
FILES = {
    "T": {},
    "A": {"a_pose": True},
    "z up, in centimetres": {"turn": (np.pi / 2, 0, 0), "unit": 100},
    "VRM 0": {"kind": "vrm0"},
    "VRM 0 with few bones": {"kind": "vrm0", "without": ("spine3", *SPARSE)},
    "VRM 1 with few bones": {"kind": "vrm1", "without": SPARSE},
    "no legs or fingers": {"without": ("hip", "knee", "ankle", "foot", "thumb", "index", "middle", "ring", "pinky")},
}


@pytest.mark.parametrize("name", FILES)
def test_the_files_own_bones_go_where_the_skeleton_does(build, load, perform, play, tmp_path, name):
    options = FILES[name]
    builder = build(**options)
    performance = perform(avatar := load(builder))
    save(performance, tmp_path / "a.glb")
    played, joints = (
        play(tmp_path / "a.glb"),
        avatar.skeleton.forward(performance.clip.poses, performance.clip.trans)[1],
    )
    turn = Rotation.from_rotvec((0, np.pi, 0) if options.get("kind") == "vrm0" else options.get("turn", (0, 0, 0)))
    for joint, node in builder.nodes.items():
        place = turn.inv().apply(played.world(node)[:, :3, 3]) / options.get("unit", 1)
        assert abs(place - joints[:, avatar.binding.carrier(node)]).max() < 2e-4, joint
    assert played.binary.startswith(builder.data) and played.json["asset"]["copyright"] == "Boxes Ltd"
    assert played.json.get("extensions") == builder.document.get("extensions")


@pytest.mark.parametrize("name", list(FILES)[1:4])
def test_one_body_gives_one_skeleton_however_its_file_stands(build, load, name):
    plain, other = load(build()), load(build(**FILES[name]))
    assert abs(other.skeleton.rest - plain.skeleton.rest).max() < 1e-4
    assert other.skeleton.scale == pytest.approx(0.46 / 0.5226, abs=1e-3)
    assert other.skeleton.floor == pytest.approx(0, abs=1e-4)
    for joint in map(JOINT.get, ("left_elbow", "right_wrist", "left_thumb2", "right_pinky3")):
        ours, theirs = other.skeleton.offsets[joint], standard_skeleton().offsets[joint]
        assert ours @ theirs == pytest.approx(np.linalg.norm(ours) * np.linalg.norm(theirs))


@pytest.mark.parametrize("name", ["VRM 0", "VRM 0 with few bones", "VRM 1 with few bones"])
def test_a_vrma_has_the_avatars_own_bones_in_their_t_and_moves_them_alike(build, load, perform, play, tmp_path, name):
    builder = build(**FILES[name])
    performance = perform(avatar := load(builder), viseme_aa=1.0)
    save(performance, tmp_path / "a.vrma")
    played, joints = (
        play(tmp_path / "a.vrma"),
        avatar.skeleton.forward(performance.clip.poses, performance.clip.trans)[1],
    )
    extension = played.json["extensions"]["VRMC_vrm_animation"]
    bones = {name: bone["node"] for name, bone in extension["humanoid"]["humanBones"].items()}
    assert bones.keys() == {VRM_NAMES[joint] for joint in builder.nodes if "eye" not in joint}
    assert np.allclose(played.json["nodes"][bones["leftHand"]]["translation"], (0.22, 0, 0))
    for joint in ("head", "left_index3", "right_thumb3", "left_ankle"):
        assert abs(played.world(bones[VRM_NAMES[joint]])[:, :3, 3] - joints[:, JOINT[joint]]).max() < 2e-4
    assert np.allclose(played.tracks[extension["expressions"]["preset"]["aa"]["node"], "translation"], (0.9, 0, 0))


def test_the_npz_of_an_avatar_stands_on_the_floor_as_smplx(build, load, perform, tmp_path):
    performance = perform(load(build(unit=0.5)))
    performance.clip.trans[:] = 0
    save(performance, tmp_path / "a.npz")
    with np.load(tmp_path / "a.npz") as data:
        assert data["poses"].shape == (10, 165)
        assert np.allclose(data["trans"], (0, 1.302, 0), atol=1e-3)


def test_a_drawing_keeps_to_its_path_in_the_avatars_own_scale(build, play, tmp_path):
    (tmp_path / "me.vrm").write_bytes(build("vrm0", without=SPARSE, unit=0.7).as_glb())
    plan = """<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b"><gesture id="g" lexeme="TRACE">
    <description priority="1" type="application/x-gesture-form+xml"><form xmlns="urn:imaggen-bml:form:1">
    <hand side="RIGHT" shape="POINT"><stroke points="-25,0,45 0,0,45"/></hand></form></description></gesture></bml>"""
    performance = Realizer(avatar=tmp_path / "me.vrm").realize(parse_plan(plan))
    skeleton, (trail,) = performance.figure.skeleton, performance.trails
    drawn = (trail.points + np.array([0, skeleton.floor, 0]) - skeleton.shoulder_midpoint) * 100 / skeleton.scale
    assert abs(drawn[:, 1:] - (0, 45)).max() < 0.3 and abs(drawn[[0, -1], 0] - (-25, 0)).max() < 0.3
    with pytest.raises(InputError, match="give one of them"):
        Realizer(avatar=tmp_path / "me.vrm", body="body.npz")


def test_the_video_has_the_texture_and_the_volumes_hold_the_head(build, load):
    avatar = load(build(a_pose=True))
    red, _, blue = Renderer(avatar, (120, 120)).frame(np.zeros((55, 3)), np.zeros(3)).transpose(2, 0, 1) > 200
    assert red.sum() > 100 and blue.sum() > 100 and np.nonzero(red)[0].mean() < np.nonzero(blue)[0].mean()
    (head,) = (volume for volume in avatar.keep_out if volume.joint == JOINT["head"])
    assert np.allclose(head.centre, (0, 1.5, 0), atol=0.01) and ((head.radii > 0.085) & (head.radii < 0.11)).all()


def test_a_browsers_model_has_smplx_joints_the_clips_morphs_and_the_credit(build, load, tmp_path):
    avatar = load(build(a_pose=True, morphs=["AE_AA_h"]))
    (tmp_path / "web.glb").write_bytes(browser_glb(avatar))
    web = type(avatar.file)(tmp_path / "web.glb")
    assert [node["name"] for node in web.items("nodes")[:55]] == list(JOINT)
    assert np.allclose(web.worlds[:55, :3, 3], avatar.skeleton.rest)
    (mesh,) = web.items("meshes")
    assert mesh["extras"]["targetNames"] == ["viseme_aa"] and web.document["asset"]["copyright"] == "Boxes Ltd"
    assert web.array(mesh["primitives"][0]["targets"][0]["POSITION"]).max() == pytest.approx(0.008)
