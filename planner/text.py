"""An utterance's text, taken apart into the words that are spoken, the author's directions and the pictures."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from urllib.parse import unquote

from bml_support.errors import InputError
from bml_support.plain_text import Image, Plain
from bml_support.text import read_text
from planner.readers.directions import BRACES, Direction, direction_names
from schemas.limits import MAX_TEXT_CHARACTERS

_MAX_SCRIPT_BYTES = 1_000_000
_LIKENESS = 0.75
"""A word in braces that is this like a direction's name may be a slip."""
_UNSEEN = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\ufeff\ufffe\uffff]")
"""A terminal's colour codes, and characters that XML forbids or that nobody can see."""
_REMOTE = re.compile(r"[A-Za-z][\w+.-]+:|//|\\\\")
"""The start of a URL or a network path. A Windows drive has one letter."""
_CLOSING = re.compile(r"[.,;:!?…)\]]")


@dataclass(frozen=True)
class Passage:
    """The words from one image to the next."""

    start: int
    """Its offset in the utterance."""
    text: str
    directions: tuple[Direction, ...]
    """With offsets into its own text."""
    image: Image | None
    """The one that it begins with."""


@dataclass(frozen=True)
class Utterance:
    passages: tuple[Passage, ...]
    notices: tuple[str, ...]

    @classmethod
    def from_text(cls, text: str) -> "Utterance":
        """The text may be Markdown, as a chat model writes it."""
        plain = _plain(text)
        if plain.text and not plain.images and not any(map(str.isalnum, plain.text)):
            raise InputError("the text has no words")
        images = [None, *plain.images]
        starts = [0, *(image.offset for image in plain.images)]
        passages, notices, offset = [], list(plain.notices), 0
        for image, start, end in zip(images, starts, [*starts[1:], len(plain.text)], strict=True):
            words, directions = _without_directions(plain.text[start:end].strip(), notices)
            passages.append(Passage(offset, words, directions, image))
            offset += len(words) + bool(words)
        return cls(tuple(passages), tuple(notices))

    @property
    def text(self) -> str:
        """What is spoken, with single spaces."""
        return " ".join(passage.text for passage in self.passages if passage.text)

    @property
    def is_directed(self) -> bool:
        return any(passage.directions for passage in self.passages)


def read_script(path: Path) -> str:
    return read_text(path, _MAX_SCRIPT_BYTES)


@contextmanager
def located_in(script: Path | None) -> Iterator[None]:
    """Errors that name no file are the script's."""
    try:
        yield
    except InputError as error:
        raise InputError(error.message, error.file or script, error.line) from error


def image_path(image: Image, folder: Path) -> Path | None:
    """`None` for an address on the network, which is never fetched."""
    if _REMOTE.match(image.address):
        return None
    path = folder / image.address.replace("\\", "/")
    return path if path.exists() else folder / unquote(image.address).replace("\\", "/").replace("\0", "")


def image_paths(text: str, folder: Path) -> list[Path]:
    return [path for image in _plain(text).images if (path := image_path(image, folder))]


def _plain(text: str) -> Plain:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(f"the text has {len(text):,} characters, and may have {MAX_TEXT_CHARACTERS:,} at most")
    if re.search("[\ud800-\udfff]", text):
        raise InputError("the text is not UTF-8")
    return Plain.of(unicodedata.normalize("NFC", _UNSEEN.sub("", text)))


def _without_directions(text: str, notices: list[str]) -> tuple[str, tuple[Direction, ...]]:
    """A direction goes with the word after it. Before punctuation or at the end, it goes with the word before."""
    words, taken, directions = "", 0, []
    for match in BRACES.finditer(text):
        if (direction := Direction.from_braces(match, 0)) is None:
            for likely in get_close_matches(match["name"].lower(), direction_names(), n=1, cutoff=_LIKENESS):
                notices.append(f"{match[0]} is no direction, so it is spoken; {_advice(likely)}")
            continue
        words = _joined(words, text[taken : match.start()])
        taken = match.end()
        rest = BRACES.sub("", text[taken : taken + 400]).lstrip()
        is_trailing = not rest or (_CLOSING.match(rest) and words)
        directions.append(replace(direction, offset=words.rfind(" ") + 1 if is_trailing else len(words) + bool(words)))
    words = _joined(words, text[taken:]) if directions else text
    if not any(map(str.isalnum, words)):
        return "", tuple(replace(direction, offset=0) for direction in directions)
    return words, tuple(replace(one, offset=min(one.offset, words.rfind(" ") + 1)) for one in directions)


def _joined(before: str, after: str) -> str:
    """The words on either side of a direction. The full stop of a line that held only directions is dropped."""
    after = after.strip()
    if after[:1] == "." and before[-1:] in ("", ".", "!", "?") and after[:2] != "..":
        after = after[1:].lstrip()
    return before + after if not (before and after) or _CLOSING.match(after) else f"{before} {after}"


def _advice(name: str) -> str:
    return f"did you mean {{{name}}}?" if Direction.stands_alone(name) else f"write it as in {{{name}: roof}}"
