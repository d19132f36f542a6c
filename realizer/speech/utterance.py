"""A speech behaviour as sound, with the time of every word."""

from dataclasses import dataclass

import numpy as np

MOUTH_RATE = 100
"""Samples a second of `Utterance.mouth`."""


@dataclass(frozen=True)
class Word:
    """A word as typed. Times are seconds from the utterance's start."""

    text: str
    """Without the punctuation around it."""
    offset: int
    """Index of its first character in the speech's text."""
    start: float
    end: float
    stress: float
    """The time of its stressed vowel."""
    prominence: float
    """How much the voice stresses it: 0 (not at all) to 1, and 0.5 for an ordinary content word."""


@dataclass(frozen=True, eq=False)
class Utterance:
    samples: np.ndarray
    """Mono float32."""
    rate: int
    words: tuple[Word, ...]
    mouth: np.ndarray
    """How far the jaw is open, from 0 to 1."""
    voiced: tuple[tuple[float, float], ...]
    """The spans in which someone speaks."""
    notices: tuple[str, ...] = ()
    """What the user should know, such as a transcript that does not match the recording."""

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def word_at(self, offset: int) -> Word | None:
        """The word that a mark at this place in the text stands before or in."""
        return next((word for word in self.words if offset < word.offset + len(word.text)), None)

    def time_at(self, offset: int) -> float:
        """The time of a mark: its word's onset, or the end of the word that it follows at once or that is last."""
        if ended := next((word for word in self.words if offset == word.offset + len(word.text)), None):
            return ended.end
        word = self.word_at(offset)
        return word.start if word else self.words[-1].end if self.words else 0.0
