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
from planner.scene.thing import Box, Mask

VERSION = 7
"""Raise it with any change to what is read."""
_MODELS = {"Det": "PP-OCRv6_det_small.onnx", "Rec": "PP-OCRv6_rec_small.onnx"}
_SETTINGS = {
    # The detector was trained with ImageNet's normalisation. With RapidOCR's own it overlooks whole words.
    "Det.mean": [0.485, 0.456, 0.406],
    "Det.std": [0.229, 0.224, 0.225],
    # Most labels are short, and each is padded to the width of the recognizer's shape.
    "Rec.rec_img_shape": [3, 48, 96],
    "Global.log_level": "critical",
}
_LARGEST_LETTER = 0.15
"""A lone letter that is taller than this share of the picture is a shape, such as half of a pie."""
_WORD_GAP = 0.55
"""Words with a blank of more than this many line heights between them are separate labels."""
_SPACE = 0.4
"""The most line heights between two words of one label."""
_SOLID, _LONG = 0.27, 0.6
"""No stroke of a letter is this many line heights thick, or long."""
_SIGNS = re.compile(r"^[^\w\s(\[\"'“‘#$€£]+\s*(?=[^\W\d])")
"""A bullet or a legend's key that was read as a part of the word after it."""
_NUMBERING = re.compile(r"\d{1,2}[.)]")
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
    def is_turned(self) -> bool:
        """It runs up or down the picture, or at a slant."""
        return self.box[3] - self.box[1] > 1.5 * self.height

    @property
    def is_number(self) -> bool:
        return not re.search(r"[^\W\d_]", self.text)


def read_labels(picture: Picture) -> list[Label]:
    """From the top down."""

    def compute() -> Arrays:
        labels = _rejoined(list(_read(picture)))
        return {"texts": np.array([one.text for one in labels], str), "corners": [one.corners for one in labels]}

    found = cached(("labels", VERSION, version("rapidocr"), picture.digest), compute)
    return [Label(str(text), corners) for text, corners in zip(found["texts"], found["corners"], strict=True)]


def _read(picture: Picture) -> Iterator[Label]:
    with _READING:
        result = _engine()(picture.as_image(), use_det=True, use_cls=False, return_word_box=True)
    if getattr(result, "txts", None) is None:
        return
    for text, score, corners, words in zip(result.txts, result.scores, result.boxes, result.word_results, strict=True):
        line = Label(text.strip(), corners.astype(float))
        if line.is_turned:
            line = _upwards(line, score, picture)
        if len(line.text) > 1 or line.height < _LARGEST_LETTER * max(picture.pixels.shape):
            yield from _split(line, words, picture.pixels)


def _rejoined(labels: list[Label]) -> list[Label]:
    """A word that starts with a small letter belongs to the words that end just before it."""
    kept: list[Label] = []
    for label in labels:
        if kept and label.text[0].islower() and _is_just_after(label, kept[-1]):
            first = kept.pop()
            label = Label(
                f"{first.text} {label.text}", np.array([first.corners[0], *label.corners[1:3], first.corners[3]])
            )
        kept.append(label)
    return kept


def _is_just_after(label: Label, first: Label) -> bool:
    is_level = abs(label.centre[1] - first.centre[1]) < label.height / 3 and not (label.is_turned or first.is_turned)
    return is_level and abs(label.box[0] - first.box[2]) < _SPACE * label.height


def _upwards(line: Label, score: float, picture: Picture) -> Label:
    """RapidOCR reads a column of letters downwards, but most charts print them upwards. The surer reading wins."""
    crop = picture.as_image().crop(line.box).rotate(-90, expand=True)
    with _READING:
        result = _engine()(crop, use_det=False, use_cls=False, return_word_box=False)
    is_surer = getattr(result, "txts", None) and result.txts[0].strip() and result.scores[0] > score
    return Label(result.txts[0].strip(), line.corners) if is_surer else line


def _split(line: Label, words: Sequence[tuple[str, float, Any]], pixels: Pixels) -> Iterator[Label]:
    """A row of ticks or a whole legend may be read as one line, and a bullet or a legend's key as a sign."""
    x0, y0, x1, y1 = line.box
    spans = [(text, float(box[0][0]), float(box[1][0])) for text, _, box in words if any(map(str.isalnum, text))]
    if not spans or line.is_turned:
        yield from [line] if spans else []
        return
    keys, blanks = _key_columns(line, pixels), _blank_columns(line, pixels)
    groups, partings = [[spans[0]]], np.r_[keys, blanks]
    for (_, start, end), word in pairwise(spans):
        between = (partings > (start + end) / 2) & (partings < (word[1] + word[2]) / 2)
        are_ticks = line.is_number and len(spans) > 2
        is_numbered = len(groups[-1]) == 1 and _NUMBERING.fullmatch(groups[-1][0][0])
        has_room = word[1] - end > _WORD_GAP * line.height  # Without it, the patch is a blurred letter.
        if (between.any() and has_room and not is_numbered) or are_ticks:
            groups.append([])
        groups[-1].append(word)
    is_whole = len(groups) == 1 and len(spans) == len(words)
    for group in groups:
        start, end = group[0][1], group[-1][2]
        left, right = (x0, x1) if is_whole else (max(start - 2, x0), min(end + 2, x1))
        text = line.text if is_whole else " ".join(word for word, _, _ in group)
        is_signed = _SIGNS.match(text) is not None
        left = max([left, *(keys[keys < start + line.height * (2 if is_signed else 0.5)] + 2)])
        right = min([right, *(keys[keys > end - line.height / 2] - 2)])
        if left < right:
            yield Label(_SIGNS.sub("", text), np.array([(left, y0), (right, y0), (right, y1), (left, y1)]))


def _ink(line: Label, pixels: Pixels) -> Mask:
    x0, y0, x1, y1 = map(int, line.box)
    crop = pixels[y0 : y1 + 1, x0 : x1 + 1]
    return difference(crop, np.median(crop, axis=(0, 1))) > CONTRAST


def _blank_columns(line: Label, pixels: Pixels) -> NDArray[np.intp]:
    """Where it has more room than a space between words takes."""
    ink = _ink(line, pixels)
    blank = ~np.any(ink[len(ink) // 3 : 2 * len(ink) // 3 + 1], axis=0, keepdims=True)
    return int(line.box[0]) + np.flatnonzero(opened(blank, round(_WORD_GAP * line.height), 1))


def _key_columns(line: Label, pixels: Pixels) -> NDArray[np.intp]:
    """Where the line's box holds a patch of colour that is too thick for a letter, or a stroke that is too long."""
    ink = _ink(line, pixels)
    patches = opened(ink, max(round(_SOLID * line.height), 5))
    strokes = opened(ink, round(_LONG * line.height), 1) & bool(_SIGNS.match(line.text))
    return int(line.box[0]) + np.flatnonzero((patches | strokes)[len(ink) // 3 : 2 * len(ink) // 3 + 1].any(axis=0))


@cache
def _engine() -> Any:
    """Given its models' paths, RapidOCR never downloads anything."""
    import_onnxruntime()
    rapidocr = require("rapidocr", "planner")
    paths = {f"{task}.model_path": str(files(rapidocr) / "models" / name) for task, name in _MODELS.items()}
    return rapidocr.RapidOCR(params=paths | _SETTINGS)
