import numpy as np
import pytest

from planner.scene.measure.perspective import rectangle_seen
from planner.scene.measure.silhouette import Silhouette
from tests.planner.masks import HOUSE, TRIANGLE, box, mask_of, oval, turned


@pytest.mark.parametrize("aspect", [0.6, 1.0, 1.7])
@pytest.mark.parametrize("degrees", [0, 20, -35])
def test_a_rectangle_seen_from_the_side_has_its_true_proportions(aspect, degrees):
    across, down = box(-aspect, -1, aspect, 1).T / max(aspect, 1)
    depth = 4.5 + across * np.sin(np.radians(degrees))
    view = np.column_stack([across * np.cos(np.radians(degrees)), down]) / depth[:, None] * 700 + 250
    assert rectangle_seen(Silhouette.from_mask(mask_of(view))) == pytest.approx(aspect, rel=0.08)


@pytest.mark.parametrize(
    "polygons",
    [
        [TRIANGLE],
        HOUSE,
        [oval(250, 250, 150)],
        [[(100, 100), (400, 100), (340, 400), (160, 400)]],
        [turned(box(100, 170, 400, 330), 30)],
        [oval(250, 200, 100), box(150, 200, 350, 450)],
    ],
)
def test_a_bucket_an_arch_and_a_leaning_box_are_left_as_they_are(polygons):
    assert rectangle_seen(Silhouette.from_mask(mask_of(*polygons))) is None
