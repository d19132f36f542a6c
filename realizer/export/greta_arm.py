"""Where a target puts the wrist of one of Greta's characters, and which target puts it where it is wanted.

Greta finds a pose by letting springs pull a hanging arm towards the target. It stops when the wrist is within a tenth
of a unit, which is 10 cm on a skeleton in metres. It then bends the elbow as if the resting arm were straight, though
that of most skeletons is bent by about 8°. So the wrist lands several centimetres from its target.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

# Greta's settings. Lengths are in the skeleton's own units.
_SPRING = 0.27
_BONE_PLAY = 0.01
_TARGET_PLAY = 0.1
_FORCE_STEP = 0.25
_KEPT_SPEED = 0.8
_SETTLED_FORCE = 0.001
_SHOULDER_MASS = 2
_MAX_STEPS = 150
_STRAIGHT_COSINE = 0.99

_REACH = 0.965
"""Of the arm's length. Any straighter, and Greta loses the plane of the elbow."""
_MAX_TILT_RADIANS = 0.7
_ROUNDS = 16
_NEAR_ENOUGH = 0.002
"""Arm lengths, as are the next two."""
_WORTH_A_SEARCH = 0.015
_SEARCH_SPACINGS = (0.1, 0.04, 0.015)
_GRID = np.array(list(product(range(-2, 3), repeat=3)))


@dataclass(frozen=True, eq=False)
class GretaArm:
    """At rest it hangs, with the thumb forward. The axes are the plan's, and the units are the skeleton's."""

    shoulder: np.ndarray
    upper: np.ndarray
    """From the shoulder to the elbow."""
    forearm: np.ndarray
    palm: np.ndarray
    """From the wrist to the palm's centre."""
    fingertip: np.ndarray
    """From the wrist to the tip of the straight index finger."""

    @cached_property
    def length(self) -> float:
        """Greta's unit in a gestuary."""
        return float(np.linalg.norm(self.upper + self.forearm))

    def tilts_to_reach(self, wrists: np.ndarray, hands: np.ndarray) -> np.ndarray:
        """(N, 3) the least turns about the fingertips, as rotation vectors, that bring these wrists within reach.

        `hands` go from each wrist to its fingertip.
        """
        away = wrists + hands - self.shoulder
        far, hand = _lengths(away), _lengths(hands)
        widest = np.arccos(np.clip((far**2 + hand**2 - (_REACH * self.length) ** 2) / (2 * far * hand), -1, 1))
        angles = np.arccos(np.clip(np.sum(away * hands, axis=1, keepdims=True) / (far * hand), -1, 1))
        return _units(np.cross(hands, away)) * np.clip(angles - widest, 0, _MAX_TILT_RADIANS)

    def targets_for(self, wrists: np.ndarray) -> np.ndarray:
        """(N, 3) the targets that bring the wrist nearest to these places."""
        away = wrists - self.shoulder
        wanted = self.shoulder + away * np.minimum(1, _REACH * self.length / _lengths(away))
        targets, best, least = wanted.copy(), wanted.copy(), np.full(len(wanted), np.inf)
        unsolved = np.arange(len(wanted))
        for done in range(_ROUNDS):
            misses = wanted[unsolved] - self.wrists_for(targets[unsolved])
            distances = _lengths(misses)[:, 0]
            better = distances < least[unsolved]
            best[unsolved[better]], least[unsolved[better]] = targets[unsolved[better]], distances[better]
            # The springs stop in whole steps, so full corrections can jump to and fro.
            targets[unsolved] += misses * (1 - done / _ROUNDS)
            unsolved = unsolved[least[unsolved] > _NEAR_ENOUGH * self.length]
            if not len(unsolved):
                break
        # Where the wrist jumps past a place, another way of approach often stops on it.
        for spacing in _SEARCH_SPACINGS:
            if len(unsolved := np.flatnonzero(least > _WORTH_A_SEARCH * self.length)):
                tries = best[unsolved, None] + _GRID * spacing * self.length
                reached = self.wrists_for(tries.reshape(-1, 3)).reshape(tries.shape)
                distances = np.linalg.norm(reached - wanted[unsolved, None], axis=2)
                best[unsolved] = tries[np.arange(len(tries)), distances.argmin(axis=1)]
                least[unsolved] = distances.min(axis=1)
        return best

    def wrists_for(self, targets: np.ndarray) -> np.ndarray:
        """(N, 3) where the wrist is in the pose that Greta finds for each target."""
        elbows, wrists = self._settle(targets - self.shoulder)
        cosines = np.sum(_units(elbows) * _units(wrists - elbows), axis=1)
        bends = Rotation.from_rotvec(np.outer(np.arccos(np.clip(cosines, -1, 1)), (-1, 0, 0)))
        at_rest = _upper_arm_axes(self.upper[None], (self.upper + self.forearm)[None])
        turns = _upper_arm_axes(elbows, wrists) * at_rest.inv()
        return self.shoulder + turns.apply(self.upper + bends.apply(self.forearm))

    def _settle(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The elbows and wrists, from the shoulder, when the springs have come to rest."""
        upper_length, forearm_length = np.linalg.norm(self.upper), np.linalg.norm(self.forearm)
        elbows, wrists = (np.tile(place, (len(targets), 1)) for place in (self.upper, self.upper + self.forearm))
        elbow_speeds, wrist_speeds = np.zeros((2, *targets.shape))
        moving = np.ones((len(targets), 1), dtype=bool)
        for _ in range(_MAX_STEPS):
            by_upper = _pull(-elbows, upper_length, _BONE_PLAY)
            on_elbow = by_upper + _pull(wrists - elbows, forearm_length, _BONE_PLAY)
            elbow_speeds = _KEPT_SPEED * (elbow_speeds + _FORCE_STEP * on_elbow)
            elbows += elbow_speeds * moving
            on_wrist = _pull(targets - wrists, 0, _TARGET_PLAY) + _pull(elbows - wrists, forearm_length, _BONE_PLAY)
            wrist_speeds = _KEPT_SPEED * (wrist_speeds + _FORCE_STEP * on_wrist)
            wrists += wrist_speeds * moving
            moving &= _lengths(by_upper) / _SHOULDER_MASS + _lengths(on_elbow) + _lengths(on_wrist) > _SETTLED_FORCE
            if not moving.any():
                break
        return elbows, wrists


def _pull(towards: np.ndarray, rest_length: float | np.floating, play: float) -> np.ndarray:
    lengths = _lengths(towards)
    stretch = lengths - rest_length
    return towards * (_SPRING * stretch / lengths * (np.abs(stretch) >= play))


def _upper_arm_axes(elbows: np.ndarray, wrists: np.ndarray) -> Rotation:
    """With y up the bone, and x along the elbow's hinge. For a straight arm, Greta takes the body's x."""
    up, reach = _units(-elbows), _units(wrists)
    straight = np.abs(np.sum(up * reach, axis=1, keepdims=True)) > _STRAIGHT_COSINE
    hinge = _units(np.where(straight, (1, 0, 0), np.cross(up, reach)))
    forward = _units(np.cross(hinge, up))
    return Rotation.from_matrix(np.stack([hinge, up, forward], axis=2))


def _lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + 1e-12


def _units(vectors: np.ndarray) -> np.ndarray:
    return vectors / _lengths(vectors)
