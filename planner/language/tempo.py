"""Roughly when each word is said. The planner needs this only to keep gestures out of each other's way."""

import re
from bisect import bisect_right
from itertools import accumulate

SYLLABLE_SECONDS = 0.23
"""A little quicker than the default voice, so that an error leaves room to spare."""
_PAUSES = ((re.compile(r"[.!?…]\W*$"), 2.2), (re.compile(r"[,;:—–]\W*$"), 1.0))
"""In syllables."""


class Tempo:
    def __init__(self, text: str, seconds: float | None = None) -> None:
        """`seconds` is the length of a recording of it."""
        words = list(re.finditer(r"\S+", text))
        counts = [_syllables(word[0]) for word in words]
        rate = SYLLABLE_SECONDS if seconds is None else min(SYLLABLE_SECONDS, seconds / max(sum(counts), 1))
        self._offsets = [word.start() for word in words] or [0]
        self._onsets = [0.0, *(rate * count for count in accumulate(counts))]

    def word_start(self, offset: int) -> int:
        """The offset of the word, as spaces divide them, in which an offset lies."""
        return self._offsets[bisect_right(self._offsets, offset) - 1]

    def onset(self, offset: int) -> float:
        """Seconds from the first word to the word at that offset."""
        return self._onsets[bisect_right(self._offsets, offset) - 1]


def _syllables(word: str) -> float:
    letters = re.sub(r"(?<=[^aeiouyl\W])e(?=\b)|(?<=[^aeiouytdszcgh\W])e(?=[sd]\b)", "", word.lower())
    spoken = len(re.findall("[aeiouy]+", letters)) + 1.5 * sum(map(str.isdigit, word))
    pause = next((length for pattern, length in _PAUSES if pattern.search(word[-4:])), 0.0)
    return max(spoken, any(map(str.isalnum, word))) + pause
