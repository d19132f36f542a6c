"""Timed gestures, beats and glances, written as one BML block whose every time hangs on a word."""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

from planner.forms import Depiction
from planner.gestures.intent import Need
from planner.gestures.timing import Slot
from planner.kinds import Emblem
from planner.language.tempo import Tempo
from schemas import Screen
from schemas.form import Hand
from schemas.plan import Behavior, Block, Constraint, FaceLexeme, Gaze, Gesture, Head, Manual, Mark, Pointing, Speech
from schemas.sync import GESTURE_POINTS, SyncRef

_SLACK_SECONDS = 0.25
_AMOUNT = 0.6
"""Of a movement of the head or the face."""
_SILENT_LEAD_SECONDS = 1.1
"""From the start of a block without speech to its first stroke."""
_BEAT_LEAD_SECONDS = 0.1
_SLIDE_PAUSE_SECONDS = 1.0
"""For the last pointing to end, and the audience to take in the next picture on a screen."""
_GLANCE_TURN_SECONDS, _GLANCE_HOLD_SECONDS = 0.35, 0.9


class File(NamedTuple):
    path: str
    """As the plan gives it."""
    sha256: str


class Display(NamedTuple):
    """A picture as the plan records it."""

    file: File | None = None
    """A picture in memory has none."""
    screen: Screen | None = None


