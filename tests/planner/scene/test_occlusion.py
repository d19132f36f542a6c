"""Which things stand in front of a thing."""

import numpy as np
import pytest

from planner.scene import Annotation, Picture, SceneAnalyzer

pytestmark = pytest.mark.model


def block(x0, y0, x1, y1):
    mask = np.zeros((100, 200), bool)
    mask[y0:y1, x0:x1] = True
    return mask


def test_what_bites_into_an_outline_is_in_front_and_neighbours_parts_and_backdrops_are_not():
    picture = Picture.from_array(np.zeros((100, 200), np.uint8))
    vase, screen = block(60, 50, 80, 90), block(40, 20, 120, 70)
    masks = {
        "tv": screen & ~vase,
        "vase": vase,
        "button": block(100, 60, 110, 66),
        "lamp": block(120, 20, 140, 70),
        "wall": block(0, 0, 200, 80) & ~screen & ~vase,
    }
    given = [Annotation(noun, picture.box_of(mask), mask) for noun, mask in masks.items()]
    scene = SceneAnalyzer().open(picture, boxes=given)
    assert [thing.noun for thing in scene.in_front_of(scene.find("tv")[0])] == ["vase"]
    assert scene.in_front_of(scene.find("vase")[0]) == []
