"""Each test is a way in which Greta would silently play something else."""

import math
from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from realizer.export import export, gestuary
from realizer.export.greta_character import Character
from schemas import InputError
from schemas.form import HAND_SHAPES

pytestmark = pytest.mark.model


@pytest.fixture(scope="module")
def bundle(talk):
    return export(talk, "greta", "talk")


@pytest.fixture(scope="module")
def root(bundle, reader):
    return reader.parse(bundle.files["talk.greta.xml"])


@pytest.fixture(scope="module")
def entries(bundle, reader, root):
    """The gestuary's entry for each gesture's id."""
    library = reader.parse(bundle.files["talk.gestuary.xml"])
    found = {f"{entry.get('category')}={entry.get('id')}": entry for entry in library}
    return {gesture.get("id"): found[f"gesture={gesture.get('lexeme')}"] for gesture in root.findall("{*}gesture")}


def places(entry, side):
    axes = ("horizontalLocation", "verticalLocation", "frontalLocation")
    positions = entry.findall(f"phase/hand[@side='{side}']/uniformPosition")
    return np.array([[float(position.find(axis).get("value")) for axis in axes] for position in positions])


def sides(entry):
    return [hand.get("side") for hand in entry[0]]


def test_only_what_greta_knows_stands_directly_under_a_bml_root_with_speech_first(root):
    assert root.tag.endswith("}bml")
    assert [element.tag.split("}")[1] for element in root] == [
        *["speech"] * 2,
        *["gesture"] * 4,
        "head",
        *["headDirectionShift"] * 2,
        "face",
    ]
    assert root.get("composition") is None


def test_marks_are_tm_elements_directly_in_the_speech(root):
    assert {mark.tag.split("}")[1] for speech in root.findall("{*}speech") for mark in speech} == {"tm"}


def test_gestures_have_five_sync_points_without_ready_or_stroke_and_no_mode_or_description(root):
    for gesture in root.findall("{*}gesture"):
        assert set(gesture.attrib) == {"id", "lexeme", "start", "strokeStart", "strokeEnd", "relax", "end"}
        assert len(gesture) == 0


def test_a_head_names_its_entry_in_its_first_description(root):
    assert root.find("{*}head")[0].get("type") == "gretabml"
    assert root.findtext("{*}head/{*}description/{*}reference") == "head=Nod_Middle"


def test_strokes_start_on_their_words_even_where_a_constraint_put_them(root, reader):
    seconds = reader.clock([root])
    starts = [seconds(gesture.get("strokeStart")) for gesture in root.findall("{*}gesture")]
    planned = [reader.events[name].times["strokeStart"] for name in ("b:beat", "b:g-1", "b:point", "c:g-1")]
    assert starts == pytest.approx(planned, abs=0.002)
    assert root.find("{*}gesture[@id='g_1']").get("strokeStart") == "s_1:w8"


@pytest.mark.parametrize("pace", [0.4, 0.6, 0.8, 1, 1.4])
def test_with_any_voice_no_stroke_is_dropped_collapsed_or_over_too_soon(root, entries, reader, pace):
    seconds, gestures = reader.clock([root], pace), root.findall("{*}gesture")
    for first, second in pairwise(gestures):
        assert seconds(first.get("strokeEnd")) < seconds(second.get("strokeStart"))
    for gesture in gestures:
        times = [seconds(gesture.get(point)) for point in ("start", "strokeStart", "strokeEnd", "relax", "end")]
        assert times == sorted(times)
        step = (times[2] - times[1]) / (len(entries[gesture.get("id")]) - 1)
        assert (0.01 if pace > 0.5 else 0) < step < 0.09 + 0.54 * math.log2(1.1)


def test_overlapping_gestures_of_different_hands_share_one_entry(bundle, entries):
    assert sides(entries["g_1_2"]) == ["LEFT", "RIGHT"]
    assert "wave becomes part of g_1_2" in bundle.problems[0].message


def test_pointing_and_beats_are_entries_that_decide_the_hand(entries):
    assert (sides(entries["point"]), sides(entries["beat"])) == (["LEFT"], ["LEFT", "RIGHT"])
    assert entries["point"].find(".//handShape").get("value") == "FORM_POINT1"
    assert set(gestuary.HAND_SHAPES) == set(HAND_SHAPES)


@pytest.mark.parametrize(("side", "outwards"), [("LEFT", 1), ("RIGHT", -1)])
def test_waypoints_put_camilles_fingertip_where_ours_is(entries, reader, side, outwards):
    exported, times = places(entries["g_1"], side), reader.events["b:g-1"].times
    clock = np.linspace(times["strokeStart"], times["strokeEnd"], len(exported))
    second, last = reader.joints(["index2", "index3"], side, clock).transpose(1, 0, 2)
    ours = last + 2.7 * (last - second) / np.linalg.norm(last - second, axis=1, keepdims=True)
    arm, turns = Character.camille().arms[side], entries["g_1"].findall(f"phase/hand[@side='{side}']/wristOrientation")
    wrists = arm.wrists_for(exported * 57.17 * [outwards, 1, 1] + [0, -30.19, 0])
    hers = wrists + Rotation.from_quat([[float(t.get(axis)) for axis in "xyzw"] for t in turns]).apply(arm.fingertip)
    assert hers * 52.26 / 57.17 == pytest.approx(ours, abs=0.8)


