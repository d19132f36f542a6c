from dataclasses import replace

import numpy as np
import pytest

from realizer.body.skeleton import JOINT
from realizer.output import VIEWS, raster
from realizer.output.camera import follow
from realizer.output.render import Renderer


def coverage(corners):
    nearness, samples = np.zeros((64, 64, 4), np.float32), np.zeros((64, 64, 4), np.int32)
    screen = np.c_[corners, np.ones(3)].astype(np.float32)
    raster.draw_triangles(screen, np.full((3, 3), 255.4, np.float32), np.uint32([[0, 1, 2]]), nearness, samples)
    raster.resolve(nearness, samples, image := np.zeros((64, 64, 3), np.uint8))
    return image[..., 0] / 255


def test_a_triangle_covers_its_area_with_soft_edges_and_only_from_the_front():
    for corners in np.random.default_rng(0).uniform(0, 64, (20, 3, 2)):
        area = np.linalg.det(corners[1:] - corners[0]) / 2
        front, back = (corners, corners[::-1]) if area < 0 else (corners[::-1], corners)
        assert coverage(front).sum() == pytest.approx(abs(area), abs=4)
        assert ((coverage(front) > 0) & (coverage(front) < 1)).any()
        assert not coverage(back).any()


def test_a_triangle_that_leaves_the_picture_is_cut():
    assert coverage(np.array([(-500, -500), (-500, 900), (900, -500)])).min() == 1


@pytest.mark.parametrize("view", VIEWS)
def test_head_and_hands_stay_in_the_window_while_the_figure_walks(perform, view):
    performance = perform(swing=0.5, seconds=8)
    clip = replace(performance.clip, trans=performance.clip.trans + np.outer(performance.clip.times, (0.5, 0, 0.3)))
    skeleton = performance.figure.skeleton
    joints = skeleton.forward(clip.poses, clip.trans)[1][:, JOINT["neck"] :]
    cameras = follow(skeleton, clip, view, (500, 0, 1280, 720))
    seen = np.vstack([camera.project(points) for camera, points in zip(cameras, joints, strict=True)])[:, :2]
    assert (seen > (500, 0)).all() and (seen < (1280, 720)).all()


@pytest.mark.parametrize("heading", [0, 2.5])
def test_from_the_front_a_square_is_square_and_the_figures_left_is_on_the_right(perform, heading):
    performance = perform()
    performance.clip.poses[:, 0, 1] = heading
    camera = Renderer(performance.figure, (320, 180)).camera(performance.clip)
    x, y, z = performance.trails[0].points.T
    turned = np.c_[x * np.cos(heading) + z * np.sin(heading), y, z * np.cos(heading) - x * np.sin(heading)]
    edges = np.diff(camera.project(turned)[:, :2], axis=0)
    assert np.allclose(edges / edges[0, 0], [(1, 0), (0, 1), (-1, 0), (0, -1)], atol=0.02)
    assert edges[0, 0] > 0


def test_the_mouth_opens_and_the_eyes_stay_visible_wherever_they_look(mannequin):
    renderer, rest = Renderer(mannequin, (1800, 1000)), np.zeros((55, 3))

    def face(**turns):
        pose = rest.copy()
        for name, turn in turns.items():
            pose[JOINT[name]] = turn
        red, green, _ = renderer.frame(pose, np.zeros(3)).astype(int).transpose(2, 0, 1)
        return (red > 1.9 * green).sum(), ((red < 62) & (red > green + 5)).sum()

    (closed, iris), (opened, _) = face(), face(jaw=(0.25, 0, 0))
    assert opened > 3 * closed > 0
    for turn in ((0, 0.6, 0), (0, -0.6, 0), (0.4, 0, 0), (-0.4, 0, 0)):
        assert face(left_eye=turn, right_eye=turn)[1] > 0.6 * iris
