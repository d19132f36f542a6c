"""Speech by F5-TTS, as in the paper. It gives no word times, so they are found as for a recording."""

import io
import warnings
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from importlib.resources import files

import numpy as np

from bml_support.errors import InputError, require
from bml_support.models import model_file
from realizer.speech.recording import Aligner
from realizer.speech.text import Token, as_spoken
from realizer.speech.utterance import Utterance

SPEED = 0.7

_MODEL = "F5TTS_v1_Base"
_REFERENCE = "infer/examples/basic/basic_ref_en.wav"
_REFERENCE_TEXT = "Some call me nature, others call me mother nature."


class F5Speech:
    MAX_CHARACTERS = 100
    """F5-TTS splits longer text itself, and runs the parts in threads that race for one random generator."""

    def __init__(self) -> None:
        with warnings.catch_warnings(action="ignore"):  # pydub misses an ffmpeg program that WAV files do not need.
            api = require("f5_tts.api", "f5")
        # Named here, the files are found offline; left to itself, F5-TTS asks the hub on every start.
        weights = model_file("f5", f"{_MODEL}/model_1250000.safetensors")
        model_file("vocoder", "pytorch_model.bin")
        vocoder = model_file("vocoder", "config.yaml").parent
        with redirect_stdout(io.StringIO()):
            self._model = api.F5TTS(model=_MODEL, ckpt_file=str(weights), vocoder_local_path=str(vocoder))
        self._aligner = Aligner()

    def say(self, sentence: Sequence[Token], speaker: str | None, rate: float) -> Utterance:
        if speaker:
            raise InputError(f'the voice f5 has only one speaker, so leave out "#{speaker}"')
        text = as_spoken(sentence)
        samples = self._synthesize(text, rate) if text else np.zeros(1, dtype=np.float32)
        utterance = self._aligner.time(sentence, samples, self._model.target_sample_rate)
        slips = (f'the voice f5 slipped in "{text}": {notice}' for notice in utterance.notices if text)
        return replace(utterance, notices=tuple(slips))

    def _synthesize(self, text: str, rate: float) -> np.ndarray:
        reference = str(files("f5_tts").joinpath(_REFERENCE))
        with redirect_stdout(io.StringIO()):
            sound, _, _ = self._model.infer(reference, _REFERENCE_TEXT, text, speed=SPEED * rate, seed=0, progress=None)
        return np.clip(sound, -1, 1).astype(np.float32)
