import numpy as np
import pytest

from realizer import Realizer, check_plan
from realizer.body.skeleton import JOINT
from schemas import InputError, parse_plan


def test_every_example_plays_without_a_warning_and_the_same_each_time(examples):
    realizer = Realizer()
    for path in examples:
        performance = realizer.realize(path)
        assert (performance.problems, check_plan(path)) == ((), [])
        assert len(performance.timeline.events) == sum(len(block.behaviors) for block in performance.plan.blocks)
    assert np.array_equal(Realizer().realize(path).clip.poses, realizer.realize(path).clip.poses)


def test_a_conversation_goes_on_from_its_last_pose_and_keeps_its_shifts(bml):
    conversation = Realizer().conversation()
    first = conversation.realize(bml('<gazeShift id="z" target="LEFT"/><gesture id="g" lexeme="WAVE"/>'))
    second = conversation.realize(parse_plan(bml.block('<gesture id="g" lexeme="OK" start="b:g:end"/>', 'id="c"')))
    third = conversation.realize(parse_plan(bml.block('<wait id="w" duration="1"/>', 'id="d" composition="REPLACE"')))
    assert not second.problems
    for earlier, later in ((first, second), (second, third)):
        assert later.clip.poses[0] == pytest.approx(earlier.clip.poses[-1], abs=0.02)
    assert second.clip.poses[-1, JOINT["head"], 1] > 0.2 > 0.05 > third.clip.poses[-1, JOINT["head"], 1]


def test_a_lexicon_file_and_named_targets(bml, tmp_path):
    entry = bml.gesture('id="x" lexeme="ROOF" strokeStart="s:gone"', bml.hand("-5,0,44 -25,-15,44"))
    (lexicon := tmp_path / "mine.xml").write_text(bml.block(entry))
    plan = bml('<gesture id="g" lexeme="roof" mode="LEFT_HAND"/><pointing id="p" target="the door" start="3"/>')
    performance = Realizer(lexicons=[lexicon], targets={"The-Door": (-100, 0, 100)}).realize(plan)
    roof, door = performance.timeline.events
    assert (roof.form.hands[0].strokes[0].points[1], door.sides) == ((25, -15, 44), ("RIGHT",))
    assert not performance.problems


def test_a_plan_past_an_hour_is_refused_at_once(bml):
    with pytest.raises(InputError, match="at most 3600 s"):
        Realizer().realize(bml('<wait id="a" duration="3000"/><wait id="c" start="a:end" duration="3000"/>'))


def test_check_and_realize_give_the_same_messages(bml):
    lines = [
        '<speech id="s"><text>One <sync id="a"/>two three <sync id="z"/>four.</text></speech>',
        '<gesture id="g" lexeme="WAEV" strat="1"/>',
        '<head id="g" lexeme="NOD" start="s:z" end="s:a"/>',
        '<gaze id="z" target="LEFT" start="s:zz"/>',
        bml.gesture('id="far" start="5"', bml.hand("0,0,95")),
        bml.gesture('id="metres" start="10"', bml.hand("0.1,0,0.4")),
        '<gesture id="x" lexeme="CLAP" stroke="s:a"/><gesture id="y" lexeme="SHRUG" stroke="s:a+0.2"/>',
    ]
    plan = bml("\n".join(lines))
    problems = check_plan(plan)
    assert [problem.line for problem in problems] == [2, 2, 3, 3, 4, 5, 6, 7]
    assert tuple(problems) == Realizer().realize(plan).problems


def test_check_does_not_blame_what_depends_on_the_voice(bml):
    speech = '<speech id="s" start="0"><text>Some twenty characters <sync id="m"/>here.</text></speech>'
    assert not check_plan(bml(speech + '<head id="h" lexeme="NOD" start="s:m-2"/>'))
