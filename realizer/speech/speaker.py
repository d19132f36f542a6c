"""Text, or a recording of it, to an utterance."""

import threading
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from bml_support.audio import read_audio
from bml_support.errors import InputError
from bml_support.models import file_identity, model_identity
from bml_support.plain_text import Plain
from realizer.speech.cache import cached_utterance
from realizer.speech.f5_voice import F5Speech
from realizer.speech.listener import Listener
from realizer.speech.piper_model import DEFAULT_VOICE, find_voice, is_file, language_of
from realizer.speech.piper_voice import PiperSpeech
from realizer.speech.prosody import PAUSE_SECONDS
from realizer.speech.recording import Aligner
from realizer.speech.text import Token, has_words, plain_text, sentences, speakable, tokenize
from realizer.speech.utterance import SILENCE_RATE, Utterance
from schemas import Pause, Plan, Speech
from schemas.limits import MAX_SECONDS

F5 = "f5"
RECORDING_RATE = 48000
SLOWEST_RATE, FASTEST_RATE = 0.5, 2.0
SENTENCE_PAUSE = 0.3
"""Seconds added between sentences, at rate 1."""

_FADE_SECONDS = 0.005


class Speaker:
    """Loads its models when first needed, and keeps them.

    Its own `voice` overrides the one that a speech asks for. `rate` is the speed of synthesized speech: 2 is twice as
    fast. Threads may share it. They take turns by the sentence, so that a long speech holds up no short one.
    """

    def __init__(self, voice: str | None = None, rate: float = 1.0) -> None:
        if not SLOWEST_RATE <= rate <= FASTEST_RATE:
            raise InputError(f"the rate of speech must be from {SLOWEST_RATE} to {FASTEST_RATE:g}, not {rate:g}")
        self.voice, self.rate = voice, float(rate)
        self._voices: dict[tuple[str, ...], PiperSpeech | F5Speech] = {}
        self._turn = threading.Lock()

    @property
    def sentence_pause(self) -> float:
        """Seconds to leave between sentences that are said one at a time, so that they sound as if said together."""
        return SENTENCE_PAUSE / self.rate

    def speak(self, speech: Speech, plan: Plan) -> Utterance:
        """Say one of a plan's speeches. The files that it names are found from the plan."""
        try:
            recording = plan.resolve(speech.audio) if speech.audio else None
            voice = None if self.voice or recording else speech.voice
            if voice and is_file(name := name_and_speaker(voice)[0]):
                plan.resolve(f"{name}.json")  # Its settings are read too.
                voice = str(plan.resolve(name)) + voice.removeprefix(name)
            return self.say(speech.text, voice, recording, speech.pauses)
        except InputError as error:
            raise InputError(str(error), plan.source, speech.line) from error

    def say(
        self, text: str, voice: str | None = None, recording: Path | None = None, pauses: Sequence[Pause] = ()
    ) -> Utterance:
        """Synthesize the text or, given a recording of it, find its words there. A recording has its own pauses."""
        plain = plain_text(text)
        if recording is None:
            tokens, notices, utterance = self._synthesized(plain, self.voice or voice or DEFAULT_VOICE, pauses)
        else:
            tokens, notices, utterance = self._recorded(plain, recording)
        words = []
        for token, word in zip(tokens, utterance.words, strict=True):
            first, last = plain.origins[token.offset], plain.origins[token.offset + len(token.text) - 1]
            words.append(replace(word, text=text[first : last + 1], offset=first, pause=token.pause))
        return replace(utterance, words=tuple(words), notices=(*plain.notices, *notices, *utterance.notices))

    def warm_up(self) -> None:
        """Load the voice and run it once, so that the first speech is as quick as the rest."""
        name, speaker = name_and_speaker(self.voice or DEFAULT_VOICE)
        self._synthesize(tokenize("OK."), name, speaker)

    def _recorded(self, plain: Plain, recording: Path) -> tuple[list[Token], list[str], Utterance]:
        tokens, notices = speakable(tokenize(plain.text), "en", "the word aligner")
        samples = read_audio(recording, RECORDING_RATE)
        key = (plain.text, model_identity("aligner"))
        with self._turn:
            timed = cached_utterance(key, lambda: self._aligner.time(tokens, samples, RECORDING_RATE), samples)
        return tokens, notices, timed

    def _synthesized(
        self, plain: Plain, voice: str, pauses: Sequence[Pause]
    ) -> tuple[list[Token], list[str], Utterance]:
        """Each sentence is made and cached by itself, so it sounds the same wherever it stands."""
        if sum(pause.seconds for pause in pauses) > MAX_SECONDS:
            raise InputError(f"the pauses of a speech may last {MAX_SECONDS // 60} minutes at most")
        if not has_words(plain.text):
            return [], [], Utterance.silence(sum(pause.seconds for pause in pauses), SILENCE_RATE)
        name, speaker = name_and_speaker(voice)
        language = language_of_voice(name)
        tokens, notices = speakable(tokenize(plain.text, english=language == "en"), language, f"the voice {name}")
        silences = _silences(tokens, plain, pauses)
        for index, seconds in silences.items():
            if index and seconds >= PAUSE_SECONDS and not tokens[index - 1].pause:
                tokens[index - 1] = replace(tokens[index - 1], pause=",")

        identity, parts, ended = _identity(name), list[Utterance](), False
        for sentence in sentences(tokens, (F5Speech if _is_f5(name) else PiperSpeech).MAX_CHARACTERS):
            key = (identity, speaker, self.rate, [(token.spoken, token.pause, token.joins) for token in sentence])
            said = cached_utterance(key, partial(self._synthesize, sentence, name, speaker))
            parts += [Utterance.silence(self.sentence_pause, said.rate), said] if ended else [said]
            ended = bool(sentence[-1].pause)
        return tokens, notices, _with_silences(Utterance.joined(parts), silences)

    def _synthesize(self, sentence: Sequence[Token], name: str, speaker: str | None) -> Utterance:
        identity = _identity(name)
        with self._turn:
            if identity not in self._voices:
                self._voices[identity] = F5Speech() if _is_f5(name) else PiperSpeech(name)
            return self._voices[identity].say(sentence, speaker, self.rate)

    @cached_property
    def _aligner(self) -> Aligner:
        return Aligner()


