"""Beats that differ from each other, and follow the voice."""

import math
import zlib
from bisect import bisect
from dataclasses import replace

from realizer.schedule.timeline import Event
from realizer.speech.utterance import Word
from schemas import Hand
from schemas.form import Vector
from schemas.space import sign


def prominence_at(words: list[Word], time: float) -> float:
    """That of the word being said; an ordinary one's in silence."""
    index = bisect(words, time + 0.02, key=lambda word: word.start) - 1
    return words[index].prominence if index >= 0 and time < words[index].end + 0.2 else 0.5


def vary(event: Event, words: list[Word]) -> Event:
    """Scale the beat by its word's prominence, and let its place and its leading hand wander."""
    assert event.form
    time = event.times["stroke"]
    size = 0.7 + 0.7 * prominence_at(words, time)
    # Slow waves, begun anew by each block's name: neighbouring beats are alike, and no two are the same.
    phase = time + zlib.crc32(event.block.encode()) % 100
    lead = math.sin(0.8 * phase)
    place = (3.5 * math.sin(2.3 * phase) + 1, 3 * math.sin(1.7 * phase + 1), 2.5 * math.sin(2.9 * phase + 2))
    hands = []
    for hand in event.form.hands:
        share = 1.0 if len(event.sides) == 1 else min(1.0, 0.9 - 0.35 * lead * sign(hand.side))
        shift = (sign(hand.side) * place[0], place[1] - 12 * (1 - share), place[2] - 5 * (1 - share))
        hands.append(_moved(hand, size * share, shift))
    return replace(event, form=replace(event.form, hands=tuple(hands)))


def _moved(hand: Hand, scale: float, shift: Vector) -> Hand:
    anchor = hand.strokes[-1].points[-1]

    def move(point: Vector) -> Vector:
        x, y, z = (round(a + (p - a) * scale + s, 1) for p, a, s in zip(point, anchor, shift, strict=True))
        return (x, y, z)

    return hand.mapped(move)
