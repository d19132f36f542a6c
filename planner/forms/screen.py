"""Pointing at a screen: where it stands, and how a finger points things out on it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from bml_support.errors import InputError
from planner.forms.manner import Depiction, Manner, Place, hands_in
from planner.forms.pen import Run
from planner.forms.places import bounds_of
from planner.forms.sketch import Sketch
from planner.forms.stage import rounded
from planner.scene import Thing
from planner.scene.graphics import Element
from planner.scene.measure.curves import closed, resampled, simplified
from schemas import Screen
from schemas.pointing import pointing_form

SIDES = {"left": -1, "right": 1}
"""The sign of x on each of the audience's sides."""
_NEAR_X, _NEAR_Z, _TURN_DEGREES = 55.0, 0.0, 12.0
"""The near edge leaves room for the arm, and the screen is turned a little towards the speaker."""
_WIDEST, _TALLEST, _MIDDLE_Y = 140.0, 100.0, 0.0
_LEAST_EDGE, _FURTHEST = 5.0, 1000.0
_REGION_SHARE, _EDGE = 0.1, 0.02
"""A thing is a region if its box covers this share of the picture and reaches two of its edges, as the sky does."""
_LONG_TEXT, _LEAST_ROW, _LEAST_RING = 0.3, 0.15, 0.15
"""Shares of the picture's side. A finger's movement over less is too small to be seen."""
_ROW_WIDTH = 0.2
"""Things are in a row if they stray across it by less than this share of its length."""
_COURSE_TOLERANCE, _MOST_BENDS = 0.03, 7
"""A finger follows a line's bends that are larger than this share of the picture."""
_COURSE_SPAN = 50.0
"""Centimetres, of a line that is drawn in the air."""

Places = NDArray[np.float64]
"""Rows of shares of the picture's width and height."""


class _Route(NamedTuple):
    """Where a finger goes on the picture."""

    note: str
    """For the plan's comment."""
    paths: list[Places]
    smooth: bool = False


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


def point_out(things: Sequence[Thing], screen: Screen, *, outline: bool = False, brief: bool = False) -> Depiction:
    """A finger points at a thing, follows a line or a row, and circles a region.

    `outline` asks for a thing's shape. With `brief`, the finger only points, since it is soon needed elsewhere.
    """
    first, extent = things[0], np.array(things[0].mask.shape[::-1])
    course = first.path if len(things) == 1 and isinstance(first, Element) else None
    if len(things) == 1 and outline and course is None:
        route = _Route("goes round it", [_simplified(_border(first) / extent)])
    elif brief and not outline:
        route = _Route("points at it", [_heart(things[len(things) // 2])[None] / extent])
    elif course is not None:
        route = _Route("follows it", [_simplified(course / extent)])
    else:
        route = _over_one(first) if len(things) == 1 else _over_several(things)
    return _along(route, screen).of(things)


def point_at_place(place: Place, screen: Screen) -> Depiction:
    return _along(_Route("points there", [np.array([place])]), screen)


def _along(route: _Route, screen: Screen) -> Depiction:
    places = [[rounded(screen.place_of(across, down)) for across, down in path.tolist()] for path in route.paths]
    form = pointing_form(places, smooth=route.smooth)
    return Depiction(None, form, f"{hands_in(form)} {route.note} on the screen")


def _over_one(thing: Thing) -> _Route:
    low, high = bounds_of([thing])
    kind, share = thing.kind if isinstance(thing, Element) else None, np.prod(high - low)
    if kind in ("text", "note") and high[0] - low[0] > _LONG_TEXT:
        reach = np.array([0.4 * (high[0] - low[0]), 0])
        return _Route("follows it", [(low + high) / 2 + (-reach, reach)])
    is_backdrop = kind is None and (low < _EDGE).sum() + (high > 1 - _EDGE).sum() >= 2
    if share > _REGION_SHARE and (is_backdrop or kind in ("dots", "panel", "photo", "legend")):
        return _circle(low, high)
    return _Route("points at it", [_heart(thing)[None] / thing.mask.shape[::-1]])


def _over_several(things: Sequence[Thing]) -> _Route:
    hearts = np.array([_heart(thing) for thing in things]) / things[0].mask.shape[::-1]
    along = hearts[np.argsort(hearts[:, int(np.ptp(hearts[:, 1]) > np.ptp(hearts[:, 0]))])]
    spread = np.linalg.svd(hearts - hearts.mean(axis=0), compute_uv=False)
    are_bars = isinstance(things[0], Element) and things[0].kind in ("bar", "segment")
    if np.ptp(hearts, axis=0).max() < _LEAST_ROW or not (are_bars or spread[1] < _ROW_WIDTH * spread[0]):
        return _circle(*bounds_of(things))
    if len(things) == 2:
        return _Route("points at each", list(along[:, None]))
    return _Route("follows the row", [along[[0, -1]] if are_bars else _simplified(along)])


def _circle(low: Places, high: Places) -> _Route:
    turns = np.linspace(0, 2 * np.pi, 9)
    ring = -np.column_stack([np.cos(turns), np.sin(turns)]) * np.maximum(high - low, _LEAST_RING)
    return _Route("circles it", [((low + high) / 2 + 0.45 * ring).clip(0, 1)], smooth=True)


def _heart(thing: Thing) -> NDArray[np.float64]:
    """Its middle, or the nearest place well inside it if the middle is a hole, as a ring's is."""
    from scipy.ndimage import distance_transform_edt

    rows, columns = np.nonzero(thing.mask)
    top, left = rows.min(), columns.min()
    depths = distance_transform_edt(np.pad(thing.mask[top : rows.max() + 1, left : columns.max() + 1], 1))
    inner = np.argwhere(depths >= depths.max() / 2)[:, ::-1] + (left - 0.5, top - 0.5)
    return inner[np.linalg.norm(inner - (columns.mean(), rows.mean()), axis=1).argmin()]


def _border(thing: Thing) -> NDArray[np.float64]:
    borders, _ = cv2.findContours(thing.mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    border = max(borders, key=len)[::-1, 0].astype(float)
    return resampled(closed(border), 100)


def _simplified(path: Places) -> Places:
    """Its ends and its largest bends."""
    tolerance = _COURSE_TOLERANCE * np.ptp(path, axis=0).max()
    return path[simplified(path, tolerance, _MOST_BENDS + 2)]


def draw_course(line: Element, manner: Manner) -> Depiction:
    """Without a screen, a chart's line is drawn in the air."""
    assert line.path is not None
    sketch = Sketch.from_lines([Run(_simplified(line.path), smooth=False)])
    form = sketch.traced(replace(manner, size=_COURSE_SPAN, place=None))
    return Depiction("PATH", form, f"the line's course, with {hands_in(form)}").of([line])
