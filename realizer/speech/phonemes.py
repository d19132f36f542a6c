"""Timed phonemes from a voice's symbols, or from the letters heard in a recording."""

import unicodedata
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from realizer.speech.utterance import MOUTH_RATE, Phoneme

VOWELS = frozenset("aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻ")
PRIMARY_STRESS = "ˈ"
SILENT = frozenset(" ,.;:?!")

_LEADING = frozenset("ˈˌØ")
"""Symbols whose time belongs to the next sound: stress marks, and pinyin's empty initial."""
_SPELLINGS = {
    "a": "æɐɑ", "e": "ɛəᵻ", "i": "ɪ", "o": "ɒɔ", "u": "ʊʌ", "r": "ɹɚɜ", "t": "θðɾʔ", "s": "ʃʒz", "n": "ŋ", "g": "ɡ",
    "k": "cq", "y": "j",
}  # fmt: skip
"""Under each English letter, the sounds and letters that are taken for the same."""
_LETTER_OF = {symbol: letter for letter, symbols in _SPELLINGS.items() for symbol in symbols}
_SHORTEST_SECONDS = 0.03
_DECIBELS = {
    **dict.fromkeys(VOWELS, 0), **dict.fromkeys("lɫɹɻrjwɥ", -4), **dict.fromkeys("mɱnɲɳŋ", -12),
    **dict.fromkeys("hɦɾðvʃʒ", -12),
}  # fmt: skip
"""About how sonorous each sound is beside a vowel."""
_OBSTRUENT_DECIBELS = -24
_AUDIBLE_STEP_DECIBELS = 8
_SEARCH_SECONDS = 0.05
"""The standard deviation of a phoneme's edge about the place where it is expected."""


def is_sound(symbol: str) -> bool:
    """As opposed to a mark of stress, length or tone, a space, or punctuation."""
    return symbol not in _LEADING and unicodedata.category(symbol[0]) in ("Ll", "Lo")


def stressed_vowel(symbols: Sequence[str]) -> int:
    """The index of the last vowel with primary stress ("twenty FIVE"), or else of the first vowel."""
    vowels = [index for index, symbol in enumerate(symbols) if symbol[0] in VOWELS]
    stressed = [index for index in vowels if index and symbols[index - 1] == PRIMARY_STRESS]
    return stressed[-1] if stressed else vowels[0] if vowels else len(symbols) // 2


def from_symbols(symbols: Sequence[str], edges: Sequence[float]) -> list[Phoneme]:
    """The sounds of one word. A voice gives time to marks and spaces too, and that goes to the sounds beside them."""
    phonemes: list[Phoneme] = []
    start = edges[0]
    for symbol, end in zip(symbols, edges[1:], strict=True):
        if is_sound(symbol):
            phonemes.append(Phoneme(symbol, start, end))
        elif phonemes and symbol not in _LEADING and symbol not in SILENT:
            phonemes[-1] = replace(phonemes[-1], end=end)
        else:
            continue
        start = end
    return phonemes


def from_letters(symbols: str, letters: str, onsets: Sequence[float], end: float) -> list[Phoneme]:
    """The sounds of one word, each begun with the letter that spells it. The others share the time between."""
    sounds = [symbol for symbol in symbols if is_sound(symbol)]
    if not sounds or not letters:
        return []
    spelt = pair_up(*([_LETTER_OF.get(one, one) for one in ones] for ones in (sounds, letters)))
    known = {**{sound: onsets[letter] for sound, letter in spelt}, 0: onsets[0], len(sounds): end}
    edges = np.interp(range(len(sounds) + 1), sorted(known), [known[index] for index in sorted(known)])
    return _between(_spread(edges), sounds)


def within(phonemes: Sequence[Phoneme], start: float, end: float) -> list[Phoneme]:
    """A word's phonemes, without the silence that was trimmed off the word."""
    if not phonemes or end <= start:
        return []
    edges = np.array([start, *(one.start for one in phonemes[1:]), end])
    return _between(_spread(edges), [one.symbol for one in phonemes])


