import numpy as np
import pytest

from planner.scene.measure.completion import completed
from planner.scene.measure.silhouette import Silhouette
from tests.planner.masks import ANIMAL, HOUSE, LAMP, STAR, box, mask_of, oval


def likeness(silhouette, mask):
    """Intersection over union with the true mask, whatever the size and place."""
    true = Silhouette.from_mask(mask)
    return true.overlap((silhouette.polygon - silhouette.middle) * true.span / silhouette.span + true.middle)


@pytest.mark.parametrize(
    ("polygons", "front"),
    [
        ([oval(250, 250, 150)], box(300, 200, 480, 480)),
        ([box(80, 120, 420, 330)], oval(400, 330, 110)),
        ([box(80, 120, 420, 330)], box(220, 50, 290, 450)),
        (HOUSE, box(330, 150, 480, 480)),
    ],
)
def test_what_something_in_front_hides_is_completed(polygons, front):
    true, hider = mask_of(*polygons), mask_of(front)
    assert likeness(completed(true & ~hider, [hider]).silhouette, true) > 0.93


def test_a_bite_with_nothing_in_it_is_the_things_own():
    bitten = mask_of(oval(250, 250, 150)) & ~mask_of(oval(370, 250, 110))
    seen = completed(bitten, [mask_of(box(0, 0, 40, 40))])
    assert likeness(seen.silhouette, bitten) > 0.96
    assert seen.guessed == 0


def test_a_disc_is_completed_beyond_the_pictures_edge():
    seen = completed(mask_of(oval(60, 250, 150)))
    assert likeness(seen.silhouette, mask_of(oval(250, 250, 150))) > 0.95


def test_an_irregular_thing_that_is_cut_off_is_not_invented():
    cut = mask_of(*(np.add(part, (200, 0)) for part in ANIMAL))
    assert likeness(completed(cut).silhouette, cut) > 0.9


@pytest.mark.parametrize("polygons", [ANIMAL, LAMP, [STAR]])
def test_legs_stems_and_points_are_no_noise(polygons):
    mask = mask_of(*polygons)
    assert likeness(completed(mask).silhouette, mask) > 0.94


def test_a_sliver_and_a_slit_are_dropped():
    body = mask_of(box(100, 150, 400, 350))
    noisy = (body | mask_of(box(200, 90, 204, 150))) & ~mask_of(box(300, 270, 305, 350))
    silhouette = completed(noisy).silhouette
    assert silhouette.solidity > 0.98
    assert silhouette.aspect == pytest.approx(1.5, abs=0.06)


def test_a_hole_is_kept_unless_it_is_a_speck_or_a_thing_in_front():
    disc, hole = mask_of(oval(250, 250, 150)), mask_of(oval(250, 250, 60))
    (kept,) = (seen := completed(disc & ~hole)).holes
    assert kept.span / seen.silhouette.span == pytest.approx(0.4, abs=0.02)
    assert not completed(disc & ~mask_of(oval(250, 250, 12))).holes
    assert not completed(disc & ~hole, [hole]).holes
