"""Overlaps, flow, beats and slack: all that the scheduler decides once references have their times."""

import numpy as np
import pytest

from realizer.schedule.slack import kinematics
from schemas.pace import natural_phases

SQUARE = "-10,0,44 -30,0,44 -30,-20,44 -10,-20,44 -10,0,44"
PHASES = 'start="1" ready="2" strokeStart="2" strokeEnd="4" relax="4.2" end="5.2"'


@pytest.mark.parametrize(("first", "second", "winner"), [(0.9, 0.6, "g"), (0.6, 0.9, "h"), (0.7, 0.7, "g")])
def test_the_more_important_gesture_gets_the_hand(run, bml, first, second, winner):
    times = run(
        bml.gesture('id="g" strokeStart="2"', bml.hand(SQUARE), f'importance="{first}"')
        + bml.gesture('id="h" strokeStart="2.5"', bml.hand(SQUARE), f'importance="{second}"')
    )
    assert set(times.events) == {winner}
    assert times.problem.endswith(f"{winner} needs the right hand at the same time")


def test_a_drawing_comes_before_a_held_gesture_and_that_before_a_beat(run):
    gestures = [
        f'<gesture id="{x}" lexeme="{x}" mode="RIGHT_HAND" strokeStart="2"/>' for x in ("BEAT", "SIZE", "TRACE")
    ]
    assert set(run("".join(gestures)).events) == {"TRACE"}
    assert set(run("".join(gestures[:2])).events) == {"SIZE"}


def test_a_gesture_without_a_mode_takes_the_free_hand_and_a_beat_the_head(run):
    times = run("".join(f'<gesture id="{x}" lexeme="{x}" strokeStart="2"/>' for x in ("BEAT", "WAVE", "TRACE")))
    assert [event.sides for event in times.events.values()] == [(), ("LEFT",), ("RIGHT",)]
    assert not times.problems


def test_gestures_with_no_times_take_turns(run):
    times = run('<gesture id="g" lexeme="SHRUG"/><gesture id="h" lexeme="CLAP"/>')
    assert times["h:start"] == times["g:end"]


@pytest.mark.parametrize(
    ("timing", "flows"), [('strokeStart="5"', True), ('strokeStart="9"', False), ('start="5"', False)]
)
def test_a_hand_stays_up_for_a_near_gesture_unless_told_otherwise(run, timing, flows):
    times = run(f'<gesture id="g" lexeme="TRACE" strokeStart="2"/><gesture id="h" lexeme="STOP" {timing}/>')
    assert bool(times.events["g"].flows) == flows
    assert times["g:end"] <= times["h:start"]


def test_pinned_phases_that_overlap_or_rush_are_reported(run, bml):
    first = bml.gesture(f'id="g" {PHASES}', bml.hand(SQUARE))
    assert "h starts before g ends" in run(first + '<gesture id="h" lexeme="STOP" start="4.5"/>').problem
    assert "g is rushed: strokeStart to strokeEnd" in run(first.replace('End="4"', 'End="2.3"')).problem


def test_beats_vary_and_are_larger_on_prominent_words(run):
    def drops(text):
        speech = f'<speech id="s"><text>a a <sync id="m"/>{text} a <sync id="n"/>{text}</text></speech>'
        beats = "".join(f'<gesture id="{m}" lexeme="BEAT" mode="LEFT_HAND" strokeStart="s:{m}"/>' for m in "mn")
        paths = [run(speech + beats).events[m].form.hands[0].strokes[0].points for m in "mn"]
        assert paths[0] != paths[1]
        return paths[0][0][1] - paths[0][1][1]

    assert drops("LOUD") > 1.3 * drops("soft") > 0


@pytest.mark.parametrize(("pace", "seconds"), [(0.01, 2.5), (100, 1.5)])
def test_slack_moves_the_stroke_towards_the_base_clips_pace(run, bml, pace, seconds):
    def base(draft):
        return lambda start, end: kinematics(0.8, 2, 4) * pace

    times = run(bml.gesture(f'id="g" {PHASES}', bml.hand(SQUARE), 'slack="0.25"'), base=base)
    assert times["g:strokeStart"] == 2
    assert times["g:strokeEnd"] - 2 == pytest.approx(seconds, abs=0.034)
    assert run(bml.gesture(f'id="g" {PHASES}', bml.hand(SQUARE)), base=base)["g:strokeEnd"] == 4


def test_slack_never_goes_below_the_natural_pace_or_moves_what_others_refer_to(run, bml):
    def base(draft):
        return lambda start, end: np.full(3, 1e6)

    gesture = bml.gesture(f'id="g" {PHASES}', bml.hand(SQUARE), 'slack="0.9"')
    times = run(gesture, base=base)
    assert times["g:strokeEnd"] - 2 == pytest.approx(natural_phases(times.events["g"].form).stroke, abs=1e-3)
    assert run(gesture + '<head id="h" lexeme="NOD" start="g:relax"/>', base=base)["g:relax"] == 4.2


def test_kinematics_agree_with_finite_differences():
    u = np.linspace(0, 1, 4001)
    position, seconds = 0.3 * (10 * u**3 - 15 * u**4 + 6 * u**5), 0.8
    means = [np.abs(np.diff(position, order)).mean() / (seconds / 4000) ** order for order in (1, 2, 3)]
    assert kinematics(0.3, seconds) == pytest.approx(means, rel=0.01)
