"""The speech as 16-bit mono PCM, from the motion's time zero."""

from typing import BinaryIO

from bml_support.audio import write_wav
from realizer.performance import Performance


def write(performance: Performance, file: BinaryIO) -> None:
    write_wav(file, performance.audio, performance.audio_rate)
