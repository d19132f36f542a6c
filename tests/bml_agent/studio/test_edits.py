"""Each edit changes just the characters that it must."""

import re

import numpy as np
import pytest

from realizer import check_plan
from schemas import InputError, read_plan

pytestmark = pytest.mark.model

CORNER = {"id": "b1:g1", "hand": 0, "stroke": 0, "point": 1, "to": {"x": -32.5}}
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
        studio.edit("grip", id="b1:g1", hand=0, setting="shape", value="FLAT")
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
    studio.edit("point", **CORNER | {"point": 0, "to": {"y": 8}})
    assert studio.text == before.replace("-10.0, 5,", "-10.0, 8,").replace("-10.0,5,", "-10.0,8,")


def test_size_scales_about_the_middle(studio):
    studio.edit("size", id="b1:g1", factor=0.5)
    (stroke,) = studio.event("b1:g1")["hands"][0]["strokes"]
    assert stroke["points"] == [[-10, 0, 42], [-20, -10, 42], [0, -10, 42], [-10, 0, 42]]


@pytest.mark.parametrize("behavior", ['gesture lexeme="WAVE"', 'gesture lexeme="BEAT"'])
def test_a_gesture_without_a_form_is_given_the_one_that_played_and_a_stream_keeps_its_lines(studio, behavior):
    block = '<b:bml xmlns:b="http://www.bml-initiative.org/bml/bml-1.0" id="{}" composition="APPEND">{}</b:bml>\n'
    first = block.format("b1", '<b:gesture id="g" lexeme="SIZE"/>')
    studio.save(first + block.format("b2", f'<b:{behavior} id="g" start="1"/>'))
    before = studio.event("b2:g")["hands"]
    studio.edit("grip", id="b2:g", hand=0, setting="shape", value="THUMB")
    assert studio.event("b2:g")["hands"] == [before[0] | {"shape": "THUMB"}, *before[1:]]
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
        ("point", CORNER | {"to": {"x": float("nan")}}),
        ("point", CORNER | {"to": {"x": 1e9}}),
        ("grip", {"id": "b1:g1", "hand": 0, "setting": "shape", "value": '"/><x y="'}),
        ("size", {"id": "b1:s1", "factor": 2}),
        ("word", {"id": "b1:g1", "speech_id": "b1:s1", "offset": 999}),
        ("undo", {}),
        ("words", {"id": "b1:s1", "text": " "}),
        ("edge", {"id": "b1:g1", "point": "middle", "time": 1}),
        ("draw", {"speech_id": "b1:s1", "offset": 0, "path": [[0, 0, 42]]}),
    ],
)
def test_an_edit_that_makes_no_sense_writes_nothing(studio, action, arguments):
    before = studio.text
    with pytest.raises(InputError):
        studio.edit(action, **arguments)
    assert studio.text == before


def test_a_word_in_or_after_cdata_takes_a_mark(studio):
    before = studio.save(studio.text.replace("over there", "<![CDATA[over there]]>")).text
    assert studio.move("b1:g2", "there") == pytest.approx(0.1, abs=0.02)
    assert "<![CDATA[over ]]><sync id='door' /><![CDATA[there]]> is very" in studio.text
    assert studio.move("b1:g2", "very") == pytest.approx(0.1, abs=0.02)
    assert studio.text == before.replace("over there", "over ]]><![CDATA[there")


def test_windows_letters_are_shown_and_can_be_passed(studio):
    text = studio.text.replace('"1.0"?', '"1.0" encoding="windows-1252"?').replace("café", "café’s €5…")
    assert "café’s €5…" in studio.save(text.encode("cp1252")).state["source"]
    studio.move("b1:g1", "look")
    moved = text.replace('look <sync id="roof"/>', '<sync id="roof"/>look ')
    assert studio.path.read_bytes() == moved.encode("cp1252")


def test_moving_a_point_up_leaves_its_other_numbers_as_typed(studio):
    before = studio.save(studio.text.replace("-30,-15,42", "-26.125,-18.50,44.375")).text
    studio.edit("point", **CORNER | {"to": {"y": -10.5}})
    assert studio.text == before.replace("-18.50", "-10.5")


def test_a_point_is_added_halfway_and_removed_again(studio):
    before, point = studio.text, {"id": "b1:g1", "hand": 0, "stroke": 0}
    studio.edit("add-point", **point, point=0)
    assert studio.text == before.replace("42   -30", "42 -20,-5,42 -30")
    studio.edit("remove-point", **point, point=1)
    assert studio.text == before.replace("42   -30", "42 -30")


def test_a_closed_outline_stays_closed_without_its_first_point(studio):
    studio.edit("add-point", id="b1:g1", hand=0, stroke=0, point=1)
    studio.edit("remove-point", id="b1:g1", hand=0, stroke=0, point=0)
    (stroke,) = studio.event("b1:g1")["hands"][0]["strokes"]
    assert stroke["points"] == [[-30, -15, 42], [-10, -15, 42], [10, -15, 42], [-30, -15, 42]]


