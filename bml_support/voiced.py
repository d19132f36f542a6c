"""Where someone speaks in a recording, by Silero VAD."""

from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from bml_support.audio import levelled
from bml_support.errors import require

RATE = 16_000


def voiced(samples: np.ndarray) -> list[tuple[float, float]]:
    """Spans in seconds, of samples at `RATE`, however quietly they were recorded."""
    silero, model = _load()
    spans = silero.get_speech_timestamps_sequence(
        levelled(samples), model, min_speech_duration_ms=100, min_silence_duration_ms=200
    )
    return [(span["start"] / RATE, span["end"] / RATE) for span in spans]


@cache
def _load() -> tuple[ModuleType, Any]:
    torch = require("torch", "planner")
    threads = torch.get_num_threads()
    silero = require("silero_vad", "planner")
    torch.set_num_threads(threads)  # Importing Silero sets one thread for the whole process.
    return silero, silero.load_silero_vad(sequence=True)
