"""RoBERTa's lower layers, which give each word a vector that depends on its sentence."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bml_support.models import model_identity
from planner.scene.networks.sessions import FORMAT, TAGGER_LAYERS, load, run, tokenizer

Offsets = tuple[int, int]
Vectors = NDArray[np.float32]


def encode(text: str, words: Sequence[Offsets]) -> Vectors:
    """A row for each word: the mean over its pieces. A word past the model's reach has zeros."""
    encoding = tokenizer("tagger").encode(" " + text)  # RoBERTa spells a word differently without a space before it.
    (states,) = run("tagger", "text", tokens=np.array([encoding.ids], np.int64))
    starts, ends = np.array(encoding.offsets).T - 1
    spans = np.array(words).reshape(-1, 2)
    within = (starts < spans[:, 1:]) & (spans[:, :1] < ends)
    return (within / np.maximum(within.sum(axis=1, keepdims=True), 1)).astype(np.float32) @ states


def load_encoder() -> None:
    load("tagger", "text")


def encoder_identity() -> str:
    """For cache keys."""
    return f"{model_identity('tagger')} {FORMAT} {TAGGER_LAYERS}"
