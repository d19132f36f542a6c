import shutil
import subprocess
import sys

import numpy as np
import pytest

from bml_support.errors import InputError
from realizer.speech.piper_model import DEFAULT_VOICE, find_voice
from realizer.speech.speaker import Speaker
from realizer.speech.utterance import MOUTH_RATE

SENTENCE = "The roof is shaped like this."


def assert_same(a, b):
    assert (a.rate, a.words, a.voiced, a.notices) == (b.rate, b.words, b.voiced, b.notices)
    assert np.array_equal(a.samples, b.samples)
    assert np.array_equal(a.mouth, b.mouth)


def test_every_typed_word_has_its_own_stretch_of_time(speaker):
    text = "Dr. Lee of the U.S. said: the 3 windows cost $13.60... for a 3.5 m wall — in 1984! There was one."
    utterance = speaker.say(text)
    assert [word.text for word in utterance.words] == [w.strip(".:!") for w in text.split() if w != "—"]
    end = 0
    for word in utterance.words:
        assert end <= word.start <= word.stress <= word.end
        assert word.end - word.start > 0.03
        end = word.end
    assert end <= utterance.seconds
    lengths = {word.text: word.end - word.start for word in utterance.words}
    assert lengths["$13.60"] > 3 * lengths["3"]
    assert utterance.notices == ()


@pytest.mark.parametrize("text", ["", " ", "... — ?!", "😀"])
def test_text_without_words_is_silence(speaker, text):
    utterance = speaker.say(text)
    assert (utterance.seconds, utterance.words, utterance.voiced, utterance.time_at(0)) == (0, (), (), 0)


def test_a_mark_before_punctuation_is_its_words_end(speaker):
    utterance = speaker.say("The roof, and more.")
    assert utterance.time_at(len("The roof")) == utterance.words[1].end
    assert utterance.time_at(len("The roof, ")) == utterance.words[2].start
    assert utterance.time_at(len("The roof, and more.")) == utterance.words[3].end


def test_the_pace_is_a_presenters(speaker):
    utterance = speaker.say("Behind the garden there is a narrow tower. Its windows form a circle around the clock.")
    assert 120 < 60 * len(utterance.words) / utterance.seconds < 170
    assert len(utterance.voiced) >= 2


def test_stress_falls_on_the_stressed_syllable_of_content_words(speaker):
    words = {word.text: word for word in speaker.say("The elephant of the hotel is a giraffe today.").words}
    share = {text: (word.stress - word.start) / (word.end - word.start) for text, word in words.items()}
    assert share["elephant"] < 0.4
    assert min(share["hotel"], share["giraffe"]) > 0.45
    assert max(words[w].prominence for w in ("of", "the", "a")) < min(
        words[w].prominence for w in ("elephant", "hotel")
    )


def test_the_jaw_opens_on_open_vowels_and_shuts_in_pauses(speaker):
    utterance = speaker.say("We see a tall barn. Stop.")
    jaw = {word.text: utterance.mouth[round(word.stress * MOUTH_RATE)] for word in utterance.words}
    assert jaw["barn"] > 0.6 > jaw["see"]
    assert utterance.mouth[round((utterance.words[-1].start - 0.2) * MOUTH_RATE)] == 0
    assert len(utterance.mouth) == pytest.approx(utterance.seconds * MOUTH_RATE, abs=2)


def test_a_damaged_cache_is_made_again_bit_for_bit(speaker, speech_cache):
    first = speaker.say(SENTENCE)
    assert_same(first, speaker.say(SENTENCE))
    (entry,) = speech_cache.iterdir()
    whole = entry.read_bytes()
    for damaged in (b"", whole[:5000], whole[:9000] + bytes(500) + whole[9500:]):
        entry.write_bytes(damaged)
        assert_same(first, speaker.say(SENTENCE))


def test_a_cache_hit_loads_no_voice(speaker):
    seconds = speaker.say(SENTENCE).seconds
    code = (
        f"import sys; from realizer.speech.speaker import Speaker; print(Speaker().say({SENTENCE!r}).seconds);"
        "print({'piper', 'onnxruntime', 'torch', 'huggingface_hub'} & set(sys.modules))"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert (result.stdout.split(), result.stderr) == ([str(seconds), "set()"], "")


def test_a_voice_file_sounds_as_its_name_does_and_overrides_the_plans(speaker, tmp_path):
    for source, name in zip(find_voice(DEFAULT_VOICE), ("my voice.onnx", "my voice.onnx.json"), strict=True):
        shutil.copy(source, tmp_path / name)
    assert_same(Speaker(str(tmp_path / "my voice.onnx")).say(SENTENCE, voice="nobody"), speaker.say(SENTENCE))


def test_a_bad_voice_is_named(speaker, tmp_path):
    with pytest.raises(InputError, match='unknown voice "Alice"'):
        speaker.say(SENTENCE, "Alice")
    model = tmp_path / "a.onnx"
    model.write_text("not a model")
    with pytest.raises(InputError, match=r"a\.onnx\.json: no such file"):
        speaker.say(SENTENCE, str(model))
    (tmp_path / "a.onnx.json").write_text("[]")
    with pytest.raises(InputError, match="not the configuration"):
        speaker.say(SENTENCE, str(model))
    shutil.copy(find_voice(DEFAULT_VOICE)[1], tmp_path / "a.onnx.json")
    with pytest.raises(InputError, match="not a Piper voice"):
        speaker.say(SENTENCE, str(model))


@pytest.mark.parametrize(("text", "script"), [("Крыша такой формы", "Cyrillic"), ("屋顶是这样的。", "Chinese")])
def test_another_script_is_refused_by_name(speaker, text, script):
    with pytest.raises(InputError, match=f"{script} script.*English"):
        speaker.say(text)


def test_a_single_foreign_word_is_skipped_but_keeps_its_place(speaker):
    utterance = speaker.say("They call it крыша there.")
    _, _, before, skipped, after = utterance.words
    assert before.end == skipped.start == skipped.end <= after.start
    assert '"крыша" in Cyrillic script' in utterance.notices[0]


def test_another_language_is_named(speaker):
    assert "seems to be German" in speaker.say("Das Dach ist so geformt.").notices[0]
    assert speaker.say("Notre Dame de Paris is tall").notices == ()