class BlockWriter:
    def __init__(
        self, text: str, tempo: Tempo, slots: Sequence[Slot], beats: Sequence[int], pictures: Mapping[int, Display]
    ) -> None:
        """`pictures` has the picture from each offset on, in order and from 0. The text may be empty."""
        self._text, self._tempo, self._slots, self._beats, self._pictures = text, tempo, slots, beats, pictures
        changes = [offset for (_, before), (offset, picture) in pairwise(pictures.items()) if picture != before]
        self._parts = sorted({0, *changes, *(tempo.word_start(slot.pause.clause) for slot in slots if slot.pause)})
        """Where each speech starts."""
        words = {*beats, *(tempo.word_start(slot.intent.anchor) for slot in slots)} if text else ()
        names = _Names(GESTURE_POINTS)
        self._marks = {offset: names.fresh(text[offset : offset + 40].split()[0]) for offset in sorted(words)}
        self._targets: dict[tuple[Hand, ...], str] = {}
        self._target_names = _Names(())

    def block(self, id: str, audio: File | None) -> Block:
        timed = sorted([*self._gestures(), *self._beat_gestures()], key=lambda pair: pair[0])
        behaviors = [*self._speeches(audio), *(behavior for _, behavior in timed)]
        return Block(id, tuple(behaviors), tuple(self._waits()))

    def _at(self, offset: int, seconds: float) -> SyncRef:
        if not self._text:
            return SyncRef(offset=round(_SILENT_LEAD_SECONDS + seconds, 2))
        word = self._tempo.word_start(offset)
        return SyncRef(f"s{bisect_right(self._parts, word)}", self._marks[word], round(seconds, 2))

    def _picture_at(self, offset: int) -> Display:
        return [picture for start, picture in self._pictures.items() if start <= offset][-1]

    def _speeches(self, audio: File | None) -> Iterator[Speech]:
        for number, (start, end) in enumerate(pairwise([*self._parts, len(self._text)] if self._text else []), 1):
            marks = tuple(Mark(name, offset - start) for offset, name in self._marks.items() if start <= offset < end)
            picture, screen = self._picture_at(start)
            speech = Speech(id=f"s{number}", text=self._text[start:end].strip(), marks=marks, screen=screen)
            if picture:
                speech = replace(speech, picture=picture.path, picture_sha256=picture.sha256)
            yield replace(speech, audio=audio.path, audio_sha256=audio.sha256) if audio else speech

    def _waits(self) -> Iterator[Constraint]:
        """Each later part of the speech follows the one before it, and any gesture that it waits for."""
        awaited = {
            self._tempo.word_start(slot.pause.clause): SyncRef(f"g{previous}", "strokeStart", _up(slot.pause.until))
            for previous, slot in enumerate(self._slots)
            if slot.pause
        }
        for number, offset in enumerate(self._parts[1:], 2):
            start = (SyncRef(f"s{number}", "start"),)
            before, now = self._picture_at(offset - 1), self._picture_at(offset)
            pause = _SLIDE_PAUSE_SECONDS if now.screen and now != before else 0.0
            yield Constraint("after", start, SyncRef(f"s{number - 1}", "end", pause))
            if offset in awaited:
                yield Constraint("after", start, awaited[offset])

    def _gestures(self) -> Iterator[tuple[int, Behavior]]:
        for number, (slot, following) in enumerate(zip_longest(self._slots, self._slots[1:]), 1):
            intent = slot.intent
            if isinstance(intent.movement, Emblem):
                yield intent.anchor, self._emblem(f"g{number}", intent.movement, slot)
                continue
            gesture = self._depiction(f"g{number}", intent.movement, slot)
            yield intent.anchor, gesture
            watched = intent.need is Need.ESSENTIAL and not intent.kind.conversational
            if isinstance(gesture, Pointing) or watched:
                room = following.time - slot.time if following else math.inf
                if sync := self._glance(slot, room):
                    target = gesture.target if isinstance(gesture, Pointing) else "HANDS"
                    yield intent.anchor, Gaze(id=f"look{number}", target=target, sync=sync)

    def _emblem(self, id: str, emblem: Emblem, slot: Slot) -> Behavior:
        """Only the stroke's start is pinned, since the lexicon may give it any length."""
        sync = {"strokeStart": self._at(slot.intent.anchor, _up(slot.late))}
        if emblem.element == "faceLexeme":
            return FaceLexeme(id=id, lexeme=emblem.lexeme, amount=_AMOUNT, sync={"attackPeak": sync["strokeStart"]})
        if emblem.element == "head":
            repetition = 2 if emblem.lexeme in ("NOD", "SHAKE") else 1
            return Head(id=id, lexeme=emblem.lexeme, repetition=repetition, amount=_AMOUNT, sync=sync)
        mode = f"{emblem.sides[0]}_HAND" if len(emblem.sides) == 1 else None
        return Gesture(id=id, lexeme=emblem.lexeme, mode=mode, sync=sync)

    def _depiction(self, id: str, depiction: Depiction, slot: Slot) -> Manual:
        intent, (lexeme, form, note) = slot.intent, depiction
        if form.box and (picture := self._picture_at(intent.anchor).file):
            form = replace(form, picture=picture.path, picture_sha256=picture.sha256)
        shared: dict[str, Any] = {
            "id": id,
            "comment": f'"{intent.words}": {note}',
            "mode": "BOTH_HANDS" if len(form.hands) == 2 else f"{form.hands[0].side}_HAND",
            "sync": self._phases(slot),
            "form": replace(form, slack=_SLACK_SECONDS, importance=intent.importance),
        }
        if lexeme:
            return Gesture(lexeme=lexeme, **shared)
        if form.hands not in self._targets:
            self._targets[form.hands] = self._target_names.fresh(intent.noun)
        return Pointing(target=self._targets[form.hands], **shared)

    def _phases(self, slot: Slot) -> dict[str, SyncRef]:
        preparation, stroke, hold, retraction = map(_up, slot.intent.phases)
        times = -preparation, 0, 0, stroke / 2, stroke, stroke + hold, stroke + hold + retraction
        return {
            point: self._at(slot.intent.anchor, _up(slot.late) + seconds)
            for point, seconds in zip(GESTURE_POINTS, times, strict=True)
        }

    def _glance(self, slot: Slot, room: float) -> dict[str, SyncRef]:
        """The eyes are back on the listener before the stroke is over, and before the next glance."""
        phases, turn = slot.intent.phases, _GLANCE_TURN_SECONDS
        hold = min(_GLANCE_HOLD_SECONDS, phases.stroke + phases.hold, room - 2 * turn)
        times = {"start": -turn, "ready": 0, "relax": hold, "end": hold + turn}
        late = _up(slot.late)
        return {point: self._at(slot.intent.anchor, late + time) for point, time in times.items()} if hold > 0.1 else {}

    def _beat_gestures(self) -> Iterator[tuple[int, Behavior]]:
        for number, offset in enumerate(self._beats, 1):
            yield (
                offset,
                Gesture(id=f"beat{number}", lexeme="BEAT", sync={"strokeStart": self._at(offset, -_BEAT_LEAD_SECONDS)}),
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
