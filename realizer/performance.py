"""What realizing a plan gives, in memory."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np

    from bml_support.errors import Problem
    from realizer.body.clip import Clip
    from realizer.body.rig import Rig
    from realizer.motion.animate import Motion
    from realizer.schedule.timeline import Timeline
    from schemas.plan import Plan


@dataclass(frozen=True, eq=False)
class Trail:
    """One stroke of a depicting gesture, as the hand drew it."""

    event: str
    """`block:behaviour`."""
    side: str
    times: np.ndarray
    """(N,) seconds, several to a frame."""
    points: np.ndarray
    """(N, 3) world positions of the fingertip or the palm, in metres."""
    fingers: np.ndarray | None = None
    """(N, 3) for a hand that moulds: the middle of its fingers. The hand swept the band from `points` to these."""


@dataclass(frozen=True)
class Cut:
    """The moment at which a performance was interrupted."""

    number: int
    """That performance's."""
    blocks: tuple[str, ...]
    """The ids of its blocks."""
    seconds: float
    """From its start."""


@dataclass(frozen=True, eq=False)
class Performance:
    plan: Plan
    timeline: Timeline
    figure: Rig
    clip: Clip
    audio: np.ndarray
    """Mono float32, as long as the clip; silence where nothing is said."""
    audio_rate: int
    trails: tuple[Trail, ...]
    problems: tuple[Problem, ...]
    """All that the reader, the scheduler and the solver reported."""
    motion: Motion | None = field(default=None, repr=False)
    """What a `Player` needs in order to cut this performance."""
    number: int = 0
    """Its place among a `Player`'s performances, from 1."""
    cut: Cut | None = None
    """Where this performance cuts into an earlier one, if it does."""

    @property
    def seconds(self) -> float:
        return self.clip.seconds
