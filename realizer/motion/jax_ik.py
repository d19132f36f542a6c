"""The paper's own optimiser, cautious Adam from the jax-ik package, on the same objectives."""

from contextlib import chdir
from tempfile import TemporaryDirectory
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from realizer.motion.arm import LOWER, UPPER, Bones
from realizer.motion.goals import Goals
from realizer.motion.objectives import derivatives, residuals

# Importing jax-ik makes a cache in the working folder, and changes JAX's settings for the whole process.
_settings = dict(jax.config.values)
with TemporaryDirectory() as _elsewhere, chdir(_elsewhere):
    from jax_ik.ik import solve_ik
    from jax_ik.objectives import ObjectiveFunction
for _name, _value in _settings.items():
    if jax.config.values[_name] != _value:
        jax.config.update(_name, _value)

SETTINGS = {"learning_rate": 0.01, "beta1": 0.99, "beta2": 0.999, "num_steps": 3000, "patience": 400}
"""The steadiest of those that benchmarks/solver.py tries."""
_BEYOND_LIMITS = 0.3
"""The cost has soft joint limits of its own, so jax-ik's hard ones stand back."""


@jax.tree_util.register_pytree_node_class
class _Cost(ObjectiveFunction):
    def __init__(self, goals: Goals, bones: Bones, unit: float) -> None:
        self.parts = jax.device_put((goals, bones, unit))

    def __call__(self, angles: jax.Array, fk_solver: Any) -> jax.Array:
        goals, bones, unit = self.parts
        terms = [jax.vmap(residuals, in_axes=(0, 0, None))(angles, goals, bones), *derivatives(angles)]
        return jnp.stack([(term**2).sum() for term in terms]).sum() / unit

    def tree_flatten(self) -> tuple[Any, None]:
        return self.parts, None

    @classmethod
    def tree_unflatten(cls, static: None, parts: Any) -> "_Cost":
        cost = cls.__new__(cls)
        cost.parts = tuple(parts)
        return cost

    def get_params(self) -> dict[str, Any]:
        return {"parts": self.parts}

    def update_params(self, params: dict[str, Any]) -> None:
        self.parts = params["parts"]


def solve(guess: np.ndarray, goals: Goals, bones: Bones, enough: float = 1e-3, **settings: float) -> np.ndarray:
    """The best (T, 9) angles found before the cost falls to `enough` or the steps run out."""
    bounds, every_frame = (LOWER - _BEYOND_LIMITS, UPPER + _BEYOND_LIMITS), np.ones(len(guess), dtype=bool)
    objectives = [_Cost(goals, bones, enough)]
    _, angles, *_ = solve_ik(guess, *bounds, objectives, [], None, 1.0, mask=every_frame, **SETTINGS | settings)
    return np.array(angles, dtype=float)
