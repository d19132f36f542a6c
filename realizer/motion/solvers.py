"""The solvers by name. Neither is loaded until a gesture needs it."""

from __future__ import annotations

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from bml_support.errors import InputError, require, suggest

if TYPE_CHECKING:
    import numpy as np

    from realizer.motion.arm import Bones
    from realizer.motion.goals import Goals

Solver = Callable[["np.ndarray", "Goals", "Bones"], "np.ndarray"]
"""From a first guess at an arm's (T, 9) angles to the angles that best meet the goals."""

SOLVERS = {"banded": "realizer.motion.banded", "jax-ik": "realizer.motion.jax_ik"}
_REMEMBERED_RUNS = 256


def load_solver(name: str) -> Solver:
    """It remembers its recent runs of gestures, so that after an edit only those that changed are solved again.

    Several threads may call it at once.
    """
    if name not in SOLVERS:
        raise InputError(f"unknown solver {name}; {suggest(name, SOLVERS)}")
    if name == "jax-ik":
        require("jax_ik", extra="jax-ik")
    solved: OrderedDict[bytes, np.ndarray] = OrderedDict()
    lock = threading.Lock()

    def solve(guess: np.ndarray, goals: Goals, bones: Bones) -> np.ndarray:
        key = hashlib.sha1(b"".join(array.tobytes() for array in (*goals, *bones))).digest()
        with lock:
            angles = solved.pop(key, None)
        if angles is None:
            angles = import_module(SOLVERS[name]).solve(guess, goals, bones)
        with lock:
            solved[key] = angles
            if len(solved) > _REMEMBERED_RUNS:
                solved.popitem(last=False)
        return angles

    return solve
