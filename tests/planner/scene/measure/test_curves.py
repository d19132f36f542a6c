import numpy as np
import pytest
from skimage.measure import approximate_polygon

from planner.scene.measure.curves import (
    area,
    ccma,
    closed,
    resampled,
    simplified,
    simplified_polygon,
    turning,
)
from tests.planner.masks import box, oval


def test_rdp_agrees_with_scikit_image():
    x = np.linspace(0, 20, 200)
    wave = np.column_stack([x, np.sin(x) + 0.03 * x**1.5])
    np.testing.assert_allclose(wave[simplified(wave, 0.1)], approximate_polygon(wave, 0.1))


@pytest.mark.parametrize("start", [0, 7, 33])
def test_a_polygon_keeps_only_its_corners_wherever_it_starts(start):
    loop = np.roll(resampled(closed(box(0, 0, 30, 10)), 81)[:-1], start, axis=0)
    assert sorted(simplified_polygon(loop, 0.5).round().tolist()) == sorted(box(0, 0, 30, 10).tolist())


@pytest.mark.parametrize("corners", [16, 40, 200])
def test_ccma_keeps_the_radius_that_a_moving_average_loses(corners):
    np.testing.assert_allclose(np.linalg.norm(ccma(oval(0, 0, 100, corners=corners)), axis=1), 100, atol=0.5)


def test_ccma_takes_out_noise():
    noisy = oval(0, 0, 100, corners=100) + np.random.default_rng(0).normal(0, 1, (100, 2))
    before, after = (np.linalg.norm(points, axis=1).std() for points in (noisy, ccma(noisy)))
    assert after < 0.85 * before


def test_a_clockwise_box_has_its_area_and_four_right_turns():
    loop = resampled(closed(box(0, 0, 30, 10)), 81)[:-1]
    turns = turning(loop, 1, loop=True)
    assert area(loop) == pytest.approx(300)
    np.testing.assert_allclose(turns[np.abs(turns) > 1], [90] * 4)
