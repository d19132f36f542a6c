"""SmolVLM, a small model that answers questions about a picture."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bml_support.picture import Picture
from planner.scene import networks
from planner.scene.boxes import Floats

ANSWER_TOKENS = 32
_BEFORE_IMAGE = "<|im_start|>User:<fake_token_around_image><global-img>"
_AFTER_IMAGE = "<fake_token_around_image>"
_END = "<end_of_utterance>"


class _Context(NamedTuple):
    """What the language model has read, for each of several texts."""

    logits: Floats
    """Texts by tokens: how well each token would go on."""
    memory: Floats
    """Each layer's keys and values: (2 × layers, texts, heads, places, features)."""
    filled: NDArray[np.bool_]
    """Texts by places. The others are padding."""


def presence(picture: Picture, noun: str) -> float:
    """The log odds of "Yes" against "No", when asked whether the noun is in the picture."""
    question = f"Is there a {noun.replace('<', ' ')} in the image?{_END}\nAssistant:"
    yes, no = _ask(picture, [question]).logits[0, _tokens(" Yes No")]
    return float(yes - no)


def answers(picture: Picture, prompts: Sequence[tuple[str, str]]) -> list[str]:
    """For each question and the opening words of its answer, the whole answer. All are written at once."""
    context = _ask(picture, [f"{question}{_END}\nAssistant: {opening}" for question, opening in prompts])
    written: list[list[int]] = [[] for _ in prompts]
    going = np.arange(len(prompts))
    for _ in range(ANSWER_TOKENS):
        tokens = context.logits.argmax(axis=1)
        unfinished = tokens != _tokens(_END)[0]
        going, tokens = going[unfinished], tokens[unfinished]
        if not len(going):
            break
        for row, token in zip(going, tokens.tolist(), strict=True):
            written[row].append(token)
        filled = np.pad(context.filled[unfinished], ((0, 0), (0, 1)), constant_values=True)
        context = _read(_embed(tokens[:, None]), context.memory[:, unfinished], filled)
    texts = networks.tokenizer("smolvlm").decode_batch(written)
    return [opening + text for (_, opening), text in zip(prompts, texts, strict=True)]


@lru_cache(networks.PICTURES_KEPT)
def look(picture: Picture) -> _Context:
    """After the start of every prompt, which holds the picture."""
    edge = networks.load("smolvlm", "image").get_inputs()[0].shape[-1]
    [seen] = networks.run("smolvlm", "image", pixels=networks.as_input(picture.as_image(), (edge, edge), (0.5, 0.5)))
    before, after = (_embed(np.array([_tokens(text)])) for text in (_BEFORE_IMAGE, _AFTER_IMAGE))
    start = np.concatenate([before, seen, after], axis=1)
    halves, _, heads, _, features = networks.load("smolvlm", "text").get_inputs()[1].shape
    return _read(start, np.zeros((halves, 1, heads, 0, features), np.float32), np.ones(start.shape[:2], bool))


def _ask(picture: Picture, texts: Sequence[str]) -> _Context:
    """Shorter texts are padded at their start, so that all end together."""
    start, rows = look(picture), [_tokens(text) for text in texts]
    longest = max(map(len, rows))
    tokens = np.array([[0] * (longest - len(row)) + row for row in rows])
    filled = np.array([[*start.filled[0], *[False] * (longest - len(row)), *[True] * len(row)] for row in rows])
    return _read(_embed(tokens), start.memory.repeat(len(rows), axis=1), filled)


def _read(embeddings: Floats, memory: Floats, filled: NDArray[np.bool_]) -> _Context:
    """`filled` covers the places in the memory, and then the new ones."""
    places, count = filled.shape[1], embeddings.shape[1]
    visible = filled[:, None, None, :] & np.tri(count, places, places - count, dtype=bool)
    logits, added = networks.run(
        "smolvlm",
        "text",
        embeddings=embeddings,
        memory=np.ascontiguousarray(memory),
        positions=filled.cumsum(axis=1)[:, -count:] - 1,
        mask=np.where(visible, 0, -1e9).astype(np.float32),
    )
    return _Context(logits, np.concatenate([memory, added], axis=3), filled)


def _tokens(text: str) -> list[int]:
    return networks.tokenizer("smolvlm").encode(text, add_special_tokens=False).ids


def _embed(tokens: NDArray[np.integer]) -> Floats:
    return networks.run("smolvlm", "tokens", tokens=tokens.astype(np.int64))[0]
