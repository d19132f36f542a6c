"""The cheapest way to edit one sequence into another."""

from collections.abc import Hashable, Sequence

import numpy as np


def pair_up(first: Sequence[Hashable], second: Sequence[Hashable]) -> list[tuple[int, int]]:
    """Indices of the items that Levenshtein's alignment keeps or substitutes, in order."""
    codes: dict[Hashable, int] = {}
    a, b = (np.array([codes.setdefault(item, len(codes)) for item in items]) for items in (first, second))
    steps = np.arange(len(b) + 1)
    cost = np.tile(steps, (len(a) + 1, 1))
    for i, item in enumerate(a, start=1):
        row = np.r_[i, np.minimum(cost[i - 1, 1:] + 1, cost[i - 1, :-1] + (b != item))]
        cost[i] = np.minimum.accumulate(row - steps) + steps

    pairs, i, j = [], len(a), len(b)
    while i and j:
        if cost[i, j] == cost[i - 1, j - 1] + (a[i - 1] != b[j - 1]):
            i, j = i - 1, j - 1
            pairs.append((i, j))
        elif cost[i, j] == cost[i - 1, j] + 1:
            i -= 1
        else:
            j -= 1
    return pairs[::-1]
