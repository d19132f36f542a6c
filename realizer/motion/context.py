"""What every layer of motion may read, and what one clip hands over to the next."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from realizer.body.clip import Clip
from realizer.body.rig import Rig
from realizer.body.skeleton import Roles, Skeleton
from realizer.motion.curves import RATE
from realizer.motion.solvers import Solver
from realizer.schedule import Event, Timeline

_TAIL_SECONDS = 0.2
"""The figure is seen at rest for this long after its last behaviour."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Settings:
    """What stays the same from clip to clip."""

    rig: Rig
    solve: Solver
    base: Clip | None = None
    pin_root: bool = False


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


def frame_times(end: float) -> np.ndarray:
    """The frames of a clip whose last behaviour ends then."""
    return np.arange(np.ceil((end + _TAIL_SECONDS) * RATE) + 1) / RATE
