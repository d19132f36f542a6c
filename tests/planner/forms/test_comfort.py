"""What holds for every form, whatever it shows and however it is asked for."""

import tomllib
from dataclasses import replace
from functools import partial
from importlib.resources import files

import cv2
import numpy as np
import pytest

from planner import forms
from planner.forms import Manner
from realizer.motion.paths import hand_path
from schemas.pace import natural_phases, timetable
from schemas.space import intrusion, shortfall
from tests.planner.masks import as_thing, box, random_mask, thing_of

CLASSES = tomllib.loads(files("planner.forms").joinpath("prototypes.toml").read_text())
NOUNS = {name: (fields.get("nouns") or fields["kinds"])[0] for name, fields in CLASSES.items() if name != "unlike"}


def random_manner(random):
    return Manner(
        viewpoint=str(random.choice(["listener", "speaker"])),
        hand=[None, None, None, "LEFT", "RIGHT"][random.integers(5)],
        quick=random.random() < 0.2,
        parts=random.random() < 0.8,
        place=tuple(random.uniform(0, 1, 2)) if random.random() < 0.3 else None,
        size=np.exp(random.uniform(0, 6)) if random.random() < 0.2 else None,
    )


def check(depict, manner):
    form = depict(manner).form
    assert depict(manner).form == form
    assert manner.hand is None or [hand.side for hand in form.hands] == [manner.hand]
    assert natural_phases(form).stroke <= 4.5
    for hand in form.hands:
        assert sum(len(stroke.points) for stroke in hand.strokes) <= 60
        for point, grip in ((point, hand.grip(stroke)) for stroke in hand.strokes for point in stroke.points):
            assert shortfall(point, hand.side, grip) <= -5
            assert intrusion(point) < -12
            assert point[1] <= 8 or abs(point[0]) >= 14, "before the face"
            assert all(value * 2 == round(value * 2) for value in point)
    if len(form.hands) == 2:
        times = np.arange(0, natural_phases(form).stroke, 0.02)
        right, left = (hand_path(*own, times) for own in zip(form.hands, timetable(form), strict=True))
        assert np.linalg.norm(left - right, axis=1).min() >= 2.5, "the hands touch"
        level = np.abs(left - right)[:, 1] < 6
        assert (left[level, 0] > right[level, 0]).all(), "the hands cross"


@pytest.mark.parametrize("seed", range(90))
def test_any_shape_is_comfortable(seed):
    thing, rival = as_thing(random_mask(seed)), as_thing(random_mask(seed + 1000))
    check(partial(forms.shape, thing, neighbours=[thing, rival]), Manner())
    check(partial(forms.shape, thing), random_manner(np.random.default_rng(seed)))


@pytest.mark.parametrize("polygon", [box(7, 7, 7, 7), box(0, 9, 499, 9), [(0, 0), (499, 499)], box(0, 0, 499, 499)])
def test_a_pixel_a_hairline_and_the_whole_picture_can_be_shown(polygon):
    thing = thing_of(polygon)
    for depict in (partial(forms.shape, thing), partial(forms.size, thing, "long"), partial(forms.point, [thing])):
        check(depict, Manner())
    check(partial(forms.arrangement, [thing] * 6), Manner())


@pytest.mark.parametrize("name", [*forms.SHAPES, *forms.ARRANGEMENTS])
def test_anything_named_is_comfortable(name):
    random = np.random.default_rng(list(name.encode()))
    for manner in [Manner(), *(random_manner(random) for _ in range(8))]:
        check(partial(forms.named_shape if name in forms.SHAPES else forms.named_arrangement, name), manner)


@pytest.mark.parametrize("name", NOUNS)
def test_any_class_of_thing_is_comfortable_whatever_its_mask(name):
    random, noun = np.random.default_rng(list(name.encode())), NOUNS[name]
    check(partial(forms.typical_shape, noun), Manner())
    check(partial(forms.typical_shape, noun), Manner(hand="LEFT"))
    mask, other = (random_mask(seed) for seed in random.integers(1000, size=2))
    bulk = thing_of(cv2.convexHull(cv2.findNonZero(mask.view(np.uint8))).reshape(-1, 2))
    check(partial(forms.shape, replace(bulk, noun=noun)), random_manner(random))
    depict = partial(forms.shape, replace(as_thing(mask), noun=noun), in_front=[as_thing(other)])
    check(partial(depict, said=random.choice([None, random.choice(forms.SHAPES)])), random_manner(random))


@pytest.mark.parametrize("seed", range(60))
def test_any_size_place_or_arrangement_is_comfortable(seed):
    random = np.random.default_rng(seed)
    crowd = [thing_of(box(x, y, x + 9, y + 9)) for x, y in random.uniform(0, 490, (random.integers(2, 14), 2))]
    for axis in (None, "wide", "tall", "long"):
        check(partial(forms.size, as_thing(random_mask(seed)), axis), random_manner(random))
        check(partial(forms.size, np.exp(random.uniform(-1, 7)), axis), random_manner(random))
        check(partial(forms.point, tuple(random.uniform(0, 1, 2))), random_manner(random))
        check(partial(forms.arrangement, crowd), random_manner(random))
