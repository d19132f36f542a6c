"""The banded solver against jax-ik, on the same cost from the same first guess.

python benchmarks/solver.py

jax-ik runs until it is within 5% of the banded solver's cost, with each of several settings; its best time counts.
Compilation is left out for both.
"""

import itertools
import random
import time

import numpy as np
from talks import outline

from realizer import Realizer
from realizer.motion import banded, jax_ik
from schemas import Block, Form, Gesture, Plan, SyncRef

PROBLEMS, MAX_STEPS, WITHIN = 6, 10_000, 1.05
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


def main() -> None:
    cases, ratios = problems(), []
    for settings in GRID:
        jax_ik.solve(*cases[0], enough=1e5, num_steps=MAX_STEPS, patience=MAX_STEPS, **settings)
    for guess, goals, bones in cases:
        ours = float(np.median([timed(banded.solve, guess, goals, bones)[0] for _ in range(9)]))
        cost, runs = banded.cost(banded.solve(guess, goals, bones), goals, bones), []
        for settings in GRID:
            limits = {"enough": WITHIN * cost, "num_steps": MAX_STEPS, "patience": MAX_STEPS}
            seconds, angles = timed(jax_ik.solve, guess, goals, bones, **limits, **settings)
            runs.append((max(banded.cost(angles, goals, bones) / cost, WITHIN + 1e-3), seconds, str(settings)))
        reached, theirs, settings = min(runs)
        ratios.append(theirs / ours)
        print(
            f"banded {1000 * ours:.1f} ms, cost {cost:.2f}; jax-ik {1000 * theirs:.0f} ms, {reached:.2f}x, {settings}"
        )
    print(f"banded is {np.median(ratios):.0f} times as fast at the median, and {min(ratios):.0f} at the least")


if __name__ == "__main__":
    main()
