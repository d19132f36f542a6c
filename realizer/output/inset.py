"""The picture that the listener cannot see, as a captioned card laid over a corner of the video."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from bml_support.font import font
from realizer.output.camera import Window
from realizer.output.overlay import paste, rounded
from realizer.output.pictures import Look, Slide, drawn, fitted_size, looks_at

CAPTION = "What the speaker has in mind"
_PLATE, _LETTERS = (12, 15, 23, 215), (176, 185, 202)


class Inset:
    def __init__(self, slides: list[Slide], window: Window) -> None:
        self._slides, self._window = slides, window
        self._card = lru_cache(2)(self._make_card)

    def draw(self, frame: np.ndarray, time: float) -> None:
        before, after, share = looks_at(self._slides, time)
        card = self._card(after if share else before)
        if 0 < share < 1:
            card = Image.blend(self._card(before), card, share)
        paste(frame, card, round(self._window[0]), round(self._window[1]))

    def _make_card(self, look: Look) -> Image.Image:
        """As large as the window, and clear round the plate, so that any two can be blended."""
        x0, y0, x1, y1 = self._window
        card = Image.new("RGBA", (round(x1 - x0), round(y1 - y0)), (*_PLATE[:3], 0))
        if look.slide.corners is not None:
            return card
        margin = max(1, round(min(card.size) / 42))
        face = font(2 * margin)
        picture = drawn(look, fitted_size(look.slide.path, (card.width - 2 * margin, card.height - 5 * margin)))
        width = min(card.width, max(picture.width, round(face.getlength(CAPTION))) + 2 * margin)
        card.paste(rounded((width, picture.height + 5 * margin), 1.2 * margin, _PLATE))
        card.paste(picture, ((width - picture.width) // 2, margin))
        ImageDraw.Draw(card).text((width / 2, picture.height + 3.6 * margin), CAPTION, _LETTERS, face, anchor="ms")
        return card
