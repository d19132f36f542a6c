import numpy as np
import pytest

from planner.scene.measure.curves import area
from planner.scene.measure.parts import centre_line, parts
from planner.scene.measure.silhouette import Silhouette
from tests.planner.masks import LAMP, TREE, TRIANGLE, box, mask_of, oval, random_mask


def contour(*polygons):
    return Silhouette.from_mask(mask_of(*polygons)).contour


STOUT_LAMP = (*LAMP[:2], box(190, 390, 310, 460))
"""Each side of a thin foot may count as a limb of its own."""


@pytest.mark.parametrize("scale", [0.8, 0.87, 0.93, 1])
@pytest.mark.parametrize(("polygons", "count"), [([TRIANGLE], 1), (TREE, 2), (STOUT_LAMP, 3)])
def test_things_come_apart_where_they_were_put_together(polygons, count, scale):
    assert len(parts(contour(*(np.multiply(polygon, scale) for polygon in polygons)))) == count


@pytest.mark.parametrize("seed", range(20))
def test_parts_add_up_to_the_whole_and_share_their_cuts(seed):
    whole = Silhouette.from_mask(random_mask(seed)).contour
    pieces = parts(whole)
    assert sum(piece.area for piece in pieces) == pytest.approx(area(whole))
    assert len(pieces) == 1 or all(any(a.touches(b) for b in pieces if b is not a) for a in pieces)


def test_the_centre_line_of_an_arch_runs_between_its_sides():
    outer, inner = oval(250, 250, 200)[:46], oval(250, 250, 160)[:46]
    line, width = centre_line(contour(np.vstack([outer, inner[::-1]])))
    np.testing.assert_allclose(np.linalg.norm(line[2:-2] - 250, axis=1), 180, atol=2)
    assert width == pytest.approx(40, rel=0.12)
