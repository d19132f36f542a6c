"""Beats that differ from each other, and follow the voice."""

import math
import zlib
from bisect import bisect
from dataclasses import replace
from typing import NamedTuple

from realizer.schedule.timeline import Event
from realizer.speech.utterance import Word
from schemas import Hand
from schemas.form import Vector
from schemas.space import sign

ORDINARY_PROMINENCE = 0.5
_EARLY_SECONDS, _LATE_SECONDS = 0.02, 0.2
"""How long before and after a word a beat still belongs to it."""
_LEAST_SIZE, _SIZE_PER_PROMINENCE = 0.7, 0.7
_WEAKER_HAND_LOWER_CM, _WEAKER_HAND_NEARER_CM = 12, 5
"""Where a hand would beat if it had no share at all."""


class _Wave(NamedTuple):
    mean: float
    amplitude: float
    radians_per_second: float
    phase: float = 0.0

    def at(self, seconds: float) -> float:
        return self.mean + self.amplitude * math.sin(self.radians_per_second * seconds + self.phase)


_OUTWARDS_CM = _Wave(mean=1, amplitude=3.5, radians_per_second=2.3)
_UPWARDS_CM = _Wave(mean=0, amplitude=3, radians_per_second=1.7, phase=1)
_FORWARDS_CM = _Wave(mean=0, amplitude=2.5, radians_per_second=2.9, phase=2)
_SHARES = {
    "LEFT": _Wave(mean=0.9, amplitude=-0.35, radians_per_second=0.8),
    "RIGHT": _Wave(mean=0.9, amplitude=0.35, radians_per_second=0.8),
}
"""Each hand's part in a beat of both, so that now one leads and now the other."""


def prominence_at(words: list[Word], time: float) -> float:
    """That of the word being said; an ordinary one's in silence."""
    index = bisect(words, time + _EARLY_SECONDS, key=lambda word: word.start) - 1
    return words[index].prominence if index >= 0 and time < words[index].end + _LATE_SECONDS else ORDINARY_PROMINENCE


def vary(event: Event, words: list[Word]) -> Event:
    """Scale the beat by its word's prominence, and let its place and its leading hand wander."""
    assert event.form
    size = _LEAST_SIZE + _SIZE_PER_PROMINENCE * prominence_at(words, event.times["stroke"])
    # Slow waves, begun anew by each block's name: neighbouring beats are alike, and no two are the same.
    time = event.times["stroke"] + zlib.crc32(event.block.encode()) % 100
    hands = []
    for hand in event.form.hands:
        share = 1.0 if len(event.sides) == 1 else min(1.0, _SHARES[hand.side].at(time))
        shift = (
            sign(hand.side) * _OUTWARDS_CM.at(time),
            _UPWARDS_CM.at(time) - _WEAKER_HAND_LOWER_CM * (1 - share),
            _FORWARDS_CM.at(time) - _WEAKER_HAND_NEARER_CM * (1 - share),
        )
        hands.append(_moved(hand, size * share, shift))
    return replace(event, form=replace(event.form, hands=tuple(hands)))


def _moved(hand: Hand, scale: float, shift: Vector) -> Hand:
    anchor = hand.strokes[-1].points[-1]

    def move(point: Vector) -> Vector:
        x, y, z = (round(a + (p - a) * scale + s, 1) for p, a, s in zip(point, anchor, shift, strict=True))
        return (x, y, z)

    return hand.mapped(move)
