"""The words that are printed in a picture, read by RapidOCR with the models in its own package."""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bml_support.cache import Arrays, cached
from bml_support.errors import require
from bml_support.picture import Picture
from bml_support.privacy import import_onnxruntime
from planner.scene.graphics.raster import CONTRAST, Pixels, difference, opened
from planner.scene.thing import Box

VERSION = 2
"""Raise it with any change to what is read."""
_MODELS = {"Det": "PP-OCRv6_det_small.onnx", "Rec": "PP-OCRv6_rec_small.onnx"}
_WORD_GAP = 0.9
"""Words that are further apart than this many line heights are separate labels."""
_SOLID = 0.27
"""No stroke of a letter is this many line heights thick."""
_READING = threading.Lock()


@dataclass(frozen=True, eq=False)
class Label:
    text: str
    corners: NDArray[np.float64]
    """Four rows of x and y in the working picture, clockwise from the top left."""

    @property
    def box(self) -> Box:
        (x0, y0), (x1, y1) = self.corners.min(axis=0), self.corners.max(axis=0)
        return x0, y0, x1, y1

    @property
    def centre(self) -> NDArray[np.float64]:
        return self.corners.mean(axis=0)

    @property
    def height(self) -> float:
        """Of its line of text, however that is turned."""
        along, across = np.linalg.norm(self.corners[[1, 3]] - self.corners[0], axis=1)
        return float(across if len(self.text) < 3 else min(along, across))

    @property
    def is_number(self) -> bool:
        return not re.search(r"[^\W\d_]", self.text)


def read_labels(picture: Picture) -> list[Label]:
    """From the top down."""

    def compute() -> Arrays:
        labels = list(_read(picture))
        return {"texts": np.array([one.text for one in labels], str), "corners": [one.corners for one in labels]}

    found = cached(("labels", VERSION, version("rapidocr"), picture.digest), compute)
    return [Label(str(text), corners) for text, corners in zip(found["texts"], found["corners"], strict=True)]


def _read(picture: Picture) -> Iterator[Label]:
    with _READING:
        result = _engine()(picture.as_image(), use_cls=False, return_word_box=True)
    if getattr(result, "txts", None) is None:
        return
    for text, corners, words in zip(result.txts, result.boxes, result.word_results, strict=True):
        yield from _split(Label(text, corners.astype(float)), words, picture.pixels)


def _split(line: Label, words: Sequence[tuple[str, float, Any]], pixels: Pixels) -> Iterator[Label]:
    """A row of ticks or a whole legend may be read as one line, and a bullet or a legend's key as a sign."""
    x0, y0, x1, y1 = line.box
    spans = [(text, float(box[0][0]), float(box[1][0])) for text, _, box in words if any(map(str.isalnum, text))]
    if not spans or y1 - y0 > 1.5 * line.height:
        yield from [line] if spans else []
        return
    keys = _solid_columns(line, pixels)
    groups = [[spans[0]]]
    for (_, start, end), word in pairwise(spans):
        between = (keys > (start + end) / 2) & (keys < (word[1] + word[2]) / 2)
        if between.any() or word[1] - end > _WORD_GAP * line.height:
            groups.append([])
        groups[-1].append(word)
    is_whole = len(groups) == 1 and len(spans) == len(words)
    for group in groups:
        start, end = group[0][1], group[-1][2]
        left, right = (x0, x1) if is_whole else (max(start - 2, x0), min(end + 2, x1))
        left = max([left, *(keys[keys < start + line.height / 2] + 2)])
        right = min([right, *(keys[keys > end - line.height / 2] - 2)])
        text = line.text if is_whole else " ".join(word for word, _, _ in group)
        if left < right:
            yield Label(text, np.array([(left, y0), (right, y0), (right, y1), (left, y1)]))


def _solid_columns(line: Label, pixels: Pixels) -> NDArray[np.intp]:
    """Where the line's box holds a patch of colour that is too thick for a letter."""
    x0, y0, x1, y1 = map(int, line.box)
    crop = pixels[y0 : y1 + 1, x0 : x1 + 1]
    ink = difference(crop, np.median(crop, axis=(0, 1))) > CONTRAST
    return x0 + np.flatnonzero(opened(ink, max(round(_SOLID * line.height), 5)).any(axis=0))


@cache
def _engine() -> Any:
    """Given its models' paths, RapidOCR never downloads anything."""
    import_onnxruntime()
    rapidocr = require("rapidocr", "planner")
    paths = {f"{task}.model_path": str(files(rapidocr) / "models" / name) for task, name in _MODELS.items()}
    # Most labels are short, and each is padded to the width of the recognizer's shape.
    return rapidocr.RapidOCR(params={**paths, "Rec.rec_img_shape": [3, 48, 96], "Global.log_level": "critical"})
