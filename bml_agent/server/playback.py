"""The realizer's side of a conversation: the clips that were made, and where the client has got to in them."""

import base64
import io
import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from bml_agent.server.messages import MAX_CLIP_SECONDS
from bml_agent.web.motion import Json, as_motion
from bml_support.errors import InputError
from realizer import Realizer
from realizer.output import wav
from realizer.output.pictures import screen_corners
from realizer.performance import Performance
from realizer.speech.utterance import Utterance
from schemas import Plan, Screen, Speech, format_plan

KEPT_SECONDS = 300
"""So much of the latest clips can still be interrupted."""
_IDLE_SECONDS, _STANDING_SECONDS = 12, 2


@dataclass(frozen=True, kw_only=True)
class Source:
    """Where a clip stands among the planner's blocks."""

    block: str | None
    """The last block that was planned before the clip was made."""
    is_planned: bool = False
    """Whether the clip performs that block."""


@dataclass(frozen=True, kw_only=True)
class Heard:
    """How far the listener got."""

    clip: int
    source: Source
    words: int
    """Those of that clip that had begun, counted between spaces."""


@dataclass(frozen=True, kw_only=True)
class _Clip:
    performance: Performance
    source: Source
    start: float
    """By the clock, if the client plays each clip as soon as it has it and the last has ended."""

    @property
    def end(self) -> float:
        return self.start + self.performance.seconds


class Playback:
    """Use it from one thread at a time. A clip's id is its performance's number."""

    def __init__(self, realizer: Realizer, clock: Callable[[], float] = time.monotonic) -> None:
        self._player, self._clock = realizer.conversation(), clock
        self._clips: deque[_Clip] = deque()
        self._last_id = 0
        self.busy_until = 0.0
        """When the client will have played all that it has."""
        self.is_at_rest = True
        """Whether the last clip leaves the figure at rest."""

    def speak(self, text: str) -> Utterance:
        """For `perform`. Any thread may call this at any time."""
        return self._player.speak(text)

    def perform(
        self, plan: Plan, source: Source, *, more: bool, spoken: Mapping[str, Utterance] | None = None
    ) -> tuple[Json, list[str]]:
        """A clip's message, and the warnings about it. With `more`, its gestures flow on into the next clip."""
        performance = self._player.realize(plan, more=more, longest=MAX_CLIP_SECONDS, spoken=spoken)
        self.is_at_rest = not more
        message = self._added(performance, source) | {"bml": format_plan(plan)}
        return message, [str(problem) for problem in performance.problems]

    def rest(self, source: Source) -> Json:
        self.is_at_rest = True
        return self._added(self._player.rest(), source) | {"bml": ""}

    def idle(self) -> Json:
        return {"type": "idle", **as_motion(self._player.idle(_IDLE_SECONDS))}

    def corners(self, screen: Screen) -> list[list[float]]:
        """In the world, for the figure as it stands now."""
        return _corners(screen, self._player.idle(_STANDING_SECONDS))

    def check(self, clip: int | None) -> None:
        if clip is not None and not 1 <= clip <= self._last_id:
            raise InputError(f"this conversation has no clip {clip}")

    def stop(self, clip: int | None, seconds: float) -> Heard | None:
        """Go back to that moment. Without a clip, or for one that is no longer kept, the clock says where."""
        self.is_at_rest, self.busy_until = False, 0.0
        if not self._clips:
            return None
        playing = next((one for one in self._clips if one.performance.number == clip), None)
        if playing is None:
            playing = next((one for one in self._clips if one.end > self._clock()), self._clips[-1])
            seconds = max(self._clock() - playing.start, 0.0)
        while self._clips[-1] is not playing:
            self._clips.pop()
        self._player.stop(playing.performance, seconds)
        self._clips[-1] = replace(playing, start=-float("inf"))
        words = _words_begun(playing.performance, seconds)
        return Heard(clip=playing.performance.number, source=playing.source, words=words)

    def _added(self, performance: Performance, source: Source) -> Json:
        start = max(self._clock(), self.busy_until)
        self.busy_until, self._last_id = start + performance.seconds, performance.number
        silent = replace(performance, audio=performance.audio[:0].copy(), trails=())
        self._clips.append(_Clip(performance=silent, source=source, start=start))
        kept = sum(clip.performance.seconds for clip in self._clips)
        while kept - self._clips[0].performance.seconds > KEPT_SECONDS:
            kept -= self._clips.popleft().performance.seconds
        return _as_message(performance)


def _as_message(performance: Performance) -> Json:
    wav.write(performance, sound := io.BytesIO())
    timeline, cut = performance.timeline, performance.cut
    speeches = [event.behavior for event in timeline.events if isinstance(event.behavior, Speech)]
    screen = next((speech.screen for speech in speeches if speech.screen), None)
    message = {
        "type": "clip",
        "id": performance.number,
        **as_motion(performance),
        "wav": base64.b64encode(sound.getvalue()).decode(),
        "text": " ".join(speech.text for speech in speeches),
        "words": [{"text": w.text, "start": round(w.start, 3), "end": round(w.end, 3)} for w in timeline.words],
        "boxes": [
            {"box": event.form.box, "start": round(event.start, 3), "end": round(event.end, 3)}
            for event in timeline.events
            if event.form and event.form.box
        ],
        "screen": _corners(screen, performance) if screen else None,
    }
    return message | {"cut": {"clip": cut.number, "at": cut.seconds}} if cut else message


def _corners(screen: Screen, performance: Performance) -> list[list[float]]:
    return screen_corners(screen, performance).round(3).tolist()


def _words_begun(performance: Performance, seconds: float) -> int:
    count = 0
    for event in performance.timeline.events:
        if event.utterance and isinstance(event.behavior, Speech):
            unsaid = (word.offset for word in event.utterance.words if event.start + word.start >= seconds)
            text = event.behavior.text
            offset = next(unsaid, None)
            count += len(text.split()) if offset is None else text.count(" ", 0, offset)
    return count
