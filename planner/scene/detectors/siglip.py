"""SigLIP, which describes a picture, or any box of it, as a unit vector in the same space as words."""

import numpy as np

from bml_support.cache import Arrays
from bml_support.picture import Picture
from planner.scene import networks
from planner.scene.boxes import Floats, areas, intersections, seen_from
from planner.scene.detectors.close_up import close_up

EDGE = 320
"""Above the size that it was trained at, so that a small box still covers a few patches."""
CLOSE_UP_EDGE = 224
_STATISTICS = 0.5, 0.5


def in_place(picture: Picture, boxes: Floats, edge: int = EDGE) -> Floats:
    """One row for each box. The picture is read once, and the pooling head is shown only a box's patches."""
    patches = look(picture, edge)["patches"].astype(np.float32)
    count = round(len(patches) ** 0.5)
    corners = np.indices((count, count))[::-1].reshape(2, -1).T
    cells = np.hstack([corners, corners + 1]) / count
    log_cover = np.log(intersections(boxes, cells) / areas(cells) + 1e-9).astype(np.float32)
    return networks.run("siglip", "pool", patches=patches, log_cover=log_cover)[0]


def from_near(picture: Picture, box: Floats) -> Floats:
    """One box, read on its own. This is surer, and takes a pass of the model."""
    crop, window = close_up(picture, box)
    return in_place(crop, seen_from(window, box[None]), CLOSE_UP_EDGE)[0]


@networks.remembered("siglip")
def look(picture: Picture, edge: int) -> Arrays:
    [patches] = networks.run("siglip", "image", pixels=networks.as_input(picture.as_image(), (edge, edge), _STATISTICS))
    return {"patches": patches.astype(np.float16)}
