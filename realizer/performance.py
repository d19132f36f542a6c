"""What realizing a plan gives, in memory."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np

    from bml_support.errors import Problem
    from realizer.body.clip import Clip
    from realizer.body.rig import Rig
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
