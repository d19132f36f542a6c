"""Which technique a thing gets, and what it keeps of the picture and of the words."""

from dataclasses import replace

import numpy as np
import pytest

from planner.forms import Manner, named_shape, shape, typical_shape
from planner.forms.prototypes import prototype_of
from schemas.space import sign, unit
from tests.planner.masks import STAR, TRIANGLE, as_thing, box, mask_of, oval, thing_of

ROUND_ARCH = (oval(250, 200, 100), box(150, 200, 350, 450))
MUG = mask_of([(150, 130), (350, 130), (330, 370), (170, 370)], oval(160, 250, 90, 75)) & ~mask_of(
    oval(122, 250, 26, 45)
)


def called(noun, *polygons):
    return replace(thing_of(*polygons), noun=noun)


def points(depiction, *shapes):
    """Of the moving strokes that are made with one of these hand shapes, or with any."""
    strokes = [(hand.grip(stroke).shape, stroke.points) for hand in depiction.form.hands for stroke in hand.strokes]
    return np.array([point for held, own in strokes if len(own) > 1 and held in (shapes or [held]) for point in own])


def first_shape(depiction):
    hand = depiction.form.hands[0]
    return hand.grip(hand.strokes[0]).shape


@pytest.mark.parametrize(
    ("noun", "name"),
    [
        *[("poodle", "quadruped"), ("taxi", "car"), ("coffee mug", "cup"), ("grapefruit", "ball"), ("desks", "table")],
        *[("canoe", "boat"), ("highway", "line"), ("Skillet", "pan"), ("donut", "ring"), ("couch", "sofa")],
    ],
)
def test_a_noun_belongs_to_its_nearest_class(noun, name):
    assert prototype_of(noun).name == name


@pytest.mark.parametrize("noun", ["person", "gorilla", "star", "stepladder", "idea", "flibbet", ""])
def test_an_unknown_class_has_no_typical_shape(noun):
    assert typical_shape(noun, Manner()) is None


@pytest.mark.parametrize(
    ("noun", "polygon", "hand_shape"),
    [
        ("ball", oval(250, 250, 150), "CUP"),
        ("loaf", oval(250, 250, 180, 110), "CUP"),
        ("crate", box(100, 150, 400, 350), "FLAT"),
        ("roof", TRIANGLE, "FLAT"),
        ("coin", oval(250, 250, 150), "POINT"),
        ("flibbet", oval(250, 250, 150), "POINT"),
    ],
)
def test_the_thing_chooses_the_technique_except_in_the_papers_way(noun, polygon, hand_shape):
    assert first_shape(shape(called(noun, polygon), Manner())) == hand_shape
    assert first_shape(shape(called(noun, polygon), Manner(parts=False))) == "POINT"


@pytest.mark.parametrize("viewpoint", ["listener", "speaker"])
@pytest.mark.parametrize("name", ["ball", "dome", "column", "roof", "cylinder"])
def test_a_moulding_palm_faces_into_the_thing_and_a_little_to_the_listener(name, viewpoint):
    depiction = named_shape(name, Manner(viewpoint=viewpoint))
    body = points(depiction, "CUP", "FLAT")
    inside = np.array([0, body[:, 1].min() + 0.4 * np.ptp(body[:, 1])])
    for hand in depiction.form.hands:
        for stroke in hand.strokes:
            if (grip := hand.grip(stroke)).shape != "POINT":
                *palm, forward = unit(grip.palm, hand.side)
                assert np.dot(palm, inside - np.mean(stroke.points, axis=0)[:2]) > 0
                assert 0.2 < forward < 0.6


@pytest.mark.parametrize("name", ["bowl", "box", "cylinder"])
def test_a_volume_has_depth(name):
    assert np.ptp(points(named_shape(name, Manner()))[:, 2]) >= 8


def test_a_drawing_finger_is_not_seen_end_on():
    for hand in shape(thing_of(STAR), Manner()).form.hands:
        assert unit(hand.fingers, hand.side)[2] < 0.72


def test_a_small_ball_is_held_and_a_speck_is_placed():
    lexeme, form, _ = named_shape("circle", Manner(size=15), "ball")
    right, left = (hand.strokes[0].points for hand in form.hands)
    assert (lexeme, form.hands[0].shape, len(right), left[0][0] - right[0][0]) == ("SIZE", "CUP", 1, 15)
    (hand,) = shape(thing_of(box(440, 200, 445, 204)), Manner()).form.hands
    above, down = hand.strokes[0].points
    assert (hand.side, hand.shape) == ("LEFT", "CUP")
    assert down[0] > 20
    assert above[1] > down[1] + 8


