"""Bytes to `<bml>` elements."""

import re
from pathlib import Path

from lxml import etree

from bml_support.errors import InputError
from bml_support.text import decode_text
from schemas.limits import MAX_PLAN_BYTES

Element = etree._Element

_Error = etree.ErrorTypes
_TOLERATED = (_Error.NS_ERR_UNDEFINED_NAMESPACE, _Error.WAR_NS_URI)  # SmartBody leaves `sbm:` unbound.
_DECLARATIONS = re.compile(r"<\?xml\s[^>]*>|\ufeff")
"""They have done their work once the text is decoded, and a saved stream has several."""
_AMPERSAND = "write & as &amp;, and any other character as itself"
_ADVICE = {
    _Error.ERR_DOCUMENT_EMPTY: "a plan starts with <bml>, and bml-plan --script makes one from a text",
    _Error.ERR_NAME_REQUIRED: "in text, write & as &amp; and < as &lt;",
    _Error.ERR_ENTITYREF_SEMICOL_MISSING: _AMPERSAND,
    _Error.ERR_UNDECLARED_ENTITY: _AMPERSAND,
    _Error.ERR_ATTRIBUTE_NOT_STARTED: 'put the value in straight quotes (")',
    _Error.ERR_INVALID_ENCODING: "save the file as UTF-8",
}


def name_of(element: Element) -> str:
    """The tag without its namespace or prefix."""
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def namespace_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[0].lstrip("{")


def children(element: Element, name: str | None = None) -> list[Element]:
    return [child for child in element.iterchildren(etree.Element) if name in (None, name_of(child))]


def find_blocks(text: str, file: Path | None) -> list[Element]:
    """The blocks of one document, or of several that follow each other as in a saved stream."""
    text = _DECLARATIONS.sub(lambda match: "\n" * match[0].count("\n"), text)
    if not text.strip():
        raise InputError("the plan is empty", file)
    root, error = _parse(text)
    if error is not None and error.type == _Error.ERR_DOCUMENT_END:
        root, error = _parse(f"<stream>{text}</stream>")
    if error is not None:
        advice = f"; {_ADVICE[error.type]}" if error.type in _ADVICE else ""
        raise InputError(f"broken XML: {error.message.strip()}{advice}", file, error.line or None)
    _renumber(root)
    if name_of(root) in ("fml", "fml-apml"):
        raise InputError(
            "this is FML, which states intentions, not BML; have a behaviour planner such as Greta's turn it into BML",
            file,
            root.sourceline,
        )
    blocks = [e for e in root.iter(etree.Element) if name_of(e) == "bml" and not _within_block(e)]
    if not blocks or name_of(root) in ("feedback", "predictionFeedback"):
        raise InputError(f"this is not a BML plan: its root is <{name_of(root)}>", file, root.sourceline)
    for child in root if root.tag == "stream" else ():
        if isinstance(child.tag, str) and name_of(child) not in ("bml", "act"):
            raise InputError(
                f"<{name_of(child)}> stands outside the block; move it before </bml>", file, child.sourceline
            )
        if stray := (child.tail or "").strip():
            raise InputError(f"text stands after the block: {stray[:30]}", file, child.sourceline)
    return blocks


def decoded(data: bytes | str, file: Path | None) -> str:
    if len(data) > MAX_PLAN_BYTES:
        raise InputError(f"a plan may have at most {MAX_PLAN_BYTES // 1_000_000} MB", file)
    return data if isinstance(data, str) else decode_text(data, file, xml=True)


def _renumber(parent: Element) -> int:
    """Give each element the line where its start tag begins, not ends. Returns the line where `parent` ends."""
    line = (parent.sourceline or 1) + (parent.text or "").count("\n")
    for child in parent:
        if isinstance(child.tag, str):
            begins, line = line, _renumber(child)
            if begins < min(child.sourceline or 0, 0xFFFF):  # lxml can store no more.
                child.sourceline = begins  # type: ignore[misc]
        else:
            line += (child.text or "").count("\n")
        line += (child.tail or "").count("\n")
    return line


def _within_block(element: Element) -> bool:
    return any(name_of(ancestor) == "bml" for ancestor in element.iterancestors())


def _parse(text: str) -> tuple[Element, etree._LogEntry | None]:
    parser = etree.XMLParser(recover=True, resolve_entities="internal", remove_pis=True, encoding="utf-8")
    try:
        root = etree.fromstring(text.encode(errors="surrogatepass"), parser)
    except etree.XMLSyntaxError:
        root = etree.Element("unreadable")
    errors = (entry for entry in parser.error_log.filter_from_errors() if entry.type not in _TOLERATED)
    return root, next(errors, None)
