import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from realizer import Realizer
from realizer.body.skeleton import JOINT
from schemas import InputError

WRISTS = [JOINT["left_wrist"], JOINT["right_wrist"]]
ROOF = '<speech id="s"><text>The roof is shaped like <sync id="m"/>this.</text></speech>'
HELLO = '<speech id="s"><text><sync id="m"/>Hello there, my friend.</text></speech>'


@pytest.fixture(scope="module")
def realizer():
    return Realizer()


def joints(performance):
    return performance.figure.skeleton.forward(performance.clip.poses, performance.clip.trans)[1]


def steps(*parts):
    """Centimetres that each wrist moves in each frame of these joint positions, played one after the other."""
    return 100 * np.diff(np.concatenate(parts)[:, WRISTS], axis=0)


def size(vectors):
    return np.linalg.norm(vectors, axis=-1)


def test_a_conversation_goes_on_from_its_last_pose_and_keeps_its_shifts(realizer, bml):
    player = realizer.conversation()
    first = player.realize(bml('<gazeShift id="z" target="LEFT"/><gesture id="g" lexeme="WAVE"/>'))
    second = player.realize(bml(bml.block('<gesture id="g" lexeme="OK" start="b:g:end"/>', 'id="c"')))
    third = player.realize(bml(bml.block('<wait id="w" duration="1"/>', 'id="d" composition="REPLACE"')))
    assert not second.problems
    for earlier, later in ((first, second), (second, third)):
        assert later.clip.poses[0] == pytest.approx(earlier.clip.poses[-1], abs=1e-6)
    assert second.clip.poses[-1, JOINT["head"], 1] > 0.2 > 0.07 > third.clip.poses[-1, JOINT["head"], 1]


@pytest.mark.model
@pytest.mark.parametrize("lexeme", ["WAVE", "WELCOME", "CLAP", "THINK", "TRACE", "BEAT"])
def test_a_cut_at_any_frame_keeps_the_velocity_and_ends_at_rest(realizer, bml, lexeme):
    player = realizer.conversation()
    played = player.realize(bml(HELLO + f'<gesture id="g" lexeme="{lexeme}" strokeStart="s:m"/>'))
    before = joints(played)
    for frame in random.Random(lexeme).sample(range(2, len(before)), 5):
        rest = player.cut(played, frame / 30)
        after = joints(rest)
        moves = steps(before[frame - 1 : frame], after)
        assert after[0] == pytest.approx(before[frame], abs=1e-6)
        assert size(np.diff(moves, axis=0)).max() < 3
        assert (size(moves) < size(moves[0]) + 3).all()
        assert after[-1, WRISTS] == pytest.approx(before[0, WRISTS], abs=0.08)
        assert size(moves[-1]).max() < 0.3
        assert not rest.audio.any()
        assert (rest.cut.number, rest.cut.seconds) == (played.number, frame / 30)


@pytest.mark.model
def test_a_cut_closes_the_mouth_and_the_lips_work_afterwards(realizer, bml):
    player = realizer.conversation()
    first = player.realize(bml(HELLO))
    jaw = first.clip.poses[:, JOINT["jaw"], 0]
    assert player.cut(first, jaw.argmax() / 30).clip.poses[4:, JOINT["jaw"], 0].max() < jaw.max() / 10
    assert player.realize(bml(HELLO)).clip.poses[:, JOINT["jaw"], 0][3:] == pytest.approx(jaw[3:], abs=0.01)


def test_a_cut_forgets_the_shifts_that_had_not_begun(realizer, bml):
    player = realizer.conversation()
    shifts = '<gazeShift id="z" target="LEFT"/><postureShift id="p" start="2"><stance type="SITTING"/></postureShift>'
    first = player.realize(bml(shifts))
    player.realize(bml('<gazeShift id="z" target="RIGHT"/>'))
    rest = player.cut(first, 0.3)
    assert rest.clip.poses[-1, JOINT["head"], 1] > 0.2
    assert rest.clip.trans[-1] == pytest.approx(first.clip.trans[0], abs=0.05)


def test_with_a_clock_replace_cuts_into_what_is_playing(realizer, bml):
    now = [100.0]
    player = realizer.conversation(clock=lambda: now[0])
    first = player.realize(bml('<wait id="w" duration="1"/>'))
    waving = player.realize(bml(bml.block('<gesture id="g" lexeme="WAVE"/>', 'id="wave"')))
    player.realize(bml('<gesture id="g" lexeme="CLAP"/>'))
    now[0] += first.seconds + 1.1
    replacing = player.realize(bml(bml.block('<gesture id="g" lexeme="STOP"/>', 'id="c" composition="REPLACE"')))
    assert (replacing.cut.blocks, replacing.cut.seconds) == (("wave",), pytest.approx(1.2))
    assert size(np.diff(steps(joints(waving)[34:36], joints(replacing)), axis=0)).max() < 3
    assert not replacing.problems
    now[0] += 60
    assert player.realize(bml(bml.block('<wait id="w"/>', 'id="d" composition="REPLACE"'))).cut is None


