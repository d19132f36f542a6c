"""The solvers by name. Neither is loaded until a gesture needs it."""

from __future__ import annotations

import hashlib
from importlib import import_module
from typing import TYPE_CHECKING

from bml_support.errors import InputError, require, suggest

if TYPE_CHECKING:
    import numpy as np

    from realizer.motion.arm import Bones
    from realizer.motion.gestures import Solver
    from realizer.motion.goals import Goals

SOLVERS = {"banded": "realizer.motion.banded", "jax-ik": "realizer.motion.jax_ik"}
_REMEMBERED = 256


def load_solver(name: str) -> Solver:
    """It remembers its recent runs of gestures, so that after an edit only those that changed are solved again."""
    if name not in SOLVERS:
        raise InputError(f"unknown solver {name}; {suggest(name, SOLVERS)}")
    if name == "jax-ik":
        require("jax_ik", extra="jax-ik")
    solved: dict[bytes, np.ndarray] = {}

    def solve(guess: np.ndarray, goals: Goals, bones: Bones) -> np.ndarray:
        key = hashlib.sha1(b"".join(array.tobytes() for array in (*goals, *bones))).digest()
        angles = solved.pop(key, None)
        solved[key] = import_module(SOLVERS[name]).solve(guess, goals, bones) if angles is None else angles
        if len(solved) > _REMEMBERED:
            del solved[next(iter(solved))]
        return solved[key]

    return solve
