"""XML that the exporters have in common."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from lxml import etree

from realizer.export.holds import Look
from realizer.export.score import Score, Tied
from schemas import InputError, Pause
from schemas.sync import format_number

Element = etree._Element

MAX_BYTES = 100_000_000
"""Of an engine's own file."""
_DIAGONAL_SHARE = 0.4
"""A direction is a diagonal if its lesser part is at least this share of its greater."""


def child(parent: Element, tag: str, /, **attributes: str | float) -> Element:
    """A new last child, in its parent's namespace unless the tag names one."""
    name = tag if tag.startswith("{") else etree.QName(etree.QName(parent).namespace, tag)
    texts = {key: value if isinstance(value, str) else number(value) for key, value in attributes.items()}
    return etree.SubElement(parent, name, texts)


def number(value: float) -> str:
    return format_number(round(value, 4))


def offset_direction(look: Look) -> str:
    """The nearest of BML's eight."""
    least = _DIAGONAL_SHARE * max(abs(look.left), abs(look.up))
    upright = "UP" if look.up > least else "DOWN" if look.up < -least else ""
    return upright + ("LEFT" if look.left > least else "RIGHT" if look.left < -least else "")


def add_break(parent: Element, pause: Pause) -> Element:
    """SSML's."""
    return child(parent, "break", time=f"{round(1000 * pause.seconds)}ms")


class Words:
    """The speeches' texts, with a mark before each word that something is tied to."""

    def __init__(self, score: Score, tied: Iterable[Tied]) -> None:
        self._score = score
        self._marks: dict[str | None, dict[int, str]] = defaultdict(dict)
        for anchor in (anchor for one in tied for anchor in (one.anchor, one.tail)):
            if anchor.offset is not None and anchor.point:
                self._marks[anchor.speech][anchor.offset] = anchor.point

    def fill(
        self,
        parent: Element,
        speech: str,
        tag: str,
        attribute: str,
        add_pause: Callable[[Element, Pause], Element] | None = None,
    ) -> None:
        """`tag` and `attribute` are the engine's for a mark and its name."""
        behavior = self._score.speech(speech)
        text = re.sub(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", behavior.text)
        pauses: Sequence[Pause] = () if behavior.audio else behavior.pauses
        places = [(pause.offset, pause) for pause in pauses] if add_pause else []
        inserts = sorted([*places, *self._marks[speech].items()], key=lambda insert: insert[0])
        cuts = [*(offset for offset, _ in inserts), len(text)]
        parent.text = text[: cuts[0]]
        for (start, insert), end in zip(inserts, cuts[1:], strict=True):
            if isinstance(insert, str):
                child(parent, tag, **{attribute: insert}).tail = text[start:end]
            elif add_pause and isinstance(insert, Pause):
                add_pause(parent, insert).tail = text[start:end]


def document(root: Element) -> str:
    """Indented, except where there is text."""
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, encoding="unicode", pretty_print=True)


def read_xml(path: Path, kind: str) -> Element:
    """One of Greta's files, whose root is named `kind`."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise InputError(f"a {kind} may have {MAX_BYTES // 10**6} MB at most", path)
        root = etree.fromstring(data, etree.XMLParser(remove_blank_text=True, resolve_entities="internal"))
    except OSError as error:
        raise InputError(f"cannot read the {kind}: {error.strerror}", path) from error
    except etree.XMLSyntaxError as error:
        raise InputError(f"this is not well-formed XML: {error.msg}", path, error.lineno) from error
    if etree.QName(root).localname.lower() != kind:
        raise InputError(f"this is not a Greta {kind}: its root is <{etree.QName(root).localname}>", path)
    return root
