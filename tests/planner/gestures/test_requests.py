"""Plain requests about the drawing in conftest.py: each gets its gesture, once, and on the right thing."""

import pytest

from planner.readers import BuiltinReader, Context
from tests.planner.gestures.test_choice import depictions

pytestmark = pytest.mark.model

KINDS = {"TRACE": "shape", "EXTENT": "shape", "PRESENT": "point", None: "point"}


@pytest.fixture
def made(talk, drawing):
    def gestures(text):
        lexemes = [(getattr(one, "lexeme", None), one.form.box) for one in depictions(talk().say(text))]
        return [(KINDS.get(lexeme) or lexeme.lower(), drawing.name(box)) for lexeme, box in lexemes]

    return gestures


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Let me draw the star.", [("shape", "star")]),
        ("I'll draw the star for you: it's like this.", [("shape", "star")]),
        ("Let me draw the star. It looks like this.", [("shape", "star")]),
        ("The star is {shpae: star} shaped like this.", [("shape", "star")]),
        ("I'll sketch the red cup for you.", [("shape", "red cup")]),
        ("The left window frame is about this wide.", [("size", "window 1")]),
        ("The front of the left tower is shaped like this.", [("shape", "left tower")]),
        ("The red cup is shallow and shaped something like this.", [("shape", "red cup")]),
        ("The red cup is tiny and shaped like this.", [("shape", "red cup")]),
        ("The windows are spread out like this.", [("arrangement", "group")]),
        ("The cups stand side by side.", [("arrangement", "group")]),
        ("Ladies and gentlemen, our plate is the one down here.", [("point", "plate")]),
        ("Of the two towers, the right one is over here.", [("point", "right tower")]),
        ("Of the two towers, the left one is over here.", [("point", "left tower")]),
        ("The largest tower is thirty metres tall.", [("size", "left tower")]),
        ("Here's the star, and here's the plate.", [("point", "star"), ("point", "plate")]),
        ("Notice the battlements along the top, where archers could shelter between shots.", [("point", None)]),
    ],
)
def test_a_request_gets_its_gesture(made, text, expected):
    assert made(text) == expected


@pytest.mark.parametrize("text", ["To the roof's right lies the star.", "The star is on the roof's right."])
def test_the_owner_of_a_side_is_only_a_landmark(made, text):
    assert [name for _, name in made(text)] == ["star"]


@pytest.mark.parametrize(
    "text",
    [
        "Let me draw a conclusion.",
        "We left in the middle of the night.",
        "The star sounds like this.",
        "Well, there you go, that's cups for you.",
    ],
)
def test_words_that_only_resemble_a_request_show_nothing(made, text):
    assert made(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Can you see the star? It's over here.", [("point", "star")]),
        ("Can you spot the star? Top right.", [("point", "star")]),
        ("Look at the star. It is shaped like this.", [("point", "star"), ("shape", "star")]),
        ("From here, the plate looks about this big.", [("size", "plate")]),
        ("Imagine trying to charge up that steep roof in full armour!", [("path", None)]),
    ],
)
def test_no_pointing_is_made_that_another_gesture_makes_needless(made, text, expected):
    assert made(text) == expected


def test_the_one_pointing_falls_on_the_stronger_words(talk):
    (pointing,) = depictions(talk().say("Can you see the star? It's over here."))
    assert pointing.sync["strokeStart"].point == "here"


def test_a_path_is_followed_through_a_pronoun(talk):
    (graph,) = depictions(talk().say("The curve drops, and then it climbs again."))
    assert "goes down and up" in graph.comment
    legs = depictions(talk().say("The road drops, and then it climbs again."))
    assert [leg.comment.split(": ")[1].split(",")[0] for leg in legs] == ["a path down", "a path up"]


def test_a_side_that_the_words_describe_is_not_reported_missing(talk):
    (drawing,) = depictions(talk().say("The front of the tower is rounded, like this."))
    assert (drawing.lexeme, talk.notices) == ("TRACE", [])


@pytest.mark.parametrize(
    ("text", "nouns"),
    [
        ("This lighter was made in Japan.", ("lighter",)),
        ("Handle – it's over here.", ("handle",)),
        ("Look at this lighter.", ("lighter",)),
        ("Notice the pictures on the wall.", ("picture",)),
        ("Look at the picture above the sofa.", ("picture",)),
        ("In these pictures, a cup is blue.", ("cup",)),
        ("The toilet bowl is white.", ("toilet bowl", "toilet")),
        ("The dog bowl is white.", ("dog bowl", "bowl")),
    ],
)
def test_the_first_thing_named(text, nouns):
    assert BuiltinReader().read(text, Context())[0].phrases[0].nouns == nouns


@pytest.mark.parametrize(("text", "count"), [("In that case, we should leave.", 0), ("That case is mine.", 1)])
def test_that_points_only_at_a_thing(text, count):
    assert len(BuiltinReader().read(text, Context())[0].ideas) == count
