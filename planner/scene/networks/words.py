"""Words as unit vectors, in OWL-ViT's space or in SigLIP's."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bml_support.cache import Arrays, cached
from bml_support.models import model_identity
from planner.scene.networks.sessions import FORMAT, ensure_converted, open_graph, open_tokenizer, run, tokenizer

EVERYDAY = tuple(re.findall(r"\w[\w ]*", files("planner.scene.networks").joinpath("everyday.txt").read_text("utf-8")))
"""Common things. A noun fits a region well only if few of these fit it better. A change needs a new `FORMAT`."""
PHRASINGS = {"owl": ("{}", "a photo of a {}"), "siglip": ("a photo of a {}",)}
_BATCH = 16


def embed(job: str, phrases: Sequence[str]) -> NDArray[np.float32]:
    """One row for each phrase."""
    return np.array([_embedding(job, phrase) for phrase in phrases])


@cache
def everyday_embeddings(job: str) -> NDArray[np.float32]:
    """One row for each of `EVERYDAY`."""
    return np.load(ensure_converted(job) / "everyday.npy")


def save_everyday_embeddings(job: str, folder: Path) -> None:
    """The last step of converting a model."""
    graph, splitter = open_graph(folder / "text.onnx"), open_tokenizer(folder)
    batches = [EVERYDAY[start : start + _BATCH] for start in range(0, len(EVERYDAY), _BATCH)]
    vectors = [graph.run(None, {"tokens": _tokens(job, splitter, batch)})[0] for batch in batches]
    np.save(folder / "everyday.npy", _means(job, np.vstack(vectors)))


@lru_cache(1024)
def _embedding(job: str, phrase: str) -> NDArray[np.float32]:
    """Alone, since 8-bit rounding would make it depend on the rest of a batch, which saves no time on a CPU."""
    if phrase in EVERYDAY:
        return everyday_embeddings(job)[EVERYDAY.index(phrase)]

    def compute() -> Arrays:
        return {"vector": _means(job, run(job, "text", tokens=_tokens(job, tokenizer(job), [phrase]))[0])[0]}

    return cached(("words", FORMAT, model_identity(job), PHRASINGS[job], phrase), compute)["vector"]


def _tokens(job: str, splitter: Any, phrases: Sequence[str]) -> NDArray[np.int64]:
    texts = [phrasing.format(phrase) for phrase in phrases for phrasing in PHRASINGS[job]]
    return np.array([encoding.ids for encoding in splitter.encode_batch(texts)], np.int64)


def _means(job: str, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """Over each phrase's phrasings."""
    sums = vectors.reshape(-1, len(PHRASINGS[job]), vectors.shape[1]).sum(axis=1)
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)
