import numpy as np
import pytest

from realizer import save
from realizer.avatar.expressions import STOCK_VRM_FACE
from realizer.body.skeleton import JOINT
from realizer.lexicon.faces import weights_of
from schemas import FacePart

SAYING = {"jawOpen": 0.4, "viseme_aa": 1.0, "eyeBlinkLeft": 0.6}
ARKIT = ("jawOpen", "mouthClose", "mouthFunnel", "mouthPucker")


@pytest.fixture
def weights(load, perform, play, tmp_path):
    """Those of the morph targets in the written file."""

    def weights(builder, **face):
        save(perform(load(builder), **face), tmp_path / "a.glb")
        (track,) = (track for (_, path), track in play(tmp_path / "a.glb").tracks.items() if path == "weights")
        return track[0]

    return weights


@pytest.mark.parametrize(
    ("morphs", "expected"),
    [
        ((*ARKIT, "viseme_aa", "viseme_O", "eyeBlinkLeft", "eyesClosed"), (0.4, 0, 0, 0, 0, 0, 0.6, 0)),
        (("jawOpen", "viseme_aa", "viseme_O", "eyesClosed"), (0, 1, 0, 0.3)),
        (("vrc.v_aa", "vrc.v_oh", "blendShape1.eyeBlink_L"), (1, 0, 0.6)),
        (("h_expressions.AE_AA_h", "h_teeth.t_AE_AA_h", "h_expressions.LeyeClose_h"), (0.8, 0.8, 0.6)),
        (("hat", "mouthOpen"), (0, 0.4)),
    ],
)
def test_each_part_of_the_face_is_driven_once_by_the_best_morphs(build, weights, morphs, expected):
    assert np.allclose(weights(build(morphs=morphs), **SAYING), expected)


def test_a_convention_whose_main_morph_is_empty_is_passed_over(build, weights):
    builder = build(morphs=(*ARKIT, "viseme_aa", "viseme_O"))
    jaw = builder.document["meshes"][0]["primitives"][0]["targets"][0]["POSITION"]
    del builder.document["accessors"][jaw]["sparse"]
    assert np.allclose(weights(builder, **SAYING), (0, 0, 0, 0, 1, 0))


@pytest.mark.parametrize(("mood", "shown", "hidden"), [("SADNESS", "sad", "angry"), ("ANGER", "angry", "sad")])
def test_a_vrm_tells_sadness_from_anger(build, load, perform, mood, shown, hidden):
    avatar, face = load(build()), weights_of((FacePart(lexeme=mood),))
    weights = STOCK_VRM_FACE.weights(perform(avatar, **face).clip, avatar.skeleton)
    assert weights[shown][0] > 0.6 > 0.2 > weights[hidden][0]


def test_vrm_0_binds_meshes_in_per_cent(build, weights):
    groups = [{"presetName": p, "binds": [{"mesh": 0, "index": n, "weight": 50}]} for n, p in enumerate(("a", "blink"))]
    builder = build("vrm0", morphs="xy", vrm={"blendShapeMaster": {"blendShapeGroups": groups}})
    assert np.allclose(weights(builder, **SAYING), (0.45, 0.15))


@pytest.mark.parametrize(("smile", "expected"), [(0.1, (0.9, 1, 0)), (1.0, (0, 0, 0.7))])
def test_vrm_1_honours_binary_expressions_and_overrides(build, weights, smile, expected):
    builder = build("vrm1", morphs="xyz")
    rules = {"aa": {}, "blink": {"isBinary": True}, "happy": {"overrideMouth": "block", "overrideBlink": "blend"}}
    node = len(builder.document["nodes"]) - 1
    builder.document["extensions"]["VRMC_vrm"]["expressions"] = {
        "preset": {
            name: rule | {"morphTargetBinds": [{"node": node, "index": index, "weight": 1}]}
            for index, (name, rule) in enumerate(rules.items())
        }
    }
    face = {"eyeBlinkRight": 0.6, "mouthSmileLeft": smile, "mouthSmileRight": smile}
    assert np.allclose(weights(builder, **SAYING, **face), expected)


@pytest.mark.parametrize(("morphs", "by_bones"), [((), True), (("mouthOpen", "eyeLookInLeft"), False)])
def test_the_jaw_and_the_eyes_move_by_bones_or_by_morphs(build, load, perform, play, tmp_path, morphs, by_bones):
    builder = build(morphs=morphs)
    save(perform(avatar := load(builder)), tmp_path / "a.glb")
    for joint in ("jaw", "left_eye"):
        assert ((builder.nodes[joint], "rotation") in play(tmp_path / "a.glb").tracks) == by_bones
        assert avatar.mesh.weights[:, JOINT[joint]].any() == by_bones


@pytest.mark.parametrize(
    ("kind", "meta", "words"),
    [
        ("vrm1", {}, "modification or redistribution"),
        ("vrm1", {"modification": "allowModificationRedistribution", "allowRedistribution": True}, None),
        ("vrm0", {"licenseName": "CC_BY_ND"}, "not allow modification,"),
        ("vrm0", {"licenseName": "CC0"}, None),
    ],
)
def test_a_copy_that_the_licence_forbids_is_pointed_out(build, load, perform, tmp_path, kind, meta, words):
    save(perform(load(build(kind, vrm={"meta": meta}))), tmp_path / "a.glb", notify=(notices := []).append)
    assert [words in notice for notice in notices] == [True] * bool(words)
