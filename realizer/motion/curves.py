"""Curves over time, for blending and for idle movement."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

RATE = 30
"""Frames a second at which motion is made. Other rates are resampled from it."""

_PARTIALS = ((0.5, 1.0), (0.3, 1.618), (0.2, 0.414))
"""Amplitudes, and ratios of frequency that are far from any simple fraction."""
_GOLDEN_ANGLE = 2.4
_WIND_UP_SECONDS, _REBOUND_SECONDS = 0.45, 0.5
_WIND_UP_SHARE = 0.6
"""Of a pulse's swing, how much lies behind the place from which it sets off."""


class Move(NamedTuple):
    """A change from whatever value there is at `start` to this one at `end`."""

    start: float
    end: float
    value: ArrayLike


class Pulse(NamedTuple):
    """A quick swing from `start` to `peak`, with a wind-up before it and a rebound after it."""

    start: float
    peak: float
    swing: ArrayLike


def ease(share: np.ndarray) -> np.ndarray:
    """From 0 to 1 with minimum jerk, as a hand moves."""
    u = np.clip(share, 0.0, 1.0)
    return u**3 * (10 - 15 * u + 6 * u**2)


def ramp(times: np.ndarray, start: float, end: float) -> np.ndarray:
    """0 up to `start`, and 1 from `end`."""
    return ease((times - start) / max(end - start, 1e-6))


def plateau(times: np.ndarray, start: float, ready: float, relax: float, end: float) -> np.ndarray:
    """1 from `ready` to `relax`, and 0 outside `start` to `end`, which is infinite for a shift."""
    return ramp(times, start, ready) * (1 - ramp(times, relax, end) if np.isfinite(end) else 1)


def plateau_frames(times: np.ndarray, envelope: Sequence[float]) -> tuple[slice, np.ndarray]:
    """The frames from an envelope's start to its end, and its `plateau` in those frames alone."""
    frames = frames_within(times, envelope[0], envelope[-1])
    return frames, plateau(times[frames], *envelope)


def any_plateau(times: np.ndarray, envelopes: Iterable[tuple[float, float, float, float]]) -> np.ndarray:
    """1 wherever one of the plateaus is, and 0 where none is."""
    outside = np.ones(len(times))
    for envelope in envelopes:
        frames, share = plateau_frames(times, envelope)
        outside[frames] *= 1 - share
    return 1 - outside


def glide(times: np.ndarray, first: np.ndarray, moves: Sequence[Move]) -> np.ndarray:
    """(T, n) values that begin as `first` and make each move in turn. A move may begin before the last has ended."""
    values = np.tile(first, (len(times), 1)).astype(float)
    overruled_at = np.minimum.accumulate([math.inf, *(move.end for move in reversed(moves))])[-2::-1]
    for move, until in zip(moves, overruled_at, strict=True):
        frames = frames_within(times, move.start, until)
        values[frames] += (np.asarray(move.value) - values[frames]) * ramp(times[frames], move.start, move.end)[:, None]
    return values


def through(times: np.ndarray, knots: ArrayLike, levels: np.ndarray) -> np.ndarray:
    """(T, n) a curve that turns at each of (K, n) levels, as a pendulum does."""
    order = np.arange(len(levels))
    position = np.interp(times, np.maximum.accumulate(knots), order)
    eased = np.floor(position) + (1 - np.cos(np.pi * (position % 1))) / 2
    return np.stack([np.interp(eased, order, column) for column in levels.T], axis=1)


def pulsed(times: np.ndarray, pulses: Sequence[Pulse], width: int) -> np.ndarray:
    """(T, width) zero but for the pulses, which come in order. One's rebound is the wind-up of a near successor."""
    knots: list[float] = []
    levels: list[np.ndarray] = []
    for number, pulse in enumerate(pulses):
        swing = np.asarray(pulse.swing)
        if not number or pulse.start - pulses[number - 1].peak > _WIND_UP_SECONDS + _REBOUND_SECONDS:
            knots += [*(peak + _REBOUND_SECONDS for peak in knots[-1:]), pulse.start - _WIND_UP_SECONDS]
            levels += [np.zeros(width)] * (len(knots) - len(levels))
        knots += [pulse.start, pulse.peak]
        levels += [-_WIND_UP_SHARE * swing, (1 - _WIND_UP_SHARE) * swing]
    if not knots:
        return np.zeros((len(times), width))
    return through(times, [*knots, knots[-1] + _REBOUND_SECONDS], np.array([*levels, np.zeros(width)]))


def frames_within(times: np.ndarray, start: float, end: float) -> slice:
    return slice(int(np.searchsorted(times, start - 1e-6)), int(np.searchsorted(times, end + 1e-6)))


def spans_where(chosen: np.ndarray, margin: int) -> list[slice]:
    """The stretches of frames that are chosen or within `margin` frames of one that is."""
    near = np.convolve(chosen, np.ones(2 * margin + 1))[margin : margin + len(chosen)] > 0
    edges = np.flatnonzero(np.diff(near, prepend=False, append=False))
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2)]


def drift(times: np.ndarray, hertz: float, seed: int) -> np.ndarray:
    """A wave between -1 and 1 that does not seem to repeat."""
    phases = 2 * np.pi * hertz * times + _GOLDEN_ANGLE * seed
    return np.sum([share * np.sin(ratio * phases) for share, ratio in _PARTIALS], axis=0)


def smoothed(values: np.ndarray, seconds: float) -> np.ndarray:
    """A Gaussian blur along time, with this standard deviation."""
    kernel = gaussian_kernel(seconds, RATE)
    radius = len(kernel) // 2
    padded = np.pad(values, [(radius, radius)] + [(0, 0)] * (values.ndim - 1), mode="reflect", reflect_type="odd")
    return np.lib.stride_tricks.sliding_window_view(padded, len(kernel), axis=0) @ kernel


def gaussian_kernel(seconds: float, rate: int) -> np.ndarray:
    """With this standard deviation, and three of them to each side. It adds up to 1."""
    radius = round(3 * seconds * rate)
    kernel = np.exp(-0.5 * (np.arange(-radius, radius + 1) / (seconds * rate)) ** 2)
    return kernel / kernel.sum()
