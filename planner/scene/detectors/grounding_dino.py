"""Grounding DINO, the paper's detector."""

import re
from functools import cache
from typing import Any

from scipy.special import expit, logit

from bml_support.models import load_tokenizer
from bml_support.picture import Picture
from planner.scene import runtime, vlm
from planner.scene.boxes import NOTHING, Detections, from_centres, instances
from planner.scene.detectors.search import Search
from planner.scene.runtime import torch, transformers

EVEN_SCORE = 0.3
"""The score at which a box is taken to be as likely right as wrong."""
MIN_SHARE = 0.5
"""Of the best score, for a box to be another instance."""


def prepare(picture: Picture) -> None:
    with runtime.LOCK:
        load()
        vlm.look(picture)


def unasked(picture: Picture) -> dict[str, Detections]:
    """It sees only what it is asked for."""
    return {}


def detect(picture: Picture, search: Search) -> Detections:
    """One phrase a pass: with several in a prompt, the model merges and splits their labels."""
    with runtime.LOCK:
        # It boxes something for nearly any word, so the paper's yes/no check comes first. That is also far quicker.
        if vlm.presence(picture, search.noun) <= 0:
            return NOTHING
        found = score_boxes(picture, search.description or search.noun)
    found = found.pick(search.admits(found.boxes))
    boxes, scores = instances(found.pick(found.scores >= MIN_SHARE * found.scores.max(initial=0)))
    return Detections(boxes, expit(logit(scores) - logit(EVEN_SCORE)))


def score_boxes(picture: Picture, noun: str) -> Detections:
    model, processor = load()
    prompt = re.sub(r"[.?]", " ", noun) + "."  # These two marks end a phrase.
    inputs = processor(images=picture.as_image(), text=prompt, return_tensors="pt").to(runtime.device())
    output = model(**inputs)
    scores = output.logits[0].sigmoid().amax(dim=-1)
    return Detections(from_centres(runtime.as_array(output.pred_boxes[0])), runtime.as_array(scores))


@cache
def load() -> tuple[Any, Any]:
    # Its attention samples the picture at computed positions, for which bf16 is too coarse.
    model = runtime.load("grounding_dino", transformers.GroundingDinoForObjectDetection, dtype=torch.float32)
    return model, load_tokenizer("grounding_dino", transformers.AutoProcessor)
