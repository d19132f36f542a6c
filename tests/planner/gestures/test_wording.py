"""Words that look as if they asked for one gesture, and need another or none."""

import random
import subprocess
import sys

import numpy as np
import pytest

from bml_support.plain_text import Plain
from planner.forms import Manner
from planner.kinds import KINDS, Referents
from planner.readers import BuiltinReader, Context
from schemas import Speech
from tests.planner.gestures.test_choice import depictions, points
from tests.planner.masks import box, oval, thing_of

pytestmark = pytest.mark.model

GRID = [thing_of(oval(60 + 70 * column, 60 + 70 * row, 20)) for row in range(4) for column in range(6)]
POLE = box(240, 50, 260, 450)


def notes(block):
    return [one.comment.split(": ")[1].split(",")[0] for one in depictions(block)]


def depicted(text, things):
    (cue,) = (cue for phrase in BuiltinReader().read(text, Context())[0].phrases for cue in phrase.ideas)
    return KINDS[cue.kind].depict(cue, Referents(things, things))(Manner(quick=True))


@pytest.mark.parametrize(
    "text",
    [
        "Is the cup big? Not really.",
        "is the cup round",
        "Is the cup round or square?",
        "Is the cup on the left?",
        "Is it a big cup?",
        "Are the windows in a row?",
        "Does the plate look small to you?",
        "The plate is round?",
        "I wonder whether the plate is round.",
        "The cup is far from big.",
        "The plate is anything but square.",
        "Thanks for coming, it's great to have you here.",
        "The tower closes at 3:30, so please be back here by then.",
        "The tower is shut, so we will meet here.",
        "It's cold in here.",
        "There you go.",
        "Here's the thing: nobody came.",
        "Small price, big performance: that's this gizmo all over.",
    ],
)
def test_questions_denials_and_idioms_show_no_property(talk, text):
    made = notes(talk().say(text))
    assert not made or (len(made) == 1 and made[0].startswith("pointed") and text.lower().startswith(("the", "is the")))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Is the cup round? No, it is square.", "a square"),
        ("Is the plate this big?", "shown"),
        ("The plate is round, isn't it?", "a circle"),
        ("Did you know that the plate is round?", "a circle"),
        ("Why is the plate round?", "a circle"),
        ("Is the tower on the left open?", "pointed"),
        ("We have the plate here.", "pointed"),
        ("The star is back here.", "pointed"),
        ("The windows are all over the place.", "here and there"),
        ("The windows are in rows.", "in 3 lines"),
        ("There are two rows of windows.", "in 2 lines"),
        ("The windows are small.", "a small size"),
        ("The cups are piled up.", "in a pile"),
        ("The windows are bunched together.", "in a cluster"),
    ],
)
def test_what_is_asserted_or_withheld_is_still_shown(talk, text, expected):
    (note,) = notes(talk().say(text))
    assert note.startswith(expected)


@pytest.mark.parametrize(
    ("decorated", "plain"),
    [
        ("The cup is this big 😊", "The cup is this big"),
        ("\x1b[1;32mThe cup is this big.\x1b[0m", "The cup is this big."),
        ("The cup is *this* big.", "The cup is this big."),
        ("The cup is this big :)", "The cup is this big"),
        ("# The **cup** is _this_ <b>big</b>!", "The cup is this big!"),
        ("The [cup](cup.html) is this big👍🏽.", "The cup is this big."),
        ("The cup is this big ❤️ The plate is round.", "The cup is this big. The plate is round."),
        ("The cup is like this 👉 and the plate is round.", "The cup is like this and the plate is round."),
    ],
)
def test_emoji_and_markup_change_no_gesture_and_are_not_spoken(talk, decorated, plain):
    ours, theirs = (talk().say(text).behaviors for text in (decorated, plain))
    assert [one for one in ours if not isinstance(one, Speech)] == [
        one for one in theirs if not isinstance(one, Speech)
    ]
    assert " ".join(one.text for one in ours if isinstance(one, Speech)) == plain


def test_no_decoration_loses_a_mark_or_a_letter(talk):
    chance, conversation = random.Random(0), talk()
    pieces = [
        "the cup",
        " is ",
        "this big",
        "round",
        " ",
        " ",
        ", ",
        ".",
        "*",
        "_",
        "😊",
        ":)",
        "<b>",
        '"',
        "It",
        "2 m",
    ]
    for _ in range(25):
        text = " ".join("".join([*chance.choices(pieces, k=12), "cup"]).split())
        behaviors = conversation.say(text).behaviors
        speeches = [one for one in behaviors if isinstance(one, Speech)]
        assert "".join(one.text for one in speeches).replace(" ", "") == Plain.of(text).text.replace(" ", "")
        marks = {(one.id, mark.id) for one in speeches for mark in one.marks}
        assert all((ref.behavior, ref.point) in marks for one in behaviors for ref in one.sync.values())


@pytest.mark.parametrize(
    ("words", "count", "upright"),
    [
        ("are in four rows", 4, False),
        ("are laid out in four rows of six", 4, False),
        ("are laid out in six columns", 6, True),
        ("lie in 6 columns, like this", 6, True),
        ("form a 4 by 6 grid", 4, False),
        ("stand in two lines", 2, False),
        ("are in five neat rows", 5, False),
    ],
)
@pytest.mark.parametrize("things", [GRID, []])
def test_counted_lines_are_each_swept(words, count, upright, things):
    (hand,) = depicted(f"The coins {words}.", things).form.hands
    sweeps = [np.ptp(stroke.points, axis=0) for stroke in hand.strokes]
    assert [down > across for across, down, _ in sweeps] == [upright] * count


@pytest.mark.parametrize("thing", ["gizmo", "plate", "roof", "star"])
def test_stated_sides_are_clear_and_mirror_each_other(talk, thing):
    (left,), (right,) = (
        points(*depictions(talk().say(f"The {thing} is on the {side}."))) for side in ("left", "right")
    )
    assert right[0] == -left[0] > 25


@pytest.mark.parametrize(
    ("word", "note"),
    [("bent", "a bend"), ("curved", "a curve"), ("upright", "long and upright")],
)
def test_a_straight_mask_does_not_overrule_the_words(word, note):
    assert depicted(f"The pole is {word}.", [thing_of(POLE)]).note.startswith(note)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Die Tasse ist rund. Der Turm ist so groß wie ein Haus.", "German"),
        ("La table est grande.", "French"),
        ("Le plate est long et la cup est ici, comme vous le voyez.", "French"),
        ("这个cup是这样的形状。", "Chinese script"),
        ("Чашка вот такая.", "Cyrillic script"),
    ],
)
def test_another_language_is_named_once_and_not_depicted(talk, text, name):
    assert not depictions(talk().say(text))
    (notice,) = talk.notices
    assert f"in {name} " in notice


def test_english_beside_another_language_is_still_read(talk):
    assert notes(talk().say("Das ist eine schöne Tasse. The plate (тарелка) is round.")) == ["a circle"]


def test_english_does_not_load_the_identifier():
    code = "import sys; from planner.readers import *; BuiltinReader().read('Zebras graze. Big red bus!', Context())"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'py3langid' not in sys.modules"], check=True)
