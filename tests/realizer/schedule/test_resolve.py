import re

import pytest

from schemas.sync import GESTURE_POINTS

SPEECH = '<speech id="s"><text><sync id="a"/>one two three four <sync id="m"/>five six<sync id="z"/></text></speech>'


def nod(name, timing=""):
    return f'<head id="{name}" lexeme="NOD" {timing}/>'


def constraint(kind, anchor, *refs):
    syncs = "".join(f'<sync ref="{ref}"/>' for ref in refs)
    attribute = f'ref="{anchor}"' if anchor else ""
    return f"<constraint><{kind} {attribute}>{syncs}</{kind}></constraint>"


def test_references_reach_forwards_and_into_the_same_behaviour(run):
    times = run(nod("a", 'start="c:start-2" end="a:start+1.5"') + nod("c", 'start="10"'))
    assert (times["a:start"], times["a:end"], times["c:start"]) == (8, 9.5, 10)


def test_a_pinned_mark_moves_its_speech(run):
    times = run(SPEECH + constraint("synchronize", None, "s:m", "10"))
    assert (times["s:start"], times["s:z"], times["s:end"]) == (8, 11, 11)


def test_speech_starts_later_when_a_preparation_needs_room(run):
    pinned = run(SPEECH + '<gesture id="g" lexeme="WAVE" start="s:a-0.9" strokeStart="s:a"/>')
    assert (pinned["g:start"], pinned["s:start"]) == (0, 0.9)
    free = run(SPEECH + '<gesture id="g" lexeme="WAVE" strokeStart="s:a"/>')
    assert free["g:start"] == 0 < 0.6 < free["s:start"] == free["g:strokeStart"]


def test_before_and_after(run):
    after = run(SPEECH + nod("h") + constraint("after", "s:m", "h:stroke-1"))
    assert (after["s:start"], after["h:stroke"]) == (0, 3)
    before = run(SPEECH + nod("h") + constraint("before", "s:m", "h:stroke+3"))
    assert before["h:start"] == 0 < before["h:stroke"] == pytest.approx(before["s:m"] - 3)


def test_speech_waits_for_a_wait_and_for_earlier_speech(run):
    second = SPEECH.replace('"s"', '"t"')
    assert run(SPEECH + second)["t:start"] == 3
    assert (
        run(SPEECH + '<wait id="w" start="s:end" duration="2"/>' + second.replace('"t"', '"t" start="w:end"'))[
            "t:start"
        ]
        == 5
    )


@pytest.mark.parametrize("mask", range(1, 128, 3))
def test_any_choice_of_pinned_points_is_met_exactly_and_in_order(run, mask):
    wanted = dict(zip(GESTURE_POINTS, (2, 2.9, 3, 3.7, 4.8, 5.1, 6), strict=True))
    pinned = {point: time for bit, (point, time) in enumerate(wanted.items()) if mask >> bit & 1}
    attributes = " ".join(f'{point}="{time}"' for point, time in pinned.items())
    times = run(f'<gesture id="g" lexeme="TRACE" {attributes}/>')
    assert {point: times[f"g:{point}"] for point in pinned} == pinned
    assert sorted(ordered := [times[f"g:{point}"] for point in GESTURE_POINTS]) == ordered
    assert not times.problems


def test_time_to_spare_goes_to_the_hold(run):
    times = run('<pointing id="p" target="LEFT" start="1" end="10"/>')
    assert times["p:ready"] < 2.3 < 8.7 < times["p:relax"]


def test_a_stroke_with_its_own_start(run, bml):
    hand = bml.hand("-10,0,40 -10,-20,40", 'start="s:z" points="-30,0,40 -30,-20,40"')
    times = run(SPEECH + bml.gesture('id="g" strokeStart="s:a"', hand))
    first, second = times.events["g"].point_times[0]
    assert first[0] == pytest.approx(times["s:a"], abs=1e-3)
    assert first[1] - first[0] < 0.5
    assert second == pytest.approx([times["s:z"], times["g:strokeEnd"]], abs=1e-3)


