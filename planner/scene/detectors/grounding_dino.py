"""Grounding DINO, the paper's detector. It runs in torch, on a GPU if there is one."""

import re
from functools import cache
from threading import Lock
from typing import Any

from scipy.special import expit, logit

from bml_support.errors import require
from bml_support.inference import load_torch_model
from bml_support.models import load_tokenizer
from bml_support.picture import Picture
from planner.scene import vlm
from planner.scene.boxes import NOTHING, Detections, from_centres, instances
from planner.scene.detectors.search import Search

transformers = require("transformers", "planner")

EVEN_SCORE = 0.3
"""The score at which a box is taken to be as likely right as wrong."""
MIN_SHARE = 0.5
"""Of the best score, for a box to be another instance."""
_turn = Lock()
"""transformers' loading and tokenizers serve one thread at a time."""


def prepare(picture: Picture) -> None:
    vlm.look(picture)
    with _turn:
        load()


def unasked(picture: Picture) -> dict[str, Detections]:
    """It sees only what it is asked for."""
    return {}


def detect(picture: Picture, search: Search) -> Detections:
    """One phrase a pass: with several in a prompt, the model merges and splits their labels."""
    # It boxes something for nearly any word, so the paper's yes/no check comes first. That is also far quicker.
    if vlm.presence(picture, search.noun) <= 0:
        return NOTHING
    with _turn:
        found = score_boxes(picture, search.description or search.noun)
    found = found.pick(search.admits(found.boxes))
    if (parts := search.in_whole(found.boxes) & (found.scores >= EVEN_SCORE)).any():
        found = found.pick(parts)
    boxes, scores = instances(found.pick(found.scores >= MIN_SHARE * found.scores.max(initial=0)))
    return Detections(boxes, expit(logit(scores) - logit(EVEN_SCORE)))


def score_boxes(picture: Picture, noun: str) -> Detections:
    model, processor = load()
    prompt = re.sub(r"[.?]", " ", noun) + "."  # These two marks end a phrase.
    inputs = processor(images=picture.as_image(), text=prompt, return_tensors="pt").to(model.device)
    output = model(**inputs)
    scores = output.logits[0].sigmoid().amax(dim=-1)
    return Detections(from_centres(output.pred_boxes[0].cpu().numpy()), scores.cpu().numpy())


@cache
def load() -> tuple[Any, Any]:
    model = load_torch_model("grounding_dino", "GroundingDinoForObjectDetection")
    return model, load_tokenizer("grounding_dino", transformers.AutoProcessor)