def download() -> None:
    """Fetch the default voice, and the models of whichever extras are installed."""
    find_voice(DEFAULT_VOICE)
    if find_spec("f5_tts"):
        F5Speech()
    elif find_spec("silero_vad"):
        Listener()


def language_of_voice(voice: str | None) -> str:
    """Its code, such as `en`, for anything that `--voice` takes. This loads no model."""
    name = name_and_speaker(voice or DEFAULT_VOICE)[0]
    return "en" if _is_f5(name) else language_of(name)


def _is_f5(name: str) -> bool:
    return name.lower() == F5


def name_and_speaker(voice: str) -> tuple[str, str | None]:
    """Of `NAME#SPEAKER`. A file's path may have a # of its own."""
    name, _, speaker = voice.rpartition("#")
    return (voice, None) if is_file(voice) or not name else (name, speaker or None)


def _identity(name: str) -> tuple[str, ...]:
    """What changes when the voice does."""
    if is_file(name):
        return (file_identity(*find_voice(name)),)
    return (name, *map(model_identity, ("f5", "vocoder", "aligner") if _is_f5(name) else ("voices",)))


def _silences(tokens: Sequence[Token], plain: Plain, pauses: Sequence[Pause]) -> dict[int, float]:
    """Seconds of pause, by the index of the word after it."""
    silences: dict[int, float] = defaultdict(float)
    for pause in pauses:
        index = bisect_right(tokens, plain.offset(pause.offset), key=lambda token: token.offset + len(token.text))
        silences[index] += pause.seconds
    return dict(silences)


def _with_silences(utterance: Utterance, silences: dict[int, float]) -> Utterance:
    """Lengthen the gap before each of those words to its pause."""
    if not silences:
        return utterance
    words, parts, taken = utterance.words, [], 0
    for index, seconds in sorted(silences.items()):
        if 0 < index < len(words):
            head, utterance = utterance.split(index - taken)
            fade = np.linspace(0, 1, round(_FADE_SECONDS * head.rate), dtype=np.float32)
            for edge in (head.samples[::-1][: len(fade)], utterance.samples[: len(fade)]):  # A cut would click.
                edge *= fade[: len(edge)]
            parts += [head, Utterance.silence(max(seconds - (words[index].start - words[index - 1].end), 0), head.rate)]
            taken = index
    before, after = (Utterance.silence(silences.get(index, 0), utterance.rate) for index in (0, len(words)))
    return Utterance.joined([before, *parts, utterance, after])
