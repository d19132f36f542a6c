"""The realizer's Python interface."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from bml_support.audio import resample
from realizer.body.figure import smplx_figure, standard_figure
from realizer.lexicon import Lexicon
from realizer.motion.animate import Past, animate, frame_times
from realizer.motion.base import fitted, read_clip, wrist_reference
from realizer.motion.solvers import load_solver
from realizer.motion.trails import Drawing
from realizer.performance import Performance
from realizer.schedule.resolve import Known
from realizer.schedule.retime import Reference
from realizer.schedule.scheduler import check_length, schedule
from realizer.schedule.timeline import Timeline
from realizer.speech.speaker import Speaker
from realizer.speech.utterance import Utterance
from schemas import Block, Gesture, InputError, Plan, Speech, read_plan
from schemas.form import Vector

_SILENT_RATE = 22_050
_MAX_FPS = 240


class Realizer:
    """Turns plans into speech and motion. Keep one for many plans: its voice and its solver stay loaded."""

    def __init__(
        self,
        *,
        voice: str | None = None,
        fps: float = 30,
        body: Path | str | None = None,
        base: Path | str | None = None,
        pin_root: bool = False,
        lexicons: Iterable[Path | str] = (),
        targets: Mapping[str, Vector] | None = None,
        solver: str = "banded",
    ) -> None:
        """The arguments are `bml-realize`'s options of the same names."""
        if not 1 <= fps <= _MAX_FPS:
            raise InputError(f"the frame rate must be from 1 to {_MAX_FPS}, not {fps}")
        self._fps, self._pin_root = fps, pin_root
        self._base = read_clip(base) if base else None
        betas = self._base.betas if self._base else None
        self.figure = smplx_figure(body, betas) if body else standard_figure(betas)
        self.lexicon = Lexicon.from_files(lexicons, targets)
        self._speaker, self._solve = Speaker(voice), load_solver(solver)

    def realize(self, plan: Plan | Path | str) -> Performance:
        """Perform a plan, or the plan in a file, from the rest pose."""
        return self._perform(plan, Past(), {})

    def warm_up(self) -> None:
        """Load the voice and the solver now, so that the first plan is as quick as the rest."""
        self._speaker.warm_up()
        self.realize(Plan((Block("warm", (Gesture(id="up", lexeme="TRACE"),)),)))

    def conversation(self) -> "Conversation":
        return Conversation(self)

    def _perform(self, plan: Plan | Path | str, past: Past, history: Known) -> Performance:
        document = plan if isinstance(plan, Plan) else read_plan(plan)
        skeleton, base = self.figure.skeleton, self._base

        def say(speech: Speech) -> Utterance:
            recording = document.resolve(speech.audio) if speech.audio else None
            voice = (
                str(document.resolve(speech.voice or "")) if (speech.voice or "").endswith(".onnx") else speech.voice
            )
            try:
                return self._speaker.say(speech.text, voice, recording)
            except InputError as error:
                raise InputError(str(error), document.source, speech.line) from error

        def reference(draft: Timeline) -> Reference:
            assert base
            check_length(draft, document)
            return wrist_reference(fitted(base, draft, past.seconds + frame_times(draft)), skeleton)

        timeline = schedule(document, say, self.lexicon, base=reference if base else None, history=history)
        check_length(timeline, document)
        clip = animate(timeline, skeleton, self._solve, past, base, pin_root=self._pin_root)
        drawing = Drawing(clip, skeleton, timeline)
        problems = (*document.problems, *timeline.problems, *drawing.misses(document))
        if self._fps != clip.fps:
            clip = clip.sampled(np.arange(round(len(clip.poses) / clip.fps * self._fps) or 1) / self._fps, self._fps)
        return Performance(
            *(document, timeline, self.figure, replace(clip, betas=self.figure.betas)),
            *_mix(timeline, len(clip.poses) / clip.fps),
            drawing.trails(),
            (*self.lexicon.problems, *sorted(problems, key=lambda problem: problem.line or 0)),
        )


class Conversation:
    """Plans that follow each other: each begins in the pose where the last one ended, and shifts stay in force."""

    def __init__(self, realizer: Realizer) -> None:
        self._realizer, self._past = realizer, Past()
        self._history: dict[str, dict[str, dict[str, float]]] = {}

    def realize(self, plan: Plan | Path | str) -> Performance:
        """Each performance has its own time zero, and all that was played before counts as having ended then."""
        plan = plan if isinstance(plan, Plan) else read_plan(plan)
        replaces = any(block.composition == "REPLACE" for block in plan.blocks)
        past = replace(self._past, shifts=()) if replaces else self._past
        performance = self._realizer._perform(plan, past, self._history)
        self._past = past.after(performance.timeline, performance.clip)
        self._history |= {name: {"bml": {"start": 0.0, "end": 0.0}} for name in performance.timeline.blocks}
        for event in performance.timeline.events:
            self._history[event.block][event.behavior.id] = dict.fromkeys(event.times, 0.0)
        return performance


def _mix(timeline: Timeline, seconds: float) -> tuple[np.ndarray, int]:
    """All speech on one track, at the highest rate among them."""
    spoken = [(event.start, event.utterance) for event in timeline.events if event.utterance]
    rate = max((utterance.rate for _, utterance in spoken), default=_SILENT_RATE)
    track = np.zeros(round(seconds * rate), dtype=np.float32)
    for start, utterance in spoken:
        samples = utterance.samples if utterance.rate == rate else resample(utterance.samples, utterance.rate, rate)
        window = track[round(start * rate) :][: len(samples)]
        window += samples[: len(window)]
    return track, rate
