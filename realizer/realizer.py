"""The realizer's Python interface."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from realizer.avatar import read_avatar
from realizer.body.figure import smplx_figure, standard_figure
from realizer.body.presenter import smplx_skeleton
from realizer.body.rig import Rig
from realizer.lexicon import Lexicon
from realizer.motion.base import read_clip
from realizer.motion.context import DEFAULT_ENERGY, Handover, Settings
from realizer.motion.solvers import load_solver
from realizer.pacing import as_stimulus
from realizer.performance import Performance
from realizer.performer import Performer
from realizer.player import Player
from realizer.rehearsal import Rehearsal
from realizer.speech.speaker import Speaker
from schemas import Block, Gesture, InputError, Plan
from schemas.form import Vector
from schemas.limits import MAX_SECONDS

_MAX_FPS = 240


class Realizer:
    """Turns plans into speech and motion. Keep one for many plans: its voice and its solver stay loaded.

    Several threads may use one at once.
    """

    def __init__(
        self,
        *,
        voice: str | None = None,
        rate: float = 1.0,
        fps: float = 30,
        avatar: Path | str | None = None,
        body: Path | str | None = None,
        base: Path | str | None = None,
        pin_root: bool = False,
        lexicons: Iterable[Path | str] = (),
        targets: Mapping[str, Vector] | None = None,
        solver: str = "banded",
        allow: Iterable[Path | str] = (),
        energy: float = DEFAULT_ENERGY,
        speech_at: float | None = None,
        length: float | None = None,
    ) -> None:
        """The arguments are `bml-realize`'s options of the same names."""
        _check_range("the frame rate", fps, 1, _MAX_FPS)
        _check_range("--energy", energy, 0, 1)
        _check_range("--speech-at", speech_at, 0, MAX_SECONDS)
        _check_range("--length", length, 0.1, MAX_SECONDS)
        self._speech_at, self._length = speech_at, length
        base_clip = read_clip(base) if base else None
        self.figure = _figure(avatar, body, base_clip.betas if base_clip else None)
        if avatar and base_clip:
            base_clip = replace(
                base_clip, trans=self.figure.skeleton.trans_from(smplx_skeleton(base_clip.betas), base_clip.trans)
            )
        self.lexicon = Lexicon.from_files(lexicons, targets)
        settings = Settings(
            rig=self.figure,
            solve=load_solver(solver),
            base=base_clip,
            pin_root=pin_root,
            energy=energy,
            styles_beats=self.lexicon.forms["BEAT"] == Lexicon.from_files().forms["BEAT"],
        )
        self._performer = Performer(
            settings=settings,
            speaker=Speaker(voice, rate),
            lexicon=self.lexicon,
            fps=fps,
            allow=tuple(allow),
        )

    def realize(self, plan: Plan | Path | str) -> Performance:
        """Perform a plan, or the plan in a file, from the rest pose."""
        document = self._performer.read(plan)
        timeline = self._performer.schedule(document, clock=0.0, history={})
        timeline = as_stimulus(timeline, document, self._speech_at, self._length)
        return self._performer.perform(document, timeline, Handover(), seconds=self._length)

    def rehearse(self, plan: Plan, earlier: Rehearsal | None = None) -> Rehearsal:
        """For an editor: schedule a plan, with the speech that is unchanged since an `earlier` version of it."""
        return Rehearsal(self._performer, plan, earlier)

    def conversation(self, clock: Callable[[], float] | None = None) -> Player:
        """A player for plans that follow each other.

        With a `clock` in seconds, such as `time.monotonic`, the player takes it that each performance plays as soon
        as it is made and the last has ended. A REPLACE block then cuts into the one that is playing.
        """
        if self._speech_at is not None or self._length is not None:
            raise InputError("--speech-at and --length are for whole plans, not for a live conversation")
        return Player(self._performer, clock)

    def warm_up(self) -> None:
        """Load the voice and the solver now, so that the first plan is as quick as the rest."""
        self._performer.speaker.warm_up()
        Player(self._performer).realize(Plan((Block("warm", (Gesture(id="up", lexeme="TRACE"),)),)))


def _figure(avatar: Path | str | None, body: Path | str | None, betas: np.ndarray | None) -> Rig:
    if avatar and body:
        raise InputError("--avatar and --body each name the figure; give one of them")
    if avatar:
        return read_avatar(avatar)
    return smplx_figure(body, betas) if body else standard_figure(betas)


def _check_range(name: str, value: float | None, least: float, most: float) -> None:
    if value is not None and not least <= value <= most:
        raise InputError(f"{name} must be from {least} to {most}, not {value}")
