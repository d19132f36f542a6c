import numpy as np
import pytest

from realizer import Realizer, check_plan
from schemas import InputError


@pytest.mark.model
def test_every_example_plays_without_a_warning_and_the_same_each_time(examples):
    realizer = Realizer()
    for path in examples:
        performance = realizer.realize(path)
        assert (performance.problems, check_plan(path)) == ((), [])
        assert len(performance.timeline.events) == sum(len(block.behaviors) for block in performance.plan.blocks)
    assert np.array_equal(Realizer().realize(path).clip.poses, realizer.realize(path).clip.poses)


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


@pytest.mark.model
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
