"""A draft of a stretch agrees with the whole performance in all that the plan asks for."""

import numpy as np
import pytest

from realizer import Realizer
from realizer.rehearsal import AbandonedError
from realizer.speech.speaker import Speaker
from schemas import parse_plan, read_plan

pytestmark = pytest.mark.model


@pytest.fixture(scope="module")
def realizer():
    return Realizer()


def test_drafts_draw_and_speak_as_the_whole_does(realizer, examples):
    rehearsal = realizer.rehearse(read_plan(examples[-1]))
    starts = range(0, int(rehearsal.seconds) - 1, 3)
    drafts = [rehearsal.stretch(start, start + 3) for start in starts]
    assert rehearsal.complete().seconds == pytest.approx(rehearsal.seconds)
    compared = 0
    for start, draft in zip(starts, drafts, strict=True):
        exact = rehearsal.stretch(start, start + 3)
        assert draft.clip.poses.shape == exact.clip.poses.shape
        assert draft.clip.face["jawOpen"] == pytest.approx(exact.clip.face["jawOpen"], abs=0.12)
        drawn = {(trail.event, trail.side, round(trail.times[0], 3)): trail.points for trail in draft.trails}
        for trail in (trail for trail in exact.trails if trail.times[-1] > 0):
            assert np.abs(drawn[trail.event, trail.side, round(trail.times[0], 3)] - trail.points).max() < 0.004
            compared += 1
    assert compared > 2


def test_a_posture_shift_long_before_holds_in_a_draft(realizer, bml):
    plan = bml('<postureShift id="p"><stance type="SITTING"/></postureShift><wait id="w" duration="30"/>')
    rehearsal = realizer.rehearse(plan)
    draft = rehearsal.stretch(20, 22)
    rehearsal.complete()
    assert draft.clip.trans == pytest.approx(rehearsal.stretch(20, 22).clip.trans, abs=0.01)


def test_only_changed_speech_is_said_again(realizer, bml, monkeypatch):
    text = bml.block('<speech id="a"><text>One.</text></speech><speech id="b"><text>Two.</text></speech>')
    first, said, speak = realizer.rehearse(parse_plan(text)), [], Speaker.speak
    monkeypatch.setattr(
        Speaker, "speak", lambda self, speech, plan: said.append(speech.id) or speak(self, speech, plan)
    )
    assert realizer.rehearse(parse_plan(text + "\n"), first).sound_name == first.sound_name
    assert realizer.rehearse(parse_plan(text.replace("Two", "Three")), first).sound_name != first.sound_name
    assert said == ["b"]


def test_a_whole_performance_can_be_abandoned(realizer, bml):
    with pytest.raises(AbandonedError):
        realizer.rehearse(bml('<gesture id="g" lexeme="WAVE"/>')).complete(lambda: False)
