"""What other engines write, from the file to the timeline."""

import pytest

from realizer.lexicon import Lexicon
from realizer.schedule import imagined_timeline
from schemas import FacePart, format_plan, parse_plan, read_plan
from schemas.names import ASAP_NAMESPACE

SPEECH = '<speech id="s"><text>one two three four</text></speech>'


def lip_file(words='<sync id="T0" time="1"/>ma <sync id="T1" time="3"/>', more=""):
    return f"""<bml><speech id="sp1" start="0.0" ready="0.1" stroke="0.1" relax="0.2" end="0.2"><text>{words}</text>
      <description level="1" type="audio/x-wav"><file ref="Some_One.take2"/></description></speech>
      <lips id="m" viseme="BMP" articulation="0.9" start="1" ready="1" relax="2" end="2"/>
      <lips id="a" viseme="Aa" articulation="1.0" start="2" ready="2" relax="3" end="3"/>{more}</bml>"""


@pytest.mark.parametrize(
    ("behavior", "field", "meaning"),
    [
        ('gesture lexeme="greta_deictic_self"', "lexeme", "ME"),
        ('gesture lexeme="beat3"', "lexeme", "BEAT"),
        ('gesture lexeme="CONDUIT"', "lexeme", "OFFER"),
        ('gesture lexeme="Stop_Ges_L"', "mode", "LEFT_HAND"),
        ('head lexeme="TILT"', "lexeme", "TILT_LEFT"),
        ('gaze target="camera"', "target", "LISTENER"),
        ('gazeShift influence="" target="head_COUCH_USER"', "target", "LISTENER"),
        ('faceLexeme lexeme="questioning"', "lexeme", "RAISE_BROWS"),
        ('blinkemitter range="0.5"', "tag", "wait"),
    ],
)
def test_their_names_play_inside_the_standard_namespace(run, behavior, field, meaning):
    times = run(f'<{behavior} id="x"/>')
    assert (getattr(times.events["x"].behavior, field), times.problems) == (meaning, ())


def test_a_doubtful_name_is_reported_and_the_users_own_comes_first(run, bml):
    assert "plays as WAVE" in run('<gesture id="x" lexeme="SOUND_WAVE"/>').problem
    assert "is left out" in run('<gesture id="x" lexeme="NO_SUCH_THING"/>').problem
    assert "is left out" in run('<gaze id="x" target="l_hand_USER"/>').problem
    lexicon = Lexicon.from_files(targets={"camera": (90, 0, 90)})
    assert imagined_timeline(bml('<gaze id="x" target="camera"/>'), lexicon, 15, 60).events[0].target == (90, 0, 90)


def test_an_unknown_pose_costs_only_itself(run):
    times = run('<postureShift id="p"><stance type="SITTING"/><pose part="WHOLEBODY" lexeme="DEFAULT"/></postureShift>')
    assert (times.events["p"].behavior.stance, times.events["p"].behavior.poses) == ("SITTING", ())
    assert "a part of p is left out: unknown pose DEFAULT" in times.problem


def test_an_unreadable_behaviour_keeps_its_time_and_fails_a_required_block(run):
    assert run('<gesture id="g" start="2"/><head id="h" lexeme="NOD" start="g:start"/>')["h:start"] == 2
    assert not run(f'{SPEECH}<required><gesture id="g"/></required>').events


@pytest.mark.parametrize(("attribute", "point"), [("appendAfter", "end"), ("chunkAfter", "relax")])
def test_a_block_waits_for_those_that_it_names(run, bml, attribute, point):
    text = bml.block('<gaze id="z" target="LEFT" end="5"/>') + bml.block('<wait id="w" duration="9"/>', 'id="other"')
    text += bml.block(SPEECH, f'id="c" xmlns:a="{ASAP_NAMESPACE}" a:{attribute}="gone, b"')
    times = run(text)
    assert (times["c:s:start"], times.problems) == (times[f"z:{point}"], ())
    assert parse_plan(format_plan(bml(text))) == bml(text)


