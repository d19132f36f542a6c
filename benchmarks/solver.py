"""The banded solver against jax-ik, on the same cost from the same first guess.

python benchmarks/solver.py

It gives time against accuracy. jax-ik's optimiser runs until its cost is within some multiple of the banded solver's,
with each of several settings; its best time counts. Compilation is left out for both. It takes five minutes.
"""

import itertools
import random
import time

import numpy as np
from talks import outline

from realizer import Realizer
from realizer.motion import banded, jax_ik
from schemas import Block, Form, Gesture, Plan, SyncRef

PROBLEMS, MAX_STEPS = 6, 10_000
COST_MULTIPLES = (10, 2, 1.05)
GRID = [{"learning_rate": r, "beta1": b} for r, b in itertools.product((0.001, 0.003, 0.01, 0.03), (0.9, 0.99))]


def problems() -> list[tuple]:
    """Random outlines of one duration, so that jax-ik compiles once for each setting."""
    found, solve = [], banded.solve
    banded.solve = lambda *problem: found.append(problem) or solve(*problem)
    sync = {point: SyncRef(offset=s) for point, s in {"start": 0, "ready": 0.9, "strokeEnd": 3.1, "end": 4}.items()}
    for seed in range(PROBLEMS):
        gesture = Gesture(id="g", lexeme="TRACE", sync=sync, form=Form((outline(random.Random(seed)),)))
        Realizer().realize(Plan((Block("b", (gesture,)),)))
    banded.solve = solve
    return found


def timed(solve, *arguments, **settings) -> tuple[float, np.ndarray]:
    start = time.perf_counter()
    angles = solve(*arguments, **settings)
    return time.perf_counter() - start, angles


def seconds_to_reach(cost: float, problem: tuple) -> float:
    """jax-ik's, with the best setting for this problem. It is infinite if none gets there."""
    limits = {"enough": cost, "num_steps": MAX_STEPS, "patience": MAX_STEPS}
    runs = (timed(jax_ik.solve, *problem, **limits, **settings) for settings in GRID)
    reached = (seconds for seconds, angles in runs if banded.cost(angles, *problem[1:]) <= 1.001 * cost)
    return min(reached, default=np.inf)


def main() -> None:
    cases = problems()
    for settings in GRID:
        jax_ik.solve(*cases[0], enough=1e5, num_steps=MAX_STEPS, patience=MAX_STEPS, **settings)
    ours = np.array([np.median([timed(banded.solve, *case)[0] for _ in range(9)]) for case in cases])
    costs = [banded.cost(banded.solve(*case), *case[1:]) for case in cases]
    print(f"banded: {1000 * np.median(ours):.1f} ms at the median")
    for multiple in COST_MULTIPLES:
        theirs = np.array([seconds_to_reach(multiple * cost, case) for cost, case in zip(costs, cases, strict=True)])
        print(
            f"jax-ik, to {multiple} times that cost: {1000 * np.median(theirs):.0f} ms; "
            f"{np.median(theirs / ours):.0f} times as long at the median, and {min(theirs / ours):.0f} at the least"
        )


if __name__ == "__main__":
    main()
