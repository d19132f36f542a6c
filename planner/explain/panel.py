"""Titled panels to draw on in a picture's or a plan's own coordinates, and a sheet of them."""

import textwrap
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance

from bml_support.font import font
from planner.scene.measure.curves import Points
from planner.scene.thing import Mask

WIDTH, COLUMNS, MARGIN, CAPTION = 480, 3, 14, 44
"""Pixels of the finished sheet."""
OVERSAMPLING = 2
"""Pillow does not smooth lines, so they are drawn larger."""
PAPER, GREY = "#ffffff", "#e1e4ea"
SIDE_COLOURS = {"RIGHT": "#ff6b57", "LEFT": "#4da3ff"}


class Panel:
    def __init__(self, image: Image.Image, view: Points, title: str) -> None:
        """`view` has the top left and bottom right of what the image shows."""
        self.image, self.title = image, title
        self._origin, self._scale = view[0], np.array(image.size) / (view[1] - view[0])
        self._draw = ImageDraw.Draw(image)
        self._labels: list[tuple[Points, str, str, bool]] = []

    @classmethod
    def over(cls, picture: Image.Image, size: Sequence[int], title: str) -> "Panel":
        """A dimmed picture, addressed as if it had that size."""
        view = np.array([(0, 0), size], float)
        return cls(ImageEnhance.Brightness(picture.resize(_pixels(view))).enhance(0.7), view, title)

    @classmethod
    def blank(cls, view: Points, title: str) -> "Panel":
        return cls(Image.new("RGB", _pixels(view), "#f6f7f9"), view, title)

    def line(self, points: Points, colour: str, width: float = 2.5) -> None:
        self._draw.line(self._at(points).ravel().tolist(), colour, round(width * OVERSAMPLING), joint="curve")

    def area(self, polygon: Points, colour: str) -> None:
        self._draw.polygon(self._at(polygon).ravel().tolist(), colour)

    def dot(self, point: Points, colour: str, radius: float = 4) -> None:
        self._draw.circle(self._at(point).tolist(), radius * OVERSAMPLING, colour)

    def tint(self, mask: Mask, colour: str) -> None:
        self.image.paste(colour, mask=Image.fromarray(mask * np.uint8(150)).resize(self.image.size))

    def label(self, point: Points, text: str, colour: str, leftwards: bool = False) -> None:
        """Just above a point. Labels are drawn last, so that no line crosses them."""
        self._labels.append((self._at(point), text, colour, leftwards))

    def finished(self) -> Image.Image:
        face, pad = font(13 * OVERSAMPLING), 3 * OVERSAMPLING
        for point, text, colour, leftwards in self._labels:
            size = np.array([face.getlength(text), face.size]) + 2 * pad
            corner = np.maximum(np.minimum(point - size * (leftwards, 1) - (0, pad), self.image.size - size), 0)
            self._draw.rounded_rectangle([*corner, *(corner + size)], pad, colour)
            self._draw.text(tuple(corner + size / 2), text, "black", face, anchor="mm")
        return self.image.reduce(OVERSAMPLING)

    def _at(self, points: Points) -> Points:
        return (points - self._origin) * self._scale


def sheet(*sections: Sequence[Panel]) -> Image.Image:
    """Each section begins a new row."""
    rows = [panels[start : start + COLUMNS] for panels in sections for start in range(0, len(panels), COLUMNS)]
    heights = [CAPTION + row[0].image.height // OVERSAMPLING + MARGIN for row in rows]
    page = Image.new("RGB", (MARGIN + max(map(len, rows)) * (WIDTH + MARGIN), sum(heights)), PAPER)
    draw = ImageDraw.Draw(page)
    for index, row in enumerate(rows):
        for column, panel in enumerate(row):
            x, y = MARGIN + column * (WIDTH + MARGIN), sum(heights[:index]) + CAPTION
            title = "\n".join(textwrap.wrap(panel.title, 66, max_lines=2, placeholder=" …"))
            draw.multiline_text((x, y - 4), title, "black", font(15), anchor="ld", spacing=0)
            page.paste(panel.finished(), (x, y))
    return page


def _pixels(view: Points) -> tuple[int, int]:
    size = view[1] - view[0]
    width, height = np.maximum(np.rint(size / size.max() * WIDTH), 1).astype(int) * OVERSAMPLING
    return int(width), int(height)