def test_marks_part_words_and_may_carry_their_speechs_name(run):
    words = 'We<mark name="s1:m1"/>open<mark name="m2"/>at<mark name="m3"/>noon.'
    times = run(f'<bml id="b"><speech id="s1">{words}</speech><head id="h" type="NOD" start="s1:m1"/></bml>')
    assert (times.events["s1"].behavior.text, times["h:start"]) == ("We open at noon.", 0.5)


def test_lips_follow_the_voice_that_reads_their_words(run):
    times = run(lip_file())
    assert times.events["bml1:m"].behavior.expression == (FacePart(lexeme="VISEME_PP", amount=0.9),)
    # The word took two seconds in the recording, and takes half a second now.
    assert [times[f"bml1:{point}"] for point in ("m:attackPeak", "m:relax", "a:relax")] == [0.01, 0.24, 0.49]


def test_lips_play_with_no_words_and_no_sound(run):
    blink = '<curves><curve name="Blink">0 0 0 0 1 0 0 0 1.1 0.8 0 0 1.3 0 0 0 2 0 0 0</curve></curves>'
    times = run(lip_file("", blink))
    assert (times["bml1:m:attackPeak"], times["bml1:a:relax"]) == (1.04, 2.96)
    (face,) = [event for event in times.timeline.events if event.behavior.tag == "faceFacs"]
    assert (face.behavior.au, face.behavior.amount, list(face.times.values())) == (45, 0.8, [1, 1.1, 1.1, 1.3])


def test_an_asset_beside_the_file_is_the_recording(tmp_path):
    (tmp_path / "Some_One.take2.wav").touch()
    (tmp_path / "line.bml").write_text(lip_file())
    plan = read_plan(tmp_path / "line.bml")
    assert (plan.blocks[0].behaviors[0].audio, plan.problems) == ("Some_One.take2.wav", ())


def test_the_virtual_human_toolkits_behaviours(run):
    times = run("""<bml id="b"><speech id="line" ref="line"><mark name="T0"/>one <mark name="T1"/>two</speech>
      <gaze id="z" participant="Kevin" target="user" start="sp1:T1" joint-range="CHEST HEAD EYES"/>
      <face id="f" type="facs" au="2" amount="0.3" stroke="line:T1"/><event message="hi" stroke="line:T0"/></bml>""")
    assert (times["z:start"], times.events["z"].behavior.influence) == (times["line:T1"], "SHOULDER")
    assert (times["f:attackPeak"], times.events["f"].behavior.au, times.problems) == (times["line:T1"], 2, ())


def test_gretas_leans_rest_poses_and_head_directions(run):
    times = run("""<bml id="b"><greta:torso xmlns:greta="VIBNameSpace" id="t" lexeme="BodyRecline" start="1" end="2"/>
      <gesture id="r" lexeme="ArmsCrossed" start="3" end="4.5"><description type="gretabml"/></gesture>
      <head id="h" lexeme="Down_Left" start="1" end="3"/></bml>""")
    lean, rest, look = (times.events[id].behavior for id in "trh")
    assert (lean.poses, rest.poses) == ((("WHOLEBODY", "LEANING_BACKWARD"),), (("ARMS", "ARMS_CROSSED"),))
    assert (look.tag, look.offset_direction, look.offset_angle) == ("gaze", "DOWNLEFT", 12)
    assert (times["t:end"], times["r:start"], times["h:end"], times.problems) == (2, 3, 3, ())


def test_a_part_of_a_face_may_have_their_name_too(run):
    times = run('<bml id="b"><face id="f"><lexeme lexeme="politeness"/><facs au="1"/></face></bml>')
    assert (times.events["f"].behavior.parts, times.problems) == ((FacePart(lexeme="SMILE"), FacePart(au=1)), ())
