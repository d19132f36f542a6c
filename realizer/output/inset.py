"""The picture beside the figure, with the depicted thing marked while its gesture plays."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from bml_support.errors import InputError
from bml_support.font import font
from bml_support.picture import Picture
from realizer.output.overlay import paste, rounded
from realizer.output.render import TRAIL_COLOR
from realizer.performance import Performance
from schemas.form import Form

Window = tuple[float, float, float, float]
"""x0, y0, x1, y1 in pixels."""

_FADE_SECONDS = 0.3
_DARK = (14, 17, 26)


@dataclass(frozen=True)
class Showing:
    path: Path
    form: Form
    start: float
    end: float


def find_showings(performance: Performance, notify: Callable[[str], None]) -> list[Showing]:
    """The gestures whose picture can be read, in order."""
    events = sorted(performance.timeline.events, key=lambda event: event.start)
    paths = {}
    for name in dict.fromkeys(event.form.picture for event in events if event.form and event.form.picture):
        try:
            Picture.from_file(path := performance.plan.resolve(name))
            paths[name] = path
        except InputError as error:
            notify(f"{error}; the video goes without it")
    return [
        Showing(paths[event.form.picture], event.form, event.start, event.end)
        for event in events
        if event.form and event.form.picture in paths
    ]


class Inset:
    def __init__(self, showings: list[Showing], window: Window) -> None:
        self._showings, self._window = showings, window
        self._changes = [(last.end + showing.start) / 2 for last, showing in pairwise(showings)]
        self._unit = min(window[2] - window[0], window[3] - window[1]) / 100
        # A long talk may show hundreds of pictures; only the current one is kept.
        self._plain, self._marked = lru_cache(1)(self._make_plain), lru_cache(1)(self._make_marked)

    def draw(self, frame: np.ndarray, time: float) -> None:
        showing = self._showings[bisect_right(self._changes, time)]
        card, _ = self._plain(showing.path)
        if (strength := min(time - showing.start, showing.end - time) / _FADE_SECONDS) > 0:
            card = Image.blend(card, self._marked(showing), min(1.0, strength))
        x0, y0, x1, y1 = self._window
        paste(frame, card, round((x0 + x1 - card.width) / 2), round((y0 + y1 - card.height) / 2))

    def _make_plain(self, path: Path) -> tuple[Image.Image, float]:
        """The picture with rounded corners, and its scale from the original."""
        picture = Picture.from_file(path)
        image, (width, height) = picture.as_image(), picture.size
        x0, y0, x1, y1 = self._window
        scale = min((x1 - x0) / width, (y1 - y0) / height)
        card = image.resize((max(1, round(width * scale)), max(1, round(height * scale))), Image.Resampling.LANCZOS)
        card.putalpha(rounded(card.size, 2.5 * self._unit, _DARK).getchannel("A"))
        return card, scale

    def _make_marked(self, showing: Showing) -> Image.Image:
        card, scale = self._plain(showing.path)
        if not showing.form.box:
            return card
        line = max(2, round(0.7 * self._unit))
        corners = np.sort(np.reshape(showing.form.box, (2, 2)) * scale, axis=0) + np.array([[-line], [line]])
        x0, y0, x1, y1 = corners.clip(0, card.size).round().astype(int).ravel().tolist()
        if x0 == x1 or y0 == y1:
            return card
        marked = Image.blend(card, Image.new("RGBA", card.size, _DARK), 0.5)
        marked.paste(card.crop((x0, y0, x1, y1)), (x0, y0))
        marked.alpha_composite(rounded((x1 - x0, y1 - y0), line, TRAIL_COLOR, outline=line), (x0, y0))
        if showing.form.object:
            label = _label(showing.form.object[:40], round(5 * self._unit))
            top = y0 - label.height + line if y0 >= label.height else min(y1 - line, card.height - label.height)
            marked.alpha_composite(label, (max(0, min(x0, card.width - label.width)), max(0, top)))
        marked.putalpha(card.getchannel("A"))
        return marked


def _label(text: str, pixels: int) -> Image.Image:
    face = font(pixels)
    image = rounded((round(face.getlength(text) + 0.8 * face.size), round(1.4 * face.size)), pixels / 6, TRAIL_COLOR)
    ImageDraw.Draw(image).text((0.4 * face.size, face.size), text, _DARK, face, anchor="ls")
    return image
