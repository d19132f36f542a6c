"""Beats on stressed words, wherever the hands have nothing else to do."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from planner.gestures.timing import Slot
from planner.ideas import Sentence
from planner.language.tempo import Tempo

_SPACING = 0.44
"""Seconds at the rough tempo."""


def beat_words(sentences: Sequence[Sentence], slots: Sequence[Slot], tempo: Tempo) -> list[int]:
    """Their offsets. The names of things and a sentence's last stress come first, and long function words last."""
    anchors = [slot.intent.anchor for slot in slots]
    beats: list[int] = []
    for sentence in sentences:
        strong = {phrase.focus for phrase in sentence.phrases} | set(sentence.stressed[-1:])
        long = [word.start() for word in re.finditer(r"\w{5,}", sentence.text)]
        for word in [*sorted(sentence.stressed, key=lambda word: word not in strong), *long] or [0]:
            offset = tempo.word_start(sentence.start + word)
            index, near = bisect_left(beats, offset), bisect_right(anchors, offset)
            crowded = any(
                abs(tempo.onset(other) - tempo.onset(offset)) < _SPACING
                for other in beats[max(index - 1, 0) : index + 1]
            )
            if not crowded and not any(_covers(slot, offset, tempo) for slot in slots[max(near - 2, 0) : near + 1]):
                beats.insert(index, offset)
    return beats


def _covers(slot: Slot, offset: int, tempo: Tempo) -> bool:
    phases = slot.intent.phases
    since = tempo.onset(offset) - tempo.onset(slot.intent.anchor) - slot.late
    return -phases.preparation < since < phases.stroke + phases.hold + phases.retraction / 2
