"""One good version of the plan, as the page needs it."""

import io
from dataclasses import dataclass
from functools import cached_property

from bml_agent.studio.document import Document
from bml_agent.studio.edits import stamps
from bml_agent.studio.edits.forms import editable_form
from bml_agent.studio.edits.planning import corrections
from bml_agent.studio.edits.references import anchor
from bml_agent.web.motion import Json, as_motion, packed
from bml_support.audio import write_wav
from realizer.motion.space import world_from_plan
from realizer.rehearsal import Rehearsal
from realizer.schedule import Event
from schemas import Hand, Speech
from schemas.plan import Manual

SECTION_SECONDS = 6
"""The page asks for the motion in sections of this length."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Take:
    number: int
    """Counts the takes of a session."""
    revision: int
    data: bytes
    """The file, at that revision."""
    rehearsal: Rehearsal

    def document(self) -> Document:
        return Document(self.data, self.rehearsal.plan, self.rehearsal.timeline)

    @property
    def motion_name(self) -> str:
        return f"{self.number}{'' if self.rehearsal.whole else '-draft'}"

    @cached_property
    def summary(self) -> Json:
        document, events = self.document(), self.rehearsal.timeline.events
        return {
            "number": self.number,
            "revision": self.revision,
            "sound": self.rehearsal.sound_name,
            "seconds": self.rehearsal.seconds,
            "sectionSeconds": SECTION_SECONDS,
            "fps": self.rehearsal.fps,
            "speeches": [_speech(document, id, speech) for id, speech in document.speeches.items()],
            "words": sorted((word for event in events for word in _words(event)), key=lambda word: word["start"]),
            "dropped": [
                {"id": id, "lines": document.lines(id)}
                for id in document.behaviors
                if id not in document.events and id not in document.speeches
            ],
            "events": [_event(document, event) for event in events if not event.utterance],
        }

    def section(self, index: int) -> Json:
        """The motion, and for each frame the matrix from the plan's space to the world."""
        performance = self.rehearsal.stretch(index * SECTION_SECONDS, (index + 1) * SECTION_SECONDS)
        spaces = world_from_plan(performance.figure.skeleton, performance.clip)
        return as_motion(performance) | {"spaces": packed(spaces)}

    def sound(self) -> bytes:
        write_wav(file := io.BytesIO(), *self.rehearsal.sound())
        return file.getvalue()


def _speech(document: Document, id: str, speech: Speech) -> Json:
    event, picture = document.events.get(id), document.picture_of(speech)
    return {
        "id": id,
        "text": speech.text,
        "start": event and event.start,
        "voice": speech.voice,
        "picture": picture,
        "pictureHash": speech.picture_sha256,
        "screen": speech.screen and speech.screen.corners,
        "corrections": [
            {"name": correction.noun, "box": [int(number) for number in correction.box.split(",")]}
            for correction in (corrections(document, picture) if picture else ())
        ],
    }


def _words(event: Event) -> list[Json]:
    place = {"block": event.block, "speech": event.id}
    return [
        {**place, "text": w.text, "offset": w.offset, "start": event.start + w.start, "end": event.start + w.end}
        for w in (event.utterance.words if event.utterance else ())
        if event.start + w.start < event.end
    ]


def _event(document: Document, event: Event) -> Json:
    behavior, form = event.behavior, editable_form(event)
    label = next(filter(None, (getattr(behavior, key, None) for key in ("lexeme", "target", "stance"))), "")
    return {
        "id": event.id,
        "block": event.block,
        "name": behavior.id,
        "kind": behavior.tag,
        "label": label,
        "comment": stamps.without_stamp(behavior).comment,
        "proposed": stamps.is_untouched(document, event.id),
        "lines": document.lines(event.id),
        "times": event.times,
        "moment": anchor(document, event)[1],
        "manual": isinstance(behavior, Manual),
        "beat": event.is_beat,
        "hands": [_hand(hand) for hand in form.hands] if form else [],
        "object": form and form.object,
        "picture": form and form.picture,
        "box": form and form.box,
    }


def _hand(hand: Hand) -> Json:
    grip = hand.grip(hand.strokes[0])
    strokes = [{"points": stroke.points, "smooth": stroke.smooth} for stroke in hand.strokes]
    return {"side": hand.side, "shape": grip.shape, "palm": grip.palm, "fingers": grip.fingers, "strokes": strokes}
