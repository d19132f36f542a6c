"""Masks from boxes, by SAM 2.1."""

from functools import lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from planner.scene import runtime
from planner.scene.picture import Picture
from planner.scene.runtime import torch, transformers
from planner.scene.thing import Mask
from schemas.common.models import load_model

EDGE = 512
"""Half of what SAM was trained at: a fifth of the time, for masks that are nearly as good."""


class Segmenter:
    def __init__(self) -> None:
        transformers.logging.set_verbosity_error()
        config = load_model("sam", transformers.Sam2Config.from_pretrained)
        config.prompt_encoder_config.image_size = EDGE
        config.vision_config.backbone_feature_sizes = [[EDGE // stride] * 2 for stride in (4, 8, 16)]
        self._model = runtime.load("sam", transformers.Sam2Model, config=config)
        self._embed = lru_cache(maxsize=2)(self._embeddings)

    def _embeddings(self, picture: Picture) -> Any:
        return self._model.get_image_embeddings(runtime.as_input(picture.as_image(), (EDGE, EDGE), runtime.IMAGENET))

    def masks(self, picture: Picture, boxes: NDArray[np.float32]) -> list[Mask]:
        """One mask for each box, whose corners are fractions of the picture's width and height."""
        prompts = torch.tensor(boxes * EDGE, dtype=torch.float32, device=runtime.device())[None]
        output = self._model(image_embeddings=self._embed(picture), input_boxes=prompts, multimask_output=False)
        size = picture.pixels.shape[1::-1]
        return [cv2.resize(logits, size) > 0 for logits in runtime.as_array(output.pred_masks[0, :, 0])]
