"""Blocks from a stream, each as soon as it is complete."""

import re
from collections.abc import Iterable, Iterator

_TOKEN = re.compile(r"<!--|-->|<(?:\w+:)?bml(?:\s[^<>]*/>|/>|(?=[\s>]))|</(?:\w+:)?bml\s*>")
_PACKAGING = re.compile(r"(?:\s|<!--.*?-->|<\?[^>]*>|</?(?:act|participant|turn)\b[^>]*>)*+", re.DOTALL)


def split_stream(lines: Iterable[str]) -> Iterator[str]:
    """The text of each block, which may span lines. Any other text comes by itself, for the reader to refuse.

    Blank lines are put before each, so that its line numbers are the stream's.
    """
    pending, lines_before = "", 0
    in_block = in_comment = False

    def take(length: int) -> Iterator[str]:
        nonlocal pending, lines_before
        text, pending = pending[:length], pending[length:]
        if not _PACKAGING.fullmatch(text):
            yield "\n" * lines_before + text.rstrip()
        lines_before += text.count("\n")

    for line in lines:
        pending += line
        for token in _TOKEN.finditer(line):
            if in_comment or token[0] in ("<!--", "-->"):
                in_comment = token[0] != "-->"
                continue
            if not token[0].startswith("</"):  # An unfinished block does not take this one with it.
                yield from take(len(pending) - len(line) + token.start())
            in_block = not token[0].endswith(">")
            if not in_block:
                yield from take(len(pending) - len(line) + token.end())
        if line.lstrip().startswith("<bml") and line.rstrip().endswith("</bml>"):
            in_block = in_comment = False  # A block of one line ends there, even inside a comment left open.
        if not (in_block or in_comment):
            yield from take(len(pending))
    yield from take(len(pending))
