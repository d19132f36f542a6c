"""The solvers by name. Neither is loaded until a gesture needs it."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from schemas.common.errors import InputError, require, suggest

if TYPE_CHECKING:
    from realizer.motion.gestures import Solver

SOLVERS = {"banded": "realizer.motion.banded", "jax-ik": "realizer.motion.jax_ik"}


def load_solver(name: str) -> Solver:
    if name not in SOLVERS:
        raise InputError(f"unknown solver {name}; {suggest(name, SOLVERS)}")
    if name == "jax-ik":
        require("jax_ik", extra="jax-ik")
    return lambda *problem: import_module(SOLVERS[name]).solve(*problem)
