import numpy as np
import pytest

from bml_support.polylines import significance


def plain_rdp(points, tolerance):
    offsets, chord = points - points[0], points[-1] - points[0]
    along = np.clip(offsets @ chord / (chord @ chord or 1), 0, 1)
    away = np.linalg.norm(offsets - np.outer(along, chord), axis=1)
    if away.max() <= tolerance:
        return [points[0], points[-1]]
    split = away.argmax()
    return plain_rdp(points[: split + 1], tolerance)[:-1] + plain_rdp(points[split:], tolerance)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("is_loop", [False, True])
def test_one_pass_of_significance_agrees_with_plain_rdp_at_every_tolerance(seed, dimensions, is_loop):
    walk = np.random.default_rng(seed).normal(size=(150, dimensions)).cumsum(axis=0)
    walk = np.vstack([walk, walk[:1]]) if is_loop else walk
    ranks = significance(walk, 0.2)
    for tolerance in (0.3, 1, 3):
        np.testing.assert_array_equal(walk[ranks > tolerance], plain_rdp(walk, tolerance))
