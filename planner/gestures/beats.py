"""Beats on stressed words, wherever the hands have nothing else to do."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from planner.gestures.timing import Slot
from planner.ideas import Sentence
from planner.language.tempo import Tempo

_DENSE_SECONDS, _SPARING_SECONDS = 0.44, 1.3
"""The least time between two beats, at the rough tempo."""
_LEAST_PROMINENCE = 0.45


def dense_beats(sentences: Sequence[Sentence], slots: Sequence[Slot], tempo: Tempo) -> list[int]:
    """The paper's: as many as fit. The names of things and a sentence's last stress come first, and long words last."""
    candidates = []
    for sentence in sentences:
        stressed = [stress.offset for stress in sentence.stresses]
        strong = {phrase.focus for phrase in sentence.phrases if not phrase.abstract} | set(stressed[-1:])
        words = [*sorted(stressed, key=lambda word: word not in strong), *_long_words(sentence)] or [0]
        candidates += _in_utterance(words, sentence)
    return _spaced(candidates, _DENSE_SECONDS, slots, tempo)


def sparing_beats(sentences: Sequence[Sentence], slots: Sequence[Slot], tempo: Tempo) -> list[int]:
    """On new and contrasted words only, the most prominent first."""
    candidates = []
    for sentence in sentences:
        ranked = sorted(sentence.stresses, key=lambda stress: -stress.prominence)
        words = [stress.offset for stress in ranked if stress.prominence >= _LEAST_PROMINENCE]
        candidates += _in_utterance(_long_words(sentence) if sentence.foreign else words, sentence)
    shown = {slot.intent.earliest for slot in slots}  # A beat on a thing's name would draw the eye from its gesture.
    return _spaced([word for word in candidates if word not in shown], _SPARING_SECONDS, slots, tempo)


def _long_words(sentence: Sentence) -> list[int]:
    return [word.start() for word in re.finditer(r"\w{5,}", sentence.text)]


def _in_utterance(words: Iterable[int], sentence: Sentence) -> list[int]:
    moving = (word for word in words if not any(word in stretch for stretch in sentence.still))
    return [sentence.start + word for word in moving if sentence.text]


def _spaced(candidates: Iterable[int], seconds: float, slots: Sequence[Slot], tempo: Tempo) -> list[int]:
    """The offsets of those that find room, given in the order of their claim."""
    anchors = [slot.intent.anchor for slot in slots]
    beats: list[int] = []
    for offset in map(tempo.word_start, candidates):
        index, near = bisect_left(beats, offset), bisect_right(anchors, offset)
        neighbours = beats[max(index - 1, 0) : index + 1]
        crowded = any(abs(tempo.onset(other) - tempo.onset(offset)) < seconds for other in neighbours)
        if not crowded and not any(_covers(slot, offset, tempo) for slot in slots[max(near - 2, 0) : near + 1]):
            beats.insert(index, offset)
    return beats


def _covers(slot: Slot, offset: int, tempo: Tempo) -> bool:
    phases = slot.intent.phases
    since = tempo.onset(offset) - tempo.onset(slot.intent.anchor) - slot.late
    return -phases.preparation < since < phases.stroke + phases.hold + phases.retraction / 2
