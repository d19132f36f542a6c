"""Pointing at a screen: where it stands, and how a finger points things out on it."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bml_support.errors import InputError
from planner.forms.manner import Depiction, hands_in
from planner.scene import Thing
from planner.scene.graphics import Element
from planner.scene.measure.curves import resampled, significance
from schemas import Screen
from schemas.pointing import pointing_form

SIDES = {"left": -1, "right": 1}
"""The sign of x on each of the audience's sides."""
_NEAR_X, _NEAR_Z, _TURN_DEGREES = 55.0, 0.0, 12.0
"""The near edge leaves room for the arm, and the screen is turned a little towards the speaker."""
_WIDEST, _TALLEST, _MIDDLE_Y = 140.0, 100.0, 0.0
_LEAST_EDGE, _FURTHEST = 5.0, 1000.0
_REGION_SHARE = 0.1
"""A thing whose box covers this share of the picture is a region, if it is not one compact shape."""
_ROW_WIDTH = 0.2
"""Things are in a row if they stray across it by less than this share of its length."""
_MOST_STOPS = 3
_COURSE_TOLERANCE, _MOST_BENDS = 0.03, 7
"""A finger follows a line's bends that are larger than this share of the picture."""

Places = NDArray[np.float64]
"""Rows of shares of the picture's width and height."""


def parse_screen(text: str) -> Screen | str:
    """Read `left`, `right`, or the top left and bottom right corners as `X0,Y0,Z0,X1,Y1,Z1`."""
    if text.strip().lower() in SIDES:
        return text.strip().lower()
    try:
        x0, y0, z0, x1, y1, z1 = map(float, text.replace(",", " ").split())
    except ValueError:
        raise InputError(f'the screen cannot be "{text}"; use left, right or X0,Y0,Z0,X1,Y1,Z1') from None
    if not all(abs(number) <= _FURTHEST for number in (x0, y0, z0, x1, y1, z1)):
        raise InputError(f'the screen "{text}" must be in centimetres, and within {_FURTHEST:.0f} of the speaker')
    if y0 - y1 < _LEAST_EDGE or math.hypot(x1 - x0, z1 - z0) < _LEAST_EDGE or x1 < x0:
        raise InputError(
            f'the screen "{text}" needs its top left corner, then its bottom right one, in centimetres; '
            "x grows to the audience's right, and y upwards"
        )
    return Screen((x0, y0, z0), (x1, y1, z1))


def screen_for(screen: Screen | str, size: tuple[int, int]) -> Screen:
    """A screen on a side takes the proportions of a picture of this size."""
    if isinstance(screen, Screen):
        return screen
    scale, turn = min(_WIDEST / size[0], _TALLEST / size[1]), math.radians(_TURN_DEGREES)
    width, height = max(scale * size[0], _LEAST_EDGE), max(scale * size[1], _LEAST_EDGE)
    near = SIDES[screen] * _NEAR_X, _NEAR_Z
    far = SIDES[screen] * round(_NEAR_X + width * math.cos(turn), 1), round(_NEAR_Z + width * math.sin(turn), 1)
    (x0, z0), (x1, z1) = sorted([near, far])
    return Screen((x0, round(_MIDDLE_Y + height / 2, 1), z0), (x1, round(_MIDDLE_Y - height / 2, 1), z1))


def point_out(things: Sequence[Thing], screen: Screen, outline: bool = False) -> Depiction:
    """A finger points at a thing, follows a line or a row, and circles a region. `outline` asks for a thing's shape."""
    note, paths = _paths(things, outline)
    places = [[_rounded(screen.place_of(across, down)) for across, down in path.tolist()] for path in paths]
    form = pointing_form(places, smooth=note == "circles it")
    return Depiction(None, form, f"{hands_in(form)} {note} on the screen").of(things)


def _paths(things: Sequence[Thing], outline: bool) -> tuple[str, list[Places]]:
    first = things[0]
    extent = np.array(first.mask.shape[::-1])
    if len(things) == 1 and isinstance(first, Element) and first.path is not None:
        return "follows it", [_simplified(first.path / extent)]
    if len(things) == 1 and outline:
        return "goes round it", [_simplified(_border(first) / extent)]
    rows, columns = np.nonzero(np.any([thing.mask for thing in things], axis=0))
    corners = np.array([(columns.min(), rows.min()), (columns.max(), rows.max())]) / extent
    (width, height), middle = corners[1] - corners[0], corners.mean(axis=0)
    kind = first.kind if isinstance(first, Element) else None
    if len(things) == 1 and kind == "text" and width > 0.3:
        return "follows it", [middle + np.array([(-0.4 * width, 0), (0.4 * width, 0)])]
    if len(things) == 1 and (width * height < _REGION_SHARE or kind not in (None, "dots", "panel", "photo", "legend")):
        return "points at it", [_heart(first)[None] / extent]
    if len(things) > 1 and width * height > _REGION_SHARE / 4:
        hearts = np.array([_heart(thing) for thing in things]) / extent
        along = hearts[np.argsort(hearts[:, int(np.ptp(hearts[:, 1]) > np.ptp(hearts[:, 0]))])]
        spread = np.linalg.svd(hearts - hearts.mean(axis=0), compute_uv=False)
        if kind in ("bar", "segment") or spread[1] < _ROW_WIDTH * spread[0]:
            if len(things) <= _MOST_STOPS and np.ptp(hearts, axis=0).max() > _REGION_SHARE * 2:
                return "points at each", list(along[:, None])
            return "follows the row", [_simplified(along)]
    turns = np.linspace(0, 2 * np.pi, 9)
    ring = np.column_stack([-np.cos(turns) * max(width, 0.1), -np.sin(turns) * max(height, 0.1)])
    return "circles it", [(middle + 0.45 * ring).clip(0, 1)]


def _heart(thing: Thing) -> NDArray[np.float64]:
    """Its middle, or the nearest place well inside it if the middle is a hole, as a ring's is."""
    from scipy.ndimage import distance_transform_edt

    rows, columns = np.nonzero(thing.mask)
    top, left = rows.min(), columns.min()
    depths = distance_transform_edt(np.pad(thing.mask[top : rows.max() + 1, left : columns.max() + 1], 1))
    inner = np.argwhere(depths >= depths.max() / 2)[:, ::-1] + (left - 0.5, top - 0.5)
    return inner[np.linalg.norm(inner - (columns.mean(), rows.mean()), axis=1).argmin()]


def _border(thing: Thing) -> NDArray[np.float64]:
    import cv2

    borders, _ = cv2.findContours(thing.mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    border = max(borders, key=len)[::-1, 0].astype(float)
    return resampled(np.vstack([border, border[:1]]), 100)


def _simplified(path: Places) -> Places:
    """Its ends and its largest bends."""
    tolerance = _COURSE_TOLERANCE * np.ptp(path, axis=0).max()
    ranks = significance(path, tolerance)
    return path[sorted(index for index in np.argsort(-ranks)[: _MOST_BENDS + 2] if ranks[index] > 0)]


def _rounded(place: tuple[float, float, float]) -> tuple[float, float, float]:
    return round(place[0], 1), round(place[1], 1), round(place[2], 1)
