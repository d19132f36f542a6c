"""Telling instances apart by the colour that a phrase names."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from planner.scene import Picture, Thing

_VIVID, _LIT = (0.25, 1.0), (0.15, 1.0)
_ANY_HUE = (0, 360)
_COLOURS = {
    "red": ((335, 380), (0.35, 1.0), _LIT),
    "orange": ((12, 45), (0.45, 1.0), (0.5, 1.0)),
    "yellow": ((36, 72), _VIVID, (0.45, 1.0)),
    "gold": ((36, 72), _VIVID, (0.45, 1.0)),
    "green": ((62, 180), (0.15, 1.0), _LIT),
    "blue": ((170, 260), (0.18, 1.0), _LIT),
    "turquoise": ((170, 260), (0.18, 1.0), _LIT),
    "purple": ((250, 325), (0.18, 1.0), _LIT),
    "pink": ((295, 375), (0.12, 0.75), (0.5, 1.0)),
    "brown": ((5, 50), (0.2, 1.0), (0.12, 0.75)),
    "white": (_ANY_HUE, (0.0, 0.25), (0.62, 1.0)),
    "grey": (_ANY_HUE, (0.0, 0.2), (0.25, 0.78)),
    "black": (_ANY_HUE, (0.0, 1.0), (0.0, 0.27)),
}
"""Ranges of hue in degrees, saturation and value. They overlap, as people's words do."""
_NEVER_CAST = ("red", "green", "blue", "purple", "yellow")
"""Light tints white and grey beyond recognition, but a thing without a trace of one of these is not that colour."""
_TRACE = 0.01
"""The share of a thing's pixels."""
_GREY_SPREAD = 4
"""In a black-and-white picture, a pixel's channels differ by less than this on average."""


def with_colour(things: list[Thing], named: Sequence[str], plural: bool, picture: Picture) -> list[Thing]:
    """None, if no instance has one of the named colours."""
    if not named or not things:
        return things
    shares = {thing: _share(picture.pixels[thing.mask], named) for thing in things}
    best = max(shares.values())
    in_colour = np.ptp(picture.pixels[::8, ::8], axis=2).mean() > _GREY_SPREAD
    if best < _TRACE and set(named) & set(_NEVER_CAST) and in_colour:
        return []
    return [thing for thing in things if shares[thing] >= best * (0.5 if plural else 0.85)]


def _share(pixels: np.ndarray, named: Sequence[str]) -> float:
    """The fraction of RGB pixels that have one of the colours."""
    sample = np.ascontiguousarray(pixels[None, :: len(pixels) // 4000 + 1])
    hue, saturation, value = np.asarray(Image.fromarray(sample).convert("HSV"))[0].T / 255
    found = np.zeros(len(hue), bool)
    for hues, saturations, values in map(_COLOURS.__getitem__, named):
        within = (hue * 360 - hues[0]) % 360 <= hues[1] - hues[0]
        within &= (saturations[0] <= saturation) & (saturation <= saturations[1])
        found |= within & (values[0] <= value) & (value <= values[1])
    return float(found.mean())
