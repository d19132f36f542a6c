import numpy as np
import pytest

from planner.scene.measure.seesaw import SIDEWAYS, cutting_point, seesaw
from planner.scene.measure.silhouette import Silhouette
from tests.planner.masks import HOUSE, LAMP, box, mask_of, random_mask


def plain_seesaw(contour, start):
    """The hand that is behind takes the next point on its side, until none is left."""
    remaining = list(np.roll(contour, -start, axis=0)[1:])
    paths, descents = ([contour[start]], [contour[start]]), [0.0, 0.0]
    while remaining:
        hand = int(descents[1] <= descents[0])
        point = remaining.pop(0 if hand else -1)
        descents[hand] += np.abs(point - paths[hand][-1]) @ (SIDEWAYS, 1)
        paths[hand].append(point)
    return paths


@pytest.mark.parametrize("seed", range(12))
def test_the_closed_form_agrees_with_taking_turns(seed):
    silhouette = Silhouette.from_mask(random_mask(seed))
    start = cutting_point(silhouette.contour, silhouette.centroid[0])
    for fast, plain in zip(seesaw(silhouette.contour, start), plain_seesaw(silhouette.contour, start), strict=True):
        assert 0 <= len(fast) - len(plain) <= 1  # the meeting point belongs to both
        np.testing.assert_array_equal(fast[: len(plain)], plain)


@pytest.mark.parametrize("polygons", [HOUSE, LAMP, [box(100, 100, 400, 200)]])
def test_the_hands_part_at_the_top_and_meet_at_the_bottom(polygons):
    contour = Silhouette.from_mask(mask_of(*polygons)).contour
    left, right = seesaw(contour, cutting_point(contour, 250))
    np.testing.assert_allclose(left[[0, -1]], [(250, contour[:, 1].min()), (250, contour[:, 1].max())], atol=7)
    assert left[:, 0].max() < 257
    assert right[:, 0].min() > 243
