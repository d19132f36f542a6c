"""Stimuli: conditions that differ in gesture alone."""

import numpy as np
import pytest

from realizer import Realizer
from schemas import InputError

SPEECH = '<speech id="s"><text><sync id="a"/>Look at the <sync id="m"/>roof.</text></speech>\n'
CONDITIONS = ("", '<gesture id="g" lexeme="BEAT" stroke="s:a"/>', '<gesture id="g" lexeme="TRACE" strokeStart="s:a"/>')


@pytest.mark.model
@pytest.mark.parametrize("fps", [30, 25])
def test_conditions_have_the_same_sound_and_length(bml, fps):
    realizer = Realizer(speech_at=1.01, length=5, fps=fps)
    performances = [realizer.realize(bml(SPEECH + gesture)) for gesture in CONDITIONS]
    for performance in performances:
        assert len(performance.clip.poses) == 5 * fps
        assert performance.timeline.events[0].start == pytest.approx(1.01)
        assert performance.audio.tobytes() == performances[0].audio.tobytes()
    said, drawn = performances[2].timeline.events
    assert drawn.times["strokeStart"] == pytest.approx(said.times["a"], abs=1e-5)
    assert not np.allclose(performances[0].clip.poses, performances[2].clip.poses, atol=0.5)


@pytest.mark.model
@pytest.mark.parametrize("option", ["speech_at", "length"])
def test_a_gesture_that_does_not_fit_is_an_error_that_names_a_value_that_does(bml, option):
    plan = bml(SPEECH + CONDITIONS[2])
    with pytest.raises(InputError, match=r"2: g .* must be [\d.]+ or more") as error:
        Realizer(**{option: 0.2}).realize(plan)
    assert not Realizer(**{option: float(str(error.value).split()[-3])}).realize(plan).problems


@pytest.mark.parametrize("options", [{"length": 0}, {"speech_at": -1}, {"length": float("nan")}])
def test_impossible_values(options):
    with pytest.raises(InputError, match="must be from"):
        Realizer(**options)
