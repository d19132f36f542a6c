import cv2
import numpy as np
import pytest

from planner.forms import Manner, shape
from planner.scene.measure.primitives import POLYGONS, primitive, regular_polygon
from planner.scene.measure.silhouette import Silhouette
from tests.planner.masks import as_thing, mask_of, oval, turned


def as_detected(sides, seed, radii):
    """In perspective, with rounded corners and a wavering edge; and the true corners."""
    random = np.random.default_rng(seed)
    radius = random.uniform(*radii)
    flat = turned(oval(250, 250, radius, corners=sides), random.uniform(0, 360)) - 250
    flat *= random.uniform(0.65, 1), 1
    corners = flat / (1 + flat @ random.uniform(-0.12, 0.12, 2) / radius)[:, None] + 250
    blurred = cv2.GaussianBlur(mask_of(corners).astype(float), (0, 0), 0.05 * radius)
    return blurred + cv2.GaussianBlur(random.normal(0, 0.7, blurred.shape), (0, 0), 4) > 0.5, corners


@pytest.mark.parametrize("sides", POLYGONS)
@pytest.mark.parametrize("seed", range(8))
def test_a_polygon_with_rounded_corners_is_known_in_perspective(sides, seed):
    mask, corners = as_detected(sides, seed, (45, 160))
    found = primitive(Silhouette.from_mask(mask))
    assert found.name == POLYGONS[sides]
    assert np.linalg.norm(found.polygon[:, None] - corners, axis=2).min(axis=0).max() < 0.06 * np.ptp(corners)


@pytest.mark.parametrize("seed", range(40))
def test_a_disc_of_any_size_is_no_polygon(seed):
    mask, _ = as_detected(90, seed, (6, 30) if seed % 2 else (30, 160))
    assert regular_polygon(Silhouette.from_mask(mask)) is None


@pytest.mark.parametrize("quick", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_an_octagon_is_drawn_with_straight_sides(seed, quick):
    _, form, note = shape(as_thing(as_detected(8, seed, (45, 160))[0]), Manner(quick=quick))
    assert note.startswith("an octagon")
    assert not any(stroke.smooth for hand in form.hands for stroke in hand.strokes)
