import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from realizer import Realizer
from realizer.body.skeleton import JOINT
from realizer.motion.base import read_clip
from realizer.motion.space import transformed, world_from_plan
from schemas import InputError

ELBOW, KNEE = JOINT["left_elbow"], JOINT["left_knee"]


def arrays(fps=30, seconds=8):
    """A speaker who turns, walks and swings the forearms, with the tilted root of real captures."""
    t = np.arange(round(seconds * fps)) / fps
    poses = np.zeros((len(t), 55, 3))
    poses[:, 0] = Rotation.from_euler(
        "YX", np.column_stack([0.4 + 0.2 * np.sin(t), np.full_like(t, -0.25)])
    ).as_rotvec()
    poses[:, JOINT["spine1"], 0], poses[:, KNEE, 0] = 0.25, 0.2 + 0.1 * np.sin(2 * t)
    for side, sign in (("left", 1), ("right", -1)):
        poses[:, JOINT[f"{side}_collar"]] = (0.1, 0, -0.3 * sign)
        poses[:, JOINT[f"{side}_shoulder"]] = (0.1, -0.2 * sign, -0.9 * sign)
        poses[:, JOINT[f"{side}_elbow"], 1:] = sign * np.column_stack([-1.4 + 0.3 * np.sin(4 * t), 0.2 + 0 * t])
    trans = np.column_stack([0.1 * t, 1.3 + 0.03 * np.sin(3 * t), 0 * t])
    return {"poses": poses.reshape(len(t), 165), "trans": trans, "mocap_frame_rate": fps}


@pytest.fixture
def saved(tmp_path):
    def save(data):
        np.savez(tmp_path / "base.npz", **data)
        return tmp_path / "base.npz"

    return save


def test_a_drawing_keeps_its_shape_over_a_swaying_clip_and_the_rest_of_the_clip_is_kept(saved, bml):
    realizer, data = Realizer(base=saved(arrays())), arrays()
    performance = realizer.realize(bml(bml.gesture('id="g" ready="2" strokeEnd="4"', bml.hand("-10,0,44 -30,0,44"))))
    clip, (trail,) = performance.clip, performance.trails
    assert clip.poses[:, :13] == pytest.approx(data["poses"].reshape(-1, 55, 3)[: len(clip.poses), :13], abs=1e-6)
    assert clip.trans == pytest.approx(data["trans"][: len(clip.poses)], abs=1e-6)
    corner = transformed(world_from_plan(realizer.figure.skeleton, clip), np.array([-30, 0, 44]))[120]
    assert trail.points[-1] == pytest.approx(corner, abs=0.003)
    chord = trail.points[-1] - trail.points[0]
    assert np.linalg.norm(chord) == pytest.approx(0.2, abs=0.003)
    assert np.linalg.norm(np.cross(trail.points - trail.points[0], chord / 0.2), axis=1).max() < 0.003
    assert np.abs(np.diff(clip.poses, 2, axis=0)).max() < 0.04


def test_a_drawing_goes_along_with_a_clip_that_walks(saved, bml):
    data = arrays()
    data["trans"][:, 0] *= 8
    plan = bml(bml.gesture('id="g" ready="2" strokeEnd="4"', bml.hand("-10,0,44 -30,0,44")))
    assert not Realizer(base=saved(data)).realize(plan).problems


@pytest.mark.model
def test_the_idle_blend_the_voice_gate_and_the_plans_beats(saved, bml):
    speech = '<speech id="s" start="2"><text>Good <sync id="m"/>morning to you.</text></speech>'
    plan = bml(speech + '<gesture id="g" lexeme="BEAT" strokeStart="s:m"/><wait id="w" duration="7.5"/>')
    performance, idle = (
        Realizer(base=saved(arrays())).realize(plan),
        Realizer(energy=0).realize(bml('<wait duration="7.5"/>')),
    )
    base = arrays()["poses"].reshape(-1, 55, 3)[: len(idle.clip.poses)]
    rest, full, mixed = (Rotation.from_rotvec(p[:, ELBOW]) for p in (idle.clip.poses, base, performance.clip.poses))
    share = (rest.inv() * mixed).magnitude() / (rest.inv() * full).magnitude()
    silence = 2 + performance.timeline.events[0].utterance.voiced[-1][1]
    at = np.interp([1, 2.5, silence + 0.5, silence + 1.5, silence + 2.55], performance.clip.times, share)
    assert at == pytest.approx([0, 0.75, 0.75, 0.375, 0], abs=0.01)


def test_other_rates_axes_and_layouts_give_the_same_motion(saved, bml):
    plan, amass = bml('<gesture id="g" lexeme="WAVE"/>'), arrays(fps=120)
    expected = Realizer(base=saved(arrays())).realize(plan).clip
    turn, pelvis = Rotation.from_euler("x", 90, degrees=True), Realizer().figure.skeleton.rest[0]
    amass["poses"][:, :3] = (turn * Rotation.from_rotvec(amass["poses"][:, :3])).as_rotvec()
    amass["poses"], amass["trans"] = (
        np.delete(amass["poses"], range(66, 75), 1),
        turn.apply(amass["trans"] + pelvis) - pelvis,
    )
    amass["mocap_framerate"], amass["markers"] = amass.pop("mocap_frame_rate"), np.array([{}], dtype=object)
    clip = Realizer(base=saved(amass)).realize(plan).clip
    assert clip.poses == pytest.approx(expected.poses, abs=2e-3)
    assert clip.trans == pytest.approx(expected.trans, abs=0.01)


@pytest.mark.parametrize("seconds", [1 / 30, 1.5])
def test_a_short_clip_goes_on_without_a_jump(saved, bml, seconds):
    clip = Realizer(base=saved(arrays(seconds=seconds))).realize(bml('<wait id="w" duration="6"/>')).clip
    assert len(clip.poses) > 180
    assert np.abs(np.diff(clip.poses, 2, axis=0)).max() < 0.02


def test_a_pinned_root_neither_drifts_nor_bobs(saved, bml):
    realizer = Realizer(base=saved(arrays()), pin_root=True)
    clip = realizer.realize(bml('<wait id="w" duration="6"/>')).clip
    ankles = realizer.figure.skeleton.forward(clip.poses, clip.trans)[1][:, [JOINT["left_ankle"], JOINT["right_ankle"]]]
    assert np.ptp(ankles[..., 1].min(axis=1)) < 1e-6 > np.ptp(ankles[..., 0].mean(axis=1))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"poses": None}, "it has no poses"),
        ({"mocap_frame_rate": None}, "it has no mocap_frame_rate"),
        ({"poses": np.zeros((240, 72))}, r"poses is \(240, 72\)"),
        ({"poses": np.zeros((0, 165))}, "poses is"),
        ({"trans": np.full((240, 3), np.nan)}, "NaN"),
        ({"poses": np.array([{}], dtype=object)}, "pickled"),
    ],
)
def test_an_unusable_clip_is_refused_with_its_fault(saved, change, message):
    with pytest.raises(InputError, match=f"base.npz: .*{message}"):
        read_clip(saved({key: value for key, value in (arrays() | change).items() if value is not None}))


def test_a_truncated_clip(saved):
    path = saved(arrays())
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InputError, match=r"not a whole \.npz"):
        read_clip(path)


def test_a_compressed_clip_with_damaged_bytes(tmp_path):
    path = tmp_path / "base.npz"
    np.savez_compressed(path, **arrays())
    data = path.read_bytes()
    path.write_bytes(data[:59] + b"\xff" * 20 + data[79:])
    with pytest.raises(InputError, match=r"not a whole \.npz"):
        read_clip(path)