def test_positions_are_child_elements_that_expressivity_cannot_scale(entries):
    for position in entries["g_1"].iter("uniformPosition"):
        assert not position.attrib
        assert [axis.get("fixed") for axis in position] == ["true"] * 3


def test_no_step_is_small_enough_to_shake_the_chest(entries):
    for entry in entries.values():
        for side in sides(entry):
            centimetres = 57.2 * np.abs(np.diff(places(entry, side)[:, ::2], axis=0)).max(axis=1)
            assert np.all((centimetres == 0) | (centimetres > 1))


def exported_places(realizer, reader, plan):
    """The right wrist's waypoints in centimetres, through all the gestures."""
    library = reader.parse(export(realizer.realize(plan), "greta").files["plan.gestuary.xml"])
    return 57.2 * np.concatenate([places(entry, "RIGHT") for entry in library.findall("gesture[@category='gesture']")])


def test_the_step_from_one_gesture_to_the_next_does_not_shake_the_chest(realizer, reader, bml):
    grip = 'shape="FLAT" palm="IN" fingers="FORWARD"'
    first = bml.gesture('id="a" strokeStart="1"', bml.hand("-15,-20,35", side="RIGHT", grip=grip))
    second = bml.gesture('id="b" strokeStart="4"', bml.hand("-15.7,-20,35", side="RIGHT", grip=grip))
    steps = np.abs(np.diff(exported_places(realizer, reader, bml(first + second))[:, ::2], axis=0)).max(axis=1)
    assert np.all((steps == 0) | (steps > 1))


def test_the_wrist_does_not_jump_where_a_moulding_hand_begins_to_draw(realizer, reader, bml):
    hand = """<hand side="RIGHT" palm="DOWN" fingers="FORWARD">
        <stroke shape="FIST" points="-20,-20,32 -15,-20,32"/><stroke shape="POINT" points="-15,-20,46 -10,-20,46"/>
        </hand>"""
    wrists = exported_places(realizer, reader, bml(bml.gesture('id="a" strokeStart="1"', hand)))
    assert np.linalg.norm(np.diff(wrists, axis=0), axis=1).max() < 2.5


@pytest.mark.parametrize(("side", "inwards"), [("LEFT", -1), ("RIGHT", 1)])
def test_orientation_is_global_and_turns_a_hanging_hand(entries, side, inwards):
    element = entries["g_1"].find(f"phase/hand[@side='{side}']/wristOrientation")
    turn = Rotation.from_quat([float(element.get(axis)) for axis in "xyzw"])
    assert element.get("global") == "true"
    assert turn.apply([0, -1, 0])[2] > 0.9  # Fingers forward.
    assert turn.apply([inwards, 0, 0])[1] < -0.9  # Palm down.


def test_a_new_gestuary_has_the_rest_pose(bundle, reader):
    assert sides(reader.parse(bundle.files["talk.gestuary.xml"]).find("gesture[@category='rest'][@id='along']")) == [
        "LEFT",
        "RIGHT",
    ]


def test_a_users_gestuary_keeps_its_entries_and_a_second_export_adds_nothing(talk, reader, tmp_path):
    own = '<gestuary><!-- é --><gesture category="rest" id="along"/><gesture category="gesture" id="beat"/></gestuary>'
    path = tmp_path / "mine.xml"
    path.write_bytes(f'<?xml version="1.0" encoding="ISO-8859-1"?>\r\n{own}'.encode("latin-1"))
    merged = export(talk, "greta", gestuary=path).files["plan.gestuary.xml"]
    assert [entry.get("id") for entry in reader.parse(merged).iter("gesture")][:3] == [
        "along",
        "beat",
        "imaggen_plan_beat",
    ]
    assert "<!-- é -->" in merged
    path.write_text(merged, encoding="utf-8")
    assert export(talk, "greta", gestuary=path).files["plan.gestuary.xml"] == merged


@pytest.mark.parametrize(
    ("content", "message"), [("<gestuary>\n<a>", r"mine.xml:2: .*XML"), ("<bml/>", "root is <bml>")]
)
def test_a_bad_gestuary_is_refused(talk, tmp_path, content, message):
    (tmp_path / "mine.xml").write_text(content)
    with pytest.raises(InputError, match=message):
        export(talk, "greta", gestuary=tmp_path / "mine.xml")


def test_no_keyframe_can_fall_on_a_frame(root):
    assert round(float(root.find("{*}speech").get("start")) * 10_000) % 10


@pytest.mark.parametrize(
    ("speech", "language"),
    [("Le toit de la maison est rouge et très pointu.", "french"), ("The roof is red.", "english")],
)
def test_the_language_is_the_texts(realizer, bml, reader, speech, language):
    files = export(realizer.realize(bml(f'<speech id="s"><text>{speech}</text></speech>')), "greta").files
    assert reader.parse(files["plan.greta.xml"]).find("{*}speech").get("language") == language
