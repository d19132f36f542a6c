"""Changes to an XML file that leave every other byte as it was. An XML library would lay the file out anew."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import escape, unescape
from typing import NamedTuple

from bml_support.text import encoding_of

_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_MARKUP = re.compile(
    rf"(?P<comment><!--.*?-->)|<!\[CDATA\[(?P<cdata>.*?)]]>|<\?.*?\?>|<!DOCTYPE(?:[^>\[]|\[.*?])*>"
    rf"|<(?P<closes>/?)(?P<name>[^\s/>]+)(?P<attributes>(?:\s+[^\s=/>]+\s*=\s*{_QUOTED})*)\s*(?P<empty>/?)>",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"([^\s=]+)\s*=\s*({_QUOTED})")
_CHARACTER = re.compile(r"&#?\w+;|\S")
_WRITERS_STEP = "  "
"""One level of indentation, in lines that are to be inserted."""

Span = tuple[int, int]


class Letter(NamedTuple):
    """Where one character of an element's text is written."""

    start: int
    end: int
    in_cdata: bool

    def beside(self, markup: str) -> str:
        """That markup, as it has to be written next to this letter."""
        return f"]]>{markup}<![CDATA[" if self.in_cdata and re.search("[<&]", markup) else markup


@dataclass(eq=False, kw_only=True)
class Tag:
    """An element, and where its parts lie in the text."""

    prefix: str = ""
    """With its colon, or empty."""
    name: str = ""
    start: int
    attributes_end: int
    inside: Span
    """Its content. An empty-element tag has none, and `inside` is then at its end."""
    end: int
    comment: Span | None = None
    """The comment that stands directly before it."""
    values: dict[str, Span] = field(default_factory=dict)
    children: list["Tag"] = field(default_factory=list)

    @property
    def start_with_comment(self) -> int:
        return self.comment[0] if self.comment else self.start

    def named(self, name: str) -> list["Tag"]:
        return [child for child in self.children if child.name == name]

    def find(self, *names: str) -> Iterator["Tag"]:
        """The outermost descendants with one of these names."""
        for child in self.children:
            yield from [child] if child.name in names else child.find(*names)


class Markup:
    """A well-formed document. Changes are collected, with places in the unchanged text, until `as_bytes`."""

    def __init__(self, data: bytes) -> None:
        self._encoding = encoding_of(data, xml=True).replace("utf-8-sig", "utf-8")  # The mark stays in the text.
        self.text = data.decode(self._encoding)
        self.root = _parse(self.text)
        self._changes: list[tuple[int, int, str]] = []

    def as_bytes(self) -> bytes:
        pieces, done = [], 0
        for start, end, new in sorted(self._changes, key=lambda change: change[:2]):
            pieces += [self.text[done:start], new]
            done = max(done, end)
        return "".join([*pieces, self.text[done:]]).encode(self._encoding, "xmlcharrefreplace")

    def replace(self, start: int, end: int, new: str) -> None:
        self._changes.append((start, end, new))

    def get(self, tag: Tag, name: str) -> str:
        return unescape(self.text[slice(*tag.values.get(name, (0, 0)))]).strip()

    def set(self, tag: Tag, name: str, value: str | None) -> None:
        """`None` takes the attribute away."""
        if name not in tag.values:
            if value is not None:
                self.replace(tag.attributes_end, tag.attributes_end, f' {name}="{escape(value)}"')
        elif value is None:
            start, end = tag.values[name]
            self.replace(self._space_before(self.text.rindex(name, tag.start, start)), end + 1, "")
        else:
            self.replace(*tag.values[name], escape(value))

    def remove(self, start: int, end: int) -> None:
        """What has a line to itself takes the line with it."""
        if self._margin(start) is not None and re.compile(r"[ \t]*\r?\n").match(self.text, end):
            start = self.text.rfind("\n", 0, start)
            start -= self.text[start - 1] == "\r"
        self.replace(start, end, "")

    def insert(self, place: int, lines: Sequence[str]) -> None:
        """Add lines before the element or comment that starts there, in the file's own indentation and line ends."""
        end = self._space_before(place)
        self.replace(end, end, self._laid_out(lines, self._margin(place), depth=0))

    def append(self, parent: Tag, lines: Sequence[str]) -> None:
        """Add lines as the last children. Call it once for a parent."""
        margin = self._margin(parent.start)
        body = self._laid_out(lines, margin, depth=1)
        if parent.inside[1] == parent.end:
            self.replace(parent.attributes_end, parent.end, f">{body}{margin or ''}</{parent.prefix}{parent.name}>")
        else:
            end = self._space_before(parent.inside[1])
            self.replace(end, end, body if end < parent.inside[1] else body + (margin or ""))

    def letters(self, tag: Tag) -> Iterator[Letter]:
        """Each character of an element's text, white space and descriptions aside."""
        done = tag.inside[0]
        for child in tag.children:
            yield from self._letters(done, child.start)
            yield from () if child.name == "description" else self.letters(child)
            done = child.end
        yield from self._letters(done, tag.inside[1])

    def _letters(self, start: int, end: int) -> Iterator[Letter]:
        for skipped in (*_MARKUP.finditer(self.text, start, end), None):
            for match in _CHARACTER.finditer(self.text, start, skipped.start() if skipped else end):
                if not unescape(match[0]).isspace():
                    yield Letter(*match.span(), in_cdata=False)
            if skipped:
                places = range(*skipped.span("cdata"))
                yield from (
                    Letter(place, place + 1, in_cdata=True) for place in places if not self.text[place].isspace()
                )
                start = skipped.end()

    def _laid_out(self, lines: Sequence[str], margin: str | None, depth: int) -> str:
        """Without a margin they stay on one line, as a stream's blocks must."""
        if margin is None:
            return "".join(" " + line.lstrip() for line in lines)
        step = found[1] if (found := re.search(r"\n([ \t]+)<", self.text)) else _WRITERS_STEP
        indented = (
            re.sub(f"^(?:{_WRITERS_STEP})*", lambda m: m[0].replace(_WRITERS_STEP, step), line) for line in lines
        )
        return "".join(margin + depth * step + line for line in indented)

    def _margin(self, place: int) -> str | None:
        """The line end and indentation that lead to that place; `None` if something else is before it on its line."""
        before = self.text[self.text.rfind("\n", 0, place) + 1 : place].lstrip("\ufeff")
        return None if before.strip() else ("\r\n" if "\r\n" in self.text else "\n") + before

    def _space_before(self, place: int) -> int:
        while place and self.text[place - 1].isspace():
            place -= 1
        return place


def _parse(text: str) -> Tag:
    stack = [Tag(start=0, attributes_end=0, inside=(0, len(text)), end=len(text))]
    comment: Span | None = None
    for match in _MARKUP.finditer(text):
        if match["closes"]:
            tag = stack.pop()
            tag.inside, tag.end = (tag.inside[0], match.start()), match.end()
        elif match["name"]:
            prefix, colon, name = match["name"].rpartition(":")
            attributes = _ATTRIBUTE.finditer(text, *match.span("attributes"))
            tag = Tag(
                prefix=prefix + colon,
                name=name,
                start=match.start(),
                attributes_end=match.end("attributes"),
                inside=(match.end(), match.end()),
                end=match.end(),
                comment=comment,
                values={pair[1]: (pair.start(2) + 1, pair.end(2) - 1) for pair in attributes},
            )
            stack[-1].children.append(tag)
            if not match["empty"]:
                stack.append(tag)
        comment = match.span() if match["comment"] else None
    return stack[0]
