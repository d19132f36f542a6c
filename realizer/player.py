"""Plans that follow each other, and can be cut at any time."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from realizer.motion.context import Handover
from realizer.motion.layers.joins import LONGEST_SECONDS, seconds_to_rest
from realizer.pacing import following_on, sentence_end
from realizer.performance import Cut, Performance
from realizer.performer import Performer
from realizer.schedule import Timeline
from realizer.speech.utterance import Utterance
from schemas import Block, InputError, Plan, Speech

REMEMBERED_BLOCKS = 256
"""How many of the latest blocks a new one may refer to."""
_FOLLOWED_PERFORMANCES = 64
"""With a clock, how many of the performances that are waiting to play can be cut into."""
_CUT_AHEAD_SECONDS = 0.1
"""With a clock, a cut lies this far in the future, so that the new motion is ready by then."""
_IDLE_SECONDS = (2, 600)


class Player:
    """One conversation. Each performance has its own time zero, and goes on from the pose and velocity at which
    the last one ended or was stopped. Shifts stay in force.

    Use a player from one thread at a time. Several players of one `Realizer` may work at once.
    """

    def __init__(self, performer: Performer, clock: Callable[[], float] | None = None) -> None:
        self._performer, self._clock = performer, clock
        self._handover = Handover()
        self._history: dict[str, dict[str, dict[str, float]]] = {}
        self._count = 0
        self._cut: Cut | None = None
        self._in_full_flow = False
        self._waiting: deque[tuple[float, Performance]] = deque()
        """With a clock, the performances that have not ended, and when each starts."""
        self._busy_until = -float("inf")

    def speak(self, text: str) -> Utterance:
        """Make a speech's sound ahead of its plan, for `realize`. Any thread may call this at any time."""
        return self._performer.speaker.say(text)

    def realize(
        self,
        plan: Plan | Path | str,
        *,
        more: bool = False,
        longest: float | None = None,
        spoken: Mapping[str, Utterance] | None = None,
    ) -> Performance:
        """Perform the next plan. All that was played before counts as having ended at its time zero.

        With `more`, the performance ends a speaker's pause after its last word, and what the body has not finished
        flows on into the next one. Follow the last such performance with `rest`. A plan of more than `longest` seconds
        is refused before any motion is made. `spoken` has what `speak` has made, by its text.
        """
        document = self._performer.read(plan)

        def say(speech: Speech) -> Utterance:
            is_plain = not (speech.audio or speech.voice or speech.pauses)
            made = spoken.get(speech.text) if spoken and is_plain else None
            return made or self._performer.say(document, speech)

        timeline = self._performer.schedule(document, self._handover.clock, self._history, say)
        if longest is not None and timeline.end > longest:
            raise InputError(f"the plan lasts {timeline.end:.0f} seconds, and may last {longest:g} at most; split it")
        if any(block.composition == "REPLACE" for block in document.blocks):
            self._stop_by_the_clock()
            self._handover, self._in_full_flow = replace(self._handover, events=()), False
        if self._in_full_flow:
            timeline = following_on(timeline, self._handover, self._performer.settings.rig.skeleton)
        seconds = sentence_end(timeline) if more else None
        performance = self._performer.perform(
            document, timeline, self._handover, seconds=seconds, continues=seconds is not None
        )
        self._remember(timeline)
        return self._play(performance, in_full_flow=seconds is not None)

    def stop(self, performance: Performance, seconds: float) -> None:
        """Say that playing stopped that far into one of this player's performances.

        The rest of it and all later ones are forgotten, and the next performance cuts in there.
        """
        if not seconds >= 0:
            raise InputError(f"a performance cannot be cut at {seconds} seconds")
        assert performance.motion
        seconds = min(seconds, performance.seconds)
        self._handover = performance.motion.handover(seconds, interrupted=True)
        self._cut = Cut(number=performance.number, blocks=tuple(performance.timeline.blocks), seconds=seconds)
        self._in_full_flow = False
        self._waiting.clear()
        self._busy_until = -float("inf")

    def rest(self) -> Performance:
        """A silent performance in which the body finishes what it was doing, and comes to rest."""
        plan, timeline = _silence("rest", LONGEST_SECONDS)
        whole = self._performer.perform(plan, timeline, self._handover)
        assert whole.motion
        frames = max(round(seconds_to_rest(whole.motion.context) * whole.clip.fps), 1)
        clip = whole.clip.part(slice(frames))
        audio = whole.audio[: round(clip.seconds * whole.audio_rate)]
        return self._play(replace(whole, timeline=_silence("rest", clip.seconds)[1], clip=clip, audio=audio))

    def cut(self, performance: Performance, seconds: float) -> Performance:
        """`stop` there, and give the performance that goes from that pose to rest."""
        self.stop(performance, seconds)
        return self.rest()

    def idle(self, seconds: float = 12.0) -> Performance:
        """A silent performance to loop between turns. It begins in the present pose, and leads back to it.

        Ask for it when the figure is at rest. The player stays where it is, unless the loop is given to `stop`.
        """
        shortest, longest = _IDLE_SECONDS
        if not shortest <= seconds <= longest:
            raise InputError(f"an idle loop lasts from {shortest} to {longest} seconds, not {seconds}")
        seconds = round(seconds * self._performer.fps) / self._performer.fps
        plan, timeline = _silence("idle", seconds)
        return self._performer.perform(plan, timeline, self._handover, seconds=seconds, loops=True)

    def _play(self, performance: Performance, *, in_full_flow: bool = False) -> Performance:
        """Move on to the end of a new performance."""
        self._count += 1
        performance = replace(performance, number=self._count, cut=self._cut)
        assert performance.motion
        self._handover = performance.motion.handover(performance.seconds)
        self._cut, self._in_full_flow = None, in_full_flow
        if self._clock:
            now = self._clock()
            self._forget_ended(now)
            start = max(now, self._busy_until)
            self._busy_until = start + performance.seconds
            if len(self._waiting) < _FOLLOWED_PERFORMANCES:
                self._waiting.append((start, performance))
        return performance

    def _stop_by_the_clock(self) -> None:
        if self._clock:
            moment = self._clock() + _CUT_AHEAD_SECONDS
            self._forget_ended(moment)
            if self._waiting:
                start, performance = self._waiting[0]
                self.stop(performance, max(moment - start, 0.0))

    def _forget_ended(self, moment: float) -> None:
        while self._waiting and self._waiting[0][0] + self._waiting[0][1].seconds <= moment:
            self._waiting.popleft()

    def _remember(self, timeline: Timeline) -> None:
        for name in timeline.blocks:
            self._history.pop(name, None)
            self._history[name] = {"bml": {"start": 0.0, "end": 0.0}}
        for event in timeline.events:
            self._history[event.block][event.behavior.id] = dict.fromkeys(event.times, 0.0)
        for name in list(self._history)[:-REMEMBERED_BLOCKS]:
            del self._history[name]


def _silence(name: str, seconds: float) -> tuple[Plan, Timeline]:
    return Plan((Block(name),)), Timeline(events=(), blocks={name: (0.0, seconds)}, problems=())
