"""Text without a picture, with several, and with the author's directions."""

import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from planner import Planner
from planner.cli import main
from planner.kinds.emblem import EMBLEMS
from planner.text import Utterance
from realizer.check import check_plan
from realizer.lexicon import Lexicon
from realizer.lexicon.faces import FACE_LEXEMES
from schemas import Gaze, InputError, Pointing, Speech, file_sha256, parse_plan, read_plan
from schemas.pace import natural_phases


def said(block):
    return " ".join(one.text for one in block.behaviors if isinstance(one, Speech))


def made(block, beats=False):
    """Each gesture's lexeme, or "point", with the word that it is on."""
    gestures = [one for one in block.behaviors if not isinstance(one, Speech | Gaze) and (beats or not one.is_beat)]
    return [
        ("point" if isinstance(one, Pointing) else one.lexeme, next(iter(one.sync.values())).point) for one in gestures
    ]


@pytest.fixture
def folder(drawing, tmp_path, monkeypatch):
    """The working folder, with the drawing and a plain picture in its subfolder `talk`."""
    monkeypatch.chdir(tmp_path)
    Path("talk").mkdir()
    shutil.copy(drawing.picture, "talk")
    Image.new("RGB", (64, 64), "grey").save("talk/grey sky.png")
    return tmp_path


def run(*arguments, **options):
    return CliRunner().invoke(main, arguments, **options)


@pytest.mark.model
@pytest.mark.parametrize(
    ("text", "words", "gestures"),
    [
        ("{wave} Nice day.", "Nice day.", [("WAVE", "nice")]),
        ("Nice day {Thumbs up}!", "Nice day!", [("THUMBS_UP", "day")]),
        ("Nice day. {shrug}", "Nice day.", [("SHRUG", "day")]),
        ("{nod}\n\nNice day.", "Nice day.", [("NOD", "nice")]),
        ("{smile}{wave} Nice day.", "Nice day.", [("SMILE", "nice"), ("WAVE", "nice")]),
        ("It is {shrug} huge.", "It is huge.", [("SHRUG", "huge")]),
        ("{still} Hello! It is huge.", "Hello! It is huge.", [("SIZE", "huge")]),
        ("It was {point: star} a gift.", "It was a gift.", [("point", "a")]),
        ("It was {path: up} a gift.", "It was a gift.", [("PATH", "a")]),
        ("Fill in {point: } here.", "Fill in {point: } here.", None),
        ("Fill in {name} or {a: 1} or {}.", "Fill in {name} or {a: 1} or {}.", None),
    ],
)
def test_directions_are_not_spoken_and_overrule_the_reader(talk, text, words, gestures):
    plan = talk().plan(text)
    assert said(plan.blocks[0]) == words
    assert gestures is None or made(plan.blocks[0]) == gestures
    assert not check_plan(plan)


@pytest.mark.model
@pytest.mark.parametrize(
    ("direction", "lexeme", "thing"),
    [
        ("point: the right tower", None, "right tower"),
        ("point: red cup", None, "red cup"),
        ("shape: Roof", "TRACE", "roof"),
        ("size: height of the left tower", "SIZE", "left tower"),
        ("arrangement: windows", "ARRANGEMENT", "group"),
        ("shape: circle", "TRACE", None),
        ("size: 30 cm", "SIZE", None),
    ],
)
@pytest.mark.parametrize("gestures", ["auto", "all"])
def test_a_direction_names_its_thing_as_a_sentence_would(talk, drawing, direction, lexeme, thing, gestures):
    block = talk(gestures=gestures).say(f"Well, {{{direction}}} just so.")
    (gesture,) = (one for one in block.behaviors if getattr(one, "form", None))
    assert (getattr(gesture, "lexeme", None), drawing.name(gesture.form.box)) == (lexeme, thing)


def test_still_stops_beats_too_and_beats_alone_follow_no_other_direction(talk):
    assert made(talk(gestures="beats").say("{still} Monks brewed beer for centuries."), beats=True) == []
    assert made(talk(gestures="beats").say("{wave} Monks brewed beer.")) == []


@pytest.mark.model
def test_a_misspelt_direction_and_a_missing_thing_are_reported(talk):
    talk().say("{wavve} Hello. {point: dog} There.")
    assert ["did you mean {wave}" in talk.notices[0], '"dog" was not found' in talk.notices[1]] == [True, True]


def test_every_direction_in_the_manual_is_one():
    manual = (Path(__file__).parents[2] / "docs/scripts.md").read_text("utf-8")
    directions = set(re.findall(r"{[^{}]+}", manual)) - {"{wvae}"}
    assert len(directions) > 30
    assert all(Utterance.from_text(f"{one} Look.").text == "Look." for one in directions)


def test_a_direction_alone_is_a_block_without_speech(talk):
    plan = talk().plan("{wave}")
    assert [one.lexeme for one in plan.blocks[0].behaviors] == ["WAVE"]
    assert not check_plan(plan)


