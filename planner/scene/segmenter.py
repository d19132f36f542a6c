"""Masks from boxes, by SAM 2.1."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from PIL import Image

from bml_support.models import load_model
from bml_support.picture import Picture
from planner.scene import runtime
from planner.scene.boxes import Floats
from planner.scene.runtime import torch, transformers
from planner.scene.thing import Mask

EDGE = 512
"""Half of what SAM was trained at: a fifth of the time, for masks that are nearly as good."""
MARGIN = 0.08
"""How far a mask may pass its box, as a share of the box's size."""
MIN_FILL = 0.02
"""A mask that fills less of its box shows nothing, and the box stands in for it."""
BATCH = 16


def masks(picture: Picture, boxes: Floats) -> list[Mask]:
    """One mask for each box, whose corners are fractions of the picture's width and height. None is empty."""
    found: list[Mask] = []
    for start in range(0, len(boxes), BATCH):
        batch = boxes[start : start + BATCH]
        prompts = torch.tensor(batch * EDGE, dtype=torch.float32, device=runtime.device())[None]
        output = load()(image_embeddings=look(picture), input_boxes=prompts, multimask_output=False)
        logits = runtime.as_array(output.pred_masks[0, :, 0])
        found += [_within_box(*pair, picture.pixels.shape[:2]) for pair in zip(logits, batch, strict=True)]
    return found


@cache
def load() -> Any:
    config = load_model("sam", transformers.Sam2Config.from_pretrained)
    config.prompt_encoder_config.image_size = EDGE
    config.vision_config.backbone_feature_sizes = [[EDGE // stride] * 2 for stride in (4, 8, 16)]
    return runtime.load("sam", transformers.Sam2Model, config=config)


@lru_cache(runtime.PICTURES_KEPT)
def look(picture: Picture) -> Any:
    return load().get_image_embeddings(runtime.as_input(picture.as_image(), (EDGE, EDGE), runtime.IMAGENET))


def _within_box(logits: Floats, box: Floats, shape: tuple[int, int]) -> Mask:
    size = np.array(shape[::-1])
    x0, y0, x1, y1 = _pixel_box(box, size, MARGIN)
    source = np.array([x0, y0, x1, y1]) / np.tile(size, 2) * len(logits)
    patch = Image.fromarray(logits).resize((x1 - x0, y1 - y0), Image.Resampling.BICUBIC, tuple(source))
    mask = np.zeros(shape, bool)
    mask[y0:y1, x0:x1] = np.asarray(patch) > 0
    if mask[y0:y1, x0:x1].mean() < MIN_FILL:
        x0, y0, x1, y1 = _pixel_box(box, size, 0)
        mask[y0:y1, x0:x1] = True
    return mask


def _pixel_box(box: Floats, size: Any, margin: float) -> list[int]:
    """Whole pixels within the picture, and at least one."""
    grow = (box[2:] - box[:2]) * margin
    first = np.floor((box[:2] - grow) * size).clip(0, size - 1)
    return [int(value) for value in (*first, *np.ceil((box[2:] + grow) * size).clip(first + 1, size))]
