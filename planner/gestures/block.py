"""Timed gestures, beats and glances, written as one BML block whose every time hangs on a word."""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

from planner.gestures.intent import Need
from planner.gestures.timing import Slot
from planner.language.tempo import Tempo
from schemas.plan import Behavior, Block, Constraint, Gaze, Gesture, Manual, Mark, Pointing, Speech
from schemas.sync import GESTURE_POINTS, SyncRef

SLACK = 0.25
_BEAT_LEAD = 0.1
_GLANCE_TURN, _GLANCE_HOLD = 0.35, 0.9


class File(NamedTuple):
    path: str
    """As the plan gives it."""
    sha256: str


class BlockWriter:
    def __init__(self, text: str, tempo: Tempo, slots: Sequence[Slot], beats: Sequence[int]) -> None:
        self._text, self._tempo, self._slots, self._beats = text, tempo, slots, beats
        self._parts = [0, *(tempo.word_start(slot.pause.clause) for slot in slots if slot.pause)]
        """Where each speech starts."""
        words = {*beats, *(tempo.word_start(slot.intent.anchor) for slot in slots)}
        names = _Names(GESTURE_POINTS)
        self._marks = {offset: names.fresh(text[offset : offset + 40].split()[0]) for offset in sorted(words)}

    def block(self, id: str, picture: File | None, audio: File | None) -> Block:
        timed = [*self._gestures(picture), *self._beat_gestures()]
        behaviors = [
            *self._speeches(picture, audio),
            *(behavior for _, behavior in sorted(timed, key=lambda pair: pair[0])),
        ]
        return Block(id, tuple(behaviors), tuple(self._waits()))

    def _at(self, offset: int, seconds: float) -> SyncRef:
        word = self._tempo.word_start(offset)
        return SyncRef(f"s{bisect_right(self._parts, word)}", self._marks[word], round(seconds, 2))

    def _speeches(self, picture: File | None, audio: File | None) -> Iterator[Speech]:
        for number, (start, end) in enumerate(pairwise([*self._parts, len(self._text)]), 1):
            marks = tuple(Mark(name, offset - start) for offset, name in self._marks.items() if start <= offset < end)
            speech = Speech(id=f"s{number}", text=self._text[start:end].strip(), marks=marks)
            if picture:
                speech = replace(speech, picture=picture.path, picture_sha256=picture.sha256)
            yield replace(speech, audio=audio.path, audio_sha256=audio.sha256) if audio else speech

    def _waits(self) -> Iterator[Constraint]:
        """Each later part of the speech follows the one before it, and the gesture that it waits for."""
        waits = [(number, slot.pause) for number, slot in enumerate(self._slots) if slot.pause]
        for part, (number, wait) in enumerate(waits, 1):
            start = (SyncRef(f"s{part + 1}", "start"),)
            yield Constraint("after", start, SyncRef(f"s{part}", "end"))
            yield Constraint("after", start, SyncRef(f"g{number}", "strokeStart", _up(wait.until)))

    def _gestures(self, picture: File | None) -> Iterator[tuple[int, Behavior]]:
        targets, names = {}, _Names(())
        for number, (slot, following) in enumerate(zip_longest(self._slots, self._slots[1:]), 1):
            intent = slot.intent
            lexeme, form, note = intent.depiction
            if picture and form.box:
                form = replace(form, picture=picture.path, picture_sha256=picture.sha256)
            shared: dict[str, Any] = {
                "id": f"g{number}",
                "comment": f'"{intent.words}": {note}',
                "mode": "BOTH_HANDS" if len(form.hands) == 2 else f"{form.hands[0].side}_HAND",
                "sync": self._phases(slot),
                "form": replace(form, slack=SLACK, importance=intent.importance),
            }
            if lexeme is None and form.hands not in targets:
                targets[form.hands] = names.fresh(intent.noun)
            gesture: Manual = (
                Gesture(lexeme=lexeme, **shared) if lexeme else Pointing(target=targets[form.hands], **shared)
            )
            yield intent.anchor, gesture
            if lexeme is None or intent.need is Need.ESSENTIAL:
                room = following.time - slot.time if following else math.inf
                if sync := self._glance(slot, room):
                    target = gesture.target if isinstance(gesture, Pointing) else "HANDS"
                    yield intent.anchor, Gaze(id=f"look{number}", target=target, sync=sync)

    def _phases(self, slot: Slot) -> dict[str, SyncRef]:
        preparation, stroke, hold, retraction = map(_up, slot.intent.phases)
        times = -preparation, 0, 0, stroke / 2, stroke, stroke + hold, stroke + hold + retraction
        return {
            point: self._at(slot.intent.anchor, _up(slot.late) + seconds)
            for point, seconds in zip(GESTURE_POINTS, times, strict=True)
        }

    def _glance(self, slot: Slot, room: float) -> dict[str, SyncRef]:
        """The eyes are back on the listener before the stroke is over, and before the next glance."""
        hold = min(_GLANCE_HOLD, slot.intent.phases.stroke + slot.intent.phases.hold, room - 2 * _GLANCE_TURN)
        times = {"start": -_GLANCE_TURN, "ready": 0, "relax": hold, "end": hold + _GLANCE_TURN}
        late = _up(slot.late)
        return {point: self._at(slot.intent.anchor, late + time) for point, time in times.items()} if hold > 0.1 else {}

    def _beat_gestures(self) -> Iterator[tuple[int, Behavior]]:
        for number, offset in enumerate(self._beats, 1):
            yield (
                offset,
                Gesture(id=f"beat{number}", lexeme="BEAT", sync={"strokeStart": self._at(offset, -_BEAT_LEAD)}),
            )


class _Names:
    """Readable XML names, each given once."""

    def __init__(self, taken: Sequence[str]) -> None:
        self._uses = Counter(name.lower() for name in taken)

    def fresh(self, words: str) -> str:
        name = "_".join(re.findall("[a-z]+", words.lower().replace("'", "").replace("’", ""))) or "word"
        self._uses[name] += 1
        return name if self._uses[name] == 1 else f"{name}{self._uses[name]}"


def _up(seconds: float) -> float:
    """To the next twentieth of a second: short to read, and never quicker than the natural pace."""
    return math.ceil(round(seconds * 20, 6)) / 20
