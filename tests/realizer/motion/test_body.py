"""Everything but the hands: stance, head, gaze and jaw."""

import numpy as np
import pytest

from realizer.body.skeleton import JOINT
from realizer.lexicon import POSES

FORWARD = (0, 0, 1)


def test_the_figure_breathes_and_keeps_its_feet(see):
    seen = see('<wait id="w" duration="8"/>')
    assert 0.2 < np.ptp(seen.joint("Neck"), axis=0).max() < 6
    assert np.ptp(seen.joint("L_Ankle"), axis=0).max() < 1e-3


@pytest.mark.parametrize(("lexeme", "axis", "sign"), [("NOD", 1, -1), ("SHAKE", 0, 1)])
def test_a_head_gesture_peaks_on_its_stroke_and_repeats(see, lexeme, axis, sign):
    seen = see(f'<head id="h" lexeme="{lexeme}" repetition="3" amount="0.8" stroke="1"/>')
    swing = sign * seen.axis("Head", FORWARD)[:, axis]
    peaks = [n for n in range(1, len(swing) - 1) if swing[n] > max(swing[n - 1], swing[n + 1], 0.15)]
    assert (len(peaks), peaks[0]) == (3, 30)


def test_a_gaze_returns_and_a_shift_stays(see):
    seen = see('<gazeShift id="a" target="LEFT" end="1"/><gaze id="z" target="RIGHT" start="2" ready="2.5" end="4"/>')
    yaw = seen.axis("Head", FORWARD)[:, 0]
    assert abs(yaw[0]) < 0.1
    assert min(yaw[45], -yaw[80], yaw[-1]) > 0.45


def test_eyes_alone(see):
    seen = see('<gazeShift id="a" target="LISTENER" offsetAngle="20" offsetDirection="LEFT" influence="EYES"/>')
    assert abs(seen.axis("Head", FORWARD)[-1, 0]) < 0.06
    assert seen.poses[-1, JOINT["left_eye"], 1] == pytest.approx(np.radians(20), abs=0.06)


def test_a_glance_follows_the_hands(see):
    seen = see('<gesture id="g" lexeme="OFFER" ready="1" relax="3"/><gaze id="z" target="HANDS" ready="1.5"/>')
    assert np.less(seen.axis("Head", FORWARD)[60, :2], (-0.1, -0.2)).all()


@pytest.mark.parametrize("pose", POSES)
def test_no_pose_puts_a_hand_in_the_body_even_under_a_gesture(see, pose, depth_in_mesh):
    shift = f'<postureShift id="p" end="1.5"><pose part="WHOLEBODY" lexeme="{pose}"/></postureShift>'
    seen = see(shift + '<gesture id="g" lexeme="STOP" start="2"/>')
    assert not seen.problems
    assert np.abs(np.diff(seen.palm(), axis=0)).max() < 7
    assert depth_in_mesh(seen.performance, every=6) < 0.3


def test_sitting_lowers_the_pelvis_and_leaves_the_feet_on_the_floor(realizer, bml):
    clip = realizer.realize(bml('<postureShift id="p"><stance type="SITTING"/></postureShift>')).clip
    heights = realizer.figure.skeleton.forward(clip.poses, clip.trans)[1][..., 1]
    assert heights[0, 0] - heights[-1, 0] > 0.3
    assert np.ptp(heights[:, [JOINT["left_ankle"], JOINT["right_ankle"]]].min(axis=1)) < 1e-6


@pytest.mark.model
def test_jaw_sound_and_marks_share_one_clock(realizer, bml):
    speech = '<speech id="s"><text><sync id="m"/>Bananas are marvellous.</text></speech>'
    performance = realizer.realize(bml(speech + '<gesture id="g" lexeme="WAVE" strokeStart="s:m"/>'))
    said, waved = performance.timeline.events
    heard = np.flatnonzero(np.abs(performance.audio) > 0.05)[0] / performance.audio_rate
    opens = np.flatnonzero(performance.clip.poses[:, JOINT["jaw"], 0] > 0.065)[0] / 30
    assert said.times["m"] == pytest.approx(waved.times["strokeStart"], abs=1e-5)
    assert [heard, opens] == pytest.approx([said.times["m"]] * 2, abs=0.15)
    assert len(performance.audio) / performance.audio_rate == pytest.approx(len(performance.clip.poses) / 30, abs=1e-3)
