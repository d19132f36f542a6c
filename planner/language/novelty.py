"""The paper's importance score: how new a phrase is, how late in its sentence, and whether it is the object."""

from collections.abc import Collection
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bml_support.errors import require
from bml_support.inference import session_options
from bml_support.models import model_file
from planner.ideas import Phrase

THRESHOLD = 0.5
"""A mere mention that scores less gets no gesture."""
_NOVELTY_WEIGHT, _LATENESS_WEIGHT, _OBJECT_WEIGHT = 0.65, 0.25, 0.10


def importance(words: str, phrase: Phrase, earlier: Collection[str]) -> float:
    """From 0 to 1, for a phrase in these words after the `earlier` ones. All are in lower case."""
    novelty = _NOVELTY_WEIGHT * _novelty(words, earlier)
    return round(novelty + _LATENESS_WEIGHT * phrase.lateness + _OBJECT_WEIGHT * phrase.is_object, 2)


def _novelty(words: str, earlier: Collection[str]) -> float:
    if words in earlier:
        return 0.0
    if not earlier:
        return 1.0
    likeness = np.stack([embed(said) for said in earlier]) @ embed(words)
    return float(np.clip(1 - likeness.max(), 0, 1))


@lru_cache(maxsize=8192)
def embed(words: str) -> NDArray[np.float32]:
    """MiniLM's sentence embedding, of unit length."""
    tokenizer, session = load_encoder()
    ids = np.array([tokenizer.encode(words).ids], dtype=np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    vector = session.run(None, inputs)[0][0].mean(axis=0)
    return vector / np.linalg.norm(vector)


@cache
def load_encoder() -> tuple[Any, Any]:
    """The ONNX export gives sentence-transformers' vectors, and loads in a twentieth of the time."""
    onnxruntime = require("onnxruntime", "planner")
    tokenizer = require("tokenizers", "planner").Tokenizer.from_file(str(model_file("embeddings", "tokenizer.json")))
    tokenizer.no_padding()
    options = session_options(threads=1)  # A phrase takes 2 ms.
    path = model_file("embeddings", "onnx/model.onnx")
    return tokenizer, onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