@pytest.mark.model
@pytest.mark.parametrize("fps", [30, 25])
def test_sentences_follow_with_a_pause_and_a_drawing_flows_on(bml, fps):
    realizer = Realizer(fps=fps)
    drawing = bml(ROOF + bml.gesture('id="g" strokeStart="s:m"', bml.hand("-30,-15,44 -10,5,44 10,-15,44")))
    greeting = bml(HELLO + '<gesture id="g" lexeme="OFFER" mode="LEFT_HAND" strokeStart="s:m+0.3"/>')
    player = realizer.conversation()
    parts = [player.realize(drawing, more=True), player.realize(greeting, more=True), player.rest()]
    pause = parts[0].seconds - parts[0].timeline.words[-1].end + parts[1].timeline.words[0].start
    assert 0.25 < pause < 0.75
    moved = np.concatenate([joints(part) for part in parts])
    assert size(np.diff(steps(moved), axis=0)).max() < 2 * (30 / fps) ** 2
    whole = realizer.realize(drawing)
    begin, end = (round(whole.timeline.events[1].times[point] * fps) for point in ("strokeStart", "strokeEnd"))
    assert begin < len(parts[0].clip.poses) < end - 10
    tip = JOINT["right_index3"]
    assert moved[begin:end, tip] == pytest.approx(joints(whole)[begin:end, tip], abs=0.008)
    assert moved[-1, WRISTS] == pytest.approx(moved[0, WRISTS], abs=0.08)


@pytest.mark.model
def test_a_sentence_waits_for_a_hand_that_is_still_drawing(realizer, bml):
    player = realizer.conversation()
    plan = bml(ROOF + '<gesture id="g" lexeme="TRACE" mode="RIGHT_HAND" strokeStart="s:m"/>')
    first = player.realize(plan, more=True)
    second = player.realize(bml(HELLO + '<gesture id="g" lexeme="WAVE" mode="RIGHT_HAND" strokeStart="s:m"/>'))
    assert first.seconds + second.timeline.events[1].times["ready"] > first.timeline.events[1].times["relax"] + 0.3
    assert not second.problems


@pytest.mark.model
def test_the_idle_clip_loops_and_can_be_left_at_any_time(realizer, bml):
    player = realizer.conversation()
    first = player.realize(bml('<postureShift id="p"><pose part="ARMS" lexeme="ARMS_CROSSED"/></postureShift>'))
    idle = player.idle(6)
    assert idle.seconds == 6
    assert size(steps(joints(first)[-2:], joints(idle), joints(idle))).max() < 0.25
    assert np.ptp(joints(idle)[:, JOINT["head"]], axis=0).max() > 0.002
    player.stop(idle, 2.5)
    assert joints(player.realize(bml(HELLO)))[0] == pytest.approx(joints(idle)[75], abs=1e-6)
    with pytest.raises(InputError, match="from 2 to 600 seconds"):
        player.idle(0)


@pytest.mark.model
def test_players_in_several_threads_do_not_disturb_each_other(realizer, bml):
    def talk(lexeme):
        player = realizer.conversation()
        plan = bml(HELLO + f'<gesture id="g" lexeme="{lexeme}" strokeStart="s:m"/>')
        return np.concatenate([player.realize(plan, more=True).clip.poses for _ in range(2)])

    lexemes = ("SHRUG", "NEGATE", "CALM", "RISE")
    with ThreadPoolExecutor(len(lexemes)) as pool:
        together = list(pool.map(talk, lexemes))
    assert all(np.array_equal(poses, talk(lexeme)) for poses, lexeme in zip(together, lexemes, strict=True))


def test_a_long_conversation_keeps_only_what_still_matters(bml, monkeypatch):
    monkeypatch.setattr("realizer.player.REMEMBERED_BLOCKS", 10)
    player = Realizer().conversation()
    player.realize(bml('<postureShift id="p"><stance type="SITTING"/></postureShift>'))

    def play(numbers):
        for number in numbers:
            pose = f'<pose part="LEFT_ARM" lexeme="{("ARMS_OPEN", "ARMS_AKIMBO")[number % 2]}"/>'
            body = f'<postureShift id="p">{pose}</postureShift><gazeShift id="z" target="LEFT"/>'
            last = player.realize(bml(bml.block(body, f'id="b{number}"')))
        return last

    assert len(play(range(12)).motion.context.handover.events) == 3
    assert not player.realize(bml('<wait id="w" start="b11:p:end"/>')).problems
    assert "no earlier block b0" in player.realize(bml('<wait id="w" start="b0:p:end"/>')).problems[0].message
