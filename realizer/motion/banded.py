"""Levenberg-Marquardt over a whole trajectory. Only smoothness couples frames, so each step is one banded solve."""

import inspect
import platform
import sys
import threading
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental.serialize_executable import deserialize_and_load, serialize
from scipy.linalg import solveh_banded

import realizer.motion.goals
from bml_support.cache import cached
from realizer.motion import arm, objectives
from realizer.motion.arm import LOWER, Bones
from realizer.motion.goals import Goals
from realizer.motion.objectives import DERIVATIVE_WEIGHTS, derivatives, residuals

_CHUNK = 64
"""Frames are independent, so they go through one compiled function in chunks, and no plan compiles anything."""
_MAX_STEPS = 40
_MAX_RADIANS = 0.6
"""In one step, for one frame."""
_TOLERANCE = 0.01
"""The share of the cost that a step must promise to gain."""
_DAMPING_FACTOR, _FIRST_DAMPING = 10, 0.3
_RIDGE, _RELATIVE_RIDGE = 1e-4, 1e-6
"""Added to the diagonal, since the curvature is rounded to single precision."""
_COMPILING = threading.Lock()


class _Model(NamedTuple):
    """The cost around a trajectory, to second order, without the smoothness' constant curvature."""

    cost: float
    gradient: np.ndarray
    curvature: np.ndarray


def solve(guess: np.ndarray, goals: Goals, bones: Bones) -> np.ndarray:
    """The (T, 9) angles of least cost near `guess`."""
    linearize, coupling = _linearizer(goals, bones), _smoothness_bands(*guess.shape)
    angles, model, damping = guess, linearize(guess), 0.0
    for _ in range(_MAX_STEPS):
        step = _step(model, coupling, damping)
        if -np.vdot(model.gradient, step) < _TOLERANCE * model.cost:  # Too little is left to gain.
            break
        trial = linearize(angles + step)
        if trial.cost < model.cost:
            angles, model, damping = angles + step, trial, damping / _DAMPING_FACTOR
        else:
            damping = max(_DAMPING_FACTOR * damping, _FIRST_DAMPING)
    return angles


def cost(angles: np.ndarray, goals: Goals, bones: Bones) -> float:
    return _linearizer(goals, bones)(angles).cost


def _step(model: _Model, coupling: np.ndarray, damping: float) -> np.ndarray:
    count = model.gradient.shape[1]
    bands = coupling.copy()
    for offset in range(count):
        bands[:, : count - offset, offset] += np.diagonal(model.curvature, -offset, axis1=1, axis2=2)
    bands[:, :, 0] += damping + _RIDGE + _RELATIVE_RIDGE * bands[:, :, 0]
    columns = bands.reshape(-1, bands.shape[-1]).T
    step = solveh_banded(columns, -model.gradient.ravel(), lower=True, overwrite_ab=True, check_finite=False)
    return step.reshape(-1, count) * min(1.0, _MAX_RADIANS / (np.abs(step).max() + 1e-12))


def _smoothness_bands(frames: int, count: int) -> np.ndarray:
    """The smoothness' normal matrix: for each frame and angle, its column from the diagonal down."""
    bands = np.zeros((frames, count, count * len(DERIVATIVE_WEIGHTS) + 1))
    for order, weight in enumerate(DERIVATIVE_WEIGHTS, start=1):
        stencil = weight * np.diff(np.eye(order + 1), order)[:, 0]
        for first in range(order + 1):
            for second in range(first, order + 1):
                bands[first : frames - order + first, :, count * (second - first)] += stencil[first] * stencil[second]
    return bands


def _linearizer(goals: Goals, bones: Bones) -> Callable[[np.ndarray], _Model]:
    with _COMPILING:
        kernel = _kernel(tuple(field.shape[1] for field in goals))
    frames = len(goals.target)
    rows = np.minimum(np.arange(frames + -frames % _CHUNK), frames - 1).reshape(-1, _CHUNK)
    # Each argument of a compiled function costs more than a frame's arithmetic, so they are packed.
    chunks, packed_bones = np.hstack(goals).astype(np.float32)[rows], np.hstack(bones).astype(np.float32)

    def linearize(angles: np.ndarray) -> _Model:
        results = [kernel(*chunk, packed_bones) for chunk in zip(angles.astype(np.float32)[rows], chunks, strict=True)]
        gram = np.concatenate(results)[:frames].astype(float)
        total, gradient = gram[:, -1, -1].sum(), gram[:, :-1, -1]
        for order, (weight, term) in enumerate(zip(DERIVATIVE_WEIGHTS, derivatives(angles), strict=True), start=1):
            total += (term**2).sum()
            padding = np.zeros((order, term.shape[1]))
            gradient += (-1) ** order * weight * np.diff(np.concatenate([padding, term, padding]), order, axis=0)
        return _Model(float(total), gradient, gram[:, :-1, :-1])

    return linearize


@cache
def _kernel(field_widths: tuple[int, ...]) -> Callable[..., jax.Array]:
    *field_ends, width = accumulate(field_widths)

    def gram(angles: jax.Array, packed_goals: Any, packed_bones: Any) -> jax.Array:
        """[J r]' [J r] for one frame: the curvature, the gradient and the cost in one product."""
        goals, bones = Goals(*np.split(packed_goals, field_ends)), Bones(*packed_bones.reshape(-1, 3))
        values, differential = jax.linearize(lambda angles: residuals(angles, goals, bones), angles)
        augmented = jnp.vstack([jax.vmap(differential)(jnp.eye(len(angles))), values])
        return jnp.matmul(augmented, augmented.T, precision="highest")

    shapes = [jax.ShapeDtypeStruct(shape, np.float32) for shape in ((_CHUNK, len(LOWER)), (_CHUNK, width), (9,))]

    def compiled() -> dict[str, np.ndarray]:
        executable = jax.jit(jax.vmap(gram, in_axes=(0, 0, None))).lower(*shapes).compile()
        return {"code": np.frombuffer(serialize(executable)[0], np.uint8)}

    # JAX's own cache on disk is a setting of the whole process, which a library should leave alone.
    code = cached(("kernel", field_widths, _build()), compiled)["code"].tobytes()
    arguments, result = jax.tree.structure((tuple(shapes), {})), jax.tree.structure(shapes[0])
    return deserialize_and_load(code, arguments, result, execution_devices=jax.devices()[:1])


def _build() -> tuple[object, ...]:
    """All that compiled code depends on: its source, the compiler, and the processor."""
    sources = [inspect.getsource(module) for module in (arm, realizer.motion.goals, objectives, sys.modules[__name__])]
    device = jax.devices()[0]
    compiler = (
        jax.__version__,
        device.client.platform_version,
        device.device_kind,
        jax.config.values["jax_enable_x64"],
    )
    return sources, compiler, platform.machine(), np.show_config(mode="dicts")["SIMD Extensions"]
