"""A box of a picture, with a little of its surroundings, as a picture of its own."""

import numpy as np

from bml_support.picture import Picture
from planner.scene.boxes import Floats

GROWTH = 1.2
MAX_ELONGATION = 1.25
"""A thinner box gets more of its surroundings, since a model stretches what it reads to a square."""
MIN_PIXELS = 48


def close_up(picture: Picture, box: Floats) -> tuple[Picture, Floats]:
    """The cut-out, and its own box in the picture."""
    size = np.array(picture.pixels.shape[1::-1])
    first, last = box.reshape(2, 2) * size
    extent = GROWTH * (last - first)
    centre, reach = (first + last) / 2, np.maximum(extent, max(extent.max() / MAX_ELONGATION, MIN_PIXELS)) / 2
    x0, y0, x1, y1 = np.r_[np.maximum(centre - reach, 0), np.minimum(centre + reach, size)].astype(int).tolist()
    return Picture(picture.pixels[y0:y1, x0:x1], (x1 - x0, y1 - y0)), np.array([x0, y0, x1, y1]) / np.tile(size, 2)
