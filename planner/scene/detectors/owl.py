"""OWL-ViT, which describes each of 576 boxes in the same space as words. A picture is read once, for every noun."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps

from bml_support.models import load_tokenizer
from bml_support.picture import Picture
from planner.scene import runtime
from planner.scene.boxes import Detections, Floats, from_centres, instances, overlaps
from planner.scene.runtime import torch, transformers

_CLIP = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)
_PHRASINGS = ("{}", "a photo of a {}", "a photo of the big {}", "a photo of the little {}", "a drawing of a {}")

CANDIDATES = 150
"""Boxes kept from each view."""
AGREEMENT = 0.6
"""Boxes that overlap this much back each other up."""
RIVAL_SHARE = 0.7
"""A box with this share of the best one's score is another instance."""
TWIN_SHARE, TWIN_LIKENESS = 0.25, 0.75
"""So is one with less, if it looks much like the best one."""


class Regions(NamedTuple):
    boxes: Floats
    embeddings: Floats
    """Unit vectors."""
    shifts: Floats
    scales: Floats
    """With `shifts`, these turn the cosine between a region and a word into a logit."""


def detect(picture: Picture, noun: str) -> tuple[Detections, float]:
    """The likeliest boxes, which there always are, and the cosine between the best one and the noun."""
    query = _query(noun)
    (plain, plain_looks), (mirrored, mirrored_looks) = (_candidates(view, query) for view in look(picture))
    cosine = (plain_looks[0] + mirrored_looks[0]) @ query / (2 * np.linalg.norm(query))
    found, looks = _agreed(plain, mirrored), np.vstack([plain_looks, mirrored_looks])
    best = found.scores.argmax()
    shares = found.scores / found.scores[best]
    alike = (shares > RIVAL_SHARE) | ((shares > TWIN_SHARE) & (looks @ looks[best] > TWIN_LIKENESS))
    return instances(found.pick(alike)), float(cosine)


def _candidates(view: Regions, query: Floats) -> tuple[Detections, Floats]:
    logits = (view.embeddings @ query + view.shifts) * view.scales
    order = np.argsort(-logits)[:CANDIDATES]
    return Detections(view.boxes, 1 / (1 + np.exp(-logits.clip(-20)))).pick(order), view.embeddings[order]


def _agreed(a: Detections, b: Detections) -> Detections:
    """The boxes of both views, each averaged with its best match in the other."""
    match = overlaps(a.boxes, b.boxes) > AGREEMENT
    boxes, scores = [], []
    for own, other, backing in ((a, b, match * b.scores), (b, a, match.T * a.scores)):
        total = own.scores + backing.max(axis=1)
        weight = (own.scores / total)[:, None]
        boxes.append(weight * own.boxes + (1 - weight) * other.boxes[backing.argmax(axis=1)])
        scores.append(total / 2)
    return Detections(np.vstack(boxes), np.concatenate(scores))


@cache
def load() -> tuple[Any, Any]:
    model = runtime.load("owl", transformers.OwlViTForObjectDetection)
    model.box_head.float()  # bf16 would move a box's edge in steps of several pixels.
    model.class_head.float()
    return model, load_tokenizer("owl", transformers.AutoTokenizer, ("vocab.json", "merges.txt"))


@lru_cache(runtime.PICTURES_KEPT)
def look(picture: Picture) -> tuple[Regions, Regions]:
    """The picture, and its mirror image with the boxes turned back. Their errors differ, so the two vote."""
    plain, mirrored = _regions(picture.as_image()), _regions(ImageOps.mirror(picture.as_image()))
    boxes = mirrored.boxes.copy()
    boxes[:, [0, 2]] = 1 - boxes[:, [2, 0]]
    return plain, mirrored._replace(boxes=boxes)


def _regions(image: Image.Image) -> Regions:
    model, _ = load()
    edge, head = model.config.vision_config.image_size, model.class_head
    grid = model.image_embedder(runtime.as_input(image, (edge, edge), _CLIP))[0].float()
    features = grid.flatten(1, 2)
    boxes, embeddings, shifts, scales = (
        runtime.as_array(output.squeeze())
        for output in (
            model.box_predictor(features, grid),
            torch.nn.functional.normalize(head.dense0(features), dim=-1),
            head.logit_shift(features),
            head.elu(head.logit_scale(features)) + 1,
        )
    )
    return Regions(from_centres(boxes), embeddings, shifts, scales)


@lru_cache(1024)
def _query(noun: str) -> Floats:
    """The mean over several phrasings, which steadies the scores of different nouns."""
    model, tokenizer = load()
    longest = model.config.text_config.max_position_embeddings
    phrases = [phrasing.format(noun) for phrasing in _PHRASINGS]
    tokens = tokenizer(phrases, padding=True, truncation=True, max_length=longest, return_tensors="pt")
    vectors = model.owlvit.text_projection(model.owlvit.text_model(**tokens.to(runtime.device())).pooler_output)
    return runtime.as_array(torch.nn.functional.normalize(vectors.float(), dim=-1).mean(dim=0))
