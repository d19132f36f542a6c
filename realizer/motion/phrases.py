"""The speech as the body follows it: phrases, and the accents within them."""

import math
import random
from bisect import bisect
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from realizer.speech.utterance import Word

_PAUSE_SECONDS = 0.2
"""A silence this long ends a phrase, even where the text has no comma."""
_LONGEST_SECONDS = 3.0
_PULL_TO_MIDDLE = 4
"""The prominence that a break would lose by lying a whole run's length from the middle of that run."""
_STRONG_PERCENTILE, _LEAST_STRONG = 92, 0.5
"""Voices differ in their range, so prominence is measured against a speech's own strong words."""
_ACCENT_PROMINENCE = 0.22
_ACCENT_SPACING_SECONDS = 0.36
"""Of two stressed syllables that are closer than this, the body follows only the stronger."""


@dataclass(frozen=True, eq=False)
class Phrase:
    """Words that are said in one go."""

    words: tuple[Word, ...]
    """Their prominence is 1 for the speech's strongest words."""
    accents: tuple[Word, ...]
    """The words that stand out, in order."""
    seed: str
    """The same speech always makes the same choices, and no two phrases of a talk make the same."""
    sentence: str
    """The seed of its sentence's first phrase."""

    @property
    def start(self) -> float:
        return self.words[0].start

    @property
    def end(self) -> float:
        return self.words[-1].end

    @property
    def ends_sentence(self) -> bool:
        return self.words[-1].pause in (".", "?", "!")

    @property
    def asks(self) -> bool:
        return self.words[-1].pause == "?"

    @property
    def emphasis(self) -> float:
        """From 0 to 1: the prominence of its strongest word, or 1 for an exclamation."""
        return 1.0 if self.words[-1].pause == "!" else max(word.prominence for word in self.words)

    def choices(self, purpose: str) -> random.Random:
        return random.Random(f"{purpose} {self.seed}")


def find_phrases(words: list[Word], clock: float) -> list[Phrase]:
    """`clock` is the conversation's, so that a sentence which is said twice is not acted twice alike."""
    if not words:
        return []
    strong = max(float(np.percentile([word.prominence for word in words], _STRONG_PERCENTILE)), _LEAST_STRONG)
    words = [replace(word, prominence=min(word.prominence / strong, 1.0)) for word in words]
    groups: list[list[Word]] = []
    for word in words:
        if not groups or groups[-1][-1].pause or word.start - groups[-1][-1].end > _PAUSE_SECONDS:
            groups.append([])
        groups[-1].append(word)
    parts = [part for group in groups for part in _split(group)]
    accents = _accents(words)
    phrases: list[Phrase] = []
    for number, part in enumerate(parts):
        seed = f"{round(clock)} {number} {' '.join(word.text for word in part)}"
        phrase = Phrase(
            words=tuple(part),
            accents=tuple(word for word in part if word in accents),
            seed=seed,
            sentence=phrases[-1].sentence if phrases and not phrases[-1].ends_sentence else seed,
        )
        phrases.append(phrase)
    return phrases


def _split(words: list[Word]) -> list[list[Word]]:
    """Break a long run of words near its middle, where a strong word is followed by a weak one."""
    start, end = words[0].start, words[-1].end
    if end - start <= _LONGEST_SECONDS or len(words) < 2:
        return [words]
    scores = [
        last.prominence - word.prominence - _PULL_TO_MIDDLE * abs((word.start - start) / (end - start) - 0.5)
        for last, word in pairwise(words)
    ]
    index = 1 + scores.index(max(scores))
    return [*_split(words[:index]), *_split(words[index:])]


def _accents(words: list[Word]) -> set[Word]:
    chosen, times = set(), [-math.inf, math.inf]
    for word in sorted(words, key=lambda word: -word.prominence):
        index = bisect(times, word.stress)
        room = min(word.stress - times[index - 1], times[index] - word.stress)
        if room >= _ACCENT_SPACING_SECONDS and word.prominence >= _ACCENT_PROMINENCE:
            chosen.add(word)
            times.insert(index, word.stress)
    return chosen
