"""Motion of a rig."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.spatial.transform import Rotation

from realizer.body.rotations import continuous_quaternions

BETAS, EXPRESSIONS = 300, 100
"""How many of SMPL-X's coefficients of shape, and of expression, a motion file has."""


@dataclass(frozen=True, eq=False)
class Clip:
    """Frame `i` is at `i / fps` seconds. Y is up, and the floor is at y = 0."""

    poses: np.ndarray
    """(T, J, 3) parent-relative axis-angle rotations, with flat-referenced fingers."""
    trans: np.ndarray
    """(T, 3) metres, added to the skeleton's own pelvis position."""
    fps: float
    betas: np.ndarray = field(default_factory=lambda: np.zeros(BETAS))
    expressions: np.ndarray | None = None
    """(T, 100), where a base clip has them."""
    gender: str = "neutral"
    face: dict[str, np.ndarray] = field(default_factory=dict)
    """(T,) weights from 0 to 1, by ARKit's and Oculus's names. A name that is absent has the weight 0."""
    standpoint: np.ndarray | None = None
    """(T, 4) where the figure stands: `trans` without its sway, and its heading in radians. `None` follows the root."""

    @property
    def times(self) -> np.ndarray:
        return np.arange(len(self.poses)) / self.fps

    @property
    def seconds(self) -> float:
        return len(self.poses) / self.fps

    def sampled(self, times: np.ndarray, fps: float) -> "Clip":
        """The poses at these times, by cubic interpolation, as a clip of that rate."""
        quaternions = continuous_quaternions(Rotation.from_rotvec(self.poses.reshape(-1, 3)), len(self.poses))
        frames = times * self.fps
        poses = Rotation.from_quat(cubic(quaternions, frames).reshape(-1, 4)).as_rotvec().reshape(len(times), -1, 3)
        expressions = None if self.expressions is None else cubic(self.expressions, frames)
        face = {name: np.clip(cubic(weights, frames), 0, 1) for name, weights in self.face.items()}
        standpoint = None if self.standpoint is None else cubic(self.standpoint, frames)
        trans = cubic(self.trans, frames)
        return replace(
            self, poses=poses, trans=trans, expressions=expressions, face=face, standpoint=standpoint, fps=fps
        )

    def part(self, frames: slice) -> "Clip":
        """A copy of those frames."""
        return replace(
            self,
            poses=self.poses[frames].copy(),
            trans=self.trans[frames].copy(),
            expressions=None if self.expressions is None else self.expressions[frames].copy(),
            face={name: weights[frames].copy() for name, weights in self.face.items()},
            standpoint=None if self.standpoint is None else self.standpoint[frames].copy(),
        )


def cubic(values: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Catmull-Rom interpolation along the first axis."""
    whole = np.floor(frames).astype(int)
    a, b, c, d = (values[np.clip(whole + step, 0, len(values) - 1)] for step in (-1, 0, 1, 2))
    u = (frames - whole).reshape(-1, *[1] * (values.ndim - 1))
    return b + u / 2 * (c - a + u * (2 * a - 5 * b + 4 * c - d + u * (3 * (b - c) + d - a)))
