import numpy as np
import pytest

from realizer.output.trails import Trails
from realizer.performance import Trail

TIMES = np.linspace(1, 2, 30)


def roof(gap, moulded=True):
    """Two hands slide down at 45 degrees from either side of a ridge at height 0."""
    trails = []
    for side, sign in (("LEFT", 1), ("RIGHT", -1)):
        points = np.linspace((sign * gap / 2, -gap / 2, 0.3), (sign * 0.3, -0.3, 0.3), len(TIMES))
        trails.append(Trail("b1:g1", side, TIMES, points, points + np.array([0, 0.02, 0.06]) if moulded else None))
    return Trails(trails)


def test_a_palm_leaves_a_band_that_fades_towards_its_fingers():
    lines = roof(0.09).at(1.5)
    (palm, full), *band = lines[: len(lines) // 2]
    assert len(band) >= 3
    assert (np.diff([points[-1, 2] for points, _ in band], prepend=palm[-1, 2]) > 0).all()
    assert (np.diff([strength[-1] for _, strength in band], prepend=full[-1]) < 0).all()


def test_two_palms_that_meet_close_the_ridge():
    np.testing.assert_allclose(roof(0.09).at(2)[0][0][0], (0, 0, 0.3), atol=1e-6)


@pytest.mark.parametrize(("gap", "moulded"), [(0.2, True), (0.04, False)])
def test_palms_apart_and_fingertips_leave_their_gap(gap, moulded):
    assert roof(gap, moulded).at(2)[0][0][0, 0] == pytest.approx(gap / 2)


def test_a_round_body_is_closed_without_a_point():
    angles = np.linspace(0.5, 2.5, len(TIMES))
    half = np.column_stack([0.1 * np.sin(angles), 0.1 * np.cos(angles), np.full(len(TIMES), 0.3)])
    sides = {"LEFT": half, "RIGHT": half * (-1, 1, 1)}
    trails = Trails(Trail("b1:g1", side, TIMES, points, points + 0.02) for side, points in sides.items())
    np.testing.assert_allclose(trails.at(2)[0][0][0], (0, half[0, 1], 0.3), atol=1e-6)
