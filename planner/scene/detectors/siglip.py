"""SigLIP, which tells how well a word fits a picture or a part of one."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from bml_support.models import load_tokenizer
from bml_support.picture import Picture
from planner.scene import runtime
from planner.scene.boxes import Floats, areas, intersections
from planner.scene.runtime import torch, transformers

EDGE = 384
"""Above the size that it was trained at, so that a small box still covers a few patches."""
_STATISTICS = 0.5, 0.5


def fit_in_place(picture: Picture, noun: str, box: Floats) -> list[float]:
    """The noun's cosine with the box, and with the whole picture. The pooling head is shown only those patches."""
    patches, head = look(picture), load()[0].vision_model.head
    count = round(patches.shape[1] ** 0.5)
    corners = np.indices((count, count), np.float32)[::-1].reshape(2, -1).T
    cells = np.hstack([corners, corners + 1]) / count
    cover = intersections(np.array([box, [0, 0, 1, 1]], np.float32), cells) / areas(cells)
    bias = torch.from_numpy(np.log(cover + 1e-9)).to(patches)
    pooled = head.attention(head.probe.expand(1, 2, -1), patches, patches, attn_mask=bias)[0]
    return _cosines(pooled[0] + head.mlp(head.layernorm(pooled))[0], noun)


def fit_close_up(picture: Picture, noun: str, box: Floats) -> float:
    """The noun's cosine with a cut-out of the box and a little of its surroundings. This takes a pass of its own."""
    image, model = picture.as_image(), load()[0].vision_model
    first, last = box.reshape(2, 2) * image.size
    centre, reach = (first + last) / 2, np.maximum(0.6 * (last - first), max(0.4 * max(last - first), 24))
    x0, y0, x1, y1 = np.r_[np.maximum(centre - reach, 0), np.minimum(centre + reach, image.size)].astype(int)
    pixels = runtime.as_input(image.crop((x0, y0, x1, y1)), (model.config.image_size,) * 2, _STATISTICS)
    return _cosines(model(pixels).pooler_output, noun)[0]


@cache
def load() -> tuple[Any, Any]:
    # SigLIP's own tokenizer class needs sentencepiece; the generic one reads the same vocabulary without it.
    tokenizer = load_tokenizer("siglip", transformers.PreTrainedTokenizerFast)
    return runtime.load("siglip", transformers.SiglipModel), tokenizer


@lru_cache(runtime.PICTURES_KEPT)
def look(picture: Picture) -> Any:
    pixels = runtime.as_input(picture.as_image(), (EDGE, EDGE), _STATISTICS)
    return load()[0].vision_model(pixels, interpolate_pos_encoding=True).last_hidden_state


def _cosines(vectors: Any, noun: str) -> list[float]:
    return torch.cosine_similarity(vectors.float(), _text(noun)).tolist()


@lru_cache(1024)
def _text(noun: str) -> Any:
    model, tokenizer = load()
    length = model.config.text_config.max_position_embeddings  # It reads its answer off the last padding token.
    tokens = tokenizer(f"a photo of a {noun}", padding="max_length", truncation=True, max_length=length).input_ids
    return model.text_model(torch.tensor([tokens], device=runtime.device())).pooler_output.float()
