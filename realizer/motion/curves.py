"""Curves over time, for blending and for idle movement."""

import numpy as np

RATE = 30
"""Frames a second at which motion is made. Other rates are resampled from it."""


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


def frames_within(times: np.ndarray, start: float, end: float) -> slice:
    return slice(int(np.searchsorted(times, start - 1e-6)), int(np.searchsorted(times, end + 1e-6)))


def drift(times: np.ndarray, hertz: float, seed: int) -> np.ndarray:
    """A wave between -1 and 1 that does not seem to repeat."""
    return sum(
        (share * np.sin(2 * np.pi * hertz * ratio * times + 2.4 * seed * ratio) for share, ratio in _PARTIALS),
        start=np.zeros_like(times),
    )


def smoothed(values: np.ndarray, seconds: float) -> np.ndarray:
    """A Gaussian blur along time, with this standard deviation."""
    radius = round(3 * seconds * RATE)
    kernel = np.exp(-0.5 * (np.arange(-radius, radius + 1) / (seconds * RATE)) ** 2)
    return np.apply_along_axis(
        lambda column: np.convolve(
            np.pad(column, radius, mode="reflect", reflect_type="odd"), kernel / kernel.sum(), "valid"
        ),
        0,
        values,
    )


_PARTIALS = ((0.5, 1.0), (0.3, 1.618), (0.2, 0.414))
