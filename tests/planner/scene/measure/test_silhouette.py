import numpy as np
import pytest
from skimage.measure import regionprops

from planner.scene.measure.silhouette import Silhouette
from tests.planner.masks import ANIMAL, TREE, box, mask_of, oval


@pytest.mark.parametrize("polygons", [TREE, ANIMAL, [oval(40, 40, 12, 7)]])
def test_moments_agree_with_scikit_image(polygons):
    mask = mask_of(*polygons)
    silhouette, region = Silhouette.from_mask(mask), regionprops(mask.astype(int))[0]
    assert silhouette.area == pytest.approx(region.area, rel=0.06)
    np.testing.assert_allclose(silhouette.centroid, np.array(region.centroid[::-1]) + 0.5, atol=0.7)
    np.testing.assert_allclose(np.linalg.eigvalsh(silhouette.covariance)[::-1], region.inertia_tensor_eigvals, rtol=0.1)


def test_a_pole_in_front_does_not_cut_a_thing_in_two():
    cut = mask_of(box(50, 200, 450, 300)) & ~mask_of(box(240, 0, 265, 499))
    assert Silhouette.from_mask(cut).overlap(box(50, 200, 451, 301)) > 0.97


def test_specks_and_holes_are_ignored():
    mask = mask_of(oval(200, 200, 100), box(480, 480, 484, 484)) & ~mask_of(oval(200, 200, 30))
    assert Silhouette.from_mask(mask).overlap(oval(200.5, 200.5, 100.5)) > 0.98


@pytest.mark.parametrize("polygon", [box(7, 7, 7, 7), box(0, 9, 499, 9), [(0, 0), (499, 499)], box(0, 0, 499, 499)])
def test_a_pixel_a_hairline_and_the_whole_picture_have_a_contour(polygon):
    silhouette = Silhouette.from_mask(mask_of(polygon))
    assert silhouette.area > 0
    assert np.isfinite(silhouette.contour).all()