def test_a_beat_lands_on_the_stressed_syllable_unless_its_stroke_is_pinned(run):
    free = run(SPEECH + '<gesture id="g" lexeme="BEAT" strokeStart="s:m-0.1"/>')
    assert (free["g:strokeStart"], free["g:stroke"]) == (1.9, 2.3)
    assert run(SPEECH + '<gesture id="g" lexeme="BEAT" stroke="s:m"/>')["g:stroke"] == 2


def test_a_contradiction_names_its_references_and_the_rest_plays(run):
    times = run(nod("a", 'start="c:end" end="4"') + nod("c", 'end="5"') + SPEECH)
    assert times.problem.startswith('IMPOSSIBLE_TO_SCHEDULE b:c c is left out: end="5" contradicts')
    assert all(part in times.problem for part in ('a start="c:end"', 'a end="4"', "1.00 s"))
    assert set(times.events) == {"a", "s"}


def test_speech_cannot_be_stretched_or_reversed(run):
    assert run(SPEECH.replace('"s"', '"s" start="2" end="0"')).problem.startswith("IMPOSSIBLE_TO_SCHEDULE b:s")
    stretched = run(SPEECH.replace('"s"', '"s" start="2" end="9"'))
    assert (stretched["s:end"], stretched.problem[:7]) == (5, "INEXACT")


@pytest.mark.parametrize(
    ("behavior", "problem"),
    [
        (nod("x", 'start="s:mm"'), "IMPOSSIBLE_TO_SCHEDULE b:x .* s has no mark mm; did you mean m?"),
        (nod("x", 'start="b9:s:end"'), "IMPOSSIBLE_TO_SCHEDULE b:x .* no earlier block b9"),
        ('<gesture id="x" lexeme="WAEV"/>', "CANNOT_CREATE_BEHAVIOR b:x .* did you mean WAVE?"),
        ('<pointing id="x" target="moon"/>', "NO_SUCH_TARGET b:x .* use one of LISTENER"),
        ('<locomotion id="x" target="LEFT"/>', "BEHAVIOR_TYPE_NOT_SUPPORTED b:x"),
        ('<faceLexeme id="x" lexeme="WIGGLE_EARS"/>', "BEHAVIOR_TYPE_NOT_SUPPORTED b:x"),
        ('<gestur id="x" lexeme="WAVE"/>', "CUSTOM_BEHAVIOUR_NOT_SUPPORTED b:x .* did you mean gesture?"),
    ],
)
def test_what_cannot_play_is_left_out_and_takes_its_block_if_required(run, behavior, problem):
    times = run(SPEECH + behavior + nod("h", 'start="x:start+4"'))
    assert re.match(problem, times.problem)
    assert (set(times.events), times["h:start"]) == ({"s", "h"}, 4)
    required = run(f"{SPEECH}<required>{behavior}</required>")
    assert not required.events
    assert [problem.id for problem in required.problems] == ["b:x", "b"]


def test_a_required_constraint_comes_before_optional_pins(run):
    times = run(nod("h", 'start="1"') + f"<required>{constraint('synchronize', None, 'h:start', '2')}</required>")
    assert times.problem.startswith("IMPOSSIBLE_TO_SCHEDULE b:h")


def test_compositions(run, bml):
    def second(composition, body):
        return run(bml.block(SPEECH) + bml.block(body, f'id="c" composition="{composition}"'))

    assert second("APPEND", nod("h", 'start="1"'))["c:h:start"] == 4
    assert second("MERGE", nod("h", 'start="1"'))["c:h:start"] == 1
    assert second("MERGE", nod("h", 'stroke="b:s:m"'))["c:h:stroke"] == 2
    assert second("MERGE", SPEECH)["c:s:start"] == 3
    assert "is being said at the same time" in second("MERGE", SPEECH.replace('"s"', '"s" start="1"')).problem
    assert set(second("REPLACE", nod("h")).events) == {"c:h"}
