"""Making a talk from nothing: words, pictures, new gestures, and the planner's proposals."""

import math
import random
import re

import numpy as np
import pytest
from PIL import Image

from bml_agent.studio import folder
from bml_support.picture import Picture
from schemas import InputError, Speech, read_plan

pytestmark = pytest.mark.model

TALK = "Hello! The tower over the square is very tall, and the road winds down to the sea."


def behaviors(studio):
    return {behavior.id: behavior for behavior in read_plan(studio.path).blocks[0].behaviors}


def labels(studio):
    """Each gesture's label, by the word that it is on."""
    take = studio.state["take"]
    manual = (event for event in take["events"] if event["manual"])
    return {min(take["words"], key=lambda w: abs(w["start"] - e["moment"]))["text"]: e["label"] for e in manual}


def id_on(studio, word):
    return next(event["id"] for event in studio.state["take"]["events"] if event["label"] == labels(studio)[word])


def test_a_new_plan_is_written_at_the_first_change_and_reads_well(new_studio):
    assert new_studio.state["new"] and not new_studio.state["problems"] and not new_studio.path.exists()
    new_studio.edit("words", id=None, text="Fish & <chips>,\n please. Goodbye!")
    new_studio.edit("add", **new_studio.word("Goodbye"), lexeme="WAVE")
    assert new_studio.edit("add", **new_studio.word("Fish"), lexeme="NOD")["selected"] == "b1:head1"
    assert new_studio.text.splitlines()[2:] == [
        '  <speech id="s1">',
        '    <text><sync id="fish"/>Fish &amp; &lt;chips&gt;, please. <sync id="goodbye"/>Goodbye!</text>',
        "  </speech>",
        '  <head id="head1" lexeme="NOD" repetition="1" amount="0.5" strokeStart="s1:fish"/>',
        '  <gesture id="g1" lexeme="WAVE" strokeStart="s1:goodbye"/>',
        "</bml>",
    ]


def test_only_the_changed_words_are_touched_and_marks_stay_with_theirs(studio):
    before = studio.text
    studio.edit(
        "words", id="b1:s1", text="Well, the café & its roof look just like this, and the door there is <so> wide."
    )
    changes = {
        "<text>The": "<text>Well, the",
        "look <sync": "look just <sync",
        "over there": "there",
        "very": "&lt;so&gt;",
    }
    for old, new in changes.items():
        before = before.replace(old, new)
    assert studio.text == before


def test_any_words_can_replace_any_others(studio):
    choices, pool = random.Random(0), ["roof", "a&b", "<i>", "é", "]]>", "wide.", "the", "door", "like"]
    studio.save(studio.text.replace("over there", "<![CDATA[over there]]>"))
    for _ in range(40):
        document = studio.session.current_take().document()
        words = document.speech("b1:s1").text.split()
        for _ in range(choices.randint(1, 4)):
            start = choices.randint(0, len(words))
            words[start : start + choices.randint(0, 5)] = choices.choices(pool, k=choices.randint(0, 3))
        speech = document.with_words({"b1:s1": " ".join(words)}).speech("b1:s1")
        assert (speech.text.split(), [mark.id for mark in speech.marks]) == (words, ["roof", "door"])


@pytest.mark.parametrize(("corners", "smooth"), [(3, False), (60, True)])
def test_a_drawn_path_loses_its_jitter_and_keeps_its_kind(studio, corners, smooth):
    angles = np.linspace(0, 2 * np.pi, corners + 1)
    outline = np.column_stack([10 + 14 * np.sin(angles), -10 + 14 * np.cos(angles), np.full_like(angles, 42)])
    along = np.linspace(0, corners, 121)
    path = np.column_stack([np.interp(along, range(corners + 1), axis) for axis in outline.T])
    path[:, :2] += np.random.default_rng(0).normal(0, 0.15, (len(path), 2))
    (hand,) = studio.event(studio.edit("draw", **studio.word("The"), path=path.tolist())["selected"])["hands"]
    (stroke,) = hand["strokes"]
    assert (hand["side"], stroke["smooth"], stroke["points"][0]) == ("LEFT", smooth, stroke["points"][-1])
    assert len(stroke["points"]) == 4 if corners == 3 else 7 <= len(stroke["points"]) <= 17


