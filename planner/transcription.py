"""The words of a recording, by Whisper. Their times are the realizer's business."""

from functools import cache
from typing import Any

import numpy as np

from bml_support.audio import levelled
from bml_support.errors import require
from bml_support.inference import load_torch_model
from bml_support.models import check_available, load_tokenizer
from bml_support.voiced import RATE, voiced

_WINDOW_SECONDS = 29.0
"""Whisper hears 30 s at a time."""
_MARGIN_SECONDS = 0.2


def transcribe(samples: np.ndarray) -> str:
    """English, from samples at `RATE`. Only voiced stretches are heard, since Whisper makes up words for silence."""
    check_available("whisper")
    parts = []
    for start, end in _windows(voiced(samples)):
        processor, model = load_whisper()
        piece = samples[max(round((start - _MARGIN_SECONDS) * RATE), 0) : round((end + _MARGIN_SECONDS) * RATE)]
        features = processor(levelled(piece), sampling_rate=RATE, return_tensors="pt").input_features
        english = {"language": "en", "task": "transcribe"} if model.generation_config.is_multilingual else {}
        tokens = model.generate(features.to(model.device, model.dtype), **english)
        parts.append(processor.batch_decode(tokens, skip_special_tokens=True)[0].strip())
    return " ".join(parts)


@cache
def load_whisper() -> tuple[Any, Any]:
    model = load_torch_model("whisper", "WhisperForConditionalGeneration")
    return load_tokenizer("whisper", require("transformers", "planner").WhisperProcessor), model


def _windows(spans: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """As few as will do, cut in pauses wherever there is one."""
    windows: list[tuple[float, float]] = []
    for start, end in spans:
        if windows and end - windows[-1][0] <= _WINDOW_SECONDS:
            start = windows.pop()[0]
        windows += [
            (first, min(first + _WINDOW_SECONDS, end)) for first in np.arange(start, end, _WINDOW_SECONDS).tolist()
        ]
    return windows