def snapped(phonemes: Sequence[Phoneme], decibels: np.ndarray, lag: float) -> list[Phoneme]:
    """Move the edges to where the sound rises or falls as the phonemes on either side say that it should.

    `decibels` is its sonority at `MOUTH_RATE`. The given times are taken to be `lag` seconds late on average,
    and the start of a voiceless stop twice that.
    """
    slopes = np.gradient(decibels) if len(decibels) > 1 else decibels
    breaks = [index for index, (a, b) in enumerate(pairwise(phonemes), 1) if b.start - a.end > 1 / MOUTH_RATE]
    moved: list[Phoneme] = []
    for first, last in pairwise([0, *breaks, len(phonemes)] if phonemes else []):
        run = phonemes[first:last]
        edges = np.array([*(one.start for one in run), run[-1].end])
        levels = [_DECIBELS.get(one.symbol[0], _OBSTRUENT_DECIBELS) for one in run]
        moves = {0: 0.0, len(run): 0.0}
        for index, step in enumerate(np.diff(levels).tolist(), 1):
            if abs(step) >= _AUDIBLE_STEP_DECIBELS:
                expected = edges[index] - lag * (2 if run[index].symbol in "ptk" else 1)
                moves[index] = _steepest(slopes, np.sign(step), expected) - edges[index]
        edges += np.interp(range(len(edges)), sorted(moves), [moves[index] for index in sorted(moves)])
        moved += _between(_spread(edges), [one.symbol for one in run])
    return moved


def _steepest(slopes: np.ndarray, direction: int, time: float) -> float:
    reach = round(3 * _SEARCH_SECONDS * MOUTH_RATE)
    frames = (round(time * MOUTH_RATE) + np.arange(-reach, reach + 1)).clip(0, len(slopes) - 1)
    scores = direction * slopes[frames] * np.exp(-0.5 * ((frames / MOUTH_RATE - time) / _SEARCH_SECONDS) ** 2)
    return frames[scores.argmax()] / MOUTH_RATE if scores.max() > 0 else time


def _spread(edges: np.ndarray) -> np.ndarray:
    """In order between the first and the last, so that every sound has a moment. Crowded edges give way equally."""
    least = min(_SHORTEST_SECONDS, (edges[-1] - edges[0]) / (len(edges) - 1)) * np.arange(len(edges))
    slack = (edges - least).clip(edges[0], max(edges[-1] - least[-1], edges[0]))
    return (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2 + least


def _between(edges: np.ndarray, symbols: Sequence[str]) -> list[Phoneme]:
    return [Phoneme(one, *span) for one, span in zip(symbols, pairwise(edges.round(3).tolist()), strict=True)]


def pair_up(first: Sequence[Hashable], second: Sequence[Hashable]) -> list[tuple[int, int]]:
    """Indices of the items that Levenshtein's alignment keeps or substitutes, in order."""
    codes: dict[Hashable, int] = {}
    a, b = (np.array([codes.setdefault(item, len(codes)) for item in items]) for items in (first, second))
    steps = np.arange(len(b) + 1)
    cost = np.tile(steps, (len(a) + 1, 1))
    for i, item in enumerate(a, start=1):
        row = np.r_[i, np.minimum(cost[i - 1, 1:] + 1, cost[i - 1, :-1] + (b != item))]
        cost[i] = np.minimum.accumulate(row - steps) + steps

    pairs, i, j = [], len(a), len(b)
    while i and j:
        if cost[i, j] == cost[i - 1, j - 1] + (a[i - 1] != b[j - 1]):
            i, j = i - 1, j - 1
            pairs.append((i, j))
        elif cost[i, j] == cost[i - 1, j] + 1:
            i -= 1
        else:
            j -= 1
    return pairs[::-1]
