"""OWL-ViT, which describes each of 576 boxes in the same space as words. A picture is read once, for every noun."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from bml_support.cache import Arrays
from bml_support.picture import Picture
from planner.scene import networks
from planner.scene.boxes import Floats, areas, from_centres, placed_in
from planner.scene.detectors.close_up import close_up

EDGE = 768
CLOSE_UP_EDGE = 512
CLOSE_UP_AREA = 0.3
"""A whole that covers less of the picture is read again on its own, so that its parts get boxes."""
_PATCH = 32
_CLIP = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)
_MARGIN = 1e-4
"""Keeps a place at the picture's edge from an infinite logit."""


class Regions(NamedTuple):
    boxes: Floats
    embeddings: Floats
    """Unit vectors."""
    shifts: Floats
    scales: Floats

    def logits(self, phrase: str) -> Floats:
        """The model's log odds that each region shows this."""
        return (self.embeddings @ networks.embed("owl", [phrase])[0] + self.shifts) * self.scales


def regions(picture: Picture, whole: Floats | None = None) -> Regions:
    """Of the picture, and of a close-up of the `whole` box if that is small."""
    views = [Regions(**look(picture, EDGE))]
    if whole is not None and areas(whole) < CLOSE_UP_AREA:
        crop, window = close_up(picture, whole)
        near = Regions(**look(crop, CLOSE_UP_EDGE))
        views.append(near._replace(boxes=placed_in(window, near.boxes)))
    return Regions(*(np.concatenate(field, dtype=np.float32) for field in zip(*views, strict=True)))


@networks.remembered("owl")
def look(picture: Picture, edge: int) -> Arrays:
    pixels = networks.as_input(picture.as_image(), (edge, edge), _CLIP)
    offsets, embeddings, shifts, scales = networks.run("owl", "image", pixels=pixels)
    # A box is told as an offset from its patch. The size that it starts from is a patch's share at the trained edge.
    count = edge // _PATCH
    corners = (np.indices((count, count))[::-1].reshape(2, -1).T + 1) / count
    priors = np.hstack([corners, np.full_like(corners, _PATCH / EDGE)])
    boxes = from_centres(expit(offsets + logit((priors + _MARGIN) / (1 + 2 * _MARGIN))))
    return {"boxes": boxes, "embeddings": embeddings.astype(np.float16), "shifts": shifts, "scales": scales}