def test_directions_are_set_and_freed(studio):
    before = studio.text
    studio.edit("grip", id="b1:g1", hand=0, setting="palm", value="FORWARD DOWN")
    assert studio.text == before.replace('shape="POINT"', 'shape="POINT" palm="FORWARD DOWN"')
    studio.edit("grip", id="b1:g1", hand=0, setting="palm", value=None)
    assert studio.text == before


def test_a_gesture_put_on_its_own_word_changes_nothing(studio):
    before = studio.example(8).text
    studio.move("b1:g1", "short")
    assert studio.text == before


def test_giving_one_pointing_a_form_does_not_aim_the_others(studio, bml):
    pointings = '<pointing id="p1" target="LISTENER"/><pointing id="p2" target="LISTENER" start="4"/>'
    studio.save(bml.block(f'{pointings}<gaze id="z" target="LISTENER"/>'))

    def others():
        return [(event.form, event.target) for event in studio.session.current_take().rehearsal.timeline.events[1:]]

    before = others()
    studio.edit("grip", id="b:p1", hand=0, setting="shape", value="OPEN")
    assert others() == before


def test_a_beat_keeps_its_timing_with_another_hand_shape(studio):
    before = studio.example(1).event("b1:g1")["times"]
    studio.edit("grip", id="b1:g1", hand=0, setting="shape", value="FIST")
    assert studio.event("b1:g1")["times"] == pytest.approx(before, abs=0.011)


def test_a_pointing_with_a_flat_hand_stays_within_reach(studio):
    studio.example(3).edit("grip", id="b1:p1", hand=0, setting="shape", value="FLAT")
    assert not studio.state["problems"] and not check_plan(studio.path)


def test_a_single_point_has_a_reach_to_change(studio):
    (before,) = studio.example(3).event("b1:p1")["hands"][0]["strokes"][0]["points"]
    studio.edit("size", id="b1:p1", factor=0.5)
    (after,) = studio.event("b1:p1")["hands"][0]["strokes"][0]["points"]
    assert np.array(after) == pytest.approx((np.array(before) + np.array([15.8, 0, 0])) / 2, abs=0.06)


def test_a_pointing_that_is_dragged_across_the_body_points_the_new_way(studio):
    studio.example(3).edit("point", id="b1:p1", hand=0, stroke=0, point=0, to={"x": -25, "z": 45})
    assert studio.event("b1:p1")["hands"][0]["fingers"][0] < -30
    assert not studio.state["problems"]


def test_a_beat_that_lost_its_hands_can_be_moved_on(studio):
    beat = '<gesture id="beat" lexeme="BEAT" strokeStart="s1:start"/></bml>'
    studio.save(studio.text.replace("</bml>", beat).replace('lexeme="SIZE"', 'lexeme="SIZE" mode="BOTH_HANDS"'))
    studio.move("b1:beat", "very")
    assert not studio.event("b1:beat")["hands"]
    studio.move("b1:beat", "café")
    assert studio.event("b1:beat")["hands"]


def test_a_gaze_goes_along_past_the_mark_on_which_it_relaxed(studio):
    gaze = '<gaze id="z" target="HANDS" ready="s1:roof" relax="s1:door"/></bml>'
    before = studio.save(re.sub("<required>.*</required>", "", studio.text).replace("</bml>", gaze)).event("b1:z")[
        "times"
    ]
    studio.move("b1:g1", "wide")
    after = studio.event("b1:z")["times"]
    assert after["ready"] == pytest.approx(studio.event("b1:g1")["times"]["strokeStart"], abs=0.02)
    assert after["relax"] - after["ready"] == pytest.approx(before["relax"] - before["ready"], abs=0.02)


@pytest.mark.parametrize(
    ("point", "shift"), [("start", -0.3), ("strokeStart", 0.2), ("strokeEnd", -0.3), ("relax", 0.1), ("end", 0.5)]
)
def test_an_edge_moves_and_the_far_ones_stay(studio, point, shift):
    before = studio.save(re.sub("<required>.*</required>", "", studio.text)).event("b1:g1")["times"]
    studio.edit("edge", id="b1:g1", point=point, time=before[point] + shift)
    moved = {point, "ready"} if point == "strokeStart" else {point}
    expected = {name: time + shift * (name in moved) for name, time in before.items() if name != "stroke"}
    assert {name: studio.event("b1:g1")["times"][name] for name in expected} == pytest.approx(expected, abs=0.011)


def test_an_edge_pushes_the_later_ones_that_it_passes(studio):
    before = studio.example(6).event("b1:g1")["times"]
    studio.edit("edge", id="b1:g1", point="strokeEnd", time=before["relax"] + 0.5)
    after = studio.event("b1:g1")["times"]
    assert (after["strokeStart"], after["end"]) == pytest.approx(
        (before["strokeStart"], before["end"] + 0.5), abs=0.011
    )
    assert not studio.state["problems"]
