"""The letters that wav2vec2 hears in a recording."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bml_support.errors import require
from bml_support.inference import load_torch_model
from bml_support.models import check_available, load_tokenizer
from bml_support.voiced import RATE

_HOP_SAMPLES = 320
"""From one of the model's frames to the next."""
_MARGIN_SECONDS = 0.25
"""Heard on each side of a voiced span."""
_LONGEST_SECONDS = 15.0
"""Heard in one go."""
_CONTEXT_SECONDS = 1.0
"""Heard beyond a cut within speech."""
_LONGEST_GAP_SECONDS = 1.0
"""Spans that are further apart are heard separately."""

Span = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Hearing:
    """What was heard, frame by frame. Long silences have no frames."""

    times: np.ndarray
    """Seconds."""
    scores: np.ndarray
    """(frames, symbols) log-probabilities, less each frame's best."""
    symbols: tuple[str, ...]
    """Lower case. CTC's blank is the empty string, and the end of a word is a space."""


class Listener:
    def __init__(self) -> None:
        check_available("aligner")
        transformers = require("transformers", "planner")
        self._model = load_torch_model("aligner", "Wav2Vec2ForCTC")
        tokenizer = load_tokenizer("aligner", transformers.Wav2Vec2CTCTokenizer, ("vocab.json",))
        special = {tokenizer.pad_token: "", tokenizer.word_delimiter_token: " "}
        names = tokenizer.convert_ids_to_tokens(list(range(self._model.config.vocab_size)))
        self._symbols = tuple(special.get(name, name.lower()) for name in names)

    def hear(self, samples: np.ndarray, voiced: Sequence[Span]) -> Hearing:
        """Listen to the voiced spans of samples at `RATE`."""
        times, scores = [], []
        for (start, end), (keep_from, keep_to) in _windows(voiced):
            first = max(round(start * RATE), 0)
            heard = self._scores(samples[first : round(end * RATE)])
            middles = (first + _HOP_SAMPLES * (np.arange(len(heard)) + 0.5)) / RATE
            kept = (middles >= keep_from) & (middles < keep_to)
            times.append(middles[kept])
            scores.append(heard[kept])
        return Hearing(np.concatenate(times), np.concatenate(scores), self._symbols)

    def _scores(self, samples: np.ndarray) -> np.ndarray:
        import torch

        normal = torch.from_numpy((samples - samples.mean()) / (samples.std() + 1e-7))
        with torch.inference_mode():
            logits = self._model(normal[None].to(self._model.device)).logits[0].cpu().numpy()
        return logits - logits.max(axis=1, keepdims=True)


def _windows(voiced: Sequence[Span]) -> Iterator[tuple[Span, Span]]:
    """Stretches to hear in one go, since attention's cost is quadratic, and the part of each that counts."""
    groups: list[Span] = []
    for start, end in voiced:
        if groups and start - groups[-1][1] < _LONGEST_GAP_SECONDS and end - groups[-1][0] < _LONGEST_SECONDS:
            groups[-1] = (groups[-1][0], end)
        else:
            groups.append((start, end))
    gaps = [(a[1] + b[0]) / 2 for a, b in pairwise(groups)]
    for (start, end), earliest, latest in zip(groups, [0.0, *gaps], [*gaps, np.inf], strict=True):
        start, end = max(start - _MARGIN_SECONDS, earliest), min(end + _MARGIN_SECONDS, latest)
        cuts = np.linspace(start, end, 1 + int(np.ceil((end - start) / (_LONGEST_SECONDS + 2 * _MARGIN_SECONDS))))
        for left, right in pairwise(cuts):
            yield (max(left - _CONTEXT_SECONDS, start), min(right + _CONTEXT_SECONDS, end)), (left, right)
