"""Forced alignment: the frames in which each word of a transcript is heard."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby, pairwise

import numpy as np

from realizer.speech.listener import Hearing

_ANCHOR_WORDS = 4
_MAX_CELLS = 30_000_000
_STRAY_COST = 2.5
"""Of a frame of speech between words that the transcript does not have."""


@dataclass(frozen=True)
class Heard:
    """A word, from the frame of its first letter to that of its last."""

    letters: str
    first: int
    last: int
    doubt: float = 0.0
    """The log-probability lost, per letter, by hearing this word there."""
    frames: tuple[int, ...] = ()
    """Of each letter, where the word was aligned."""


def transcribe(hearing: Hearing) -> list[Heard]:
    """The words that the model hears unprompted."""
    best = [hearing.symbols[index] for index in hearing.scores.argmax(axis=1)]
    runs = [(symbol, list(frames)) for symbol, frames in groupby(range(len(best)), best.__getitem__) if symbol]
    words = [list(word) for is_space, word in groupby(runs, lambda run: run[0] == " ") if not is_space]
    return [Heard("".join(symbol for symbol, _ in word), word[0][1][0], word[-1][1][-1]) for word in words]


def align(words: Sequence[str], hearing: Hearing, heard: Sequence[Heard]) -> list[Heard]:
    """Place every word, in order. Words are spelt in the hearing's symbols, and `heard` is its transcription."""
    placed: list[Heard] = []
    for (word, frame), (next_word, next_frame) in pairwise(_cuts(words, heard, len(hearing.times))):
        placed += _place(words[word:next_word], hearing, frame, next_frame)
    return placed


def _cuts(words: Sequence[str], heard: Sequence[Heard], frames: int) -> Iterator[tuple[int, int]]:
    """Word and frame at places where transcript and recording plainly agree.

    Aligning between these keeps the cost linear, and keeps a wrong passage from dragging the rest along.
    """
    yield 0, 0
    matcher = SequenceMatcher(None, words, [word.letters for word in heard], autojunk=False)
    for a, b, size in matcher.get_matching_blocks():
        if size >= _ANCHOR_WORDS:
            for step in range(1, size):
                yield a + step, (heard[b + step - 1].last + heard[b + step].first + 1) // 2
    yield len(words), frames


def _place(words: Sequence[str], hearing: Hearing, start: int, end: int) -> list[Heard]:
    needed = sum(len(word) + 1 for word in words)
    if len(words) > 1 and 2 * needed * (end - start) > _MAX_CELLS:
        half, middle = len(words) // 2, (start + end) // 2
        return _place(words[:half], hearing, start, middle) + _place(words[half:], hearing, middle, end)
    if words and (placed := _viterbi(words, hearing, start, end)):
        return placed
    # More letters than frames: these words were not all said.
    edges = np.linspace(start, end - 1, len(words) + 1).astype(int).clip(0)
    return [Heard(word, first, last, np.inf) for word, (first, last) in zip(words, pairwise(edges), strict=True)]


def _viterbi(words: Sequence[str], hearing: Hearing, start: int, end: int) -> list[Heard] | None:
    """The best CTC path, where a gap between words may also hold speech that the transcript lacks."""
    blank, space, gap = hearing.symbols.index(""), hearing.symbols.index(" "), len(hearing.symbols)
    scores = hearing.scores[start:end]
    scores = np.c_[scores, scores[:, [blank, space]].max(axis=1, initial=-_STRAY_COST)]
    states, owners = [gap], [-1]
    for index, word in enumerate(words):
        spelt = [state for letter in word for state in (hearing.symbols.index(letter), blank)][:-1]
        states += [*spelt, gap]
        owners += [index] * len(spelt) + [-1]
    labels = np.array(states)
    may_skip = (labels[2:] != labels[:-2]) & (labels[1:-1] == blank)

    best = np.full(len(labels), -np.inf)
    best[0] = 0
    options = np.full((3, len(labels)), -np.inf)
    moves = np.empty((len(scores), len(labels)), dtype=np.uint8)
    for frame, score in enumerate(scores):
        options[0], options[1, 1:], options[2, 2:] = best, best[:-1], np.where(may_skip, best[:-2], -np.inf)
        moves[frame] = options.argmax(axis=0)
        best = options.max(axis=0) + score[labels]
    state = len(labels) - 2 + int(best[-2:].argmax())
    if best[state] == -np.inf:
        return None
    path = np.empty(len(scores), dtype=int)
    for frame in reversed(range(len(scores))):
        path[frame] = state
        state -= int(moves[frame, state])

    owner, lost = np.array(owners)[path], -scores[np.arange(len(path)), labels[path]]
    is_new_letter = (np.diff(path, prepend=-1) > 0) & (labels[path] != blank)
    placed = []
    for index, word in enumerate(words):
        span = np.flatnonzero(owner == index)
        placed.append(
            Heard(
                letters=word,
                first=start + int(span[0]),
                last=start + int(span[-1]),
                doubt=float(lost[span].sum()) / len(word),
                frames=tuple((start + span[is_new_letter[span]]).tolist()),
            )
        )
    return placed
