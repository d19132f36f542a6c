"""One instance of a noun in a picture."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Box = tuple[float, float, float, float]
"""x0, y0, x1, y1 in pixels of the upright original picture. Rows count downwards."""

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Thing:
    noun: str
    """The noun that was asked for."""
    box: Box
    score: float
    """How certain it is, from 0 to 1. What the user annotated has 1."""
    mask: Mask = field(repr=False)
    """Rows by columns, over the whole working picture (`Picture.pixels`). Never empty."""
