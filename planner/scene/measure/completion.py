"""A thing's whole shape, from a mask that lacks what is hidden or cut off, and that has noise of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from planner.scene.measure.curves import CIRCLE, Points, rotated
from planner.scene.measure.silhouette import Silhouette
from planner.scene.thing import Mask

SPAN, MARGIN = 160, 120
"""The work is done on a canvas where the thing's longer side has so many pixels, with this margin all round."""
CONTACT = 4
"""Pixels of that canvas. Masks of things that overlap leave a seam about this wide between them."""
LEAST_UNSEEN_EDGE = 0.06
"""With a smaller share of its outline against something in front or the picture's edge, a thing is whole."""
MAX_CONTRADICTED = 0.035
"""A completion may add this share of the thing's area where the picture shows that the thing is not."""
MAX_LOST = 0.035
"""And it may leave out this share of what is seen."""
MAX_GROWTH = 2.3
"""A completed thing is at most this many times what is seen of it."""
REGULAR_DOUBT = 0.45
"""What a stretch of outline counts for as a guess, if a regular shape completes it."""
LEAST_ARC, ARC_STRAY = 0.45, 0.025
"""An ellipse needs this share of the outline, at a root mean square distance of at most this share of its radius."""
LEAST_MIRRORED = 0.6
"""A thing counts as symmetric if this share of it is seen on both sides of the axis."""
NOISE_WIDTH, NOISE_AREA, NOISE_SLIMNESS = 0.04, 0.012, 2.5
"""A sliver or a slit is narrower than this share of the longer side, has less than this share of the area, and is
so many times as long as wide."""
LEAST_HOLE, HOLE_SOLIDITY = 0.025, 0.85
"""A hole that characterises a thing has this share of its area, and fills this share of its own convex hull."""


@dataclass(frozen=True, eq=False)
class Completed:
    """On a canvas of its own, so it has the thing's proportions but not its place or size."""

    mask: Mask
    silhouette: Silhouette
    holes: list[Silhouette]
    """The largest first."""
    guessed: float
    """The share of its outline that was not seen. It counts for less if a regular shape accounts for it."""


def completed(mask: Mask, in_front: Sequence[Mask] = ()) -> Completed:
    """Continue the thing where it cannot be seen: as an ellipse, a quadrilateral, its mirror image, or straight on."""
    seen, hidden, outside = _canvases(mask, in_front)
    unseen = _grown(hidden | outside, CONTACT) & ~seen
    edge = np.vstack(_borders(seen))
    against = _grown(unseen, 1)[edge[:, 1], edge[:, 0]]
    whole, guessed = seen, float(against.mean())
    if guessed >= LEAST_UNSEEN_EDGE:
        regular = (shape for shape in _regular_shapes(seen, unseen, edge[~against]) if _agrees(shape, seen, unseen))
        if (shape := next(regular, None)) is not None:
            whole, guessed = shape & (seen | unseen | ~_filled(seen)), guessed * REGULAR_DOUBT
        else:
            whole = seen | (_painted(seen, cv2.convexHull(edge)[:, 0]) & _grown(hidden, CONTACT))
    whole = _denoised(whole | (_filled(whole) & _grown(hidden, CONTACT)))  # What lies on a thing makes no hole in it.
    return Completed(whole, Silhouette.from_mask(whole), _holes(whole), guessed)


def quadrilateral(points: Points) -> Points | None:
    """Four corners round the points, clockwise. `None` if their hull has fewer."""
    hull = cv2.convexHull(points.astype(np.float32))
    if len(hull) < 4:
        return None
    corners = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(float)
    return corners if len(corners) == 4 and np.isfinite(corners).all() else None


def _canvases(mask: Mask, in_front: Sequence[Mask]) -> tuple[Mask, Mask, Mask]:
    """What is seen of the thing, what stands in front, and what lies outside the picture."""
    x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
    zoom = SPAN / max(width, height)
    size = (round(width * zoom) + 2 * MARGIN, round(height * zoom) + 2 * MARGIN)
    move = np.array([[zoom, 0, MARGIN + (0.5 - x) * zoom - 0.5], [0, zoom, MARGIN + (0.5 - y) * zoom - 0.5]])

    def moved(source: Mask) -> Mask:
        return cv2.warpAffine(source.astype(np.uint8) * 255, move, size) > 127

    seen = moved(mask)
    if zoom < 1:  # A hairline would fall between the pixels.
        rows, columns = np.nonzero(mask)
        seen[np.rint(rows * zoom + move[1, 2]).astype(int), np.rint(columns * zoom + move[0, 2]).astype(int)] = True
    hidden = moved(np.any(in_front, axis=0)) if len(in_front) else np.zeros_like(seen)
    return seen, hidden, ~moved(np.ones_like(mask))


