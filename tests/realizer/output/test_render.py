from dataclasses import replace

import numpy as np
import pytest

from realizer.body.skeleton import JOINT
from realizer.output import VIEWS, raster
from realizer.output.camera import Camera, follow
from realizer.output.render import Renderer


def coverage(corners):
    nearness, samples = np.zeros((64, 64, 4), np.float32), np.zeros((64, 64, 4), np.uint32)
    screen, shades = np.c_[corners, np.ones(3)].astype(np.float32), np.full((3, 4), 1, np.float32)
    white = raster.Paint(np.uint32([0xFFFFFFFF]), side=1, repeats=True, double_sided=False, blends=False, cutoff=1)
    raster.draw_triangles(screen, shades, np.zeros((3, 2), "f4"), np.uint32([[0, 1, 2]]), white, nearness, samples)
    raster.resolve(samples, (0, 0, 64, 64), image := np.zeros((64, 64, 3), np.uint8))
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
    cameras = follow(performance.figure, clip, view, (500, 0, 1280, 720))
    seen = np.vstack([camera.project(points) for camera, points in zip(cameras, joints, strict=True)])[:, :2]
    assert (seen > (500, 0)).all() and (seen < (1280, 720)).all()


def test_an_arm_that_is_held_out_does_not_move_the_figure_in_a_wide_picture(perform):
    """Otherwise the first frame tells the conditions of a study apart."""
    performance = perform()
    performance.clip.poses[:, [JOINT["left_shoulder"], JOINT["left_elbow"]]] = 0
    camera = follow(performance.figure, performance.clip, "front", (0, 0, 1280, 720))[0]
    assert camera.centre[0] == pytest.approx(640)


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


def test_the_face_shows_its_weights_and_the_eyes_turn_with_their_joints(presenter):
    renderer, rest = Renderer(presenter, (200, 200)), np.zeros((55, 3))
    camera = Camera(presenter.eyes + np.array([0, 0, 2]), np.eye(3), focal=2000, centre=(100, 60))

    def dark(window, pose=rest, **face):
        """The columns of the pixels that are as dark as a pupil or an open mouth."""
        return np.nonzero(renderer.frame(pose, np.zeros(3), camera, face=face)[window][..., 1] < 45)[1]

    mouth, left_eye = np.s_[115:160, 80:120], np.s_[59:63, 118:146]
    assert len(dark(mouth, jawOpen=0.6)) > 100 + 3 * len(dark(mouth))
    assert len(dark(left_eye)) > 10 and not len(dark(left_eye, eyeBlinkLeft=1))
    aside = rest.copy()
    aside[JOINT["left_eye"], 1] = 0.4
    assert dark(left_eye, aside).mean() > dark(left_eye).mean() + 3
