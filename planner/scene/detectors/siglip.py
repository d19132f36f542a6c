"""SigLIP, which describes a picture, or any box of it, as a unit vector in the same space as words."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from bml_support.cache import Arrays
from bml_support.picture import Picture
from planner.scene import networks
from planner.scene.boxes import PICTURE, Floats, areas, intersections, seen_from
from planner.scene.detectors.close_up import close_up

EDGE = 320
"""Above the size that it was trained at, so that a small box still covers a few patches."""
CLOSE_UP_EDGE = 224
COSINE_SCALE = 50
"""Brings its cosines to about the size of log odds."""
SMOOTHING_SHARPNESS = 6
"""The higher, the more alike two patches must look to share what a word makes of them."""
_STATISTICS = 0.5, 0.5
_PATCH = 16


class Patches(NamedTuple):
    """Each patch of a picture, described on its own. A word's fit with each is a coarse map of where the thing is."""

    vectors: Floats
    picture: Floats
    """The vector of the whole picture."""
    everyday: Floats
    """How well each patch fits each everyday word."""
    likeness: Floats
    """The cosine of each with each, once what all have in common is taken off."""
    smoothing: Floats
    """Each row averages a map over the patches that look like its own."""

    def fits(self, phrase: str) -> Floats:
        return fits(self.vectors, [phrase])[:, 0]


def fits(vectors: Floats, phrases: list[str]) -> Floats:
    """A column for each phrase."""
    return COSINE_SCALE * vectors @ networks.embed("siglip", phrases).T


def everyday_fits(vectors: Floats) -> Floats:
    return COSINE_SCALE * vectors @ networks.everyday_embeddings("siglip").T


@lru_cache(networks.PICTURES_KEPT)
def patches(picture: Picture) -> Patches:
    pooled = in_place(picture, np.vstack([_cells(EDGE), PICTURE]), EDGE)
    vectors = pooled[:-1]
    own = vectors - vectors.mean(axis=0)
    own /= np.linalg.norm(own, axis=1, keepdims=True) + 1e-9
    likeness = own @ own.T
    return Patches(
        vectors, pooled[-1], everyday_fits(vectors), likeness, softmax(SMOOTHING_SHARPNESS * likeness, axis=1)
    )


def cover(boxes: Floats, edge: int = EDGE) -> Floats:
    """The share of each patch that lies in each box."""
    cells = _cells(edge)
    return (intersections(boxes, cells) / areas(cells)).astype(np.float32)


def _cells(edge: int) -> Floats:
    """The box of each patch."""
    count = edge // _PATCH
    corners = np.indices((count, count))[::-1].reshape(2, -1).T
    return np.hstack([corners, corners + 1]) / count


def in_place(picture: Picture, boxes: Floats, edge: int = EDGE) -> Floats:
    """One row for each box. The picture is read once, and the pooling head is shown only a box's patches."""
    states = look(picture, edge)["patches"].astype(np.float32)
    return networks.run("siglip", "pool", patches=states, log_cover=np.log(cover(boxes, edge) + 1e-9))[0]


def from_near(picture: Picture, box: Floats) -> Floats:
    """One box, read on its own. This is surer, and takes a pass of the model."""
    crop, window = close_up(picture, box)
    return in_place(crop, seen_from(window, box[None]), CLOSE_UP_EDGE)[0]


@networks.remembered("siglip")
def look(picture: Picture, edge: int) -> Arrays:
    [states] = networks.run("siglip", "image", pixels=networks.as_input(picture.as_image(), (edge, edge), _STATISTICS))
    return {"patches": states.astype(np.float16)}
