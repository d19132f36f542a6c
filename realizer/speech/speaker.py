"""Text, or a recording of it, to an utterance."""

from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from bml_support.audio import read_audio
from bml_support.models import model_name
from realizer.speech.cache import cached
from realizer.speech.f5_voice import F5Speech
from realizer.speech.listener import Listener
from realizer.speech.piper_model import DEFAULT_VOICE, find_voice, is_file
from realizer.speech.piper_voice import PiperSpeech
from realizer.speech.recording import Aligner
from realizer.speech.text import tokenize
from realizer.speech.utterance import Utterance

F5 = "f5"
RECORDING_RATE = 48000


class Speaker:
    """Loads its models when first needed, and keeps them. Its own `voice` overrides the one that a speech asks for."""

    def __init__(self, voice: str | None = None) -> None:
        self.voice = voice
        self._voices: dict[tuple[object, ...], PiperSpeech | F5Speech] = {}

    def say(self, text: str, voice: str | None = None, recording: Path | None = None) -> Utterance:
        """Synthesize the text or, given a recording of it, find its words there."""
        tokens = tokenize(text)
        if recording is not None:
            samples = read_audio(recording, RECORDING_RATE)
            key = (text, model_name("aligner"))
            return cached(key, lambda: self._aligner.time(text, samples, RECORDING_RATE), samples)
        if not tokens:
            return Utterance(np.zeros(0, dtype=np.float32), RECORDING_RATE, (), np.zeros(0, dtype=np.float32), ())
        name = self.voice or voice or DEFAULT_VOICE
        return cached((text, _identity(name)), lambda: self._load(name).say(text))

    def warm_up(self) -> None:
        """Load the voice and run it once, so that the first speech is as quick as the rest."""
        self._load(self.voice or DEFAULT_VOICE).say("OK.")

    @cached_property
    def _aligner(self) -> Aligner:
        return Aligner()

    def _load(self, name: str) -> PiperSpeech | F5Speech:
        identity = _identity(name)
        if identity not in self._voices:
            self._voices[identity] = F5Speech() if name.lower() == F5 else PiperSpeech(name)
        return self._voices[identity]


def download() -> None:
    """Fetch the default voice, and the models of whichever extras are installed."""
    find_voice(DEFAULT_VOICE)
    if find_spec("f5_tts"):
        F5Speech()
    elif find_spec("silero_vad"):
        Listener()


def _identity(voice: str) -> tuple[object, ...]:
    """What changes when the voice does."""
    if is_file(voice):
        return tuple((path.resolve(), path.stat().st_size, path.stat().st_mtime_ns) for path in find_voice(voice))
    jobs = ("f5", "vocoder", "aligner") if voice.lower() == F5 else ("voices",)
    return (voice, *map(model_name, jobs))
