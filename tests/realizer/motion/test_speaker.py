"""A body that follows its speech: beats, weight, and energy."""

import numpy as np
import pytest

from realizer import Realizer
from realizer.body.skeleton import JOINT
from schemas import InputError

pytestmark = pytest.mark.model

TEXT = (
    'The <sync id="a"/>harbour was once the busiest place in the country. Then the <sync id="b"/>railway arrived, '
    'and nearly everything changed. Can you <sync id="c"/>imagine the silence?'
)
SPEECH = f'<speech id="s"><text>{TEXT}</text></speech>'


def beats(attributes=""):
    return "".join(f'<gesture id="g{m}" lexeme="BEAT" strokeStart="s:{m}" {attributes}/>' for m in "abc")


def travel(points):
    return np.linalg.norm(np.diff(points, axis=0), axis=-1).sum()


@pytest.fixture(scope="module")
def talk(realizer, bml):
    return realizer.realize(bml(SPEECH + beats()))


@pytest.mark.parametrize("side", ["LEFT", "RIGHT"])
def test_a_beat_comes_down_on_its_stroke_with_the_hand_that_is_named(see, side):
    seen = see(SPEECH + beats(f'mode="{side}_HAND"'))
    named, free = seen.palm(side[0]), seen.palm("RL"[side == "RIGHT"])
    for event in seen.performance.timeline.events[1:]:
        top, bottom = (seen.frame(event.times[point]) for point in ("strokeStart", "stroke"))
        assert named[top, 1] - named[bottom, 1] > 4
        assert named[bottom, 1] > free[bottom, 1] + 5
    assert 0.1 * travel(named) < travel(free) < 0.7 * travel(named)


def test_the_hands_come_down_on_accents_and_not_between_them(see):
    seen = see(SPEECH + beats('mode="RIGHT_HAND"'))
    rise = np.gradient(seen.palm()[:, 1])
    strong = [word for word in seen.performance.timeline.words[2:-1] if word.prominence > 0.35]
    falls = [rise[seen.frame(word.stress - 0.2) : seen.frame(word.stress + 0.15)].min() for word in strong]
    assert len(strong) > 3
    assert np.median(falls) < -0.8


def test_without_beats_the_arms_hang_and_with_them_they_end_hanging(see, talk):
    assert see(SPEECH).palm()[:, 1].max() < -48
    wrists = talk.figure.skeleton.forward(talk.clip.poses, talk.clip.trans)[1][:, [20, 21], 1]
    assert wrists[-1] == pytest.approx(wrists[0], abs=0.04)


def test_a_beat_with_a_pinned_start_and_end_does_not_run_on(see):
    seen = see(SPEECH + '<gesture id="g" lexeme="BEAT" mode="RIGHT_HAND" start="1.5" end="3.2"/>')
    height = seen.palm()[:, 1]
    assert max(height[: seen.frame(1.5)].max(), height[seen.frame(3.2) :].max()) < -48 < -35 < height.max()


def test_a_lexicons_own_beat_is_performed_as_written(see, bml, tmp_path):
    entry = bml.gesture('id="x" lexeme="BEAT"', bml.hand("-30,10,30 -30,0,30", grip='shape="FIST"'))
    (tmp_path / "mine.xml").write_text(bml.block(entry))
    seen = see('<gesture id="g" lexeme="BEAT" stroke="1.5"/>', lexicons=[tmp_path / "mine.xml"])
    assert seen.palm()[45] == pytest.approx((-30, 0, 30), abs=9)


def test_the_weight_shifts_over_feet_that_do_not_move(talk):
    rotations, positions = talk.figure.skeleton.forward(talk.clip.poses, talk.clip.trans)
    feet = [JOINT[f"{side}_{part}"] for side in ("left", "right") for part in ("ankle", "foot")]
    assert np.ptp(positions[:, feet], axis=0).max() < 1e-4 > np.ptp(rotations[:, feet], axis=0).max()
    assert 0.03 < np.ptp(positions[:, 0, 0]) < 0.1
    assert np.abs(np.diff(talk.clip.poses[:, [JOINT["left_knee"], JOINT["right_knee"]]], 2, axis=0)).max() < 0.01


def test_a_drawing_stands_still_while_the_hips_sway(see, bml):
    seen = see(SPEECH + bml.gesture('id="g" strokeStart="s:b" strokeEnd="s:b+2"', bml.hand("-30,0,44 0,0,44")))
    times = seen.performance.timeline.events[1].times
    during = slice(seen.frame(times["strokeStart"]), seen.frame(times["strokeEnd"]))
    assert np.abs(seen.joint("Pelvis")[during, 0] - seen.joint("Pelvis")[0, 0]).max() > 1
    assert np.abs(seen.fingertip()[during, 1:] - (0, 44)).max() < 0.2


def test_some_sentences_begin_with_a_look_aside_unless_the_plan_directs_the_gaze(realizer, bml):
    speech = f'<speech id="s"><text>{"The harbour was once the busiest place in the country. " * 7}</text></speech>'

    def aside(body):
        performance = realizer.realize(bml(body))
        rotations = realizer.figure.skeleton.forward(performance.clip.poses, performance.clip.trans)[0]
        return np.abs(rotations[:, JOINT["left_eye"], 0, 2]) > 0.15, performance.timeline.words

    away, words = aside(speech)
    assert 0.02 < away.mean() < 0.25
    assert not any(away[round(30 * word.start)] for word in words if word.text == "country")
    assert not aside(speech + '<gazeShift id="z" target="LISTENER"/>')[0].any()


def test_energy_goes_from_still_to_lively(bml, talk):
    still, lively = (Realizer(energy=energy).realize(bml(SPEECH + beats())).clip for energy in (0, 1))
    for joint in ("head", "spine2", "right_elbow"):
        low, middle, high = (travel(clip.poses[:, JOINT[joint]]) for clip in (still, talk.clip, lively))
        assert 1.3 * low < middle < high / 1.1
    assert np.ptp(still.trans[:, 0]) == 0
    assert "browInnerUp" not in still.face
    assert 0 < talk.clip.face["browInnerUp"].max() < lively.face["browInnerUp"].max()
    with pytest.raises(InputError, match="from 0 to 1"):
        Realizer(energy=1.5)
