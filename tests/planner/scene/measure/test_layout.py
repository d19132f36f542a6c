from itertools import combinations

import numpy as np
import pytest

from planner.scene.measure.layout import layout, lines
from tests.planner.masks import oval, turned

ROW = np.column_stack([np.linspace(50, 450, 6), np.full(6, 250.0)])


def jittered(points, seed=0, pixels=3):
    random = np.random.default_rng(seed)
    return random.permutation(points + random.normal(0, pixels, np.shape(points)))


def plain_fullest_line(points):
    fullest = 0
    for a, b in combinations(points[:, 0] + 1j * points[:, 1], 2):
        shares = []
        for point in points[:, 0] + 1j * points[:, 1]:
            far, near = sorted((a, b), key=lambda end: -abs(point - end))
            seen = (point - far) / (near - far)
            if abs(np.angle(seen, deg=True)) <= 5 and seen.real <= 1 + 1e-9:
                shares.append(((point - a) / (b - a)).real)
        if len(shares) >= 3 and np.diff(np.sort(shares)).max() <= 0.7:
            fullest = max(fullest, len(shares))
    return fullest


@pytest.mark.parametrize("seed", range(10))
def test_the_fullest_line_is_the_one_that_plain_search_finds(seed):
    points = np.random.default_rng(seed).uniform(0, 500, (14, 2))
    found = lines(points)
    members = [member for line in found for member in line.members]
    assert max((len(line.members) for line in found), default=0) == plain_fullest_line(points)
    assert len(members) == len(set(members))


@pytest.mark.parametrize("degrees", [0, 30, 90, -45])
@pytest.mark.parametrize("count", [3, 6])
def test_a_line_is_found_with_its_ends_and_despite_a_stray(degrees, count):
    row = turned(ROW[:count], degrees)
    found = layout(jittered(np.vstack([row, [(150, 20)]]), pixels=1))
    assert (found.kind, len(found.groups)) == ("line", 1)
    assert min(np.abs(found.groups[0].path[::way] - row[[0, -1]]).max() for way in (1, -1)) < 5


@pytest.mark.parametrize(("count", "height"), [(5, 200), (6, 200), (12, 200), (40, 200), (8, 90), (14, 70)])
def test_a_ring_is_found_from_above_or_from_the_side(count, height):
    found = layout(jittered(oval(250, 250, 200, height, corners=count), pixels=2))
    assert found.kind == "ring"
    np.testing.assert_allclose(np.ptp(found.groups[0].path, axis=0), (400, 2 * height), rtol=0.08)


@pytest.mark.parametrize(("rows", "columns"), [(2, 3), (2, 4), (2, 6), (3, 3), (3, 4), (4, 6), (6, 12)])
def test_a_grid_is_its_rows(rows, columns):
    found = layout(jittered(80.0 * np.indices((columns, rows)).reshape(2, -1).T, pixels=1.5))
    assert found.kind == "line"
    assert [len(line.members) for line in found.groups] == [columns] * rows
    assert all(np.ptp(line.path[:, 1]) < 15 for line in found.groups)


def test_half_a_ring_is_an_arc():
    assert layout(jittered(oval(250, 250, 200, corners=14)[:7])).kind == "arc"


def test_two_lines_at_an_angle_are_both_found():
    found = layout(np.vstack([ROW, [(50, y) for y in (330, 410, 490, 570)]]))
    assert (found.kind, len(found.groups)) == ("line", 2)


@pytest.mark.parametrize("count", [8, 12, 25, 60])
def test_a_crowd_is_nearly_always_a_scatter(count):
    kinds = [layout(np.random.default_rng(seed).uniform(0, 500, (count, 2))).kind for seed in range(30)]
    assert kinds.count("scatter") >= 27


@pytest.mark.parametrize("points", [[(1, 1)], [(0, 0), (9, 9)], [(5, 5)] * 9, oval(0, 0, 9, corners=4)])
def test_too_few_places_make_no_pattern(points):
    assert layout(np.array(points, float)).kind == "scatter"
