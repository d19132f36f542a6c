"""XML that the exporters have in common."""

import re
from collections.abc import Iterable

from lxml import etree

from realizer.export.score import Act, Score
from schemas import Speech
from schemas.sync import format_number

Element = etree._Element


def child(parent: Element, tag: str, /, **attributes: str | float) -> Element:
    """A new last child, in its parent's namespace unless the tag names one."""
    name = tag if tag.startswith("{") else etree.QName(etree.QName(parent).namespace, tag)
    texts = {key: value if isinstance(value, str) else number(value) for key, value in attributes.items()}
    return etree.SubElement(parent, name, texts)


def number(value: float) -> str:
    return format_number(round(value, 4))


def add_words(parent: Element, score: Score, speech: str, acts: Iterable[Act], tag: str, attribute: str) -> None:
    """Fill the parent with a speech's text, and a mark before each word that one of the acts is tied to."""
    behavior = score.speeches[speech].behavior
    assert isinstance(behavior, Speech)
    text = re.sub(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", behavior.text)
    anchors = {anchor for act in acts for anchor in (act.anchor, act.tail) if anchor.speech == speech}
    marks = sorted((anchor.offset, anchor.point or "") for anchor in anchors if anchor.offset is not None)
    cuts = [*(offset for offset, _ in marks), len(text)]
    parent.text = text[: cuts[0]]
    for (start, name), end in zip(marks, cuts[1:], strict=True):
        child(parent, tag, **{attribute: name}).tail = text[start:end]


def document(root: Element) -> str:
    """Indented, except where there is text."""
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, encoding="unicode", pretty_print=True)
