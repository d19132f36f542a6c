"""One good version of the plan, as the page needs it."""

import hashlib
import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np

from bml_agent.studio.document import Document
from bml_agent.studio.reshape import editable_form
from bml_agent.studio.retime import anchor
from realizer.motion.space import world_from_plan
from realizer.output import glb, wav
from realizer.performance import Performance
from realizer.schedule.timeline import Event
from schemas import Hand

Json = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Take:
    performance: Performance
    files: dict[str, bytes]
    """The motion and the sound, under names that change when they do."""
    summary: Json

    @classmethod
    def from_performance(cls, performance: Performance, data: bytes) -> "Take":
        """`data` is the file that was realized."""
        motion, sound = _written(glb.write_plain, performance), _written(wav.write, performance)
        names = {"motion": f"{digest(motion)}.glb", "sound": f"{digest(sound)}.wav"}
        document, clip = Document(data, performance), performance.clip
        frames = world_from_plan(performance.figure.skeleton, clip)
        events = performance.timeline.events
        summary = {
            **names,
            "seconds": len(clip.poses) / clip.fps,
            "fps": clip.fps,
            "words": sorted((word for event in events for word in _words(event)), key=lambda word: word["start"]),
            "events": [_event(event, document, frames, clip.fps) for event in events if not event.utterance],
            "trails": [
                {"event": trail.event, "times": trail.times.round(3).tolist(), "points": trail.points.round(4).tolist()}
                for trail in performance.trails
            ],
        }
        return cls(performance, {names["motion"]: motion, names["sound"]: sound}, summary)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]


def _written(write: Callable[[Performance, BinaryIO], None], performance: Performance) -> bytes:
    write(performance, file := io.BytesIO())
    return file.getvalue()


def _words(event: Event) -> list[Json]:
    place = {"block": event.block, "speech": event.id}
    return [
        {**place, "text": w.text, "offset": w.offset, "start": event.start + w.start, "end": event.start + w.end}
        for w in (event.utterance.words if event.utterance else ())
        if event.start + w.start < event.end
    ]


def _event(event: Event, document: Document, frames: np.ndarray, fps: float) -> Json:
    behavior = event.behavior
    name = next(filter(None, (getattr(behavior, key, None) for key in ("lexeme", "target", "stance"))), "")
    summary: Json = {
        "id": event.id,
        "block": event.block,
        "name": behavior.id,
        "kind": behavior.tag,
        "label": name,
        "comment": behavior.comment,
        "lines": document.lines(event),
        "times": event.times,
        "hands": [],
    }
    if form := editable_form(event):
        frame = frames[min(len(frames) - 1, max(0, round(event.times["stroke"] * fps)))]
        summary |= {"hands": [_hand(hand) for hand in form.hands], "moment": anchor(document, event)[1]}
        summary |= {"object": form.object, "worldFromPlan": frame.ravel().tolist()}
    return summary


def _hand(hand: Hand) -> Json:
    strokes = [{"points": stroke.points, "smooth": stroke.smooth} for stroke in hand.strokes]
    return {"side": hand.side, "shape": hand.grip(hand.strokes[0]).shape, "strokes": strokes}
