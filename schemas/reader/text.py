"""A speech's words and marks."""

import re

from bml_support.errors import WarningType
from schemas.limits import MAX_TEXT_CHARACTERS
from schemas.plan import Mark
from schemas.reader.attributes import Attributes, Log
from schemas.reader.source import Element, name_of
from schemas.sync import SPAN_POINTS

_SEPARATORS = ("break", "br", "s", "p")


def read_text(element: Element, log: Log) -> tuple[str, tuple[Mark, ...]]:
    """The text with single spaces, which is the same however a formatter has broken its lines."""
    pieces, syncs = [""], []

    def gather(parent: Element) -> None:
        pieces[-1] += parent.text or ""
        for child in parent:
            if name_of(child) == "sync":
                syncs.append(child)
                pieces.append("")
            elif isinstance(child.tag, str):
                if child.attrib or name_of(child) not in _SEPARATORS:
                    message = f"<{name_of(child)}> inside <text> is ignored; only words and <sync> marks go there"
                    log.warn(WarningType.CUSTOM_BEHAVIOUR_NOT_SUPPORTED, child, message)
                pieces[-1] += " " if name_of(child) in _SEPARATORS or not child.text else ""
            if isinstance(child.tag, str):
                gather(child)
            pieces[-1] += child.tail or ""

    gather(element)
    text, spaced, offsets = "", False, []
    for piece in pieces:
        offsets.append(len(text))
        words = " ".join(piece.split())
        spaced = spaced or piece[:1].isspace()
        if words:
            closes = re.match(r"[.,;:!?)…]+(?!\w)", words)
            text += (" " if text and spaced and not closes else "") + words
            spaced = piece[-1].isspace()
    if len(text) > MAX_TEXT_CHARACTERS:
        log.fail(element, f"a speech may have at most {MAX_TEXT_CHARACTERS} characters; split it")

    marks: dict[str, Mark] = {}
    for sync, offset in zip(syncs, offsets[1:], strict=True):
        with Attributes(sync, log) as attributes:
            name = attributes.need("id", str)
        if name in marks or name in SPAN_POINTS:
            log.warn(
                WarningType.INEXACT, sync, f"duplicate id: this speech already has {name}, so this mark is ignored"
            )
        elif name:
            marks[name] = Mark(name, offset + text.startswith(" ", offset))
    return text, tuple(marks.values())
