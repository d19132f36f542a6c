"""BML feedback: when everything plays, and what does not."""

from lxml import etree

from realizer.performance import Performance
from realizer.schedule.timeline import Event
from schemas.names import BML_NAMESPACE
from schemas.plan import Speech
from schemas.sync import format_number
from schemas.writer import behavior_element

_TAG = f"{{{BML_NAMESPACE}}}"


def format_feedback(performance: Performance) -> str:
    """A prediction for each block that plays, then the warnings. A behaviour's times count from its block's start."""
    timeline = performance.timeline
    characters = {block.id: block.character for block in performance.plan.blocks}
    root = etree.Element(_TAG + "feedback", nsmap={None: BML_NAMESPACE})
    predictions = {}
    for block, (start, end) in timeline.blocks.items():
        predictions[block] = _add(root, "predictionFeedback", characterId=characters.get(block))
        _add(predictions[block], "bml", id=block, globalStart=_seconds(start), globalEnd=_seconds(end))
    for event in timeline.events:
        predictions[event.block].append(_predicted(event, timeline.blocks[event.block][0]))
    for problem in performance.problems:
        character = characters.get(problem.id.partition(":")[0])
        warning = _add(root, "warningFeedback", id=problem.id, type=problem.type.value, characterId=character)
        # A file's name may hold characters that XML cannot.
        warning.text = "".join(c if c.isprintable() else " " for c in str(problem))
    _indent(root)
    return etree.tostring(root, encoding="unicode") + "\n"


def _predicted(event: Event, block_start: float) -> etree._Element:
    element = behavior_element(event.behavior)
    element.set("id", event.id)
    times = {point: _seconds(time - block_start) for point, time in event.times.items()}
    element.attrib.update({point: times[point] for point in event.behavior.points if point in times})
    if isinstance(event.behavior, Speech):
        for mark in element.iter(_TAG + "sync"):
            if (name := mark.get("id")) in times:
                mark.set("ref", times[name])
    return element


def _add(parent: etree._Element, tag: str, **attributes: str | None) -> etree._Element:
    return etree.SubElement(parent, _TAG + tag, {name: text for name, text in attributes.items() if text is not None})


def _seconds(time: float) -> str:
    return format_number(round(time, 4))


def _indent(root: etree._Element) -> None:
    """Leave speech as it is: there, white space parts words."""
    texts = [(e, e.text, [mark.tail for mark in e]) for e in root.iter(_TAG + "text")]
    etree.indent(root)
    for element, text, tails in texts:
        element.text = text
        for mark, tail in zip(element, tails, strict=True):
            mark.tail = tail