def test_every_lexeme_is_a_direction_and_is_given_the_hands_and_time_that_it_takes():
    forms = Lexicon.from_files().forms
    assert set(forms) == {name for name, emblem in EMBLEMS.items() if emblem.element == "gesture"}
    for name, form in forms.items():
        assert len(EMBLEMS[name].sides) == len(form.hands), name
        assert EMBLEMS[name].stroke_seconds > natural_phases(form).stroke - 0.15, name
    assert {name for name, emblem in EMBLEMS.items() if emblem.element == "faceLexeme"} <= set(FACE_LEXEMES)


@pytest.mark.model
def test_without_a_picture_the_words_alone_are_shown(folder):
    result = run("--text", "Hello! Jupiter is huge. Its moon is this big.", "--explain", "why.png")
    assert made(parse_plan(result.stdout).blocks[0]) == [("WAVE", "hello"), ("SIZE", "huge")]
    assert result.stderr.startswith("there is no picture")
    assert Image.open("why.png").width > 400


def test_a_scripts_image_is_the_picture_from_there_on(folder):
    Path("talk/talk.md").write_text(
        "# Hello\n\n![a house](drawing.png)\n\nIt is *old*.\n\n![](grey%20sky.png)\n\nIt rains.\n", encoding="utf-16"
    )
    assert run("--script", "talk/talk.md", "--gestures", "beats", "-o", "out/plan.xml").exit_code == 0
    plan = read_plan("out/plan.xml")
    speeches = [one for one in plan.blocks[0].behaviors if isinstance(one, Speech)]
    assert [(one.text, one.picture) for one in speeches] == [
        ("Hello.", None),
        ("It is old.", "../talk/drawing.png"),
        ("It rains.", "../talk/grey sky.png"),
    ]
    assert speeches[1].picture_sha256 == file_sha256("talk/drawing.png")
    assert not check_plan(plan)


@pytest.mark.parametrize(
    ("script", "arguments", "message"),
    [
        ("Hello.\n\n![](gone.png)\n\nBye.", [], "talk/talk.md:3: talk/gone.png: No such file"),
        ("![](drawing.png)", [], "talk/talk.md: the text has no words"),
        ("![](drawing.png) Hello.", ["--explain", "talk/drawing.png"], "would be overwritten"),
        ("Hello.", ["--text", "Hi."], "once"),
        ("Hello.", ["--box", "cup=1,2,30,40"], "there is none"),
    ],
)
def test_an_unusable_script_gives_one_line(folder, script, arguments, message):
    Path("talk/talk.md").write_text(script)
    result = run("--script", "talk/talk.md", "--gestures", "beats", "-o", "plan.xml", *arguments)
    assert (result.exit_code, len(result.stderr.splitlines()), Path("plan.xml").exists()) == (2, 1, False)
    assert message in result.stderr


def test_a_stream_takes_images_and_holds_back_reasoning(folder):
    lines = "<think>\nThey want a house.\n</think>\nOne.\n![](talk/drawing.png)\nTwo.\n![](http://a/b.png) Three.\n"
    result = run("--text", "-", "--gestures", "beats", input=lines)
    speeches = [block.behaviors[0] for block in parse_plan(result.stdout).blocks]
    assert [(one.text, one.picture) for one in speeches] == [
        ("One.", None),
        ("Two.", "talk/drawing.png"),
        ("Three.", None),
    ]
    assert "is not fetched" in result.stderr


def test_a_batch_takes_scripts_and_bare_texts_and_notices_a_changed_image(folder):
    Path("talk/talk.md").write_text("![](drawing.png) Hello.")
    Path("list.csv").write_text("text,script\n{wave} Hi.,\n,talk/talk.md\n")
    arguments = "--batch", "list.csv", "-o", "plans", "--gestures", "beats"
    assert run(*arguments).exit_code == 0
    assert sorted(path.name for path in Path("plans").iterdir()) == ["0001-text.xml", "0002-talk.xml"]
    shutil.copy("talk/grey sky.png", "talk/drawing.png")
    assert ["already" in line for line in run(*arguments).stderr.splitlines()] == [True, False]


def test_a_misnamed_picture_column_is_not_taken_for_no_picture(folder):
    Path("list.csv").write_text("pic,text\ntalk/drawing.png,Hello.\n")
    assert "name it picture" in run("--batch", "list.csv", "-o", "plans").stderr


def test_a_strangers_text_opens_no_file_where_images_are_off(folder):
    conversation = Planner(gestures="beats").conversation(images=None)
    assert conversation.say("![](talk/drawing.png) Hello.").behaviors[0].picture is None
    with pytest.raises(InputError, match="no words"):
        conversation.say("![](talk/drawing.png)")


@pytest.mark.model
def test_without_waits_the_speech_is_one_piece_in_every_condition(talk):
    text = "The roof is shaped like this, the star like this, and the plate is here."

    def parts(**settings):
        return [one.text for one in talk(**settings).say(text).behaviors if isinstance(one, Speech)]

    assert len(parts()) > 1
    assert [parts(gestures=gestures, waits=False) for gestures in ("auto", "all", "beats")] == [[text]] * 3
