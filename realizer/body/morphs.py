"""How a clip's face weights, which bear ARKit's and Oculus's names, drive the morphs that a rig has."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from realizer.body.clip import Clip
from realizer.body.skeleton import Skeleton

EYE_LOOK_RADIANS = np.radians(30)
"""The turn of an eye at which an `eyeLook` weight is 1."""
_BLOCKING_WEIGHT = 0.35
"""A morph that stops others shows only from this weight, or the hint of a smile would keep the lips still."""


@dataclass(frozen=True)
class Override:
    """One VRM expression's hold over others, such as a smile that shuts the eyes and so must stop the blinking."""

    source: str
    targets: tuple[str, ...]
    blocks: bool
    """Whether any weight stops them outright, or they fade as it grows."""


@dataclass(frozen=True, eq=False)
class FaceMap:
    gains: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """For each of the rig's morphs, how much each of the clip's weights adds to it."""
    binary: frozenset[str] = frozenset()
    """Morphs that are either on or off."""
    overrides: tuple[Override, ...] = ()

    def wanted(self, clip: Clip, skeleton: Skeleton) -> dict[str, np.ndarray]:
        """(T,) weights by morph, before the rig's own rules."""
        tracks, zero = clip.face | eye_looks(clip, skeleton), np.zeros(len(clip.poses))
        weights = {
            morph: np.clip(sum((gain * tracks[name] for name, gain in gains.items() if name in tracks), zero), 0, 1)
            for morph, gains in self.gains.items()
        }
        for source in {override.source for override in self.overrides if override.blocks}:
            weights[source] = weights[source] * (weights[source] > _BLOCKING_WEIGHT)
        return weights

    def weights(self, clip: Clip, skeleton: Skeleton) -> dict[str, np.ndarray]:
        """(T,) weights by morph, as they show."""
        weights = self.wanted(clip, skeleton)
        weights |= {morph: (weights[morph] > 0.5).astype(float) for morph in self.binary}
        held: dict[str, np.ndarray] = {}
        for override in self.overrides:
            hold = weights[override.source] > 0 if override.blocks else weights[override.source]
            held |= {target: held.get(target, 0.0) + hold for target in override.targets}
        for morph, hold in held.items():
            weights[morph] = weights[morph] * (hold == 0 if morph in self.binary else np.maximum(0, 1 - hold))
        return weights


def eye_looks(clip: Clip, skeleton: Skeleton) -> dict[str, np.ndarray]:
    """ARKit's eight `eyeLook` weights (T,), from the turn of the eye joints."""
    looks: dict[str, np.ndarray] = {}
    for side, roles in skeleton.roles.sides.items():
        down, left = clip.poses[:, roles.eye, :2].T / EYE_LOOK_RADIANS
        out = left if side == "LEFT" else -left
        ways = {"Down": down, "Up": -down, "Out": out, "In": -out}
        looks |= {f"eyeLook{way}{side.title()}": np.clip(share, 0, 1) for way, share in ways.items()}
    return looks
