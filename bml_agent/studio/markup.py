"""Changes to an XML file that leave every other byte as it was. An XML library would lay the file out anew."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape, unescape

_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_MARKUP = re.compile(
    rf"<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|<!DOCTYPE(?:[^>\[]|\[.*?])*>"
    rf"|<(?P<closes>/?)(?P<name>[^\s/>]+)(?P<attributes>(?:\s+[^\s=/>]+\s*=\s*{_QUOTED})*)\s*(?P<empty>/?)>",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"([^\s=]+)\s*=\s*({_QUOTED})")
_CHARACTER = re.compile(r"&#?\w+;|.", re.DOTALL)

Span = tuple[int, int]


@dataclass(eq=False)
class Tag:
    """An element, and where its parts lie in the text."""

    prefix: str
    """With its colon, or empty."""
    name: str
    start: int
    attributes_end: int
    inside: Span
    """Its content. An empty-element tag has none, and `inside` is then at its end."""
    end: int
    values: dict[str, Span] = field(default_factory=dict)
    children: list["Tag"] = field(default_factory=list)

    def named(self, name: str) -> list["Tag"]:
        return [child for child in self.children if child.name == name]

    def find(self, *names: str) -> Iterator["Tag"]:
        """The outermost descendants with one of these names."""
        for child in self.children:
            yield from [child] if child.name in names else child.find(*names)


class Markup:
    """A well-formed document. Changes are collected, with places in the unchanged text, until `as_bytes`."""

    def __init__(self, data: bytes) -> None:
        self.text, self._encoding = decode(data)
        self.root = _parse(self.text)
        self._changes: list[tuple[int, int, str]] = []

    def as_bytes(self) -> bytes:
        text = self.text
        for start, end, new in sorted(self._changes, reverse=True):
            text = text[:start] + new + text[end:]
        return text.encode(self._encoding, "xmlcharrefreplace")

    def replace(self, start: int, end: int, new: str) -> None:
        self._changes.append((start, end, new))

    def get(self, tag: Tag, name: str) -> str:
        return unescape(self.text[slice(*tag.values.get(name, (0, 0)))]).strip()

    def set(self, tag: Tag, name: str, value: str) -> None:
        if name in tag.values:
            self.replace(*tag.values[name], escape(value))
        else:
            self.replace(tag.attributes_end, tag.attributes_end, f' {name}="{escape(value)}"')

    def remove(self, tag: Tag) -> None:
        """A tag that has a line to itself takes the line with it."""
        indent, rest = self._indent(tag.start), re.match(r"[ \t]*\r?\n", self.text[tag.end :])
        if indent is not None and rest:
            self.replace(tag.start - len(indent), tag.end + rest.end(), "")
        else:
            self.replace(tag.start, tag.end, "")

    def append(self, parent: Tag, lines: list[str]) -> None:
        """Add a last child, given as lines indented by twos, in the file's own indentation and line ends."""
        indent = self._indent(parent.start)
        newline = "" if indent is None else "\r\n" if "\r\n" in self.text else "\n"
        step = found[1] if newline and (found := re.search(r"\n([ \t]+)<", self.text)) else ""
        margin = newline + (indent or "")
        body = "".join(
            (margin + step * (1 + (len(line) - len(line.lstrip())) // 2) or " ") + line.lstrip() for line in lines
        )
        if parent.inside[1] == parent.end:
            self.replace(parent.attributes_end, parent.end, f">{body}{margin}</{parent.prefix}{parent.name}>")
        else:
            end = len(self.text[: parent.inside[1]].rstrip())
            self.replace(end, parent.inside[1], body + margin)

    def letters(self, tag: Tag) -> Iterator[int]:
        """Where each character of an element's text is, white space and descriptions aside."""
        done = tag.inside[0]
        for child in tag.children:
            yield from self._letters(done, child.start)
            yield from () if child.name == "description" else self.letters(child)
            done = child.end
        yield from self._letters(done, tag.inside[1])

    def _letters(self, start: int, end: int) -> Iterator[int]:
        plain = _MARKUP.sub(lambda match: " " * len(match[0]), self.text[start:end])
        return (start + match.start() for match in _CHARACTER.finditer(plain) if not unescape(match[0]).isspace())

    def _indent(self, place: int) -> str | None:
        """`None` if something else stands before that place on its line."""
        before = self.text[self.text.rfind("\n", 0, place) + 1 : place]
        return None if before.strip() else before


def decode(data: bytes) -> tuple[str, str]:
    """A plan's text, with any byte-order mark, and an encoding that gives the same bytes back."""
    for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
        with suppress(UnicodeDecodeError):
            if "bml" in (text := data.decode(encoding)):
                return text, encoding
    return data.decode("latin-1"), "latin-1"


def _parse(text: str) -> Tag:
    stack = [Tag("", "", 0, 0, (0, len(text)), len(text))]
    for match in _MARKUP.finditer(text):
        if match["closes"]:
            tag = stack.pop()
            tag.inside, tag.end = (tag.inside[0], match.start()), match.end()
        elif match["name"]:
            prefix, colon, name = match["name"].rpartition(":")
            tag = Tag(prefix + colon, name, match.start(), match.end("attributes"), (match.end(),) * 2, match.end())
            attributes = _ATTRIBUTE.finditer(text, *match.span("attributes"))
            tag.values = {pair[1]: (pair.start(2) + 1, pair.end(2) - 1) for pair in attributes}
            stack[-1].children.append(tag)
            if not match["empty"]:
                stack.append(tag)
    return stack[0]
