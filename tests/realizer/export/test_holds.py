"""Gaze, face, postures, pauses and recordings in each engine's terms."""

import io
import wave

import numpy as np
import pytest
from lxml import etree

from bml_support.audio import write_wav
from realizer.export import export, holds
from schemas import Block, FacePart, Plan, Speech, parse_plan

pytestmark = pytest.mark.model

BODY = """
    <speech id="s" start="0"><text>Look there, <break time="0.5s"/> please.</text></speech>
    <gazeShift id="shift" target="LEFT" start="1" end="1.5"/>
    <gaze id="glance" target="LISTENER" offsetDirection="DOWN" offsetAngle="15" influence="EYES"
          start="2" ready="2.2" relax="3" end="3.2"/>
    <gazeShift id="back" target="LISTENER" start="4" end="4.5"/>
    <faceLexeme id="brow" lexeme="RAISE_LEFT_BROW" amount="0.8" start="1" end="2"/>
    <faceLexeme id="lips" lexeme="VISEME_PP" start="1" end="2"/>
    <posture id="sit" start="0" end="5">
      <stance type="SITTING"/><pose part="ARMS" lexeme="ARMS_CROSSED"/><pose part="WHOLEBODY" lexeme="LEANING_FORWARD"/>
    </posture>"""


@pytest.fixture(scope="module")
def performance(realizer, bml):
    return realizer.realize(bml(BODY))


@pytest.fixture(scope="module")
def recorded(realizer):
    """Only its plan says that it is a recording, which saves aligning one."""
    performance = realizer.realize(Plan((Block("b", (Speech(id="s", text="My map."),)),)))
    object.__setattr__(performance.timeline.events[0].behavior, "audio", "take.wav")
    return performance


def losses(bundle):
    return {problem.message for problem in bundle.problems} - {"visemes are left to the engine's own lip sync: lips"}


def test_a_passing_gaze_interrupts_a_shift_and_the_listener_is_rest(performance):
    spans = holds.looks(performance.timeline)
    assert [(span.event.behavior.id, *span.times.values()) for span in spans] == [
        ("shift", 1, 1.5, 2, 2.2),
        ("glance", 2, 2.2, 3, 3.2),
        ("shift", 3, 3.2, 4, 4.5),
    ]
    assert spans[0].value.left == pytest.approx(np.degrees(np.arctan2(170, 112)))
    assert spans[1].value == (0, -15, "EYES")


def test_a_lexeme_becomes_action_units_with_their_sides(performance):
    assert [span.value for span in holds.expressions(performance.timeline)] == [
        (FacePart(au=2, side="LEFT", amount=0.8),)
    ]


def test_greta(performance, tmp_path):
    own = tmp_path / "own.xml"
    own.write_text(
        '<gestuary><gesture category="rest" id="Along"/><gesture category="rest" id="ArmsCrossed"/></gestuary>'
    )
    bundle = export(performance, "greta", gestuary=own)
    root = etree.fromstring(bundle.files["plan.greta.xml"].encode())
    assert [e.get("target") for e in root.iter("{*}headDirectionShift")] == ["Leftward", "Neutral"] * 2
    assert dict(root.find("{*}face[@id='glance']")[0].attrib) == {"au": "64", "side": "BOTH", "amount": "0.5"}
    assert [e.findtext(".//{*}reference") for e in root.iter("{*}gesture")] == ["rest=ArmsCrossed", "rest=Along"]
    assert [e.get("lexeme") for e in root.iter("{*}torso")] == ["BodyLean"] * 2
    assert root.find(".//{*}boundary").get("duration") == "500"
    assert losses(bundle) == {"Greta has no stance SITTING: sit"}
    assert any("--character" in loss for loss in losses(export(performance, "greta")))


