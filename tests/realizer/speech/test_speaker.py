import json
import shutil
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest

from bml_support.errors import InputError
from realizer.speech.piper_model import DEFAULT_VOICE, find_voice
from realizer.speech.piper_network import SplitSession
from realizer.speech.piper_voice import PiperSpeech, symbol_edges
from realizer.speech.speaker import Speaker
from realizer.speech.text import as_spoken
from realizer.speech.utterance import MOUTH_RATE, Utterance
from schemas import Pause, Plan, Speech, parse_plan

pytestmark = pytest.mark.model

SENTENCE = "The roof is shaped like this."


def assert_same(a, b):
    assert (a.rate, a.words, a.voiced, a.phonemes) == (b.rate, b.words, b.voiced, b.phonemes)
    assert np.array_equal(a.samples, b.samples)
    assert np.array_equal(a.mouth, b.mouth)


def test_every_typed_word_has_its_own_stretch_of_time(speaker):
    text = "Dr. Lee of the U.S. said: the 3 windows cost $13.60... for a 3.5 m wall — in 1984! There was one."
    utterance = speaker.say(text)
    assert [word.text for word in utterance.words] == [w.strip(".:!") for w in text.split() if w != "—"]
    end = 0
    for word in utterance.words:
        assert end - 1e-9 <= word.start <= word.stress <= word.end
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


def test_speech_is_made_again_bit_for_bit(speaker, speech_cache):
    first = speaker.say(SENTENCE)
    assert_same(first, speaker.say(SENTENCE))
    shutil.rmtree(speech_cache)
    assert_same(first, speaker.say(SENTENCE))


def test_changing_one_sentence_speaks_only_that_one_again(speaker, monkeypatch):
    before = speaker.say("Hello. It is red. Goodbye.")
    spoken, say = [], PiperSpeech.say
    monkeypatch.setattr(PiperSpeech, "say", lambda *given: spoken.append(as_spoken(given[1])) or say(*given))
    after = speaker.say("**Hello**. It is deep blue. Goodbye.")
    assert spoken == ["It is deep blue."]
    assert np.array_equal(before.samples[-5000:], after.samples[-5000:])
    assert (after.words[-1].text, after.words[-1].offset) == ("Goodbye", 28)


def test_sentences_said_one_at_a_time_sound_as_if_said_together(speaker):
    first, second = speaker.say("Hello."), speaker.say("Goodbye.")
    joined = Utterance.joined([first, Utterance.silence(speaker.sentence_pause, first.rate), second])
    assert np.array_equal(joined.samples, speaker.say("Hello. Goodbye.").samples)


def test_markup_is_not_spoken_and_marks_stay_on_their_words(speaker):
    text = "<think>Hm.</think>The <b>roof</b> is [shaped](https://example.org/like) like this 🙂."
    marked, plain = speaker.say(text), speaker.say(SENTENCE)
    assert np.array_equal(marked.samples, plain.samples)
    for typed, word in (("<b>", "roof"), ("[", "shaped"), ("like this", "like")):
        assert marked.time_at(text.index(typed)) == plain.time_at(SENTENCE.index(word))


def test_a_pause_lasts_as_long_as_it_says(speaker):
    text = "Wait for it here it comes. Now."
    paused = speaker.say(text, pauses=(Pause(0, 1), Pause(12, 2), Pause(27, 1.5), Pause(len(text), 0.5)))
    gaps = [after.start - before.end for before, after in pairwise(paused.words)]
    assert gaps == pytest.approx([0, 0, 2, 0, 0, 1.5], abs=0.06)
    assert paused.words[0].start == pytest.approx(1, abs=0.15)
    assert paused.seconds - paused.words[-1].end >= 0.5
    middle = paused.words[2].end + 1
    assert not paused.samples[round((middle - 0.7) * paused.rate) : round((middle + 0.7) * paused.rate)].any()
    assert not [one for one in paused.phonemes if one.start < middle < one.end]
    assert speaker.say("", pauses=(Pause(0, 2),)).seconds == 2


