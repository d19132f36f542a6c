import re
import wave

import numpy as np
import pytest

from planner import Planner
from planner.transcription import _windows
from realizer.speech.speaker import Speaker
from schemas import InputError


def write(path, samples, rate):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return path


@pytest.mark.model
def test_a_recording_is_transcribed_and_planned_as_its_text_would_be(drawing, tmp_path):
    said = Speaker().say("The roof is shaped like this.")
    audio = write(tmp_path / "1.wav", np.concatenate([np.zeros(3 * said.rate), 0.05 * said.samples]), said.rate)
    plan = Planner().plan(drawing.picture, audio=audio, objects=drawing.objects, folder=tmp_path / "plans")
    speech, *others = plan.blocks[0].behaviors
    assert re.findall(r"\w+", speech.text.lower()) == ["the", "roof", "is", "shaped", "like", "this"]
    assert speech.audio == "../1.wav"
    assert [one.form.object for one in others if getattr(one, "form", None)] == ["roof"]


@pytest.mark.model
def test_silence_is_refused_and_not_given_words(drawing, tmp_path):
    with pytest.raises(InputError, match="no speech was heard"):
        Planner().plan(drawing.picture, audio=write(tmp_path / "quiet.wav", np.zeros(32000), 16000))


def test_a_long_recording_is_cut_in_its_pauses_where_it_has_any():
    assert _windows([(1, 10), (11, 28), (29, 35), (40, 100)]) == [(1, 28), (29, 35), (40, 69), (69, 98), (98, 100)]
