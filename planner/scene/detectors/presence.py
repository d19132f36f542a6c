"""Whether a noun is in the picture at all. OWL-ViT boxes something for any word, so other models are heard too."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bml_support.picture import Picture
from planner.scene import vlm
from planner.scene.boxes import Detections
from planner.scene.detectors import siglip


class Stage(NamedTuple):
    bias: float
    weights: tuple[float, ...]
    """With `bias`, the log odds from all the evidence so far, by logistic regression on model-labelled photos."""
    sure: float
    """Odds this far from even need no further evidence."""


STAGES = (
    Stage(-2.31, (14.12, 0.73), 2.5),
    Stage(-2.49, (10.1, 0.51, 0.53), 2.5),
    Stage(-2.28, (8.14, 0.47, 0.43, 44.93, -13.35), 1.5),
    Stage(-2.25, (3.2, 0.52, 0.47, 41.05, -31.74, 43.45), 0),
)
CAUTION = 0.3
"""A wrong gesture is worse than none."""


def is_there(picture: Picture, noun: str, found: Detections, cosine: float, doubt: float = 0) -> bool:
    """`found` and `cosine` are OWL-ViT's, and `doubt` is log odds against the noun from elsewhere."""
    evidence: list[float] = []
    for stage, more in zip(STAGES, _evidence(picture, noun, found, cosine), strict=True):
        evidence += more
        odds = stage.bias + float(np.dot(stage.weights, evidence)) - CAUTION - doubt
        if abs(odds) >= stage.sure:
            break
    return odds > 0


def _evidence(picture: Picture, noun: str, found: Detections, cosine: float) -> Iterator[list[float]]:
    """The cheapest first. Each model runs only if its turn comes."""
    yield [cosine, math.log(found.scores[0])]
    yield [vlm.presence(picture, noun)]
    yield siglip.fit_in_place(picture, noun, found.boxes[0])
    yield [siglip.fit_close_up(picture, noun, found.boxes[0])]
