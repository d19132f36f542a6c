"""One line of speech at a time, with the word being said lit up."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, groupby, pairwise

import numpy as np
from PIL import Image, ImageDraw

from bml_support.font import font
from bml_support.plain_text import Plain
from realizer.output.overlay import paste, rounded
from realizer.output.render import TRAIL_COLOR
from realizer.schedule.timeline import Event, Timeline
from schemas.plan import Speech

_LEAD_SECONDS, _LINGER_SECONDS = 0.2, 1.2
_SAID, _UNSAID, _PLATE = (255, 255, 255), (165, 174, 192), (12, 15, 23, 205)


@dataclass(frozen=True)
class Token:
    """A word with the punctuation and the space that follow it."""

    text: str
    start: float
    end: float


Cue = tuple[Token, ...]


class Subtitles:
    def __init__(self, timeline: Timeline, size: tuple[int, int], centre: float) -> None:
        """`centre` is the column under which a line stands, as long as it fits."""
        self._size, self._centre = size, centre
        self._pixels = round(min(size[1] / 21, size[0] / 24))
        sentences = (sentence for event in timeline.events for sentence in _sentences(_tokens(event)))
        self.cues = sorted((cue for s in sentences for cue in self._fitted(s)), key=lambda cue: cue[0].start)
        self._starts = [cue[0].start - _LEAD_SECONDS for cue in self.cues]
        for index, (last, cue) in enumerate(pairwise(self.cues), start=1):
            self._starts[index] = max(self._starts[index], min(last[-1].end, cue[0].start))

    def draw(self, frame: np.ndarray, time: float) -> None:
        index = bisect_right(self._starts, time) - 1
        if index < 0 or time > (cue := self.cues[index])[-1].end + _LINGER_SECONDS:
            return
        begun = sum(token.start <= time for token in cue)
        image = _lettered(cue, begun, time < cue[-1].end, self._pixels)
        width, height = self._size
        x = min(self._centre - image.width / 2, width * 0.98 - image.width)
        paste(frame, image, round(x), round(height * 0.965) - image.height)

    def _fitted(self, sentence: Cue) -> Iterator[Cue]:
        """A long sentence in pieces of about equal width."""
        widths = [font(self._pixels).getlength(token.text) for token in sentence]
        room = min(0.92 * self._size[0], 26 * self._pixels) - self._pixels
        pieces = 1 if sum(widths) <= room else math.ceil(sum(widths) / max(room / 2, room - max(widths)))
        middles = (right - width / 2 for right, width in zip(accumulate(widths), widths, strict=True))
        numbers = (int(middle * pieces / (sum(widths) + 1)) for middle in middles)
        for _, piece in groupby(zip(numbers, sentence, strict=True), key=lambda pair: pair[0]):
            yield tuple(token for _, token in piece)


def _tokens(event: Event) -> list[Token]:
    if not (event.utterance and event.utterance.words and isinstance(event.behavior, Speech)):
        return []
    plain, words = Plain.of(event.behavior.text), event.utterance.words
    text, offsets = plain.text, [plain.offset(word.offset) for word in words]
    # An opening quote or bracket goes with the word after it.
    cuts = [text.rfind(" ", last, offset) + 1 or offset for last, offset in pairwise(offsets)]
    return [
        Token(text[begin:end], event.start + word.start, min(event.end, event.start + word.end))
        for word, (begin, end) in zip(words, pairwise([0, *cuts, len(text)]), strict=True)
        if event.start + word.start < event.end
    ]


def _sentences(tokens: list[Token]) -> list[Cue]:
    cuts = [
        index
        for index, (last, token) in enumerate(pairwise(tokens), start=1)
        if last.text.rstrip(" \"'”’)").endswith((".", "!", "?")) or token.start - last.end > _LINGER_SECONDS
    ]
    return [tuple(tokens[begin:end]) for begin, end in pairwise([0, *cuts, len(tokens)]) if end > begin]


@lru_cache(maxsize=2)
def _lettered(cue: Cue, begun: int, speaking: bool, pixels: int) -> Image.Image:
    face = font(pixels)
    lefts = list(accumulate((face.getlength(token.text) for token in cue[:-1]), initial=0.6 * pixels))
    width = min(lefts[-1] + face.getlength(cue[-1].text.rstrip()) + 0.6 * pixels, 28 * pixels)
    image = rounded((round(width), round(1.6 * pixels)), 0.4 * pixels, _PLATE)
    draw = ImageDraw.Draw(image)
    for index, (token, left) in enumerate(zip(cue, lefts, strict=True)):
        color = _UNSAID if index >= begun else TRAIL_COLOR if speaking and index == begun - 1 else _SAID
        draw.text((left, 1.12 * pixels), token.text, color, face, anchor="ls")
    return image