def test_deleting_takes_the_comment_gaze_mark_and_constraint_along_and_keeps_what_followed(studio):
    others = """<gaze id="z" target="HANDS" ready="s1:roof"/><gesture id="w" lexeme="WAVE" start="g1:end+3"/>
    <constraint><after ref="g1:start"><sync ref="s1:end"/></after></constraint></bml>"""
    start = studio.save(studio.text.replace("</bml>", others)).event("b1:w")["times"]["start"]
    studio.edit("delete", id="b1:g1")
    assert list(behaviors(studio)) == ["s1", "n1", "g2", "w"]
    assert not re.search("The roof:|constraint", studio.text)
    assert studio.event("b1:w")["times"]["start"] == pytest.approx(start, abs=0.011)
    studio.edit("delete", id="b1:g2")
    assert "required" not in studio.text and "door'" not in studio.text


def test_a_copy_plays_after_its_original(studio):
    copy = studio.event(studio.example(8).edit("copy", id="b1:g1")["selected"])
    original = studio.event("b1:g1")
    assert copy["hands"] == original["hands"] and copy["times"]["start"] >= original["times"]["relax"] - 0.01
    assert not studio.state["problems"]


def test_a_dropped_picture_replaces_no_file_and_a_bad_one_is_not_kept(studio, house):
    studio.path.with_name("house.png").write_text("mine")
    stored = [folder.store(studio.path, "C:\\pics\\house.png", house.read_bytes(), Picture.from_file) for _ in "ab"]
    assert stored == [studio.path.with_name("house.2.png")] * 2
    with pytest.raises(InputError, match=r"notes\.png: this is not a picture"):
        folder.store(studio.path, "../notes.png", b"words", Picture.from_file)
    assert sorted(path.name for path in studio.path.parent.iterdir()) == [
        "house.2.png",
        "house.png",
        "photos",
        "plan.xml",
    ]


def test_a_box_on_the_right_of_the_picture_is_pointed_at_on_the_listeners_right(studio, house):
    studio.edit("picture", id="b1:s1", picture="photos/house.png")
    answer = studio.edit("point-at", **studio.word("The"), name="red roof", box=[300, 40, 390, 140])
    pointing = behaviors(studio)[answer["selected"].partition(":")[2]]
    assert (pointing.target, pointing.form.box, pointing.form.picture) == (
        "red_roof",
        (300, 40, 390, 140),
        "photos/house.png",
    )
    assert pointing.form.hands[0].side == "LEFT"


def test_the_voice_goes_into_the_plan_and_out_again(studio):
    before = studio.text
    studio.edit("voice", voice="en_US-ljspeech-medium")
    assert behaviors(studio)["s1"].voice == "en_US-ljspeech-medium"
    studio.edit("voice", voice="")
    assert re.sub(' xmlns:form="[^"]*"', "", studio.text) == before


def test_planning_again_changes_nothing(new_studio):
    new_studio.edit("words", id=None, text=TALK)
    new_studio.edit("plan")
    planned = new_studio.text
    assert labels(new_studio)["Hello"] == "WAVE" and len(labels(new_studio)) > 2
    assert all(event["proposed"] for event in new_studio.state["take"]["events"])
    new_studio.edit("plan")
    assert new_studio.text == planned


def test_planning_again_keeps_what_the_user_changed_moved_or_deleted(new_studio):
    studio = new_studio
    studio.edit("words", id=None, text=TALK)
    studio.edit("plan")
    studio.edit("delete", id=id_on(studio, "Hello"))
    drawn = next(event for event in studio.state["take"]["events"] if event["hands"] and not event["beat"])
    studio.edit("size", id=drawn["id"], factor=0.8)
    changed = behaviors(studio)[drawn["name"]]
    studio.edit("words", id="b1:s1", text=TALK.replace("winds down to the sea", "is closed") + " Goodbye!")
    studio.edit("plan")
    assert behaviors(studio)[drawn["name"]] == changed and not studio.event(drawn["id"])["proposed"]
    assert "Hello" not in labels(studio) and labels(studio)["Goodbye"] == "WAVE"
    assert {labels(studio).get(word, "BEAT") for word in ("is", "closed")} == {"BEAT"}


