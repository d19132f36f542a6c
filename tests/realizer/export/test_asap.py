"""ASAP refuses a whole block for any of the faults tested here."""

import numpy as np
import pytest

from realizer.export import asap, export
from schemas import parse_plan
from schemas.form import HAND_SHAPES
from schemas.names import BML_NAMESPACE

pytestmark = pytest.mark.model


@pytest.fixture(scope="module")
def bundle(talk):
    return export(talk, "asap", "talk")


@pytest.fixture(scope="module")
def root(bundle, reader):
    return reader.parse(bundle.files["talk.asap.xml"])


def vectors(root, gesture, slot, scope):
    element = root.find(f"*[@id='{gesture}']//*[@slot='{slot}'][@scope='{scope}']")
    texts = [value.get("name") for value in element.iter("{*}value")] or [element.get("value")]
    return np.array([text.split() for text in texts], dtype=float)


def test_the_block_is_plain_bml_with_nothing_extra_on_its_root(root):
    assert (root.tag, dict(root.attrib)) == (f"{{{BML_NAMESPACE}}}bml", {"id": "talk"})
    assert {element.tag for element in root} == {
        f"{{{BML_NAMESPACE}}}{tag}" for tag in ("speech", "gesture", "head", "gaze")
    }
    assert len({element.get("id") for element in root}) == len(root)


def test_a_gesture_has_one_description_with_one_child_and_a_core_fallback(bundle, root):
    for gesture in root.findall("{*}gesture"):
        ((murml,),) = gesture
        assert (gesture[0].get("type"), murml.tag) == ("murmlgesture", f"{{{asap.MURML_NAMESPACE}}}murmlgesture")
    fallbacks = [(b.lexeme, b.mode) for b in parse_plan(bundle.files["talk.asap.xml"]).blocks[0].behaviors[2:-2]]
    assert fallbacks == [("BEAT", f"{mode}") for mode in 2 * ["BOTH_HANDS"] + ["LEFT_HAND", "RIGHT_HAND", "LEFT_HAND"]]


def test_references_resolve_without_hyphens_and_the_first_speech_may_be_delayed(root, reader):
    seconds = reader.clock([root])
    for gesture, name in zip(
        root.findall("{*}gesture"), ("b:beat", "b:g-1", "b:point", "c:g-1", "c:wave"), strict=True
    ):
        for point in ("strokeStart", "strokeEnd"):
            assert seconds(gesture.get(point)) == pytest.approx(reader.events[name].times[point], abs=0.002)
    assert root[0].get("start") is None


def test_every_value_has_a_type_and_no_segment_is_empty(root):
    assert all(value.get("type") for value in root.iter("{*}value"))
    for dynamic in root.iterfind(".//{*}dynamic[@slot='HandLocation']"):
        kinds = [[value.get("type") for value in segment] for segment in dynamic]
        assert kinds == [["start", "end"]] + [["end"]] * (len(kinds) - 1)
        points = np.array([value.get("name").split() for value in dynamic.iter("{*}value")], dtype=float)
        assert np.linalg.norm(np.diff(points, axis=0), axis=1).min() > 0.003


@pytest.mark.parametrize(
    ("gesture", "event", "side"), [("g_1", "b:g-1", "LEFT"), ("g_1_2", "c:g-1", "RIGHT"), ("point", "b:point", "LEFT")]
)
def test_the_path_is_our_wrist_in_metres_from_the_root(root, reader, talk, gesture, event, side):
    corners, times = vectors(root, gesture, "HandLocation", f"{side.lower()}_arm"), reader.events[event].times
    rest = talk.figure.skeleton.rest
    wrist = reader.joints(["wrist"], side, np.linspace(times["strokeStart"], times["strokeEnd"], 50))[:, 0] / 100
    wrist += (rest[16] + rest[17]) / 2 - rest[0]
    along = np.linspace(0, len(corners) - 1, 2000)
    line = np.stack([np.interp(along, np.arange(len(corners)), axis) for axis in corners.T], axis=1)
    assert np.linalg.norm(wrist[:, None] - line, axis=2).min(axis=1).max() < 0.012
    assert len(corners) < 20


def test_a_path_that_doubles_back_keeps_its_turns():
    there_and_back = np.interp(np.arange(31), [0, 10, 20, 30], [0, 0.3, 0.1, 0.4])[:, None, None] * np.ones(3)
    assert asap._corners(there_and_back) == [0, 10, 20, 30]


@pytest.mark.parametrize("scope", ["left_arm", "right_arm"])
def test_both_hands_have_their_fingers_palm_and_shape(bundle, root, scope):
    fingers, palm = (vectors(root, "g_1", slot, scope) for slot in ("ExtFingerOrientation", "PalmOrientation"))
    assert fingers.shape == palm.shape
    assert fingers[:, 2].min() > 0.9
    assert palm[:, 1].max() < -0.9
    assert root.find(f"*[@id='g_1']//*[@slot='HandShape'][@scope='{scope}']").get("value") == "BSifinger"
    assert "BSifinger" in bundle.steps[0]
    assert set(asap.HAND_SHAPES) == set(HAND_SHAPES)
