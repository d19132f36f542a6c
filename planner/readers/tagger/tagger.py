"""From a sentence to its tagged words."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from bml_support.files import replacing
from planner.readers.tagger.encoder import Offsets, Vectors, encode, load_encoder
from planner.readers.tags import TaggedWord

HEAD = Path(__file__).with_name("head.npz")
LEAST_CERTAINTY = 0.3
_WORD = re.compile(r"\w+(?:[-'’]\w+)*")
_NEAR_WORDS = 2
"""One tag on words this close together marks one idea: "climbs up"."""
_REPEATED = ("item", "here", "count", "nth")
"""Tags that mark a new idea each time."""
_RIVAL_SHARE = 0.5
"""What the other tags' probability counts for. They agree that the word has a gesture, and are mostly akin."""


@dataclass(frozen=True)
class Head:
    """Two layers, with a rectifier between them."""

    tags: list[str]
    """One for each output. The first is empty, for a word without a tag."""
    hidden_weights: Vectors
    hidden_biases: Vectors
    output_weights: Vectors
    output_biases: Vectors

    @classmethod
    def from_file(cls, path: Path) -> "Head":
        with np.load(path) as stored:
            layers = {name: stored[name].astype(np.float32) for name in stored if name != "tags"}
            return cls(tags=stored["tags"].tolist(), **layers)

    def save(self, path: Path) -> None:
        """At half precision, which keeps it under a megabyte."""
        layers: dict[str, Any] = {
            name: array.astype(np.float16) for name, array in vars(self).items() if name != "tags"
        }
        with replacing(path) as partial, partial.open("wb") as file:
            np.savez_compressed(file, tags=self.tags, **layers)

    def probabilities(self, words: Vectors) -> Vectors:
        """Words by tags."""
        scores = np.maximum(words @ self.hidden_weights + self.hidden_biases, 0) @ self.output_weights
        scores += self.output_biases
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def tagged(self, vectors: Vectors, words: list[Offsets]) -> list[TaggedWord]:
        probabilities = self.probabilities(vectors)[:, 1:] * vectors.any(axis=1, keepdims=True)
        likeliest, tags = probabilities.max(axis=1), probabilities.argmax(axis=1)
        certainties = likeliest + _RIVAL_SHARE * (probabilities.sum(axis=1) - likeliest)
        found: dict[int, TaggedWord] = {}
        for index in np.argsort(-likeliest, kind="stable").tolist():
            tag, certainty = self.tags[tags[index] + 1], float(certainties[index])
            near = (other for other, word in found.items() if abs(other - index) <= _NEAR_WORDS and word.tag == tag)
            if (twin := next(near, None)) is None or tag in _REPEATED:
                found[index] = TaggedWord(tag, words[index][0], words[index][1], certainty)
            else:
                found[twin] = found[twin]._replace(certainty=1 - (1 - found[twin].certainty) * (1 - certainty))
        return [word for _, word in sorted(found.items()) if word.certainty >= LEAST_CERTAINTY]


class Tagger:
    def __init__(self) -> None:
        load_encoder()
        self._head = Head.from_file(HEAD)

    def tag(self, sentence: str) -> list[TaggedWord]:
        """In the order of the text."""
        words = word_spans(sentence)
        return self._head.tagged(encode(sentence, words), words) if words else []


@cache
def load_tagger() -> Tagger:
    return Tagger()


def word_spans(sentence: str) -> list[Offsets]:
    return [word.span() for word in _WORD.finditer(sentence)]
