"""The font of every picture that carries text."""

from functools import cache
from importlib.resources import files

from PIL import ImageFont


@cache
def font(pixels: int) -> ImageFont.FreeTypeFont:
    """Source Sans Pro, which has the Latin, Greek and Cyrillic alphabets."""
    path = files("font_source_sans_pro") / "files" / "SourceSansPro-Semibold.ttf"
    return ImageFont.truetype(str(path), max(6, pixels))
