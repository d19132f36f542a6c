import numpy as np
import pytest

from planner.scene.measure.primitives import fits, primitive
from planner.scene.measure.silhouette import Silhouette
from tests.planner.masks import ANIMAL, STAR, TREE, TRIANGLE, box, mask_of, oval, turned

SHAPES = {
    "circle": oval(250, 250, 150, 147),
    "ellipse": oval(250, 250, 180, 110),
    "rectangle": box(100, 150, 400, 350),
    "triangle": TRIANGLE,
}


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize(("degrees", "scale"), [(0, 1), (33, 1), (-70, 0.12)])
def test_a_primitive_is_known_at_any_angle_and_size(name, degrees, scale):
    mask = mask_of(turned(SHAPES[name], degrees) * scale)
    found = primitive(Silhouette.from_mask(mask))
    drawn = mask_of(found.polygon - 0.5)
    assert found.name == name
    assert found.overlap == pytest.approx((mask & drawn).sum() / (mask | drawn).sum(), abs=0.02 / scale**0.7)


@pytest.mark.parametrize("seed", range(10))
def test_the_fitted_triangle_is_the_one_that_was_drawn(seed):
    corners = oval(250, 250, 150, corners=3) + np.random.default_rng(seed).uniform(-70, 70, (3, 2))
    fitted = fits(Silhouette.from_mask(mask_of(corners)))[-1].polygon
    assert np.linalg.norm(fitted[:, None] - corners, axis=2).min(axis=0).max() < 6


@pytest.mark.parametrize("polygons", [TREE, ANIMAL, [STAR]])
def test_being_covered_by_a_primitive_is_not_resembling_it(polygons):
    assert primitive(Silhouette.from_mask(mask_of(*polygons))) is None
