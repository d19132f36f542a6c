import numpy as np
import pytest

from planner.scene.measure.axes import elongation, fold_scores, is_radial, symmetry
from planner.scene.measure.silhouette import Silhouette
from tests.planner.masks import ANIMAL, HOUSE, STAR, TREE, box, mask_of, oval, turned


def silhouette(*polygons):
    return Silhouette.from_mask(mask_of(*polygons))


def plain_fold(mask, degrees):
    """Reflect every pixel in the axis, and count those that land on the mask."""
    points = np.argwhere(mask)[:, ::-1]
    across = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    x, y = np.rint(points - 2 * np.outer((points - points.mean(axis=0)) @ across, across)).astype(int).T
    shared = np.pad(mask, 300)[y + 300, x + 300].sum()
    return shared / (2 * len(points) - shared)


@pytest.mark.parametrize("polygons", [TREE, ANIMAL, [STAR], [turned(part, 20) for part in HOUSE]])
def test_all_folds_at_once_agree_with_folding_one_by_one(polygons):
    mask = mask_of(*polygons)
    plain = [plain_fold(mask, degrees) for degrees in range(-90, 90, 7)]
    np.testing.assert_allclose(fold_scores(Silhouette.from_mask(mask))[::7], plain, atol=0.035)


@pytest.mark.parametrize("degrees", [-70, -25, 0, 12, 45])
def test_the_axis_of_a_leaning_tree_is_found(degrees):
    found = symmetry(silhouette(*(turned(part, degrees) for part in TREE)))
    assert found.angle == pytest.approx(degrees, abs=1)
    assert found.score > 0.95


def test_of_many_axes_the_upright_one_is_chosen():
    assert symmetry(silhouette(oval(250, 250, 100))).angle == 0
    assert symmetry(silhouette(box(50, 200, 450, 300))).angle == 0


def test_a_star_is_radial_and_a_tree_is_not():
    assert is_radial(silhouette(STAR))
    assert not is_radial(silhouette(*TREE))


def test_a_diagonal_pole_is_elongated_although_its_box_is_square():
    axis = elongation(silhouette(turned(box(50, 240, 450, 260), 45)))
    assert axis.ratio == pytest.approx(20, rel=0.1)
    np.testing.assert_allclose(np.abs(axis.ends[1] - axis.ends[0]), 400 / np.sqrt(2), atol=3)
    assert not elongation(silhouette(box(100, 200, 380, 300))).elongated
