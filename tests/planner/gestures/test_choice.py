"""Which gesture is made for which thing of the drawing in conftest.py."""

import math

import pytest

from schemas import Gaze, Gesture, Pointing
from schemas.pace import natural_phases

pytestmark = pytest.mark.model


def depictions(block):
    return [one for one in block.behaviors if isinstance(one, Gesture | Pointing) and one.form]


def points(gesture):
    return [point for hand in gesture.form.hands for stroke in hand.strokes for point in stroke.points]


def gap(gesture):
    return [abs(a - b) for a, b in zip(*points(gesture), strict=True)]


@pytest.fixture
def shown(talk, drawing):
    def show(text, conversation=None, **settings):
        block = (conversation or talk(**settings)).say(text)
        return [(getattr(one, "lexeme", "point"), drawing.name(one.form.box)) for one in depictions(block)]

    return show


@pytest.fixture
def only(talk):
    def gesture(text, **settings):
        (one,) = depictions(talk(**settings).say(text))
        return one

    return gesture


@pytest.mark.parametrize(
    ("words", "thing"),
    [
        ("The left tower", "left tower"),
        ("The tower on the right", "right tower"),
        ("The tower on my right", "left tower"),
        ("The shorter of the towers", "right tower"),
        ("The biggest window", "window 3"),
        ("The second window", "window 2"),
        ("The second window from the right", "window 3"),
        ("The small window on the left", "window 1"),
        ("The biggest window on the right", "window 3"),
        ("The last window", "window 4"),
        ("The red cup", "red cup"),
        ("The blue cup", "blue cup"),
        ("The cup next to the plate", "blue cup"),
        ("The cup to the right of the plate", "red cup"),
        ("The gizmo", "gizmo"),
        ("It", "roof"),
    ],
)
def test_the_instance_that_is_meant_is_picked(shown, words, thing):
    assert shown(f"{words} is over here.") == [("point", thing)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The roof is shaped like this.", [("TRACE", "roof")]),
        ("The gizmo looks like this.", [("EXTENT", "gizmo")]),
        ("The windows are arranged like this.", [("ARRANGEMENT", "group")]),
        (
            "The left tower is this tall, and the other one this tall.",
            [("SIZE", "left tower"), ("SIZE", "right tower")],
        ),
        ("There are cups here and here.", [("point", "blue cup"), ("point", "red cup")]),
        ("There are two cups, one here and one there.", [("point", "blue cup"), ("point", "red cup")]),
        ("The star is high up, on the right.", [("point", "star")]),
        ("The windows are lined up in the middle.", [("ARRANGEMENT", "group")]),
        ("There is a star. It is this big.", [("SIZE", "star")]),
        ("There is a star.", []),
        ("Notice the star.", [("point", "star")]),
        ("The star was made in Japan.", [("point", "star")]),
        ("The star is not shaped like this.", []),
        ("There is no star.", []),
        ("I collect cups.", []),
        ("The dog is huge.", [("SIZE", None)]),
    ],
)
def test_the_gesture_fits_the_sentence(shown, text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize("words", ["the dog", "the green cup", "the sixth window", "the plan"])
def test_what_is_not_in_the_picture_is_not_shown_and_the_user_is_told(shown, talk, words):
    assert shown(f"{words} is shaped like this.") == []
    assert talk.notices == [f'"{words}" was not found in the picture, so nothing from the picture is shown for it']


def test_one_thing_has_no_arrangement(shown, talk):
    assert "ARRANGEMENT" not in dict(shown("The plates are arranged like this."))
    assert "only one" in talk.notices[0]


def test_the_top_of_a_thing_is_its_upper_third(only):
    assert only("The top of the left tower is here.").form.box == pytest.approx((20, 100, 120, 193), abs=2)


def test_sizes_agree_with_the_words_and_lie_along_the_axis_that_is_meant(only):
    tiny, huge = (max(gap(only(f"The plate is {size}.", gestures="all"))) for size in ("tiny", "huge"))
    assert tiny < 10 < 50 < huge
    assert gap(only("The plate is 30 cm wide.")) == [30, 0, 0]
    assert gap(only("The plate is 30 cm tall.")) == [0, 30, 0]
    tall, wide, short = (
        gap(only(f"The {words}."))
        for words in ("left tower is this tall", "left tower is this wide", "right tower is this tall")
    )
    assert tall[1] > short[1] > wide[0] > wide[1] == 0


def test_left_is_the_listeners_left_unless_the_speakers_view_is_asked_for(only):
    def x(text, **settings):
        return points(only(text, **settings))[0][0]

    assert x("The left tower is here.") < -20 < 20 < x("The right tower is here.")
    assert x("The left tower is here.", viewpoint="speaker") > 20
    assert x("The star is on the left.") < -20, "the words win over the picture"
    assert x("The star is on my left.") > 20
    assert x("The star is on my left.", viewpoint="speaker") > 20


def test_a_stated_shape_is_smaller_and_quicker_than_a_withheld_one(only):
    def span(gesture):
        return max(math.dist(a, b) for a in points(gesture) for b in points(gesture))

    stated, withheld = only("The plate is round."), only("The plate is shaped like this.")
    assert span(stated) < 0.8 * span(withheld)
    assert stated.sync["strokeEnd"].offset < withheld.sync["strokeEnd"].offset
    assert natural_phases(stated.form).stroke <= stated.sync["strokeEnd"].offset
    assert span(only("The plate is round.", gestures="all")) > 1.5 * span(stated)


def test_one_gesture_carries_shape_size_and_place(only, shown):
    text = "The star is tiny, on the right, and shaped like this."
    xs = [x for x, _, _ in points(only(text))]
    assert min(xs) > 5
    assert max(xs) - min(xs) < 0.7 * 2 * max(x for x, _, _ in points(only("The star is shaped like this.")))
    assert [kind for kind, _ in shown(text, gestures="all")] == ["SIZE", "point", "TRACE"]


def test_what_has_been_shown_gets_a_beat_or_a_point_back(shown, talk):
    conversation = talk()
    assert shown("The star is over here.", conversation) == [("point", "star")]
    assert shown("The plate is this big.", conversation) == [("SIZE", "plate")]
    assert shown("The plate is big.", conversation) == []
    assert shown("The star was a gift.", conversation) == [("point", "star")]
    assert shown("The plate is this big.", conversation) == [("SIZE", "plate")]
    assert shown("The roof is tiny.", conversation) == shown("The roof is huge.", conversation) == [("SIZE", "roof")]


def test_beats_alone_depict_nothing(talk):
    speech, *others = talk(gestures="beats").say("The roof is shaped like this, and the star is over here.").behaviors
    assert {one.lexeme for one in others} == {"BEAT"}
    assert {"roof", "star"} <= {mark.id for mark in speech.marks}


def test_the_figure_glances_at_its_hands_and_where_it_points(talk):
    block = talk().say("The roof is shaped like this. The plate is round. The star is over here.")
    glances = [(one.target, str(one.sync["ready"])) for one in block.behaviors if isinstance(one, Gaze)]
    assert glances == [("HANDS", "s1:like"), ("star", "s1:here")]
