"""OWL-ViT, which describes each of 576 boxes in the same space as words. A picture is read once, for every noun."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from planner.scene import runtime
from planner.scene.boxes import Detections, Floats, from_centres, instances
from planner.scene.runtime import torch, transformers
from schemas.common.models import load_model
from schemas.common.picture import Picture

_CLIP = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)
_PHRASINGS = ("{}", "a photo of a {}", "a photo of the big {}", "a photo of the little {}", "a drawing of a {}")

RIVAL_GAP = 0.6
"""A box whose logit is this near the best one's is another instance."""
TWIN_GAP = 2.0
TWIN_LIKENESS = 0.8
"""So is one that is further behind, if it looks this much like the best one."""


class Regions(NamedTuple):
    boxes: Floats
    embeddings: Floats
    """Unit vectors."""
    shifts: Floats
    scales: Floats
    """With `shifts`, these turn the cosine between a region and a word into a logit."""


def detect(picture: Picture, noun: str) -> tuple[Detections, float]:
    """The likeliest boxes, which there always are, and the cosine between the best one and the noun."""
    regions, query = look(picture), _query(noun)
    logits = (regions.embeddings @ query + regions.shifts) * regions.scales
    best = regions.embeddings[logits.argmax()]
    gaps = logits.max() - logits
    alike = (gaps < RIVAL_GAP) | ((gaps < TWIN_GAP) & (regions.embeddings @ best > TWIN_LIKENESS))
    found = Detections(regions.boxes, 1 / (1 + np.exp(-logits.clip(-30))))
    return instances(found.pick(alike)), float(best @ query / np.linalg.norm(query))


@cache
def load() -> tuple[Any, Any]:
    model = runtime.load("owl", transformers.OwlViTForObjectDetection)
    model.box_head.float()  # bf16 would move a box's edge in steps of several pixels.
    model.class_head.float()
    return model, load_model("owl", transformers.AutoTokenizer.from_pretrained)


@lru_cache(runtime.PICTURES_KEPT)
def look(picture: Picture) -> Regions:
    model, _ = load()
    edge, head = model.config.vision_config.image_size, model.class_head
    grid = model.image_embedder(runtime.as_input(picture.as_image(), (edge, edge), _CLIP))[0].float()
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
