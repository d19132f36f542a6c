"""Sound files of any common format, as mono samples at a chosen rate."""

import wave
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from bml_support.errors import InputError

if TYPE_CHECKING:
    from av import AudioFrame

MAX_RECORDING_SECONDS = 3600
_PEAK = 0.9
_CANCELLED_SHARE = 0.7
"""Unrelated channels keep all their energy when they are added up. Below this share, they cancel each other."""


def read_audio(path: Path, rate: int) -> np.ndarray:
    """Mono float32 samples of a file's first sound track. Its content decides the format, not its name."""
    samples, products = _read_mixed(path, rate, signs=1.0)
    if products.sum() < _CANCELLED_SHARE * products.trace():
        # A channel is wired the other way round. Turn over those that oppose the loudest one.
        loudest = products.diagonal().argmax()
        samples, _ = _read_mixed(path, rate, signs=np.where(products[loudest] < 0, -1, 1)[:, None])
    return samples


def levelled(samples: np.ndarray, quietest_peak: float = 1e-4) -> np.ndarray:
    """As loud as they can safely be. A sound that peaks below `quietest_peak` is raised only as much as that is."""
    return samples * np.float32(_PEAK / np.abs(samples).max(initial=quietest_peak))


def write_wav(file: BinaryIO, samples: np.ndarray, rate: int) -> None:
    """16-bit mono PCM."""
    with wave.open(file, "wb") as sound:
        sound.setnchannels(1)
        sound.setsampwidth(2)
        sound.setframerate(rate)
        sound.writeframes(np.rint(samples.clip(-1, 1) * 32767).astype(np.int16).tobytes())


def _read_mixed(path: Path, rate: int, signs: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
    """The mean of the channels, each times its sign, and the inner product of every two channels."""
    import av

    try:
        # FFmpeg opens nothing itself: it would take "take:1.wav" for a URL, and would follow a playlist anywhere.
        options = {"protocol_whitelist": "none"}
        with Path(path).open("rb") as file, av.open(file, "r", options=options) as container:
            if not container.streams.audio:
                raise InputError("this file has no sound track", path)
            pieces, count, products = [], 0, np.zeros((1, 1))
            for channels in _resampled(container.decode(audio=0), rate):
                channels = np.nan_to_num(channels, posinf=0.0, neginf=0.0)
                products = products + np.matmul(channels, channels.T, dtype=np.float64)
                # FFmpeg's own downmix of floats raises the level by 3 dB, which would clip.
                pieces.append((channels * signs).mean(axis=0, dtype=np.float32))
                count += channels.shape[1]
                if count > MAX_RECORDING_SECONDS * rate:
                    raise InputError(f"a recording may last {MAX_RECORDING_SECONDS // 60} minutes at most", path)
    except av.FFmpegError as error:
        raise InputError("this is not a sound file, or it is damaged", path) from error
    except OSError as error:
        raise InputError(f"cannot read the recording: {error.strerror}", path) from error
    if not count:
        raise InputError("the recording is empty", path)
    return np.concatenate(pieces), products


def resample(samples: np.ndarray, rate: int, new_rate: int) -> np.ndarray:
    """Mono float32 samples at another rate, with the same time zero."""
    import av

    samples = np.ascontiguousarray(samples, dtype=np.float32)
    if rate == new_rate or not len(samples):
        return samples

    def frames() -> Iterator["AudioFrame"]:
        """A second at a time: given all at once, FFmpeg takes several times the sound's memory."""
        for start in range(0, len(samples), rate):
            frame = av.AudioFrame.from_ndarray(samples[None, start : start + rate], format="fltp", layout="mono")
            frame.sample_rate = rate
            yield frame

    return np.concatenate([samples[:0], *(channels[0] for channels in _resampled(frames(), new_rate))])


def _resampled(frames: Iterable["AudioFrame"], rate: int) -> Iterator[np.ndarray]:
    """Pieces of the sound, with a row for each channel."""
    import av

    resampler = av.AudioResampler(format="fltp", rate=rate)
    for frame in chain(frames, [None]):
        yield from (converted.to_ndarray() for converted in resampler.resample(frame))
