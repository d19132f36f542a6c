"""An upright thing as if it were turned on a lathe: its radius at each height, and what is attached to its sides."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import binary_fill_holes, gaussian_filter1d, median_filter

from planner.scene.measure.curves import Points, resampled
from planner.scene.measure.parts import centre_line
from planner.scene.measure.silhouette import Silhouette
from planner.scene.thing import Mask

TURNED = 0.72
"""The turned body accounts for at least this share of the mask."""
LEAST_ATTACHMENT, LEAST_REACH = 0.015, 0.15
"""An attachment has this share of the mask's area, and stands out by this share of the body's height."""
UNATTACHED_SOLIDITY = 0.95
"""A mask that fills more of its convex hull, and has no hole, has nothing attached."""
HANDLE_ASIDE = 0.2
"""The hole of a handle lies more than this share of the width from the middle."""
SEAM = 0.02
"""What lies within this share of its height from the body is unevenness of the body."""
SMOOTHING = 0.012
"""Of the profile, as a share of its height."""
WALL_SLOPE = 0.55
"""Seen from above, an open vessel widens faster than this down to its rim."""
HIGHEST_RIM, LOWEST_RIM, RIM_ROUNDING = 0.03, 0.6, 0.08
"""Shares of the height: between which a rim is looked for, and how far it may lie below where the wall steepens."""
LEAST_AXIS, LEAST_ROWS = 0.7, 10
"""The axis runs through this share of the mask's rows, and through so many."""
HANDLE_SPAN = (0.7, 0.8)
"""A handle joins the body over these shares of its own height and of its reach. A spout joins over less."""
HOLLOW_HANDLE = 0.7
"""A handle that fills less of its convex hull is seen through."""
PROFILE_POINTS = 120


@dataclass(frozen=True, eq=False)
class Attachment:
    line: Points
    """Along its middle, about the body's axis: a handle from top to bottom, a spout or a grip outwards."""
    has_hole: bool
    """One sees through it, so it is a handle beyond doubt."""


@dataclass(frozen=True, eq=False)
class Profile:
    wall: Points
    """The radius and the height of each row, from the top down."""
    attachments: list[Attachment]
    """The largest on each side, if there is one."""

    @property
    def half(self) -> Points:
        """The right half of its outline, from the axis at the top to the axis at the bottom."""
        return resampled(np.vstack([self.wall[0] * (0, 1), self.wall, self.wall[-1] * (0, 1)]), PROFILE_POINTS)

    def below_rim(self) -> Points:
        """The right half of an open vessel, from its rim to the middle of its base."""
        widening = np.gradient(gaussian_filter1d(self.wall[:, 0], 0.02 * len(self.wall), mode="nearest"))
        first = int(HIGHEST_RIM * len(widening))
        rim = first + int(np.argmax(widening[first : int(LOWEST_RIM * len(widening))] < WALL_SLOPE / 3))
        rim = min(rim, first + int(np.argmax(widening[first:] < WALL_SLOPE)) + int(RIM_ROUNDING * len(widening)))
        return resampled(np.vstack([self.wall[rim:], self.wall[-1] * (0, 1)]), PROFILE_POINTS)


def profile(mask: Mask) -> Profile | None:
    """`None` if the mask is not mostly symmetric about an upright axis."""
    _, _, width, height = box = cv2.boundingRect(mask.view(np.uint8))
    crop, has_hole = _with_contents(mask[box[1] : box[1] + height, box[0] : box[0] + width])
    leftwards, rightwards = _run_lengths(crop), _run_lengths(crop[:, ::-1])[:, ::-1]
    radii = np.minimum(leftwards, rightwards)
    # Rows that are even about the axis count most, or a handle would draw it aside.
    axis = int((radii / (1 + np.abs(leftwards - rightwards) / (SEAM * height))).sum(axis=0).argmax())
    rows = np.flatnonzero(radii[:, axis])
    if len(rows) < LEAST_AXIS * height or len(rows) < LEAST_ROWS:
        return None
    rows = np.arange(rows[0], rows[-1] + 1)
    radius = median_filter(radii[rows, axis].astype(float), 1 + 2 * round(0.02 * height), mode="nearest")
    radius = gaussian_filter1d(radius, SMOOTHING * height, mode="nearest")
    if 2 * radius.sum() < TURNED * crop.sum():
        return None
    beyond = np.abs(np.arange(width) - axis) - np.interp(np.arange(height), rows, radius, left=0, right=0)[:, None]
    attached = [
        _attachment(crop & (side * (np.arange(width) - axis) > 0), beyond, axis, crop.sum()) for side in (-1, 1)
    ]
    if Silhouette.from_mask(crop).solidity > UNATTACHED_SOLIDITY and not has_hole:
        attached = []  # It only leans.
    return Profile(np.column_stack([radius, rows]), [one for one in attached if one])


def _with_contents(mask: Mask) -> tuple[Mask, bool]:
    """With the holes filled that lie about its middle, such as the drink in a cup; and whether a handle's is left."""
    _, labels, stats, centres = cv2.connectedComponentsWithStats((binary_fill_holes(mask) & ~mask).view(np.uint8))
    aside = np.abs(centres[:, 0] / mask.shape[1] - 0.5) > HANDLE_ASIDE
    is_handle = aside & (stats[:, cv2.CC_STAT_AREA] > LEAST_ATTACHMENT * mask.sum()) & (np.arange(len(stats)) > 0)
    return mask | ((labels > 0) & ~is_handle[labels]), bool(is_handle.any())


def _run_lengths(mask: Mask) -> np.ndarray:
    """For each pixel, how many in a row are set from it leftwards."""
    columns = np.arange(mask.shape[1])
    return columns - np.maximum.accumulate(np.where(mask, -1, columns), axis=1)


def _attachment(side: Mask, beyond: np.ndarray, axis: int, whole_area: int) -> Attachment | None:
    """`beyond` is each pixel's distance outside the body."""
    height = len(side)
    count, labels, stats, _ = cv2.connectedComponentsWithStats((side & (beyond > SEAM * height)).view(np.uint8))
    if count < 2:
        return None
    piece = labels == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()
    reach = beyond[piece].max()
    if piece.sum() < LEAST_ATTACHMENT * whole_area or reach < LEAST_REACH * height:
        return None
    rows, columns = np.nonzero(piece)
    points = np.column_stack([columns - axis, rows]).astype(float)
    joined = points[beyond[piece] <= SEAM * height + 2]
    if not len(joined):
        return None
    top, bottom, tip = joined[joined[:, 1].argmin()], joined[joined[:, 1].argmax()], points[beyond[piece].argmax()]
    to_body = np.array([np.sign(tip[0]) * SEAM * height, 0])
    if bottom[1] - top[1] > max(HANDLE_SPAN[0] * np.ptp(rows), HANDLE_SPAN[1] * reach):
        is_hollow = bool(piece.sum() < HOLLOW_HANDLE * cv2.contourArea(cv2.convexHull(points.astype(np.float32))))
        outer = [points[rows == row][np.abs(points[rows == row, 0]).argmax()] for row in np.unique(rows)]
        return Attachment(resampled(np.vstack([top - to_body, outer, bottom - to_body]), 60), has_hole=is_hollow)
    line, _ = centre_line(Silhouette.from_mask(piece).contour - (axis, 0))
    root = (top + bottom) / 2 - to_body
    line = line if np.linalg.norm(line[0] - root) < np.linalg.norm(line[-1] - root) else line[::-1]
    return Attachment(resampled(np.vstack([root, line[len(line) // 3 :]]), 60), has_hole=False)
