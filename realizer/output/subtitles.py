"""Subtitles: in the video, one line at a time with the word being said lit up; and as captions for a file."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, groupby, pairwise

import numpy as np
from PIL import Image, ImageDraw

from bml_support.font import font
from bml_support.plain_text import Plain
from realizer.output.overlay import paste, rounded
from realizer.output.render import TRAIL_COLOR
from realizer.performance import Performance
from realizer.schedule.timeline import Event, Timeline
from schemas.plan import Speech

_LEAD_SECONDS, _LINGER_SECONDS = 0.2, 1.2
_LINE_CHARACTERS, _WRAPPING_SLACK = 42, 8
_SAID, _UNSAID, _PLATE = (255, 255, 255), (165, 174, 192), (12, 15, 23, 205)


@dataclass(frozen=True)
class TimedWord:
    """A word with the punctuation and the space that follow it."""

    text: str
    start: float
    end: float


Caption = tuple[TimedWord, ...]
"""The words that are shown together."""


class Subtitles:
    def __init__(self, timeline: Timeline, size: tuple[int, int], centre: float) -> None:
        """`centre` is the column under which a line stands, as long as it fits."""
        self._size, self._centre = size, centre
        self._pixels = round(min(size[1] / 21, size[0] / 24))
        room = min(0.92 * size[0], 26 * self._pixels) - self._pixels
        self.phrases = _phrases(timeline, font(self._pixels).getlength, room)
        self._starts = _starts(self.phrases)

    def draw(self, frame: np.ndarray, time: float) -> None:
        index = bisect_right(self._starts, time) - 1
        if index < 0 or time > (phrase := self.phrases[index])[-1].end + _LINGER_SECONDS:
            return
        begun = sum(word.start <= time for word in phrase)
        image = _lettered(phrase, begun, time < phrase[-1].end, self._pixels)
        width, height = self._size
        x = min(self._centre - image.width / 2, width * 0.98 - image.width)
        paste(frame, image, round(x), round(height * 0.965) - image.height)


def captions(performance: Performance) -> Iterator[tuple[float, float, str]]:
    """For a subtitle file: each caption's start, end and text, in one or two lines. None overlap."""
    phrases = _phrases(performance.timeline, len, 2 * _LINE_CHARACTERS - _WRAPPING_SLACK)
    starts = [max(0.0, start) for start in _starts(phrases)]
    for phrase, (start, following) in zip(phrases, pairwise([*starts, performance.seconds]), strict=True):
        lines = ("".join(word.text for word in line).strip() for line in _split(phrase, len, _LINE_CHARACTERS, most=2))
        text, end = "\n".join(filter(None, lines)), min(following, phrase[-1].end + _LINGER_SECONDS)
        if text and end > start:
            yield start, end, text


def timestamp(seconds: float, decimal_mark: str) -> str:
    minutes, milliseconds = divmod(round(1000 * seconds), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds // 1000:02}{decimal_mark}{milliseconds % 1000:03}"


def _phrases(timeline: Timeline, measure: Callable[[str], float], room: float) -> list[Caption]:
    sentences = (sentence for event in timeline.events for sentence in _sentences(_timed_words(event)))
    return sorted((piece for s in sentences for piece in _split(s, measure, room)), key=lambda piece: piece[0].start)


def _starts(phrases: list[Caption]) -> list[float]:
    """A phrase comes up a little early, but not while the last is still being said."""
    ends = [-math.inf, *(phrase[-1].end for phrase in phrases)]
    return [max(p[0].start - _LEAD_SECONDS, min(end, p[0].start)) for p, end in zip(phrases, ends, strict=False)]


def _split(words: Caption, measure: Callable[[str], float], room: float, most: float = math.inf) -> Iterator[Caption]:
    """In pieces of about equal width, each within `room` unless that takes more than `most`."""
    widths = [measure(word.text) for word in words]
    pieces = 1 if sum(widths) <= room else min(most, math.ceil(sum(widths) / max(room / 2, room - max(widths))))
    middles = (right - width / 2 for right, width in zip(accumulate(widths), widths, strict=True))
    numbers = (int(middle * pieces / (sum(widths) + 1)) for middle in middles)
    for _, piece in groupby(zip(numbers, words, strict=True), key=lambda pair: pair[0]):
        yield tuple(word for _, word in piece)


def _timed_words(event: Event) -> list[TimedWord]:
    if not (event.utterance and event.utterance.words and isinstance(event.behavior, Speech)):
        return []
    plain, words = Plain.of(event.behavior.text), event.utterance.words
    text, offsets = plain.text, [plain.offset(word.offset) for word in words]
    # An opening quote or bracket goes with the word after it.
    cuts = [text.rfind(" ", last, offset) + 1 or offset for last, offset in pairwise(offsets)]
    return [
        TimedWord(text[begin:end], event.start + word.start, min(event.end, event.start + word.end))
        for word, (begin, end) in zip(words, pairwise([0, *cuts, len(text)]), strict=True)
        if event.start + word.start < event.end
    ]


def _sentences(words: list[TimedWord]) -> list[Caption]:
    cuts = [
        index
        for index, (last, word) in enumerate(pairwise(words), start=1)
        if last.text.rstrip(" \"'”’)").endswith((".", "!", "?")) or word.start - last.end > _LINGER_SECONDS
    ]
    return [tuple(words[begin:end]) for begin, end in pairwise([0, *cuts, len(words)]) if end > begin]


@lru_cache(maxsize=2)
def _lettered(phrase: Caption, begun: int, speaking: bool, pixels: int) -> Image.Image:
    face = font(pixels)
    lefts = list(accumulate((face.getlength(word.text) for word in phrase[:-1]), initial=0.6 * pixels))
    width = min(lefts[-1] + face.getlength(phrase[-1].text.rstrip()) + 0.6 * pixels, 28 * pixels)
    image = rounded((round(width), round(1.6 * pixels)), 0.4 * pixels, _PLATE)
    draw = ImageDraw.Draw(image)
    for index, (word, left) in enumerate(zip(phrase, lefts, strict=True)):
        color = _UNSAID if index >= begun else TRAIL_COLOR if speaking and index == begun - 1 else _SAID
        draw.text((left, 1.12 * pixels), word.text, color, face, anchor="ls")
    return image