def test_a_mark_moved_in_an_editor_makes_its_gesture_the_users(new_studio):
    new_studio.edit("words", id=None, text="Hello there, my friends.")
    new_studio.edit("plan")
    new_studio.save(new_studio.text.replace('<sync id="hello"/>Hello ', 'Hello <sync id="hello"/>'))
    assert not new_studio.event(id_on(new_studio, "there"))["proposed"]


def test_a_direction_leaves_the_words_and_its_gesture_stays(new_studio):
    new_studio.edit("words", id=None, text="It was built {shrug} long ago.")
    for _ in range(2):
        new_studio.edit("plan")
        assert behaviors(new_studio)["s1"].text == "It was built long ago." and labels(new_studio)["long"] == "SHRUG"


def test_a_corrected_box_is_kept_in_the_file_and_drawn(new_studio, house):
    new_studio.edit("words", id=None, text="The roof is shaped like this.", picture="photos/house.png")
    for box in ([0, 0, 90, 90], [100, 40, 300, 140]):
        new_studio.edit("correct", speech_id="b1:s1", name="Roof", box=box)
    assert re.findall("<!-- In .* -->", new_studio.text) == ["<!-- In photos/house.png: roof=100,40,300,140 -->"]
    forms = [b.form for b in behaviors(new_studio).values() if not isinstance(b, Speech) and getattr(b, "form", None)]
    assert [(form.object, form.box) for form in forms] == [("roof", (100, 40, 300, 140))]


def test_outputs_take_a_free_name(studio):
    saver = folder.Saver(studio.session)
    studio.path.with_suffix(".wav").write_text("my recording")
    assert saver.save(".wav") == saver.save(".wav") == [f"Saved {studio.path.with_name('plan.2.wav')}"]
    assert studio.path.with_suffix(".wav").read_text() == "my recording"
    assert "plan-asap" in saver.save("asap")[0] and list(studio.path.with_name("plan-asap").iterdir())


def test_a_copy_passes_over_words_whose_hands_are_busy(studio):
    studio.move("b1:g1", "café")
    copy = studio.edit("copy", id="b1:g1")["selected"]
    assert {event["id"] for event in studio.state["take"]["events"]} == {"b1:g1", "b1:g2", copy}


def test_a_gesture_that_does_not_play_can_be_deleted(studio, bml):
    studio.save(bml.block('<gesture id="a" lexeme="WAVE"/>\n<gesture id="b" lexeme="NO_SUCH" start="x:y"/>'))
    assert studio.state["take"]["dropped"] == [{"id": "b:b", "lines": [2, 2]}]
    studio.edit("delete", id="b:b")
    assert (studio.state["problems"], "NO_SUCH" in studio.text) == ([], False)


def test_proposals_at_a_screen_put_it_in_the_plan_and_another_picture_keeps_its_width(presenter, house):
    presenter.edit("words", id=None, text="Look at the roof, over here.", picture="photos/house.png")
    presenter.edit("correct", speech_id="b1:s1", name="roof", box=[100, 40, 300, 140])
    before = presenter.state["take"]["speeches"][0]["screen"]
    assert (before[0][0] > 0, "<pointing" in presenter.text, presenter.state["problems"]) == (True, True, [])

    Image.new("RGB", (400, 100)).save(house.with_name("wide.png"))
    presenter.edit("picture", id="b1:s1", picture="photos/wide.png")
    top_left, top_right, bottom_right, _ = presenter.state["take"]["speeches"][0]["screen"]
    assert (top_left[0], top_right[0]) == (before[0][0], before[1][0])
    assert math.dist(top_left, top_right) == pytest.approx(4 * math.dist(top_right, bottom_right), rel=0.01)