@pytest.mark.parametrize(("viewpoint", "flip"), [("listener", 1), ("speaker", -1)])
def test_a_mug_keeps_its_handle_on_its_own_side_while_the_other_hand_holds_it(viewpoint, flip):
    depiction = shape(replace(as_thing(MUG), noun="mug"), Manner(viewpoint=viewpoint))
    body, lines = (points(depiction, held)[:, 0] * flip for held in ("CUP", "POINT"))
    assert lines.min() < body.min() - 8
    assert lines.max() <= body.max() + 1
    (holder,) = (hand for hand in depiction.form.hands if sign(hand.side) == flip)
    assert (len(holder.strokes[-1].points), holder.strokes[-1].shape) == (1, "CUP")


def test_an_unknown_thing_keeps_its_hole():
    drawn = points(shape(as_thing(mask_of(box(100, 100, 400, 400)) & ~mask_of(oval(250, 250, 60))), Manner()))[:, :2]
    radii = np.linalg.norm(drawn - (drawn.min(axis=0) + drawn.max(axis=0)) / 2, axis=1) / np.ptp(drawn[:, 0])
    assert np.count_nonzero(np.abs(radii - 0.2) < 0.04) >= 6


@pytest.mark.parametrize("is_known", [True, False])
def test_a_television_has_no_notch_where_something_stands_before_it(is_known):
    screen, vase = mask_of(box(80, 120, 420, 330)), mask_of(box(330, 240, 450, 400))
    whole, notched = (replace(as_thing(mask), noun="television") for mask in (screen, screen & ~vase))
    drawn = points(shape(notched, Manner(), in_front=[as_thing(vase)] * is_known))
    np.testing.assert_allclose(drawn, points(shape(whole, Manner())), atol=2)


def test_a_window_that_is_round_or_arched_is_not_drawn_square():
    for polygons in (ROUND_ARCH, [oval(250, 250, 150)]):
        drawn = points(shape(called("window", *polygons), Manner()))
        assert np.ptp(drawn[drawn[:, 1] > drawn[:, 1].max() - 2, 0]) < 0.5 * np.ptp(drawn[:, 0])


def test_a_cake_made_as_a_star_is_a_star():
    assert shape(called("cake", STAR), Manner()).form.hands == shape(thing_of(STAR), Manner()).form.hands


def test_pointed_arches_are_pointed_whatever_the_mask():
    def slope_at_the_top(**words):
        (x0, y0, _), (x1, y1, _) = (
            shape(called("arch", *ROUND_ARCH), Manner(), **words).form.hands[1].strokes[0].points[:2]
        )
        return (y0 - y1) / (x1 - x0)

    assert slope_at_the_top() < 0.7 < 1 < slope_at_the_top(said="pointed")


def test_a_mask_that_bears_the_words_out_is_kept():
    spire = thing_of([(250, 30), (310, 250), (310, 470), (190, 470), (190, 250)])
    assert shape(spire, Manner(), said="pointed").form == shape(spire, Manner()).form
    assert shape(thing_of(box(150, 100, 350, 400)), Manner(), said="pointed").note.startswith("a point")


def test_a_road_is_one_stroke_of_one_hand_from_near_to_far():
    road = called("road", [(60, 480), (440, 480), (400, 330), (330, 150), (300, 150), (250, 330)])
    depiction = shape(road, Manner())
    drawn = points(depiction)
    assert len(depiction.form.hands) == 1
    assert (np.diff(drawn[:, 1]) >= 0).all()
    assert drawn[-1, 0] > drawn[0, 0]


@pytest.mark.parametrize("viewpoint", ["listener", "speaker"])
def test_a_graph_goes_from_the_listeners_left_to_right(viewpoint):
    line = np.array([(40, 100), (200, 400), (300, 300), (460, 420)])
    depiction = shape(called("graph", np.vstack([line, line[::-1] + np.array([0, 12])])), Manner(viewpoint=viewpoint))
    (hand,) = depiction.form.hands
    (stroke,) = hand.strokes
    steps = np.diff(stroke.points, axis=0)
    assert (steps[:, 0] > 0).all()
    assert np.sign(steps[:, 1]).tolist() == [-1, 1, -1]


def test_a_cup_seen_from_above_with_its_handle_in_front_is_still_a_cup():
    mask = mask_of(oval(250, 220, 130, 115), box(220, 320, 280, 390)) & ~mask_of(oval(250, 220, 80, 45))
    drawn, usual = points(shape(replace(as_thing(mask), noun="cup"), Manner())), points(typical_shape("cup", Manner()))
    np.testing.assert_allclose(np.abs(drawn), np.abs(usual), atol=10)


def test_a_tower_with_a_ragged_foot_is_drawn_symmetric():
    tower = [(250, 40), (330, 140), (300, 140), (340, 440), (250, 440), (200, 380), (168, 370), (200, 140), (170, 140)]
    right, left = shape(called("pagoda", tower), Manner()).form.hands
    assert right.mirrored() == left


def test_a_television_that_the_pictures_edge_cuts_in_half_is_as_wide_as_usual():
    width, height = np.ptp(points(shape(called("television", box(0, 150, 90, 330)), Manner())), axis=0)[:2]
    assert width > 1.3 * height  # with its stand
