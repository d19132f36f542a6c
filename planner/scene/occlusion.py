"""Which things stand in front of a thing, told from their masks."""

from collections.abc import Iterable

import numpy as np

from planner.scene.thing import Mask, Thing

MIN_HIDDEN = 0.01
"""The share of a thing's convex hull that another must cover to count."""
MAX_SHARED = 0.7
"""A mask with more of its pixels in the thing's own is a part of the thing, or the thing under another name."""
CONTACT = 0.02
"""Masks touch if they come this near, as a share of the thing's size."""


def occluders(thing: Thing, others: Iterable[Thing]) -> list[Thing]:
    """Those that hide some of the thing, the one that hides most first."""
    from scipy import ndimage

    hull = _hull(thing.mask)
    rim = ndimage.maximum_filter(thing.mask, size=2 * max(2, round(CONTACT * np.sqrt(hull.sum()))) + 1)
    hidden = {}
    for other in others:
        shared = np.count_nonzero(other.mask & thing.mask)
        covered = np.count_nonzero(other.mask & hull) - shared
        if shared > MAX_SHARED * min(other.mask.sum(), thing.mask.sum()) or covered < MIN_HIDDEN * hull.sum():
            continue
        # What is in front bites into the outline of what is behind, more than the other way round.
        if (other.mask & rim).any() and covered > np.count_nonzero(thing.mask & _hull(other.mask)) - shared:
            hidden[other] = covered
    return sorted(hidden, key=lambda other: -hidden[other])


def _hull(mask: Mask) -> Mask:
    import cv2

    canvas = mask.astype(np.uint8)
    cv2.fillConvexPoly(canvas, cv2.convexHull(cv2.findNonZero(canvas)), (1,))
    return canvas.view(bool)
