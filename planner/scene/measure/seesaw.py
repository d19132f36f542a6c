"""SeeSaw: a contour shared between two hands, which start together at the top and meet at the bottom."""

import numpy as np

from planner.scene.measure.curves import Points, closed

SIDEWAYS = 0.5
"""What a level step counts for. By height alone, one hand would draw all of a flat top or base."""


def cutting_point(contour: Points, x: float) -> int:
    """The index of the top of the contour above `x`."""
    offset = contour[:, 0] - x
    crossings = np.flatnonzero(offset * np.roll(offset, -1) <= 0)
    top = int(crossings[contour[crossings, 1].argmin()])
    return min(top, (top + 1) % len(contour), key=lambda index: abs(offset[index]))


def seesaw(contour: Points, start: int) -> tuple[Points, Points]:
    """The paths of the hands on the picture's left and right, from a clockwise contour. They share both ends.

    The hands go round in opposite directions, and whichever has descended less takes the next point. They
    therefore meet where the descent is half done, which needs no loop to find.
    """
    loop = closed(np.roll(contour, -start, axis=0))
    descent = np.concatenate([[0.0], np.cumsum(np.abs(np.diff(loop, axis=0)) @ (SIDEWAYS, 1.0))])
    meeting = int(np.abs(descent - descent[-1] / 2).argmin())
    return loop[meeting:][::-1], loop[: meeting + 1]
