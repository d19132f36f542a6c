"""The paper's objectives as residuals over differentiable forward kinematics. The cost is their sum of squares."""

from functools import partial, reduce
from operator import mul
from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, jvp
from jax.lax import stop_gradient

from realizer.motion.arm import LOWER, SHOULDER_FRAME, UPPER, Bones
from realizer.motion.goals import SQUARENESS, THICKNESS, Goals

DERIVATIVE_WEIGHTS = (0.05, 1.5, 12.0)
"""Of the angles' first, second and third differences. This is the only objective that couples frames."""

_LIMIT_WEIGHT = 20.0
_FIRMNESS = np.array([30.0, 40.0, 80.0, 200.0, 250.0, 250.0, 250.0, 250.0, 250.0, 250.0])
"""The weight of each of `Limb.probes`. Those of the hand outweigh its target."""
_LIMIT_SOFTNESS_RADIANS, _SKIN_SOFTNESS_METRES = 0.2, 0.015
_PALMS_APART_METRES, _PALMS_APART_WEIGHT = 0.075, 15.0
"""Palms keep a hand's width apart where they are free to."""
_PALMS_TOUCH_METRES = 0.035


class Frame(NamedTuple):
    """A rotation as its three axes. Plain vector arithmetic compiles to faster code than 3 x 3 products."""

    x: Any
    y: Any
    z: Any

    def about_x(self, angle: Array) -> "Frame":
        return Frame(self.x, *_turned(self.y, self.z, angle))

    def about_y(self, angle: Array) -> "Frame":
        z, x = _turned(self.z, self.x, angle)
        return Frame(x, self.y, z)

    def about_z(self, angle: Array) -> "Frame":
        return Frame(*_turned(self.x, self.y, angle), self.z)

    def apply(self, vector: Any) -> Array:
        return self.x * vector[0] + self.y * vector[1] + self.z * vector[2]


class Limb(NamedTuple):
    hand: Frame
    effector: Array
    palm: Array
    probes: Array
    """(10, 3) the upper arm, the elbow, the forearm, the wrist, and the points of the hand."""


def forward(angles: Array, goals: Goals, bones: Bones) -> Limb:
    """One frame of one arm, in the chest's frame."""
    shrug, retraction, swing, spread, roll, bend, pronation, extension, deviation = angles
    collar = Frame(*np.eye(3)).about_z(shrug).about_y(retraction)
    upper = Frame(*map(collar.apply, SHOULDER_FRAME.T)).about_y(swing).about_z(spread).about_x(roll)
    forearm = upper.about_y(-bend).about_x(pronation)
    hand = forearm.about_z(extension).about_y(deviation)
    elbow = bones.collar + collar.apply(bones.clavicle) + upper.x * bones.lengths[0]
    wrist = elbow + forearm.x * bones.lengths[1]
    knuckles = wrist + hand.x * bones.lengths[2]
    biceps = elbow - upper.x * bones.lengths[0] / 3
    on_hand = wrist + hand.apply(goals.hand_points.reshape(-1, 3).T[..., None])
    probes = jnp.vstack([biceps, elbow, (elbow + wrist) / 2, wrist, on_hand])
    return Limb(hand, wrist + hand.apply(goals.effector), (wrist + knuckles) / 2, probes)


def distance(limb: Limb, goals: Goals) -> Array:
    return goals.target_weight * (limb.effector - goals.target)


def known_pose(angles: Array, goals: Goals) -> Array:
    return goals.known_weight * (angles - goals.known)


def direction(limb: Limb, goals: Goals) -> Array:
    """Differences of unit vectors: the paper's arccos has an infinite gradient at the goal."""
    palm = goals.palm_weight * (-limb.hand.y - goals.palm)
    towards = goals.fingers[:3] - goals.fingers[3] * limb.effector
    fingers = goals.fingers_weight * (limb.hand.apply(goals.finger_axis) - towards / _length(towards))
    return jnp.concatenate([palm, fingers])


def joint_limits(angles: Array) -> Array:
    return _LIMIT_WEIGHT * _excess(jnp.maximum(angles - UPPER, LOWER - angles), _LIMIT_SOFTNESS_RADIANS)


def keep_out(limb: Limb, goals: Goals, bones: Bones) -> Array:
    """How deep each probe is in the body, and how near the palm is to the other palm."""
    # Each probe's depth depends on its own place alone. Taking that slope once is far quicker than carrying all nine
    # angles' derivatives through every pair of probe and volume, and gives the same first derivatives.
    places = stop_gradient(limb.probes)
    depths, slopes = _depths(places, bones.scale * THICKNESS, goals.volumes)
    body = depths + (slopes * (limb.probes - places)).sum(axis=1)
    gap = _length(limb.palm - goals.other_palm)
    near = _PALMS_APART_WEIGHT * _excess(_PALMS_APART_METRES - gap, _SKIN_SOFTNESS_METRES)
    pressed = _FIRMNESS[-1] * _excess(_PALMS_TOUCH_METRES - gap, _SKIN_SOFTNESS_METRES)
    return jnp.append(_FIRMNESS * body, near + pressed)


def residuals(angles: Array, goals: Goals, bones: Bones) -> Array:
    """Every objective of one frame."""
    limb = forward(angles, goals, bones)
    terms = (distance(limb, goals), known_pose(angles, goals), direction(limb, goals))
    return jnp.concatenate([*terms, joint_limits(angles), keep_out(limb, goals, bones)])


def derivatives(angles: Any) -> list[Any]:
    """The smoothness residuals of a (T, 9) trajectory, in NumPy or JAX."""
    terms = []
    for weight in DERIVATIVE_WEIGHTS:
        angles = angles[1:] - angles[:-1]
        terms.append(weight * angles)
    return terms


def _depths(places: Array, thickness: np.ndarray, volumes: np.ndarray) -> tuple[Array, Array]:
    """(P,) each probe's softened depth in all volumes together, and (P, 3) its gradient."""
    centre, radii, *axes = volumes.reshape(-1, 5, 3).transpose(1, 2, 0)[..., None]  # Each is (3, K, 1).
    offsets = [place - middle for place, middle in zip(places.T, centre, strict=True)]
    radii = [radius + thickness for radius in radii]
    local = [sum(map(mul, axis, offsets)) / radius for axis, radius in zip(axes, radii, strict=True)]
    relative = (sum(jnp.abs(part) ** SQUARENESS for part in local) + 1e-10) ** (1 / SQUARENESS)
    size = reduce(jnp.minimum, radii)
    softened = partial(_excess, softness=_SKIN_SOFTNESS_METRES)
    depth, steepness = jvp(softened, ((1 - relative) * size,), (jnp.ones_like(size),))
    pull = -steepness * size / relative ** (SQUARENESS - 1)
    along = [pull * part * jnp.abs(part) ** (SQUARENESS - 2) / r for part, r in zip(local, radii, strict=True)]
    slopes = [jnp.sum(sum(map(mul, along, column)), axis=0) for column in zip(*axes, strict=True)]
    return depth.sum(axis=0), jnp.stack(slopes, axis=1)


def _turned(first: Array, second: Array, angle: Array) -> tuple[Array, Array]:
    cos, sin = jnp.cos(angle), jnp.sin(angle)
    return first * cos + second * sin, second * cos - first * sin


def _excess(values: Array, softness: float) -> Array:
    """The positive part, with its corner rounded so that Gauss-Newton steps do not bounce off it."""
    positive = jnp.maximum(values, 0)
    return positive**2 / (positive + softness)


def _length(vectors: Array) -> Array:
    return jnp.sqrt((vectors**2).sum(axis=-1) + 1e-10)
