"""The paper's importance score: how new a phrase is, how late in its sentence, and whether it is the object."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bml_support.errors import require
from bml_support.models import model_file
from planner.language.phrase import Phrase

THRESHOLD = 0.5
"""A mere mention that scores less gets no gesture."""
_WEIGHTS = 0.65, 0.25, 0.10
_REMEMBERED = 1000


class Novelty:
    def __init__(self) -> None:
        self._earlier: dict[str, NDArray[np.float32] | None] = {}
        """A phrase is embedded only once there is another to compare it with."""

    def importance(self, words: str, phrase: Phrase) -> float:
        """From 0 to 1, for a phrase in these words, which then count as said."""
        parts = self._relevance(words.lower()), phrase.lateness, phrase.is_object
        return round(float(np.dot(_WEIGHTS, parts)), 2)

    def _relevance(self, words: str) -> float:
        if words in self._earlier:
            return 0.0
        if not self._earlier:
            self._earlier[words] = None
            return 1.0
        earlier = {said: embed(said) if vector is None else vector for said, vector in self._earlier.items()}
        vector = embed(words)
        self._earlier = dict([*earlier.items(), (words, vector)][-_REMEMBERED:])
        return float(np.clip(1 - (np.stack(list(earlier.values())) @ vector).max(), 0, 1))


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
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # A phrase takes 2 ms; more threads only spin.
    options.log_severity_level = 3
    path = model_file("embeddings", "onnx/model.onnx")
    return tokenizer, onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
