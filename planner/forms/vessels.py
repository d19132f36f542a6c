"""A vessel with the wall, the handle and the spout that its mask shows."""

from dataclasses import replace

import cv2
import numpy as np

from planner.forms.grips import Touch
from planner.forms.pen import PRICES, Pen, Run, densified
from planner.forms.prototypes import Prototype, arc, by_nearer_hand, ink
from planner.forms.sketch import Passage
from planner.forms.stage import FULL_SPAN
from planner.scene.measure.curves import Points
from planner.scene.measure.profiles import Profile
from planner.scene.measure.silhouette import Silhouette

FEATURELESS_SOLIDITY = 0.95
"""A wall that fills more of its convex hull has no neck or waist: right for an open vessel, not for a closed one."""
BARE_SOLIDITY = 0.965
"""An open vessel's wall that fills less of its convex hull may have a handle that faces the camera."""
RIM_FLATNESS = (0.24, 0.5)
"""The least and the most that a rim's height is of its width: a vessel is tipped 14 to 30 degrees to the listener."""
LEAST_RIM, LEAST_DEPTH = 0.6, 0.4
"""An open vessel's rim has this share of its greatest radius, and it is this share of the rim's radius deep."""
WALL_PRICE = PRICES[3]
"""Fine enough to keep a flat base, and no finer."""
TUMBLER_ASPECT = 0.72
"""Width over height. A slimmer cup that shows no handle is not given one."""


def vessel(prototype: Prototype, turned: Profile) -> Prototype | None:
    """Its own wall, its rim if it is open, and what is attached. `None` if the wall says too little."""
    is_open, touch = prototype.mask == "open profile", prototype.passages[0].touch
    passages = _open_body(turned, touch) if is_open else _closed_body(turned, touch)
    if not passages:
        return None
    has_handle = not all(passage.mirrored for passage in prototype.passages)
    lines = [one.line for one in turned.attachments if one.has_hole or has_handle]
    if is_open and len(lines) == 2:  # Two bulges on a cup are more likely a lean than two handles.
        lines = [one.line for one in turned.attachments if one.has_hole]
    body = ink(passages[:1])
    if lines:
        passages.append(Passage((lines[0], lines[1])) if len(lines) == 2 else by_nearer_hand(lines[0]))
    elif not is_open or Silhouette(body).aspect > TUMBLER_ASPECT:  # Its usual handle or lip is out of sight.
        passages += _usual_lines(prototype, len(passages), body)
    return replace(prototype, passages=passages)


def is_bare(turned: Profile) -> bool:
    """Whether an open vessel shows no sign of a handle or a spout."""
    return not turned.attachments and _solidity(turned.below_rim()) > BARE_SOLIDITY


def _solidity(half: Points) -> float:
    return Silhouette(np.vstack([half, half[::-1] * (-1, 1)])).solidity


def _usual_lines(prototype: Prototype, first: int, body: Points) -> list[Passage]:
    """The prototype's passages from `first` on, stretched from its own body to this one."""
    scale = np.append(np.ptp(body, axis=0) / np.ptp(prototype.body, axis=0), 1.0)
    source, target = (np.append(points.min(axis=0), 0.0) for points in (prototype.body, body))
    return prototype.mapped(lambda points: (points - source) * scale + target).passages[first:]


def _closed_body(turned: Profile, touch: Touch) -> list[Passage]:
    is_telling = turned.attachments or _solidity(turned.half) < FEATURELESS_SOLIDITY
    return [Passage.from_half(turned.half, touch)] if is_telling else []


def _open_body(turned: Profile, touch: Touch) -> list[Passage]:
    """The hands go round the far side of the rim and down the wall. Then the fingers draw its near side."""
    wall = turned.below_rim()
    if _solidity(wall) < FEATURELESS_SOLIDITY:
        return []  # A handle that faces the camera, or something in front, has spoilt it.
    hull = cv2.convexHull(np.vstack([wall, wall[0] * (0, 1)]).astype(np.float32), returnPoints=False).ravel()
    wall = densified(wall[np.union1d(hull[hull < len(wall)], [0, len(wall) - 1])])  # Its dents are noise.
    (radius, seen_rim), top, bottom = wall[0], turned.wall[0, 1], wall[-1, 1]
    rim_height = radius * np.clip((seen_rim - top) / max(radius, 1.0), *RIM_FLATNESS)
    rim = top + rim_height
    if radius < LEAST_RIM * wall[:, 0].max() or bottom - rim < LEAST_DEPTH * radius or bottom <= seen_rim:
        return []
    wall[:, 1] = np.interp(wall[:, 1], (seen_rim, bottom), (rim, bottom))
    far = Run(arc(0, rim, radius, rim_height, 0, 90), smooth=True)
    near = Run(arc(0, rim, radius, rim_height, 90, 180, depth=radius), smooth=True)
    span = max(2 * radius, bottom - top)
    down = Pen(wall, span, FULL_SPAN / span).runs(WALL_PRICE)
    return [Passage.from_half([far, *down], touch), Passage.from_half([near])]
