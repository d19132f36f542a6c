"""The one line that stands for a thing: a road's middle, a graph's curve, or a roof's upper outline."""

import numpy as np

from planner.scene.measure.curves import Points, rotated
from planner.scene.measure.parts import centre_line
from planner.scene.measure.silhouette import Silhouette

LOWNESS = 0.12
"""In finding an outline's ends, lying lower counts this much against lying farther out."""
LINE_WIDTH = 0.1
"""A plot is a line if it is thinner than this share of its width. Otherwise it is an area, or bars."""
FAN_WIDTH, FAN_ASPECT = 0.25, 4.0
"""A road comes towards the camera if it is wider than this share of its longer side, unless its box is this flat."""
ACROSS = 2.0
"""A line runs across the picture if it goes this many times as far sideways as up or down."""


def foot(line: Points, side: int) -> int:
    """The index of its end on the left (-1) or the right (1). An upright side counts down to its foot."""
    return int((line @ (side, LOWNESS)).argmax())


def upper_outline(silhouette: Silhouette) -> Points:
    """From its left end over the top to its right end."""
    contour = silhouette.contour
    left, right = foot(contour, -1), foot(contour, 1)
    return np.roll(contour, -left, axis=0)[: max((right - left) % len(contour), 1) + 1]


def slices(silhouette: Silhouette) -> tuple[Points, Points]:
    """The top and the bottom of each upright slice, from left to right."""
    raster = silhouette.raster > 0
    columns = np.flatnonzero(raster.any(axis=0))
    tops, bottoms = raster[:, columns].argmax(axis=0), len(raster) - 1 - raster[::-1, columns].argmax(axis=0)
    return silhouette.from_raster(np.c_[columns, tops]), silhouette.from_raster(np.c_[columns, bottoms])


def plotted_line(silhouette: Silhouette) -> Points:
    """From left to right: the middle of a graph's line, or the top of its area or its bars."""
    tops, bottoms = slices(silhouette)
    if silhouette.aspect < LINE_WIDTH:
        return course(silhouette)
    is_line = np.median(bottoms[:, 1] - tops[:, 1]) < LINE_WIDTH * np.ptp(tops[:, 0])
    return (tops + bottoms) / 2 if is_line else tops


def course(silhouette: Silhouette) -> Points:
    """Its middle: from the near end, which is the lower, or from the left if it runs across."""
    line, width = centre_line(silhouette.contour)
    if width > FAN_WIDTH * silhouette.span and silhouette.aspect < FAN_ASPECT:
        line = rotated(np.mean(slices(Silhouette(rotated(silhouette.polygon, 90))), axis=0), -90)
    across, down = line[-1] - line[0]
    backwards = across < 0 if abs(across) > ACROSS * abs(down) else down > 0
    return line[::-1] if backwards else line
