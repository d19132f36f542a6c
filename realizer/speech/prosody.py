"""What the sound says about delivery: how much each word is stressed, and how open the mouth is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bml_support.audio import resample
from realizer.speech.phonemes import PRIMARY_STRESS, snapped, within
from realizer.speech.text import Token
from realizer.speech.utterance import MOUTH_RATE, Phoneme, Utterance, Word

PAUSE_SECONDS = 0.25
"""The shortest gap between words that counts as silence."""

_RATE = 8000
_WINDOW = 320
"""Samples at that rate."""
_FRAMES_AT_ONCE = 2000
_PITCH_HZ = (65, 400)
_BANDS_HZ = {"level": (80, 4000), "sonority": (300, 2500), "openness": (600, 1400)}
_HARMONICS_HZ = 1500
"""Above this, the harmonics say little about the pitch."""
_NOISE_FLOOR = 0.03
"""Of the loud vowels' amplitude."""
_AUDIBLE = 0.02
"""Of a word's greatest amplitude."""
_LONGEST_CLOSURE_SECONDS = 0.12
"""A longer silence at the edge of a word is no part of a consonant."""
_VOWEL_SEARCH_SECONDS = 0.06
_BEFORE_PEAK_SECONDS, _AFTER_PEAK_SECONDS = 0.03, 0.04
"""The part of a stressed vowel in which its loudness and pitch are measured."""
_MOST_EMPHASIS = 1.5
"""How many times clear emphasis any one cue may count for."""
_EMPHATIC_DECIBELS, _EMPHATIC_SEMITONES, _EMPHATIC_DOUBLINGS = 6, 4, 0.7
"""How much louder, higher or longer than usual a clearly emphasized word is."""
_STRESSED, _UNSTRESSED = (0.5, 0.35), (0.2, 0.2)
"""A word's usual prominence, and what clear emphasis adds."""
_SHUT_LOUDNESS = 0.2
"""Of the most open vowels' loudness, which is the cube root of their amplitude."""


@dataclass(frozen=True)
class TimedToken:
    token: Token
    start: float
    end: float
    vowel: float
    """About when its stressed vowel sounds."""
    symbols: str = ""
    """Its pronunciation, with stress marks."""
    phonemes: tuple[Phoneme, ...] = ()


