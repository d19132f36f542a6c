import random

import numpy as np
import pytest
from scipy.optimize import linprog

from realizer.schedule.network import Network


def earliest(rules, count):
    """The same problem as a linear programme; `None` if it has no solution."""
    matrix = np.zeros((len(rules), count))
    for row, (first, second, _) in zip(matrix, rules, strict=True):
        row[first] += 1
        row[second] -= 1
    return linprog(np.ones(count), matrix, [-seconds for *_, seconds in rules]).x


@pytest.mark.parametrize("seed", range(15))
def test_it_agrees_with_linear_programming(seed, monkeypatch):
    if seed % 2:  # Loosened at every chance.
        monkeypatch.setattr("realizer.schedule.network._SEARCH_STEPS_PER_POINT", 0)
    rng, network, kept = random.Random(seed), Network(), [(0, 0, 0)]
    for _ in range(20):
        first, second, seconds = rng.randrange(7), rng.randrange(7), rng.randint(-30, 20) / 10
        exact = rng.random() < 0.25
        rules = [(first, second, seconds), (second, first, -seconds)][: 1 + exact]
        conflict = (network.exactly if exact else network.at_least)(first, second, seconds)
        assert (conflict is None) == (earliest(kept + rules, 7) is not None)
        kept += [] if conflict else rules
    assert [network.earliest().get(point, 0) for point in range(7)] == pytest.approx(earliest(kept, 7), abs=1e-6)


@pytest.mark.parametrize(("wanted", "given"), [(0.5, 1), (2, 2), (9, 3)])
def test_a_preference_is_met_as_nearly_as_the_rules_allow(wanted, given):
    network = Network()
    network.at_least("a", "b", 1)
    network.at_least("b", "a", -3)
    assert network.prefer("a", "b", wanted) == given
