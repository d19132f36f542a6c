from dataclasses import replace

from lxml import etree

from realizer.output.feedback import format_feedback
from schemas import Problem, WarningType

BML = {"b": "http://www.bml-initiative.org/bml/bml-1.0"}


def test_a_prediction_gives_every_sync_point_from_the_blocks_start(perform, tmp_path):
    performance = perform()
    timeline = replace(performance.timeline, blocks={"b1": (0.25, 1.6)})
    (tmp_path / "feedback.xml").write_bytes(format_feedback(replace(performance, timeline=timeline)).encode())
    (prediction,) = etree.parse(tmp_path / "feedback.xml").findall("b:predictionFeedback", BML)
    block, speech, gesture = prediction
    assert dict(block.attrib) == {"id": "b1", "globalStart": "0.25", "globalEnd": "1.6"}
    assert dict(speech.attrib) == {"id": "b1:s1", "start": "0.25", "end": "1.2"}
    assert dict(speech.find("b:text/b:sync", BML).attrib) == {"id": "m", "ref": "1"}
    assert "".join(speech[0].itertext()) == "A box, like this."
    assert [gesture.get(name) for name in ("id", "lexeme", "strokeStart", "end")] == ["b1:g1", "TRACE", "0.25", "1.35"]


def test_a_warning_keeps_its_message_as_text(perform):
    problem = Problem(WarningType.NO_SUCH_TARGET, "no target <a> & ]]>", "b1:p1", "pl\x01n\udcff.xml", 7)
    root = etree.fromstring(format_feedback(replace(perform(), problems=(problem,))))
    (warning,) = root.findall("b:warningFeedback", BML)
    assert dict(warning.attrib) == {"id": "b1:p1", "type": "NO_SUCH_TARGET"}
    assert warning.text == "pl n .xml:7: no target <a> & ]]>"