def _regular_shapes(seen: Mask, unseen: Mask, true_edge: np.ndarray) -> Iterator[Mask]:
    """The simplest first. `true_edge` is the part of the outline that is the thing's own."""
    points = cv2.findNonZero(seen.view(np.uint8)).reshape(-1, 2)
    if len(true_edge) > max(5, LEAST_ARC * sum(map(len, _borders(seen)))):
        centre, axes, degrees = cv2.fitEllipse(true_edge.astype(np.float32))
        if np.isfinite(axes).all() and 0 < min(axes) <= max(axes) < 2 * (SPAN + MARGIN):
            radii = np.linalg.norm(rotated(true_edge - np.array(centre), -degrees) / axes * 2, axis=1)
            if np.sqrt(np.mean((radii - 1) ** 2)) < ARC_STRAY:
                yield _painted(seen, rotated(CIRCLE * axes / 2, degrees) + centre)
    yield _painted(seen, cv2.boxPoints(cv2.minAreaRect(points)))
    if (corners := quadrilateral(points.astype(float))) is not None:
        yield _painted(seen, corners)
    if (mirrored := _mirror_image(seen, unseen)) is not None:
        yield seen | mirrored


def _mirror_image(seen: Mask, unseen: Mask) -> Mask | None:
    """About the upright axis that the picture contradicts least. All axes at once are one convolution of each row."""
    length = 2 * seen.shape[1]
    own, empty = (np.fft.rfft(mask, length) for mask in (seen, ~seen & ~unseen))
    matched, contradicted = (np.fft.irfft((own * other).sum(axis=0)) / seen.sum() for other in (own, empty))
    twice_axis = int(np.where(matched >= LEAST_MIRRORED, contradicted - 0.02 * matched, np.inf).argmin())
    if matched[twice_axis] < LEAST_MIRRORED:
        return None
    flip = np.array([[-1.0, 0, twice_axis], [0, 1, 0]])
    return cv2.warpAffine(seen.view(np.uint8), flip, seen.shape[::-1], flags=cv2.INTER_NEAREST) > 0


def _agrees(shape: Mask, seen: Mask, unseen: Mask) -> bool:
    area = seen.sum()
    contradicted, lost = (shape & ~_filled(seen) & ~unseen).sum(), (seen & ~shape).sum()
    return bool(
        contradicted <= MAX_CONTRADICTED * area and lost <= MAX_LOST * area and shape.sum() <= MAX_GROWTH * area
    )


def _denoised(mask: Mask) -> Mask:
    """Without slivers and slits. A leg or a stem is larger, and the tip of a corner is not slim."""
    disc, pixels = _disc(round(NOISE_WIDTH * SPAN / 2)), mask.view(np.uint8)
    for operation in (cv2.MORPH_CLOSE, cv2.MORPH_OPEN):
        count, labels, stats, _ = cv2.connectedComponentsWithStats(
            cv2.absdiff(cv2.morphologyEx(pixels, operation, disc), pixels)
        )
        area, length = stats[:, cv2.CC_STAT_AREA], np.hypot(stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT])
        noise = (area < NOISE_AREA * mask.sum()) & (length**2 > NOISE_SLIMNESS * 2 * area) & (np.arange(count) > 0)
        if operation == cv2.MORPH_OPEN:  # What joins two bulks is a neck, however slight.
            pieces = len(_borders(pixels > 0))
            for label in np.flatnonzero(noise):
                noise[label] = area[label] < CONTACT or len(_borders((pixels > 0) & (labels != label))) <= pieces
        pixels = pixels ^ noise[labels].view(np.uint8)
    return pixels > 0


def _holes(mask: Mask) -> list[Silhouette]:
    filled = _filled(mask)
    _, labels, stats, _ = cv2.connectedComponentsWithStats((filled & ~mask).view(np.uint8))
    large = np.flatnonzero(stats[:, cv2.CC_STAT_AREA] >= LEAST_HOLE * filled.sum())
    holes = [Silhouette.from_mask(labels == label) for label in large if label]
    return sorted((hole for hole in holes if hole.solidity >= HOLE_SOLIDITY), key=lambda hole: -hole.area)


def _borders(mask: Mask) -> list[np.ndarray]:
    return [one[:, 0] for one in cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]]


def _filled(mask: Mask) -> Mask:
    return _painted(mask, *_borders(mask))


def _painted(like: Mask, *polygons: np.ndarray) -> Mask:
    canvas = np.zeros(like.shape, np.uint8)
    cv2.fillPoly(canvas, [np.rint(polygon).astype(np.int32) for polygon in polygons], 1)
    return canvas > 0


def _grown(mask: Mask, radius: int) -> Mask:
    return cv2.dilate(mask.view(np.uint8), _disc(radius)) > 0


def _disc(radius: int) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1))
