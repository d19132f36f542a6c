import numpy as np
import pytest
from PIL import Image, ImageColor

from planner import forms
from planner.explain import explain
from planner.explain.panel import CAPTION, MARGIN, SIDE_COLOURS, WIDTH
from tests.planner.masks import TREE, box, thing_of


def where(image, colour):
    return np.argwhere((np.asarray(image) == ImageColor.getrgb(colour)).all(axis=2))[:, ::-1]


def test_it_shows_six_analyses_and_each_hand_on_the_side_that_the_listener_sees():
    tree, manner = thing_of(*TREE), forms.Manner()
    row = [thing_of(box(x, 10, x + 20, 30)) for x in range(20, 400, 60)]
    shown = [forms.shape(tree, manner), forms.size(tree, "tall", manner), forms.point(row, manner)]
    image = explain(Image.new("L", (2000, 2000)), [tree, *row], [(f"<é> {d.note}" * 9, d.form) for d in shown])
    gesture = image.crop((MARGIN, 2 * (CAPTION + WIDTH + MARGIN), MARGIN + WIDTH, image.height))
    assert image.width == 3 * WIDTH + 4 * MARGIN
    assert np.median(where(gesture, SIDE_COLOURS["RIGHT"])[:, 0]) < WIDTH / 2
    assert np.median(where(gesture, SIDE_COLOURS["LEFT"])[:, 0]) > WIDTH / 2


@pytest.mark.parametrize("size", [(640, 480), (1024, 8), (8, 1024)])
def test_with_nothing_depicted_it_is_the_picture_alone(size):
    image = explain(Image.new("RGB", size, "red"), [], [])
    assert image.width == WIDTH + 2 * MARGIN
    assert image.getpixel((MARGIN + 1, CAPTION + 1)) == pytest.approx((0.7 * 255, 0, 0), abs=1)