def test_an_ssml_break_is_heard(speaker):
    speech = '<speech id="s" type="application/ssml+xml">Wait <break time="2s"/> now.</speech>'
    plan = parse_plan(f"<act><bml>{speech}</bml></act>".encode())
    wait, now = speaker.speak(plan.blocks[0].behaviors[0], plan).words
    assert now.start - wait.end == pytest.approx(2, abs=0.01)


@pytest.mark.parametrize("rate", [0.7, 1.5])
def test_the_rate_divides_the_length(speaker, rate, monkeypatch):
    usual = speaker.say(SENTENCE).seconds
    monkeypatch.setattr(speaker, "rate", rate)
    assert speaker.say(SENTENCE).seconds == pytest.approx(usual / rate, rel=0.08)


@pytest.mark.parametrize("rate", [0, 3, float("nan")])
def test_a_rate_out_of_range_is_refused(rate):
    with pytest.raises(InputError, match=r"from 0\.5 to 2"):
        Speaker(rate=rate)


def test_phonemes_are_in_order_and_stops_lie_in_the_dips_of_the_sound(speaker):
    utterance = speaker.say("A happy baby, a super puppy.")
    assert "".join(one.symbol for one in utterance.phonemes if one.symbol in "pbm") == "pbbppp"
    assert all(a.start < a.end <= b.start for a, b in pairwise(utterance.phonemes))

    def level(start, end):
        return utterance.samples[round(start * utterance.rate) : round(end * utterance.rate)].std()

    for stop, vowel in pairwise(utterance.phonemes):
        if stop.symbol in "pb":
            assert level(*np.interp([0.3, 0.6], [0, 1], [stop.start, stop.end])) < 0.4 * level(vowel.start, vowel.end)


def test_pinyin_is_timed_by_its_syllables_padding():
    id_map = {"_": [0], "^": [1], "$": [2], "m": [3], "a": [4], "1": [5]}
    edges = symbol_edges([*"ma1ma1"], [1, 3, 4, 5, 0, 3, 4, 5, 0, 2], np.ones(10), id_map)
    assert edges.tolist() == [1, 2, 3, 4.5, 6, 7, 8.5]


@pytest.fixture
def own_voice(tmp_path):
    """The default voice's weights, under a configuration that is changed."""

    def make(name="own.onnx", **changes):
        model, config = find_voice(DEFAULT_VOICE)
        (tmp_path / name).symlink_to(model)
        (tmp_path / f"{name}.json").write_text(json.dumps(json.loads(config.read_bytes()) | changes))
        return str(tmp_path / name)

    return make


def test_marks_within_a_chinese_clause_have_their_own_times(own_voice):
    utterance = Speaker(own_voice(espeak={"voice": "cmn"})).say("屋顶是这样的。")
    assert np.diff([utterance.time_at(offset) for offset in range(7)]).min() > 0.05


def test_a_pinyin_voice_names_the_extra_that_it_needs(own_voice, monkeypatch):
    monkeypatch.setitem(sys.modules, "piper.phonemize_chinese", None)
    with pytest.raises(InputError, match=r"piper-tts\[zh\]"):
        Speaker(own_voice(phoneme_type="pinyin", espeak={"voice": "zh"})).say("屋顶")


def test_a_plan_picks_a_speaker_of_a_voice_file_beside_it(own_voice, tmp_path, monkeypatch):
    """The weights have one speaker, so the number is caught on its way to the model."""
    own_voice("A#1.ONNX", num_speakers=3, speaker_id_map={"anna": 0, "0": 2})
    asked, run = [], SplitSession.run

    def without_speaker(session, outputs, inputs):
        asked.append(int(inputs.pop("sid")[0]))
        return run(session, outputs, inputs)

    monkeypatch.setattr(SplitSession, "run", without_speaker)
    speaker, plan = Speaker(), Plan((), tmp_path / "plan.xml")
    for choice in ("", "#1", "#0", "#anna"):
        speaker.speak(Speech(id="s", text="Hi.", voice=f"A#1.ONNX{choice}"), plan)
    assert asked == [0, 1, 2, 0]
    with pytest.raises(InputError, match=r'no speaker "ana".*0 to 2.*did you mean anna'):
        speaker.speak(Speech(id="s", text="Hi.", voice="A#1.ONNX#ana"), plan)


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
