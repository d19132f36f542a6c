"""What every layer of motion may read, and what one clip hands over to the next."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest

import numpy as np

from realizer.body.clip import Clip
from realizer.body.rig import Rig
from realizer.body.skeleton import Roles, Skeleton
from realizer.motion.curves import RATE, Move, any_plateau
from realizer.motion.phrases import Phrase, find_phrases
from realizer.motion.solvers import Solver
from realizer.schedule import Event, Timeline

DEFAULT_ENERGY = 0.5
_LIVELINESS = ((0.0, DEFAULT_ENERGY, 1.0), (0.0, 1.0, 1.45))
"""Energies, and the factor on the size of spontaneous movement at each."""
_SETTLING_DELAY_SECONDS = 0.3
_TAIL_SECONDS = 0.2
"""The figure is seen at rest for this long after its last behaviour."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Settings:
    """What stays the same from clip to clip."""

    rig: Rig
    solve: Solver
    base: Clip | None = None
    pin_root: bool = False
    energy: float = DEFAULT_ENERGY
    """From 0, still, to 1, lively."""
    styles_beats: bool = True
    """False if the user's lexicon gives `BEAT` a form, which is then performed as written."""
    checkpoint: Callable[[], None] = lambda: None
    """Called between the steps of making a clip. It may raise, to give the clip up."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Handover:
    """The state from which a clip goes on. The default is the start of a conversation."""

    clock: float = 0.0
    """Seconds since the conversation began."""
    frames: Clip | None = None
    """Two frames at `RATE`, which give the pose and its velocity. The second is at the new clip's time zero."""
    events: tuple[Event, ...] = ()
    """The shifts that still hold and the behaviours that are not over, in the new clip's time."""
    signals: Mapping[str, np.ndarray] = field(default_factory=dict)
    """The value that each of `Context.signals` had reached."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Context:
    settings: Settings
    timeline: Timeline
    handover: Handover
    continues: bool = False
    """Whether more talk follows this timeline at once."""
    loops: bool = False
    """Whether the clip's end must lead back into its start."""
    signals: dict[str, np.ndarray] = field(default_factory=dict)
    """(T, ...) curves that a layer leaves by name: for later layers, and for itself in the next clip."""

    @property
    def rig(self) -> Rig:
        return self.settings.rig

    @property
    def skeleton(self) -> Skeleton:
        return self.rig.skeleton

    @property
    def roles(self) -> Roles:
        return self.skeleton.roles

    @cached_property
    def events(self) -> list[Event]:
        """All that plays: what was handed over, and then the timeline's own events."""
        return [*self.handover.events, *self.timeline.events]

    @cached_property
    def times(self) -> np.ndarray:
        """(T,) each frame's seconds from the clip's start."""
        if self.loops:  # The frame after the loop's last is its first again.
            return np.arange(round(self.timeline.end * RATE) + 1) / RATE
        ends = [self.timeline.end, *(event.end for event in self.handover.events)]
        return frame_times(max(ends))

    @cached_property
    def clock(self) -> np.ndarray:
        """(T,) each frame's seconds from the conversation's start, for movement that runs on through all clips."""
        return self.handover.clock + self.times

    @property
    def liveliness(self) -> float:
        """The factor on the size of all movement that the plan does not ask for. It is 1 by default."""
        return float(np.interp(self.settings.energy, *_LIVELINESS))

    @cached_property
    def phrases(self) -> list[Phrase]:
        return find_phrases(self.timeline.words, self.handover.clock)

    def is_solved(self, event: Event) -> bool:
        """Whether the solver leads the hands along this event's form. Beats are left to the speaker's style."""
        return event.form is not None and not (event.is_beat and self.settings.styles_beats)

    @cached_property
    def gestures(self) -> list[Event]:
        """The events that are solved, in order of time."""
        return sorted(filter(self.is_solved, self.events), key=lambda event: event.times["ready"])

    @cached_property
    def gesturing(self) -> np.ndarray:
        """(T,) 1 while a hand is showing something, and 0 while none is on its way."""
        return any_plateau(self.times, (event.envelope for event in self.gestures))

    @property
    def flows_in(self) -> bool:
        """Whether this clip's speech follows on from earlier movement."""
        return self.handover.frames is not None and bool(self.phrases)

    def carried(self, name: str, rest: np.ndarray) -> np.ndarray:
        """Where a signal that follows the speech begins. A silent clip begins at rest, and the join leads there."""
        return self.handover.signals.get(name, rest) if self.flows_in else rest

    def settled(self, moves: list[Move], seconds: float) -> list[Move]:
        """The moves, with a return to zero of that length wherever there is time for one."""
        result = []
        for move, following in zip_longest(moves, moves[1:]):
            result.append(move)
            start = move.end + _SETTLING_DELAY_SECONDS
            if following is None and not self.continues:
                start = max(min(start, self.times[-1] - seconds), move.start)
            if following is None or following.start > start + seconds:
                result.append(Move(start, start + seconds, np.zeros_like(move.value)))
        return result


def frame_times(end: float) -> np.ndarray:
    """The frames of a clip whose last behaviour ends then."""
    return np.arange(np.ceil((end + _TAIL_SECONDS) * RATE) + 1) / RATE
