import pytest

from schemas import parse_plan

STANDARD = """
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="bml1">
  <speech id="s" start="0"><text>Look at <sync id="w"/>me now.</text></speech>
  <gesture id="g" lexeme="ME" mode="LEFT_HAND" strokeStart="s:w"/>
  <head id="head1" lexeme="NOD" repetition="2" start="g:strokeEnd" end="s:end"/>
  <gaze id="z" target="LISTENER" start="0" offsetAngle="10" offsetDirection="UP"/>
</bml>"""
GRETA = """<?xml version="1.0" encoding="ISO-8859-1"?>
<bml xmlns="http://www.mindmakers.org/projects/BML" composition="blend" social_attitude="neutral">
  <speech xmlns="" id="s" start="0.0" language="english" voice="marytts" text="">
    <description level="1" type="gretabml"><reference>some/file.pho</reference></description>
    Look at <tm id="w" time="0.4"/> me now. <pitchaccent id="a" start="s:w"/>
  </speech>
  <gesture id="g" lexeme="Self_Ges_L" strokeStart="s:w"/>
  <head lexeme="nod_big" repetition="2" start="g:stroke-end" end="s:end"/>
  <gaze id="z" target="user" start="-0.4" offsetAngle="10" offsetDirection="UP"/>
</bml>"""
SMARTBODY = """\ufeff<act><participant id="someone" role="actor"/><bml>
  <speech id="s" start="0" type="application/ssml+xml">Look<break strength="none"/>at <mark name="w"/>me now.</speech>
  <sbm:animation id="g" name="Standing_LArm_GestureMe" stroke_start="s:w"/>
  <head type="nod" repeats="2" priority="5" start="g:stroke_end" end="s:relax"/>
  <gaze id="z" target="camera" start="0" angle="10" direction="UP"/>
</bml></act>"""


@pytest.mark.parametrize("document", [GRETA, SMARTBODY])
def test_a_foreign_document_is_the_same_plan(document):
    plan = parse_plan(document.encode())
    assert plan == parse_plan(STANDARD)
    assert not plan.problems


def test_draft_gestures():
    plan = parse_plan('<bml><gesture type="BEAT" hand="BOTH"/><gesture type="POINT" target="door"/></bml>')
    beat, pointing = plan.blocks[0].behaviors
    assert (beat.lexeme, beat.mode, pointing.tag, pointing.target) == ("BEAT", "BOTH_HANDS", "pointing", "door")


def test_lexemes_of_standard_plans_are_not_guessed_at(bml):
    assert bml('<gesture id="g" lexeme="ME_TOO"/>').blocks[0].behaviors[0].lexeme == "ME_TOO"
