"""Hashes, the picture on show, pauses and the face."""

from pathlib import Path

import pytest
from lxml import etree

import schemas
from schemas import FacePart, Mark, Pause, Screen, format_plan, parse_plan

HASH = "ab" * 32
EVERYTHING = f"""<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" xmlns:form="urn:imaggen-bml:form:1" id="b">
<speech id="s" form:picture="a.png" form:pictureSha256="{HASH}" form:screen="40,40,10 140,-20,50">
  <text>One <break time="250ms"/> <sync id="pause1"/>two <sync id="m" form:pause="1"/>three.<break/></text>
  <description priority="1" type="audio/x-wav"><file ref="a.wav" sha256="{HASH.upper()}"/></description>
</speech>
<faceFacs id="f1" au="12" side="left"/>
<face id="f2" amount="0.8"><lexeme lexeme="open_lips"/><facs au="26" amount="0.5"/></face>
<faceShift id="f3"><lexeme lexeme="OPEN_LIPS"/></faceShift>
</bml>"""


def test_the_additions_are_read():
    plan = parse_plan(EVERYTHING)
    speech, facs, face, shift = plan.blocks[0].behaviors
    assert not plan.problems
    assert (speech.picture, speech.picture_sha256, speech.audio_sha256) == ("a.png", HASH, HASH)
    assert speech.screen == Screen((40, 40, 10), (140, -20, 50))
    assert speech.screen.place_of(0.5, 0.25) == (90, 25, 30)
    assert speech.text == "One two three."
    assert speech.pauses == (Pause(4, 0.25), Pause(8, 1), Pause(14, 0.4))
    assert speech.marks == (Mark("pause1", 4), Mark("m", 8))
    assert facs.expression == (FacePart(au=12, side="LEFT", amount=0.5),)
    assert face.expression == (FacePart(lexeme="OPEN_LIPS", amount=0.8), FacePart(au=26, amount=0.4))
    assert shift.expression == (FacePart(lexeme="OPEN_LIPS", amount=0.5),)


def test_the_additions_are_written_as_valid_bml_that_reads_back_the_same():
    plan = parse_plan(EVERYTHING)
    text = format_plan(plan)
    etree.XMLSchema(file=Path(schemas.__file__).parent / "xsd/bml.xsd").assertValid(etree.fromstring(text))
    assert parse_plan(text) == plan


@pytest.mark.parametrize(
    "speech",
    [
        'Wait for it <break time="2s"/> here it comes.',
        'Wait for it<break time="1.5s"/><break time="500ms"/>here it comes.',
        """<text>Wait for it here it comes.</text><description priority="2" type="application/ssml+xml">
        <speak xmlns="http://www.w3.org/2001/10/synthesis"><prosody rate="slow">Now wait for it,</prosody>
        <break time="2s"/> here it comes!</speak></description>""",
    ],
)
def test_an_ssml_break_is_a_pause(speech):
    plan = parse_plan(f'<act><bml><speech id="s">{speech}</speech></bml></act>')
    (read,) = plan.blocks[0].behaviors
    assert (read.text, read.pauses, plan.problems) == ("Wait for it here it comes.", (Pause(12, 2),), ())
