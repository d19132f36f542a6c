"""What subtitles and the picture share: rounded plates, and laying one image over a frame."""

import numpy as np
from PIL import Image, ImageDraw

Color = tuple[int, int, int] | tuple[int, int, int, int]


def rounded(size: tuple[int, int], radius: float, color: Color, outline: float = 0.0) -> Image.Image:
    """A smooth rounded rectangle; filled, unless `outline` gives a line's width."""
    zoom = 3
    image = Image.new("RGBA", (size[0] * zoom, size[1] * zoom), (*color[:3], 0))
    corners = (0, 0, image.width - 1, image.height - 1)
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle(corners, radius * zoom, None if outline else color, color, round(outline * zoom))
    return image.reduce(zoom)


def paste(frame: np.ndarray, image: Image.Image, x: int, y: int) -> None:
    """Lay an RGBA image on the frame, with its top left corner there."""
    left, top = max(0, x), max(0, y)
    region = frame[top : y + image.height, left : x + image.width]
    under = Image.fromarray(region)
    under.paste(image, (x - left, y - top), image)
    region[:] = under
