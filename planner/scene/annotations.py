"""What the user says is in the picture: a box typed by hand, or a COCO annotation file."""

import math
import re
from dataclasses import dataclass, field

from planner.scene.thing import Box, Mask
from schemas.common.errors import InputError


@dataclass(frozen=True, eq=False)
class Annotation:
    noun: str
    box: Box
    mask: Mask | None = field(default=None, repr=False)
    """Over the working picture. Without one, the thing is cut out of its box."""


def as_noun(label: str) -> str:
    """`Traffic_Light` and `traffic light` are the same noun."""
    return " ".join(label.replace("_", " ").lower().split())


def parse_box(text: str) -> Annotation:
    """Read `NOUN=X0,Y0,X1,Y1`: two opposite corners, in pixels of the upright picture."""
    label, _, corners = text.rpartition("=")
    try:
        x0, y0, x1, y1 = (float(number) for number in re.split(r"[,\s]+", corners.strip(" ()[]")))
    except ValueError:
        x0 = y0 = x1 = y1 = math.nan
    if not as_noun(label) or not math.isfinite(x0 + y0 + x1 + y1):
        raise InputError(f'the box "{text}" is not of the form NOUN=X0,Y0,X1,Y1, such as roof=112,40,388,190')
    if x1 <= x0 or y1 <= y0:
        raise InputError(
            f'the box "{text}" needs its top left corner, then its bottom right one (not width and height)'
        )
    return Annotation(as_noun(label), (x0, y0, x1, y1))
