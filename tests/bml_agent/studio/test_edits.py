"""Each edit changes just the characters that it must."""

import numpy as np
import pytest

from schemas import InputError, read_plan

CORNER = {"id": "b1:g1", "hand": 0, "stroke": 0, "point": 1, "to": [-32.5, -15, 42]}
SAVED_AS = {
    "UTF-8": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "UTF-16, big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "Latin-1": lambda text: text.replace('"1.0"?', '"1.0" encoding="ISO-8859-1"?').encode("latin-1"),
}
SIZE_FORM = """strokeStart="s1:door+0.1">
\t\t<description priority="1" type="application/x-gesture-form+xml">
\t\t\t<form xmlns="urn:imaggen-bml:form:1\""""


def without_required(text):
    return text.replace("<required>", "").replace("</required>", "")


@pytest.mark.parametrize("saved_as", SAVED_AS.values(), ids=SAVED_AS)
def test_edits_keep_comments_layout_encoding_and_line_ends(studio, saved_as):
    def edit_everything():
        studio.edit("point", **CORNER)
        studio.edit("shape", id="b1:g1", hand=0, shape="FLAT")
        studio.move("b1:g1", "roof")
        studio.edit("size", id="b1:g2", factor=1.5)

    original = without_required(studio.text)
    studio.save(original)
    edit_everything()
    plain = studio.text
    expected = original.replace("-30,", "-32.5,").replace("POINT", "FLAT")
    expected = expected.replace('roof look <sync id="roof"/>', '<sync id="roof"/>roof look ')
    assert plain.startswith(expected.partition('strokeStart="s1:door')[0] + SIZE_FORM)
    assert plain.endswith("\t\t</description>\n\t</gesture>\n</bml>\n")

    studio.save(saved_as(original))
    edit_everything()
    assert studio.path.read_bytes() == saved_as(plain)
    for _ in range(4):
        studio.edit("undo")
    assert studio.path.read_bytes() == saved_as(original)


def test_a_closed_outline_stays_closed(studio):
    before = studio.text
    studio.edit("point", **CORNER | {"point": 0, "to": [-10, 8, 42]})
    assert studio.text == before.replace("-10.0, 5,", "-10.0, 8,").replace("-10.0,5,", "-10.0,8,")


def test_size_scales_about_the_middle(studio):
    studio.edit("size", id="b1:g1", factor=0.5)
    (stroke,) = studio.event("b1:g1")["hands"][0]["strokes"]
    assert stroke["points"] == [[-10, 0, 42], [-20, -10, 42], [0, -10, 42], [-10, 0, 42]]


@pytest.mark.parametrize("behavior", ['gesture lexeme="WAVE"', 'gesture lexeme="BEAT"', 'pointing target="TOP_LEFT"'])
def test_a_gesture_without_a_form_is_given_the_one_that_played_and_a_stream_keeps_its_lines(studio, behavior):
    block = '<b:bml xmlns:b="http://www.bml-initiative.org/bml/bml-1.0" id="{}" composition="APPEND">{}</b:bml>\n'
    first = block.format("b1", '<b:gesture id="g" lexeme="SIZE"/>')
    studio.save(first + block.format("b2", f'<b:{behavior} id="g" start="1"/>'))
    before = studio.event("b2:g")["hands"]
    studio.edit("shape", id="b2:g", hand=0, shape="FIST")
    assert studio.event("b2:g")["hands"] == [before[0] | {"shape": "FIST"}, *before[1:]]
    assert studio.text.startswith(first) and studio.text.count("\n") == 2 and "<b:description" in studio.text
    assert not read_plan(studio.path).problems


def test_a_shared_mark_stays_and_the_gesture_gets_its_own(studio):
    before = studio.save(studio.text.replace("s1:door+0.1", "s1:roof+3")).text
    assert studio.move("b1:g1", "its") == pytest.approx(0, abs=0.02)
    assert studio.text == before.replace("&amp; its", '&amp; <sync id="its"/>its').replace('"s1:roof"', '"s1:its"')


def test_a_gesture_keeps_its_distance_from_its_mark(studio):
    assert studio.move("b1:g2", "wide") == pytest.approx(0.1, abs=0.02)
    assert "is very <sync id='door' />wide" in studio.text


@pytest.mark.parametrize(
    "timing", ["", 'start="1" end="5"', 'stroke_start="s1:roof" end="s1:door+1"', 'end="g1:start+4"']
)
def test_a_gesture_can_be_moved_however_it_was_timed(studio, timing):
    studio.save(studio.text.replace('strokeStart="s1:roof"', timing).replace("s1:door+0.1", "s1:end+4"))
    before = studio.event("b1:g1")["times"]
    assert studio.move("b1:g1", "and") == pytest.approx(0, abs=0.02)
    after = studio.event("b1:g1")["times"]
    assert after["end"] - after["start"] == pytest.approx(before["end"] - before["start"], abs=0.04)


def test_a_mark_on_a_line_of_its_own_leaves_no_empty_line(studio):
    before = studio.text
    studio.save(before.replace('look <sync id="roof"/>like', 'look\n    <sync id="roof"/>\n    like'))
    studio.move("b1:g1", "this")
    assert 'look\n    like <sync id="roof"/>this' in studio.text


def test_any_run_of_edits_keeps_the_words_and_can_be_undone(studio):
    random, original = np.random.default_rng(0), studio.text
    words, text = studio.state["take"]["words"], read_plan(studio.path).blocks[0].behaviors[0].text
    for _ in range(12):
        id = random.choice([event["id"] for event in studio.state["take"]["events"]])
        studio.edit("word", id=id, speech_id="b1:s1", offset=random.choice(words)["offset"])
        assert read_plan(studio.path).blocks[0].behaviors[0].text == text
    while studio.state["undo"]:
        studio.edit("undo")
    assert studio.text == original


@pytest.mark.parametrize(
    ("action", "arguments"),
    [
        ("point", CORNER | {"to": [float("nan"), 0, 0]}),
        ("point", CORNER | {"to": [1e9, 0, 0]}),
        ("shape", {"id": "b1:g1", "hand": 0, "shape": '"/><x y="'}),
        ("size", {"id": "b1:s1", "factor": 2}),
        ("word", {"id": "b1:g1", "speech_id": "b1:s1", "offset": 999}),
        ("undo", {}),
    ],
)
def test_an_edit_that_makes_no_sense_writes_nothing(studio, action, arguments):
    before = studio.text
    with pytest.raises(InputError):
        studio.edit(action, **arguments)
    assert studio.text == before


def test_words_that_cannot_take_a_mark_are_refused(studio):
    before = studio.save(studio.text.replace("over there", "<![CDATA[over there]]>")).text
    with pytest.raises(InputError, match="text editor"):
        studio.move("b1:g1", "there")
    assert studio.text == before
