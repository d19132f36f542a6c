"""DETR, which knows COCO's 80 classes and knows them well."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from planner.scene import runtime
from planner.scene.picture import Picture
from planner.scene.runtime import transformers


class Detr:
    def __init__(self) -> None:
        self._model = runtime.load("detr", transformers.DetrForObjectDetection)
        self.labels = self._model.config.label2id
        self.look = lru_cache(maxsize=2)(self._look)

    def _look(self, picture: Picture) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        width, height = (round(edge * 800 / max(picture.size)) for edge in picture.size)
        output = self._model(runtime.as_input(picture.as_image(), (width, height), runtime.IMAGENET))
        centres, sizes = np.split(runtime.as_array(output.pred_boxes[0]), 2, axis=1)
        boxes = np.hstack([centres - sizes / 2, centres + sizes / 2]).clip(0, 1)
        return boxes, runtime.as_array(output.logits[0].float().softmax(-1))
