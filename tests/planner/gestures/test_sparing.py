"""Ordinary talk with `--gestures auto`, judged by what the hands do."""

import pytest

from benchmarks.hands import head_readings, readings
from planner import Planner
from planner.language.tempo import Tempo
from realizer.check import check_plan
from realizer.lexicon import Lexicon
from schemas import Gesture, Head, Pointing

pytestmark = pytest.mark.model

LEXICON = Lexicon.from_files()


def looks(block):
    """For each gesture but the beats, all that it could be taken for."""
    return [
        head_readings(one.lexeme) if isinstance(one, Head) else readings(one.form or LEXICON.forms[one.lexeme])
        for one in block.behaviors
        if isinstance(one, Head | Gesture | Pointing) and not one.is_beat
    ]


@pytest.fixture
def speaker():
    return Planner(notify=lambda _: None).conversation()


@pytest.mark.parametrize(
    ("text", "look"),
    [
        ("The minarets soar fifty metres into the sky.", "tall"),
        ("The walls are three metres thick.", "thick"),
        ("The mine shaft is very deep.", "deep"),
        ("The stone narrows towards the base.", "taper"),
        ("The goat track winds through the olive groves.", "wind"),
        ("The viaduct spans the whole valley.", "across"),
        ("Turn left after the chapel.", "left"),
        ("Turn left there.", "left"),
        ("The heron is facing to the right.", "right"),
        ("The heron has a long neck.", "tall"),
        ("The crates are piled four high.", "stack"),
        ("The desk has pens and papers scattered across it.", "scatter"),
        ("The bent saplings form an arch.", "curve"),
        ("We come to a circle of old stones.", "ring"),
        ("The stones get smaller and smaller.", "series"),
        ("The lamp stands on top of the piano.", "on"),
        ("The key is kept inside the clock.", "in"),
        ("Notice the battlements.", "point"),
        ("Hello there!", "greet"),
        ("Hi, thanks for coming.", "greet"),
        ("No, that is a myth.", "no"),
        ("Nobody really knows why.", "unsure"),
        ("There are three things to pack.", "count"),
        ("Would you like to see it?", "question"),
    ],
)
def test_what_the_words_assert_is_shown_without_a_picture(speaker, text, look):
    plan = speaker.plan(text)
    assert look in looks(plan.blocks[0])[0]
    assert not check_plan(plan)


@pytest.mark.parametrize(
    "text",
    [
        "A little girl is climbing the career ladder.",
        "It was a huge relief after a long wait.",
        "A medium close-up view of a cup and a plate.",
        "A man holding a star next year.",
        "The minarets do not soar.",
        "Sets like this were exported in huge numbers.",
    ],
)
def test_mentions_figures_of_speech_and_words_about_the_photograph_show_nothing(talk, text):
    assert looks(talk().say(text)) == []


def test_a_person_is_measured_only_where_the_words_ask_for_that(speaker):
    assert looks(speaker.say("A tall man sells the tickets.")) == []
    assert "tall" in looks(speaker.say("The doorman is very tall."))[0]


def test_what_is_not_found_is_shown_on_no_box(talk):
    (gesture,) = (one for one in talk().say("The chimney tapers to a point.").behaviors if getattr(one, "form", None))
    assert ("taper" in readings(gesture.form), gesture.form.box, gesture.form.object) == (True, None, None)


def test_a_sentence_points_at_a_thing_only_once(talk):
    assert len(looks(talk().say("Notice the star, which is over here, right about there in the top right."))) == 1


def test_a_crowd_is_gathered_and_not_outlined(speaker):
    (look,) = looks(speaker.say("The tourists are huddled together."))
    assert "outline" not in look


def test_a_greeting_leaves_room_for_a_depiction(speaker):
    greeting, size = looks(speaker.say("Hello everybody, so Jupiter is really huge."))
    assert ("greet" in greeting, "big" in size) == (True, True)


def test_a_shape_that_a_thing_has_as_a_part_is_not_its_own(speaker):
    (drawing, *_) = (
        one for one in speaker.say("The church has a round red dome.").behaviors if getattr(one, "form", 0)
    )
    assert drawing.comment.startswith('"a round red dome"')


def test_a_conversational_gesture_is_not_made_twice_running(speaker):
    lines = ["Hello!", "Hi, everyone!", "Jupiter is huge.", "Goodbye!"]
    assert [{"greet"} in looks(speaker.say(line)) for line in lines] == [True, False, False, True]


def test_beats_are_few_and_fall_on_new_content_words(speaker):
    text = "The abbey, which has a library, was founded by monks. The library has manuscripts, but no printed books."
    speech, *others = speaker.say(text).behaviors
    beats = [one.sync["strokeStart"].point for one in others if one.is_beat]
    assert set(beats) <= {"abbey", "library", "founded", "monks", "manuscripts", "printed", "books"}
    assert 15 < 60 * len(beats) / Tempo(f"{speech.text} .").onset(len(text) + 1) < 40
