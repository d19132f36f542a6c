"""A speech behaviour as sound, with the time of every word and phoneme."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

MOUTH_RATE = 100
"""Samples a second of `Utterance.mouth`."""
SILENCE_RATE = 22_050
"""Of a sound in which nothing is said."""

_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
"""Thai, Lao, Burmese and Khmer, in which a run of letters is a whole clause."""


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
    pause: str = ""
    """One of `.?!` after the last word of a sentence, a comma after that of a clause, or nothing."""

    def later(self, seconds: float) -> "Word":
        return replace(self, start=self.start + seconds, end=self.end + seconds, stress=self.stress + seconds)


@dataclass(frozen=True)
class Phoneme:
    """One sound. Times are seconds from the utterance's start."""

    symbol: str
    """IPA without stress or length marks, or pinyin from a voice that works in it. A diphthong is two phonemes."""
    start: float
    end: float

    def later(self, seconds: float) -> "Phoneme":
        return Phoneme(self.symbol, self.start + seconds, self.end + seconds)


@dataclass(frozen=True, eq=False)
class Utterance:
    samples: np.ndarray
    """Mono float32."""
    rate: int
    words: tuple[Word, ...]
    mouth: np.ndarray
    """How open the mouth sounds, from 0 to 1."""
    voiced: tuple[tuple[float, float], ...]
    """The spans in which someone speaks."""
    notices: tuple[str, ...] = ()
    """What the user should know, such as a transcript that does not match the recording."""
    phonemes: tuple[Phoneme, ...] = ()
    """In order. Pauses have none."""

    @classmethod
    def silence(cls, seconds: float, rate: int) -> "Utterance":
        samples, mouth = (np.zeros(round(seconds * each), dtype=np.float32) for each in (rate, MOUTH_RATE))
        return cls(samples=samples, rate=rate, words=(), mouth=mouth, voiced=())

    @classmethod
    def joined(cls, parts: Sequence["Utterance"]) -> "Utterance":
        """One after the other. They have one rate, and their words keep their offsets."""
        rate = parts[0].rate
        starts = (np.cumsum([0, *(len(part.samples) for part in parts)]) / rate).tolist()
        placed = list(zip(starts, parts, strict=False))
        mouth = np.zeros(round(starts[-1] * MOUTH_RATE), dtype=np.float32)
        for start, part in placed:
            window = mouth[round(start * MOUTH_RATE) :][: len(part.mouth)]
            window[:] = part.mouth[: len(window)]
        return cls(
            samples=np.concatenate([part.samples for part in parts]),
            rate=rate,
            words=tuple(word.later(start) for start, part in placed for word in part.words),
            mouth=mouth,
            voiced=tuple((first + start, last + start) for start, part in placed for first, last in part.voiced),
            notices=tuple(dict.fromkeys(notice for part in parts for notice in part.notices)),
            phonemes=tuple(phoneme.later(start) for start, part in placed for phoneme in part.phonemes),
        )

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def split(self, word: int) -> tuple["Utterance", "Utterance"]:
        """Cut midway between that word and the one before it."""
        time = (self.words[word - 1].end + self.words[word].start) / 2
        sample, frame = round(time * self.rate), round(time * MOUTH_RATE)
        phoneme = sum(one.start + one.end < 2 * time for one in self.phonemes)
        head = replace(
            self,
            samples=self.samples[:sample],
            words=self.words[:word],
            mouth=self.mouth[:frame],
            voiced=tuple((start, min(end, time)) for start, end in self.voiced if start < time),
            phonemes=self.phonemes[:phoneme],
        )
        tail = replace(
            self,
            samples=self.samples[sample:],
            words=tuple(one.later(-time) for one in self.words[word:]),
            mouth=self.mouth[frame:],
            voiced=tuple((max(start - time, 0), end - time) for start, end in self.voiced if end > time),
            phonemes=tuple(one.later(-time) for one in self.phonemes[phoneme:]),
        )
        return head, tail

    def word_at(self, offset: int) -> Word | None:
        """The word that a mark at this place in the text stands before or in."""
        index = bisect_right(self.words, offset, key=_end_offset)
        return self.words[index] if index < len(self.words) else None

    def time_at(self, offset: int) -> float:
        """The time of a mark: its word's onset, or the end of the word that it follows at once or that is last."""
        index = bisect_right(self.words, offset, key=_end_offset)
        if index == len(self.words):
            return self.words[-1].end if self.words else 0.0
        word = self.words[index]
        if index and _end_offset(self.words[index - 1]) == offset < word.offset:
            return self.words[index - 1].end
        if offset > word.offset and _UNSPACED.match(word.text):
            return word.start + (word.end - word.start) * (offset - word.offset) / len(word.text)
        return word.start


def _end_offset(word: Word) -> int:
    return word.offset + len(word.text)