@dataclass(frozen=True, eq=False)
class Contours:
    """Measures of a sound, `MOUTH_RATE` a second."""

    level: np.ndarray
    """Amplitude."""
    sonority: np.ndarray
    """Amplitude where vowels are strong and consonants weak."""
    openness: np.ndarray
    """Amplitude where the first formant lies when the jaw is low."""
    semitones: np.ndarray
    """Pitch, which means something in vowels only."""

    @classmethod
    def from_samples(cls, samples: np.ndarray, rate: int) -> "Contours":
        padded = np.pad(resample(samples, rate, _RATE), _WINDOW // 2)
        windows = sliding_window_view(padded, _WINDOW)[:: _RATE // MOUTH_RATE]
        blocks = [_measure(windows[start:][:_FRAMES_AT_ONCE]) for start in range(0, len(windows), _FRAMES_AT_ONCE)]
        return cls(*np.concatenate(blocks, axis=1))

    @property
    def decibels(self) -> np.ndarray:
        """Of the sonority, with a floor under which it does not follow the noise."""
        return 20 * np.log10(self.sonority + _NOISE_FLOOR * np.percentile(self.sonority, 95) + 1e-9)

    def frames(self, start: float, end: float) -> slice:
        """At least one frame."""
        first = min(max(round(start * MOUTH_RATE), 0), len(self.level) - 1)
        return slice(first, max(round(end * MOUTH_RATE), first + 1))


def deliver(
    samples: np.ndarray,
    rate: int,
    timed: Sequence[TimedToken],
    notices: Sequence[str],
    voiced: Sequence[tuple[float, float]] | None = None,
    phoneme_lag: float = 0.0,
) -> Utterance:
    """Complete an utterance from its sound and word times. By default, it is voiced where its words are."""
    contours = Contours.from_samples(samples, rate)
    timed = [_trimmed(word, contours) for word in timed]
    peaks = [_vowel_peak(word, contours) for word in timed]
    words = tuple(
        Word(
            text=word.token.text,
            offset=word.token.offset,
            start=_rounded(word.start),
            end=_rounded(word.end),
            stress=_rounded(peak),
            prominence=_rounded(weight),
        )
        for word, peak, weight in zip(timed, peaks, _prominences(timed, peaks, contours), strict=True)
    )
    spans = tuple(_spans(words) if voiced is None else voiced)
    phonemes = [phoneme for word in timed for phoneme in within(word.phonemes, word.start, word.end)]
    phonemes = snapped(phonemes, contours.decibels, phoneme_lag)
    return Utterance(
        samples=samples,
        rate=rate,
        words=words,
        mouth=_mouth(contours, spans),
        voiced=spans,
        notices=tuple(notices),
        phonemes=tuple(phonemes),
    )


def _rounded(value: float) -> float:
    return round(float(value), 3)


def _measure(windows: np.ndarray) -> np.ndarray:
    size = 2 * _WINDOW
    power = np.abs(np.fft.rfft(windows * np.hanning(_WINDOW), size)) ** 2
    hertz = np.fft.rfftfreq(size, 1 / _RATE)
    bands = _BANDS_HZ.values()
    amplitudes = [np.sqrt(power[:, (hertz >= low) & (hertz <= high)].sum(axis=1)) for low, high in bands]
    # Flattening the spectrum keeps a strong formant from passing for the pitch.
    correlation = np.fft.irfft(np.sqrt(power) * (hertz < _HARMONICS_HZ))
    shortest, longest = _RATE // _PITCH_HZ[1], _RATE // _PITCH_HZ[0]
    period = shortest + correlation[:, shortest:longest].argmax(axis=1)
    return np.array([*amplitudes, 12 * np.log2(_RATE / period)])


def _trimmed(word: TimedToken, contours: Contours) -> TimedToken:
    """Without the silence that a voice puts at the edge of a word next to a pause."""
    frames = contours.frames(word.start, word.end)
    level = contours.level[frames]
    audible = (frames.start + np.flatnonzero(level >= _AUDIBLE * level.max())) / MOUTH_RATE
    start = audible[0] if audible[0] - word.start > _LONGEST_CLOSURE_SECONDS else word.start
    end = audible[-1] if word.end - audible[-1] > _LONGEST_CLOSURE_SECONDS else word.end
    return replace(word, start=start, end=max(start, end))


def _vowel_peak(word: TimedToken, contours: Contours) -> float:
    frames = contours.frames(word.start, word.end)
    sonority = contours.sonority[frames]
    times = (frames.start + np.arange(len(sonority))) / MOUTH_RATE
    peak = times[np.argmax(sonority * np.exp(-0.5 * ((times - word.vowel) / _VOWEL_SEARCH_SECONDS) ** 2))]
    return float(np.clip(peak, word.start, word.end))


def _prominences(words: Sequence[TimedToken], peaks: Sequence[float], contours: Contours) -> np.ndarray:
    """Loudness, pitch and length against the speaker's own usual, on top of whether the word carries stress."""
    said = np.array([bool(word.symbols) and word.end > word.start for word in words], dtype=bool)
    if not said.any():
        return np.zeros(len(words))
    stressed = said & np.array([PRIMARY_STRESS in word.symbols for word in words])
    cues = np.zeros((len(words), 3))
    for index in np.flatnonzero(said).tolist():
        word, peak = words[index], peaks[index]
        near = contours.frames(peak - _BEFORE_PEAK_SECONDS, peak + _AFTER_PEAK_SECONDS)
        cues[index] = (
            20 * np.log10(contours.sonority[near].mean() + 1e-6) / _EMPHATIC_DECIBELS,
            np.median(contours.semitones[near]) / _EMPHATIC_SEMITONES,
            np.log2((word.end - word.start) / (len(word.symbols) + 2)) / _EMPHATIC_DOUBLINGS,
        )
    ordinary = np.median(cues[stressed if stressed.any() else said], axis=0)
    emphasis = np.clip(cues - ordinary, -_MOST_EMPHASIS, _MOST_EMPHASIS).mean(axis=1)
    usual, added = np.where(stressed[:, None], _STRESSED, _UNSTRESSED).T
    return said * np.clip(usual + added * emphasis, 0, 1)


def _spans(words: Sequence[Word]) -> list[tuple[float, float]]:
    spans: list[tuple[float, float]] = []
    for word in words:
        if spans and word.start - spans[-1][1] < PAUSE_SECONDS:
            spans[-1] = (spans[-1][0], word.end)
        elif word.end > word.start:
            spans.append((word.start, word.end))
    return spans


def _mouth(contours: Contours, spans: Sequence[tuple[float, float]]) -> np.ndarray:
    speaking = np.zeros(len(contours.openness), dtype=bool)
    for span in spans:
        speaking[contours.frames(*span)] = True
    if not speaking.any():
        return np.zeros(len(speaking), dtype=np.float32)
    widest = np.percentile(contours.openness[speaking], 97) + 1e-9
    opening = speaking * np.clip((np.cbrt(contours.openness / widest) - _SHUT_LOUDNESS) / (1 - _SHUT_LOUDNESS), 0, 1)
    # A jaw has mass: it follows syllables, not pitch periods.
    kernel = np.hanning(11)
    smooth = np.convolve(np.pad(opening, len(kernel) // 2), kernel / kernel.sum(), mode="valid")
    return np.clip(smooth, 0, 1).astype(np.float32)