def test_smartbody(performance, smartbody):
    bundle = export(performance, "smartbody")
    root = etree.fromstring(bundle.files["plan.smartbody.1.xml"].encode())
    engine = smartbody(bundle.files["imaggen_plan.py"] + "\nimaggen_plan.play('Brad')")
    places = [engine.pawns[gaze.get("target")].setPosition.call_args.args[0] for gaze in root.iter("gaze")]
    assert places[0][2] < -1.5  # Facing +x, the character has -z on its left.
    assert places[-1] == pytest.approx((2, 1.8, 0))
    assert [(face.get("type"), face.get("au"), face.get("side")) for face in root.iter("face")] == [
        ("facs", "2", "LEFT")
    ]
    assert [animation.get("name") for animation in root.iter("animation")] == ["imaggen_plan_sit"]
    assert "l_elbow Quat" in bundle.files["imaggen_plan_sit.skm"]
    assert root.find(".//break").get("time") == "500ms"
    assert losses(bundle) == {"SITTING needs an idle posture of the character's own: sit"}


def test_asap(performance):
    bundle = export(performance, "asap")
    plan = parse_plan(bundle.files["plan.asap.xml"])
    speech, *others = plan.blocks[0].behaviors
    assert (speech.pauses, plan.problems) == (performance.plan.blocks[0].behaviors[0].pauses, ())
    assert [b.tag for b in others] == ["gaze"] * 3 + ["faceFacs"] + ["postureShift"] * 2
    assert [(b.offset_direction, b.influence) for b in others[:2]] == [("LEFT", "NECK"), ("DOWN", "EYES")]
    assert [b.stance for b in others[-2:]] == ["SITTING", "STANDING"]
    assert len(losses(bundle)) == 2


def test_a_shrugs_shoulders_and_a_missing_action_unit_are_named(realizer, bml):
    face = '<face id="f"><facs au="9"/><facs au="42" amount="1"/></face>'
    performance = realizer.realize(bml(f'<gesture id="g" lexeme="SHRUG"/>{face}'))
    shoulders = "the hands move, but the lift of the shoulders is not exported: g"
    greta, smartbody = export(performance, "greta"), export(performance, "smartbody")
    assert losses(greta) == {shoulders, "Greta's faces have no action unit 9 (wrinkled nose): f"}
    units = etree.fromstring(greta.files["plan.greta.xml"].encode()).iter("{*}facs")
    assert [(unit.get("au"), unit.get("amount")) for unit in units] == [("43", "0.7")]
    assert losses(export(performance, "asap")) == {shoulders}
    assert not losses(smartbody)
    assert "See that its face defines the action units 9, 42." in smartbody.steps


def test_smartbody_plays_a_recording_with_its_lips_and_gets_its_own_voice_back(recorded, smartbody, tmp_path):
    bundle = export(recorded, "smartbody")
    bundle.save(tmp_path)
    utterance, expected = recorded.timeline.events[0].utterance, io.BytesIO()
    write_wav(expected, utterance.samples, utterance.rate)
    assert (tmp_path / "imaggen_plan_s.wav").read_bytes() == expected.getvalue()
    assert etree.parse(tmp_path / "plan.smartbody.1.xml").find("bml/speech").get("ref") == "imaggen_plan_s"
    lips = etree.parse(tmp_path / "imaggen_plan_s.bml").xpath("//lips/@viseme")
    assert lips.count("BMP") == 3
    engine = smartbody(bundle.files["imaggen_plan.py"] + "\nimaggen_plan.play('Brad')\nimaggen_plan.restore_voice()")
    own = engine.character.getAttribute().getValue()
    settings = [call.args for call in engine.character.setStringAttribute.call_args_list]
    assert settings == [("voice", "audiofile"), ("voiceCode", str(tmp_path)), ("voice", own), ("voiceCode", own)]


def test_asap_plays_a_recording_and_greta_says_that_it_cannot(recorded):
    bundle = export(recorded, "asap")
    sound, *jaws = etree.fromstring(bundle.files["plan.asap.xml"].encode())
    with wave.open(io.BytesIO(bundle.sounds[sound.get("fileName")])) as file:
        assert file.getnframes() == len(recorded.timeline.events[0].utterance.samples)
    assert {jaw.get("au") for jaw in jaws} == {"26"}
    assert "plays no recordings" in export(recorded, "greta").problems[0].message
