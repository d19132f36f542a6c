"""Text, or a recording of it, to an utterance."""

from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download

from realizer.speech.pairing import pair_up
from realizer.speech.text import tokenize
from realizer.speech.utterance import MOUTH_RATE, Utterance, Word
from schemas.common.errors import InputError
from schemas.common.models import load_model

DEFAULT_VOICE = "en_US-ljspeech-medium"


class Speaker:
    """Keeps its voices loaded. Its own `voice` overrides the one that a speech asks for."""

    def __init__(self, voice: str | None = None) -> None:
        self.voice = voice
        self._voices: dict[str, Any] = {}

    def say(self, text: str, voice: str | None = None, recording: Path | None = None) -> Utterance:
        from piper import SynthesisConfig

        if recording:
            raise InputError("recorded speech cannot be timed yet", recording)
        piper = self._load(self.voice or voice or DEFAULT_VOICE)
        rate, tokens = piper.config.sample_rate, tokenize(text)
        config = SynthesisConfig(length_scale=1.25, noise_scale=0, noise_w_scale=0)
        chunks = list(piper.synthesize(" ".join(t.spoken + t.pause for t in tokens), config, include_alignments=True))
        if not chunks:
            return Utterance(np.zeros(0, np.float32), rate, (), np.zeros(0), ())
        phones = [phone for chunk in chunks for phone in chunk.phoneme_alignments]
        edges = np.r_[0, np.cumsum([phone.num_samples for phone in phones])] / rate
        alone = [(i, p) for i, t in enumerate(tokens) for s in piper.phonemize(t.spoken) for p in [*s, " "]]
        owned: dict[int, list[int]] = {}
        for a, b in pair_up([p for _, p in alone], [phone.phoneme for phone in phones]):
            owned.setdefault(alone[a][0], []).append(b)
        words = tuple(
            Word(tokens[i].text, tokens[i].offset, edges[own[0]], edges[own[-1]], edges[own[:2][-1]], 0.5)
            for i, own in owned.items()
        )
        samples = np.concatenate([chunk.audio_float_array for chunk in chunks])
        level = np.array([piece.std() for piece in np.array_split(samples, len(samples) * MOUTH_RATE // rate)])
        return Utterance(samples, rate, words, level / level.max(), ((words[0].start, words[-1].end),))

    def _load(self, name: str) -> Any:
        from piper import PiperVoice

        if name not in self._voices:
            stem = f"{name[:2]}/{name.replace('-', '/')}/{name}.onnx"
            paths = [
                load_model("voices", lambda repo, f=file, **options: hf_hub_download(repo, f, **options))
                for file in (stem, f"{stem}.json")
            ]
            self._voices[name] = PiperVoice.load(*paths, include_alignments=True)
        return self._voices[name]
