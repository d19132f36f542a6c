"""The speech as 16-bit mono PCM, from the motion's time zero."""

import wave
from typing import BinaryIO

import numpy as np

from realizer.performance import Performance


def write(performance: Performance, file: BinaryIO) -> None:
    with wave.open(file, "wb") as sound:
        sound.setnchannels(1)
        sound.setsampwidth(2)
        sound.setframerate(performance.audio_rate)
        sound.writeframes(np.rint(performance.audio.clip(-1, 1) * 32767).astype(np.int16).tobytes())
