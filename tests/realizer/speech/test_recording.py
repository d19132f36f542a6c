"""Recordings are made by Piper, whose own word times are an independent reference for the aligner's."""

import sys
import types
import wave

import numpy as np
import pytest

from bml_support.errors import InputError
from realizer.speech import f5_voice
from realizer.speech.speaker import Speaker

pytestmark = pytest.mark.model

TEXT = "The 3 windows cost $13.60. They are on the left side of the old church."


@pytest.fixture(scope="module")
def spoken(speaker):
    return speaker.say(TEXT)


@pytest.fixture
def record(tmp_path, spoken):
    def write(samples):
        with wave.open(str(tmp_path / "1.wav"), "wb") as file:
            file.setparams((1, 2, spoken.rate, 0, "NONE", ""))
            file.writeframes((samples * 32767).astype("<i2").tobytes())
        return tmp_path / "1.wav"

    return write


def onsets(utterance):
    return np.array([word.start for word in utterance.words])


def test_words_and_numerals_are_found_and_cached(speaker, spoken, record):
    path = record(spoken.samples)
    found = speaker.say(TEXT, recording=path)
    errors = np.abs(onsets(found) - onsets(spoken))
    assert np.median(errors) < 0.04
    assert errors.max() < 0.15
    assert found.notices == ()
    assert found.seconds == pytest.approx(spoken.seconds, abs=0.001)
    prominence = {word.text: word.prominence for word in found.words}
    assert prominence["windows"] > prominence["the"]

    ours, theirs = ([one for one in each.phonemes if one.symbol in "pbmftsk"] for each in (found, spoken))
    assert [one.symbol for one in ours] == [one.symbol for one in theirs]
    assert np.median([abs(a.start - b.start) for a, b in zip(ours, theirs, strict=True)]) < 0.04

    cold = Speaker()
    assert cold.say(TEXT, recording=path).words == found.words
    assert "_aligner" not in vars(cold)


def test_long_silences_in_a_quiet_recording_shift_the_words_and_are_not_voiced(speaker, spoken, record):
    cut = spoken.words[5].start - 0.1
    silence = np.zeros(5 * spoken.rate)
    head, tail = np.split(spoken.samples, [round(cut * spoken.rate)])
    found = speaker.say(TEXT, recording=record(0.02 * np.concatenate([silence, head, silence, tail, silence])))
    assert onsets(found) == pytest.approx(onsets(spoken) + 5 + 5 * (onsets(spoken) > cut), abs=0.15)
    assert not [span for span in found.voiced if span[0] < 4.8 or span[0] < cut + 7.5 < span[1]]
    assert found.mouth[:450].max() == 0


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("Bananas grow quickly in warm and humid weather.", "which sounds like"),
        (TEXT.replace("old", "old and remarkably beautiful"), "and remarkably beautiful"),
        (TEXT.replace("church", "supermarket"), '"supermarket" is not heard'),
        (TEXT.replace(" cost $13.60", ""), 'sixty cents" is heard but not written'),
        (TEXT + " Nobody ever said any of these words." * 30, "does not match"),
    ],
    ids=["other", "added", "changed", "missing", "far too long"],
)
def test_a_wrong_transcript_is_reported_and_still_timed(speaker, spoken, record, text, notice):
    found = speaker.say(text, recording=record(spoken.samples))
    assert notice in found.notices[0]
    assert len(found.words) == len(text.split())
    assert np.all(np.diff([(word.start, word.stress, word.end) for word in found.words]) >= 0)
    assert np.all(np.diff(onsets(found)) >= 0)
    if "windows" in text:
        assert found.words[2].start == pytest.approx(spoken.words[2].start, abs=0.1)


@pytest.mark.parametrize("length", [100, 22050])
def test_a_silent_recording_is_reported(speaker, record, length):
    found = speaker.say("Hello there", recording=record(np.zeros(length)))
    assert (len(found.words), found.voiced) == (2, ())
    assert "no speech" in found.notices[0]


def test_a_recording_needs_no_transcript(speaker, spoken, record):
    found = speaker.say("", recording=record(spoken.samples))
    assert (found.words, found.notices) == ((), ())
    assert found.mouth.max() > 0.5


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "f5_tts.api", None)
    with pytest.raises(InputError, match=r"\[f5\]"):
        Speaker("f5").say("Hello there.")


def test_f5_is_called_at_the_papers_speed_and_its_words_are_timed(speaker, monkeypatch, tmp_path, capsys):
    """F5-TTS cannot be installed beside the planner, so Piper stands in behind the same calls."""
    calls = []

    class F5TTS:
        target_sample_rate = 22050

        def __init__(self, model, ckpt_file, vocoder_local_path):
            assert ckpt_file.endswith("model_1250000.safetensors")

        def infer(self, ref_file, ref_text, gen_text, *, speed, seed, progress):
            print("chatter")
            calls.append((gen_text, speed, seed))
            return speaker.say(gen_text).samples, 22050, None

    monkeypatch.setitem(sys.modules, "f5_tts.api", types.SimpleNamespace(F5TTS=F5TTS))
    monkeypatch.setattr(f5_voice, "files", lambda package: tmp_path)
    for name in ("model_1250000.safetensors", "config.yaml", "pytorch_model.bin"):
        (tmp_path / name).touch()
    monkeypatch.setenv("IMAGGEN_BML_MODEL_F5", str(tmp_path))
    monkeypatch.setenv("IMAGGEN_BML_MODEL_VOCODER", str(tmp_path))
    utterance = Speaker("f5").say("It has 3 windows.")
    assert calls == [("It has three windows.", 0.7, 0)]
    assert onsets(utterance) == pytest.approx(onsets(speaker.say("It has 3 windows.")), abs=0.1)
    assert capsys.readouterr().out == ""
