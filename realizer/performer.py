"""One plan to one performance, with the models that all conversations share."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bml_support.audio import resample
from bml_support.errors import by_line
from realizer.drawing import Drawing
from realizer.lexicon import Lexicon
from realizer.motion.animate import animate
from realizer.motion.base import fitted, wrist_reference
from realizer.motion.context import Context, Handover, Settings, frame_times
from realizer.performance import Performance
from realizer.schedule import History, Reference, Timeline, schedule
from realizer.schedule.binding import Say
from realizer.speech.speaker import Speaker
from realizer.speech.utterance import SILENCE_RATE, Utterance
from schemas import Plan, Speech, read_plan


@dataclass(frozen=True, eq=False, kw_only=True)
class Performer:
    """Holds nothing of any conversation, so several threads may use one."""

    settings: Settings
    speaker: Speaker
    lexicon: Lexicon
    fps: float
    allow: tuple[Path | str, ...]

    def read(self, plan: Plan | Path | str) -> Plan:
        return (plan if isinstance(plan, Plan) else read_plan(plan)).allowing(self.allow)

    def schedule(
        self,
        plan: Plan,
        clock: float,
        history: History,
        say: Say | None = None,
        is_spoken: Callable[[Speech], bool] = lambda speech: False,
    ) -> Timeline:
        """Speak the plan, and give each behaviour its times. `clock` is the conversation's, for a base clip."""
        base = self.settings.base

        def reference(draft: Timeline) -> Reference:
            assert base
            return wrist_reference(fitted(base, draft, clock + frame_times(draft.end)), self.settings.rig.skeleton)

        return schedule(
            plan,
            say or (lambda speech: self.say(plan, speech)),
            self.lexicon,
            base=reference if base else None,
            history=history,
            is_spoken=is_spoken,
        )

    def perform(
        self,
        plan: Plan,
        timeline: Timeline,
        handover: Handover,
        *,
        seconds: float | None = None,
        continues: bool = False,
        loops: bool = False,
    ) -> Performance:
        """With `seconds`, the performance ends then, whether or not the body is at rest."""
        rig = self.settings.rig
        motion = animate(
            Context(settings=self.settings, timeline=timeline, handover=handover, continues=continues, loops=loops)
        )
        clip = motion.clip
        drawing = Drawing(clip, rig.skeleton, timeline)
        problems = (*plan.problems, *timeline.problems, *drawing.misses(plan))
        frames = max(round(min(clip.seconds, seconds or np.inf) * self.fps), 1)
        if self.fps != clip.fps:
            clip = clip.sampled(np.arange(frames) / self.fps, self.fps)
        elif frames < len(clip.poses):
            clip = clip.part(slice(frames))
        audio, audio_rate = mix(timeline, frames / self.fps)
        return Performance(
            plan=plan,
            timeline=timeline,
            figure=rig,
            clip=clip,
            audio=audio,
            audio_rate=audio_rate,
            trails=drawing.trails(),
            problems=(*self.lexicon.problems, *by_line(problems)),
            motion=motion,
        )

    def say(self, plan: Plan, speech: Speech) -> Utterance:
        return self.speaker.speak(speech, plan)


def mix(timeline: Timeline, seconds: float) -> tuple[np.ndarray, int]:
    """All speech on one track, at the highest rate among them."""
    spoken = [(event.start, event.utterance) for event in timeline.events if event.utterance]
    rate = max((utterance.rate for _, utterance in spoken), default=SILENCE_RATE)
    track = np.zeros(round(seconds * rate), dtype=np.float32)
    for start, utterance in spoken:
        samples = utterance.samples if utterance.rate == rate else resample(utterance.samples, utterance.rate, rate)
        window = track[round(round(start, 6) * rate) :][: len(samples)]  # Rounding errors must not move a sample.
        window += samples[: len(window)]
    return track, rate
