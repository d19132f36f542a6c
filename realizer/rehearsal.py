"""A plan that is being edited. It is scheduled whole, and only the stretch that is being watched is performed."""

import hashlib
from collections.abc import Callable, Hashable
from dataclasses import replace

import numpy as np

from bml_support.errors import by_line
from bml_support.models import file_identity
from realizer.motion.context import Handover, frame_times
from realizer.motion.curves import RATE
from realizer.motion.shifts import in_force, is_shift
from realizer.motion.timing import moved_event
from realizer.performance import Performance
from realizer.performer import Performer, mix
from realizer.schedule import Event, Timeline
from realizer.speech.utterance import Utterance
from schemas import Plan, Problem, Speech

_LEAD_IN_SECONDS, _LEAD_OUT_SECONDS = 2.5, 1.5
"""So much is performed around a stretch, for the body to be under way."""
_TRAIL_SECONDS = 2.0
"""A stretch has the trails that ended up to this long before it."""


class AbandonedError(Exception):
    """The whole performance is no longer wanted."""


class Rehearsal:
    """Get one from `Realizer.rehearse`."""

    def __init__(self, performer: Performer, plan: Plan, earlier: "Rehearsal | None") -> None:
        self._performer, self.plan = performer, performer.read(plan)
        self.figure, self.fps = performer.settings.rig, performer.fps
        known = earlier._utterances if earlier else {}
        self._utterances: dict[Hashable, Utterance] = {}

        def say(speech: Speech) -> Utterance:
            key = self._key(speech)
            self._utterances[key] = known[key] if key in known else performer.say(self.plan, speech)
            return self._utterances[key]

        self.timeline = performer.schedule(
            self.plan, clock=0.0, history={}, say=say, is_spoken=lambda speech: self._key(speech) in known
        )
        self.whole: Performance | None = None
        """What `Realizer.realize` gives, once `complete` has made it."""

    @property
    def seconds(self) -> float:
        return len(frame_times(self.timeline.end)) / RATE

    @property
    def problems(self) -> tuple[Problem, ...]:
        """Until the whole is performed, these lack the strokes that a hand turns out to miss."""
        if self.whole:
            return self.whole.problems
        found = by_line((*self.plan.problems, *self.timeline.problems))
        return (*self._performer.lexicon.problems, *found)

    @property
    def sound_name(self) -> str:
        """The same for two rehearsals that sound the same."""
        spoken = [(self._key(e.behavior), e.start) for e in self.timeline.events if isinstance(e.behavior, Speech)]
        return hashlib.sha256(ascii(spoken).encode()).hexdigest()[:20]

    def sound(self) -> tuple[np.ndarray, int]:
        """Mono samples up to the end of the last speech, and their rate."""
        return mix(self.timeline, max((event.end for event in self.timeline.events if event.utterance), default=0.1))

    def complete(self, is_wanted: Callable[[], bool] = lambda: True) -> Performance:
        """Perform the whole plan. `is_wanted` is asked now and then; a no raises `AbandonedError`."""

        def checkpoint() -> None:
            if not is_wanted():
                raise AbandonedError

        if self.whole is None:
            performer = replace(self._performer, settings=replace(self._performer.settings, checkpoint=checkpoint))
            self.whole = performer.perform(self.plan, self.timeline, Handover())
        return self.whole

    def stretch(self, start: float, end: float) -> Performance:
        """The clip and the trails between those times, from time zero.

        Until the whole is performed, this is a draft: its gestures are exact, but its beats and sway are chosen anew.
        """
        zero = 0.0 if self.whole else max(round((start - _LEAD_IN_SECONDS) * RATE), 0) / RATE
        performance = self.whole or self._draft(zero, min(end + _LEAD_OUT_SECONDS, self.timeline.end))
        first, last = (round((time - zero) * self.fps) for time in (start, end))
        first = min(first, len(performance.clip.poses) - 1)
        trails = (replace(trail, times=trail.times + zero - start) for trail in performance.trails)
        shown = tuple(trail for trail in trails if trail.times[-1] > -_TRAIL_SECONDS and trail.times[0] < end - start)
        return replace(performance, clip=performance.clip.part(slice(first, last + 1)), trails=shown)

    def _draft(self, start: float, end: float) -> Performance:
        events = [event for event in self.timeline.events if event.start < end]
        shifts = in_force((event for event in events if is_shift(event) and event.end <= start), start)
        playing = [event for event in events if event.end > start]
        own = [_words_within(event, start, end) if event.utterance else event for event in playing]
        begun = [*shifts, *(event for event in own if event.start < start)]
        timeline = Timeline(
            events=tuple(moved_event(event, -start) for event in own if event.start >= start),
            blocks={"draft": (0.0, max([start, end, *(event.end for event in own if event.form)]) - start)},
            problems=(),
        )
        handover = Handover(clock=start, events=tuple(moved_event(event, -start) for event in begun))
        return self._performer.perform(self.plan, timeline, handover)

    def _key(self, speech: Speech) -> Hashable:
        paths = (self.plan.locate(name) for name in (speech.audio, speech.voice_file) if name)
        files = tuple(file_identity(path) for path in paths if path.is_file())
        return speech.text, speech.voice, speech.pauses, speech.audio, speech.audio_sha256, files


def _words_within(event: Event, start: float, end: float) -> Event:
    """A speech without the words that are not wholly between those times."""
    utterance, begins = event.utterance, event.start
    assert utterance
    words = utterance.words
    first = sum(begins + word.start < start for word in words) + (begins < start)
    last = sum(begins + word.end <= end for word in words)
    if first >= last:
        utterance, begins = Utterance.silence(0.0, utterance.rate), start
    else:
        if last < len(words):
            utterance, _ = utterance.split(last)
        if first:
            before, utterance = utterance.split(first)
            begins += before.seconds
    return replace(event, utterance=utterance, times={"start": begins, "end": begins + utterance.seconds})
