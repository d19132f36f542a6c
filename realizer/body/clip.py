"""Motion of the SMPL-X body."""

from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True, eq=False)
class Clip:
    """Frame `i` is at `i / fps` seconds. Y is up, and the floor is at y = 0."""

    poses: np.ndarray
    """(T, 55, 3) parent-relative axis-angle rotations, with flat-referenced fingers."""
    trans: np.ndarray
    """(T, 3) metres, added to the skeleton's own pelvis position."""
    fps: float
    betas: np.ndarray = field(default_factory=lambda: np.zeros(300))
    expressions: np.ndarray | None = None
    """(T, 100), where a base clip has them."""
    gender: str = "neutral"

    @property
    def times(self) -> np.ndarray:
        return np.arange(len(self.poses)) / self.fps
