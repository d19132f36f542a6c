"""A whole, clean mask gives the body of the gesture, and its class only a mark."""

import numpy as np
import pytest

from planner.forms import Manner, shape, typical_shape
from planner.scene.measure.curves import closed, distances, resampled
from schemas.pace import natural_phases
from tests.planner.forms.test_techniques import called, points
from tests.planner.masks import box, oval, turned

TUMBLER = np.array([(140, 120), (360, 120), (330, 380), (170, 380)], float)
TILTED_OVAL = turned(oval(250, 250, 200, 115), 20)
SLICE = np.array([(90, 170), (380, 110), (420, 250), (330, 390), (200, 340)], float)


def body_and_marks(depiction):
    """The points before and after each hand's first lift, in the picture's axes."""
    body, marks = [], []
    for hand in depiction.form.hands:
        own, last = body, hand.strokes[0].points[0]
        for stroke in hand.strokes:
            own = own if stroke.points[0] == last else marks
            own += stroke.points if len(stroke.points) > 1 else []
            last = stroke.points[-1]
    return (np.reshape(own, (-1, 3)) * (1, -1, 1) for own in (body, marks))


def placed_as(body, polygon):
    """A dense outline of the polygon, as wide as the body and about the same middle."""
    outline = resampled(closed(polygon), 600) * np.ptp(body[:, 0]) / np.ptp(polygon[:, 0])
    return outline + (body[:, :2].min(axis=0) + body[:, :2].max(axis=0) - outline.min(axis=0) - outline.max(axis=0)) / 2


@pytest.mark.parametrize(
    ("noun", "polygon"),
    [
        ("bowl", TILTED_OVAL),
        ("cup", TUMBLER),
        ("pizza", SLICE),
        ("donut", oval(250, 250, 200, 130)),
        ("egg", oval(250, 250, 105, 160)),
        ("train", np.array([(60, 90), (440, 250), (440, 330), (60, 400)], float)),
        ("sofa", box(160, 120, 340, 380)),
        ("chair", SLICE),
    ],
)
def test_the_hands_follow_the_things_own_outline(noun, polygon):
    body, _ = body_and_marks(shape(called(noun, polygon), Manner()))
    assert distances(body[:, :2], placed_as(body, polygon)).max() < 3.5


def test_a_cup_that_is_seen_to_have_no_handle_gets_none():
    body, rim = body_and_marks(shape(called("cup", TUMBLER), Manner()))
    assert len(rim)
    assert np.abs(rim[:, 0]).max() <= body[:, 0].max()


@pytest.mark.parametrize("reach", [375, 380, 390])
def test_a_stub_of_a_handle_that_faces_the_camera_is_not_taken_for_a_pointed_base(reach):
    cup = called("cup", oval(250, 220, 130, 120), box(215, 320, 285, reach))
    body, lines = body_and_marks(shape(cup, Manner()))
    assert np.ptp(np.vstack([body, lines])[:, 0]) > np.ptp(body[:, 0]) + 8


@pytest.mark.parametrize("polygon", [TUMBLER, TILTED_OVAL])
def test_a_rim_starts_on_the_wall_and_comes_towards_the_listener(polygon):
    body, rim = body_and_marks(shape(called("bowl", polygon), Manner()))
    assert distances(rim[[rim[:, 0].argmin(), rim[:, 0].argmax()], :2], placed_as(body, polygon)).max() < 2.5
    assert np.ptp(rim[:, 2]) >= 8


@pytest.mark.parametrize("noun", ["oven", "microwave", "refrigerator", "table", "bus", "sofa", "book"])
def test_the_palms_that_mould_a_box_add_its_mark_in_a_moment(noun):
    depiction = shape(called(noun, box(80, 140, 420, 360)), Manner())
    _, marks = body_and_marks(depiction)
    assert len(marks)
    assert not len(points(depiction, "POINT"))
    assert natural_phases(depiction.form).stroke < min(
        3, natural_phases(typical_shape(noun, Manner()).form).stroke + 0.5
    )


def test_a_clock_seen_from_the_side_is_still_round():
    body, _ = body_and_marks(shape(called("clock", oval(250, 250, 110, 150)), Manner()))
    assert np.ptp(body[:, 0]) == pytest.approx(np.ptp(body[:, 1]), abs=2)


def test_palms_put_no_step_in_a_slope_where_they_meet():
    polygon = turned(oval(250, 250, 220, 90), 45)
    body, _ = body_and_marks(shape(called("loaf", polygon), Manner()))
    assert distances(body[:, :2], placed_as(body, polygon)).max() < 1.8
