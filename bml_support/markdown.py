"""The text of a Markdown document, in pieces that know their place in the source.

markdown-it parses it. It gives the lines of a block but no columns, so one inline rule is wrapped to note them.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from html.parser import HTMLParser
from typing import Literal
from urllib.parse import unquote

from markdown_it import MarkdownIt, rules_inline
from markdown_it.common.html_blocks import block_names
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

_INLINE_TAGS = re.compile(
    "a|abbr|b|big|cite|code|del|em|font|i|ins|kbd|mark|q|s|small|span|strong|sub|sup|tt|u|wbr|speak|emphasis|prosody"
)
_PROSE_FENCES = ("markdown", "md", "text", "txt", "plaintext")
_IMAGE_WITH_SPACES = re.compile(r"!\[([^\[\]\n]{0,500})\]\(([^()\n]{1,500})\)")


@dataclass(frozen=True)
class Piece:
    kind: Literal["text", "line", "cell", "block", "image", "code"]
    """`line`, `cell` and `block` are the ends of those. `code` stands for a block of it."""
    offset: int
    """In the source."""
    content: str = ""
    """The text, or an image's address."""


def pieces(source: str) -> Iterator[Piece]:
    """In the order of reading. Lines end in a line feed alone."""
    starts = [0, *(match.end() for match in re.finditer("\n", source)), len(source)]
    closed = {name.lower() for name in re.findall(r"</([\w:-]+)", source)}
    cursor, cell_ends = 0, ("th_close", "td_close")
    for token in _parser().parse(source):
        if token.map:
            cursor = max(cursor, starts[token.map[0]])
        if token.type == "inline":
            places = _places(token.content, source, cursor)
            yield from _inline(token, places, closed)
            cursor = places[-1]
        elif token.type == "list_item_open" and token.info:  # A reader says the number of an item.
            cursor = source.index(token.info + token.markup, cursor)
            yield Piece("text", cursor, f"{token.info}. ")
            cursor += len(token.info) + 1
        elif token.type == "fence" and token.map and token.info.strip().lower() in _PROSE_FENCES:
            first = starts[token.map[0] + 1]
            inside = source[first : starts[token.map[0] + 1 + len(token.content.removesuffix("\n").split("\n"))]]
            yield from (
                Piece(one.kind, first + one.offset, one.content) for one in pieces(inside.replace("```", "   "))
            )
        elif token.type == "fence":
            yield Piece("code", cursor)
        elif token.nesting < 0:
            yield Piece("cell" if token.type in cell_ends else "block", cursor)


@cache
def _parser() -> MarkdownIt:
    # Indented text is seldom code, and the words inside a block of HTML are still to be read.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["code", "html_block", "text_join"])
    parser.inline.ruler.at("text", _placed_text)
    parser.inline.ruler.after("image", "image_with_spaces", _image_with_spaces)
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # Nothing is opened or rendered.
    return parser


def _placed_text(state: StateInline, silent: bool) -> bool:
    start = state.pos
    if not rules_inline.text(state, True):
        return False
    if not silent:
        token = state.push("placed_text", "", 0)
        token.content, token.meta = state.src[start : state.pos], {"start": start}
    return True


def _image_with_spaces(state: StateInline, silent: bool) -> bool:
    """CommonMark forbids `![](my photo.png)`, but people write it."""
    if not (match := _IMAGE_WITH_SPACES.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("image", "img", 0).attrs = {"src": match[2].strip()}
    state.pos = match.end()
    return True


def _places(content: str, source: str, cursor: int) -> list[int]:
    """The offset in the source of each character of a block's content, and of its end."""
    places: list[int] = []
    for run in re.finditer(r"[^\s|](?:[^\n|]*[^\s|])?", content):
        places += [cursor] * (run.start() - len(places))
        cursor = max(source.find(run[0], cursor), cursor)
        places += range(cursor, cursor + len(run[0]))
        cursor += len(run[0])
    return places + [cursor] * (len(content) + 1 - len(places))


def _inline(block: Token, places: Sequence[int], closed: set[str]) -> Iterator[Piece]:
    cursor, struck, one_line = 0, 0, block.content.replace("\n", " ")
    for token in block.children or ():
        typed = token.markup if token.type == "text_special" else token.content
        if token.type == "placed_text":
            cursor = token.meta["start"]
        elif token.type == "image":
            typed = "!["
        elif token.type in ("softbreak", "hardbreak"):
            typed = "\n"
        found = (one_line if token.type == "code_inline" else block.content).find(typed, cursor)
        start, cursor = (found, found + len(typed)) if found >= 0 else (cursor, cursor)
        struck += token.nesting if token.tag == "s" else 0
        if token.type == "image":
            yield Piece("image", places[start], unquote(str(token.attrs["src"])))
        elif token.type == "html_inline":
            yield from _html(token.content, places[start], closed)
        elif typed == "\n":
            yield Piece("line" if token.type == "softbreak" else "block", places[start])
        elif token.type == "code_inline" and not struck:  # It may run over several lines.
            yield from (
                Piece("text", place, letter) for place, letter in zip(places[start:cursor], typed, strict=False)
            )
        elif token.content and not struck:
            yield Piece("text", places[start], token.content)


def _html(markup: str, offset: int, closed: set[str]) -> Iterator[Piece]:
    tag = _Tag(markup)
    if tag.name == "img":
        yield Piece("image", offset, unquote(tag.attributes.get("src") or ""))
    elif tag.name in ("td", "th"):
        yield Piece("cell", offset)
    elif tag.name in (*block_names, "br", "break", "pre"):
        yield Piece("block", offset)
    elif tag.name and not (_INLINE_TAGS.fullmatch(tag.name) or tag.name in closed or re.search("=|/>", markup)):
        yield Piece("text", offset, markup)  # "Press <Enter>" has no tag.


class _Tag(HTMLParser):
    """One opening or closing tag. A comment or a declaration has no name."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.name = ""
        self.attributes: dict[str, str | None] = {}
        if markup[1] not in "!?":
            self.feed(markup)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.name, self.attributes = tag, dict(attrs)

    def handle_endtag(self, tag: str) -> None:
        self.name = tag
