"""A batch's list: CSV with a header, or JSON Lines."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, takewhile
from pathlib import Path
from typing import Any

from bml_support.errors import InputError, suggest
from bml_support.text import read_text
from planner.options import GESTURES

MAX_LIST_BYTES = 100_000_000
_COLUMNS = ("picture", "text", "script", "audio", "objects", "box", "gestures", "name")
_SPOKEN = {"text", "script", "audio"}
"""The columns that say what is said."""
_ALIASES = {"image": "picture", "photo": "picture", "sentence": "text", "caption": "text", "boxes": "box"}
_PICTURE_NAME = re.compile(r"\.(?:jpe?g|png|webp|hei[cf]|avif|gif|bmp|tiff?|svg|pdf(?:#page=\d+)?)$", re.IGNORECASE)
_SENTENCE_ENDS = (".", "!", "?", "…")
_MOST_WORDS_IN_A_NAME = 4

Row = dict[str, Any]


@dataclass(frozen=True)
class Item:
    line: int
    name: str
    """Its plan's file name, without the suffix."""
    picture: Path | None
    text: str | None
    script: Path | None
    audio: Path | None
    objects: Path | None
    boxes: tuple[str, ...]
    gestures: str | None
    """In place of the batch's `--gestures`."""

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.picture, self.script, self.audio, self.objects) if path]


def read_items(path: Path, objects: Path | None = None) -> list[Item | InputError]:
    """An item that cannot be used is an error in its place. Paths are relative to the list."""
    # A list that was copied from a chat model's answer is still in its Markdown fence.
    text = re.sub(r"\A```\w*|(?<=\n)```\s*\Z", "", read_text(path, MAX_LIST_BYTES))
    is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json") or text.lstrip().startswith("{")
    items: list[Item | InputError] = []
    names: set[str] = set()
    for number, (line, row) in enumerate(_json_rows(text, path) if is_json else _csv_rows(text, path), 1):
        try:
            item = _item(row, number, line, path.parent, objects)
            if item.name.casefold() in names:
                raise InputError(f'an earlier item is also named "{item.name}"')
            names.add(item.name.casefold())
            items.append(item)
        except InputError as error:
            items.append(InputError(error.message, path, line))
    if not items:
        raise InputError("the list has no items", path)
    return items


def _column(name: str) -> str:
    name = name.strip().lower()
    return _ALIASES.get(name, name)


def _json_rows(text: str, path: Path) -> Iterator[tuple[int, Row | str]]:
    """A row that cannot be read is the reason why."""
    if text.lstrip().startswith("["):
        raise InputError("this is a JSON array; JSON Lines has one object a line, and no brackets round them", path)
    for line, source in enumerate(text.split("\n"), 1):
        if source.strip():
            try:
                row = json.loads(source)
            except (ValueError, RecursionError) as error:
                yield line, f"this is not one JSON object on a line: {getattr(error, 'msg', 'it is too large')}"
            else:
                named = isinstance(row, dict)
                yield line, {_column(key): value for key, value in row.items()} if named else "this is not an object"


def _csv_rows(text: str, path: Path) -> Iterator[tuple[int, Row | str]]:
    """The header is the first row that names a text, script or audio column, and it shows which delimiter is used."""
    lines = text.split("\n")
    for skipped, first in enumerate(lines[:20]):
        for delimiter in sorted(",;\t|", key=lambda delimiter: -first.count(delimiter)):
            header = [_column(name.strip(' "')) for name in first.split(delimiter)]
            if _SPOKEN & set(header):
                if twice := next((name for name in _COLUMNS if header.count(name) > 1), None):
                    raise InputError(f"two columns give the {twice}", path, skipped + 1)
                yield from _Table(lines, header, delimiter).rows(skipped + 1)
                return
    raise InputError("the list needs a header row that names its columns: picture, and text, script or audio", path)


@dataclass(frozen=True)
class _Table:
    """Delimited text, read a row at a time, so that a stray quote cannot swallow the rows after it."""

    lines: list[str]
    header: list[str]
    delimiter: str

    def rows(self, start: int) -> Iterator[tuple[int, Row | str]]:
        """From the line with this index on. Each row comes with its line's number."""
        while start < len(self.lines):
            cells, length = self._cells(start)
            if cells is None:
                yield start + 1, "the row's quotes do not match, or it is too long"
            elif any(map(str.strip, cells)):
                yield start + 1, self._row(cells, self.lines[start])
            start += length

    def _cells(self, start: int) -> tuple[list[str] | None, int]:
        """A row's cells, if it can be read, and how many lines it takes."""
        later = (self.lines[index] for index in range(start + 1, len(self.lines)))
        lines = chain([self.lines[start]], takewhile(lambda line: not self._begins_row(line), later))
        # A space after a closing quote is a slip of the hand, which the strict reader would refuse.
        ended = (re.sub(rf'(?<!")" +(?={re.escape(self.delimiter)}|$)', '"', line) + "\n" for line in lines)
        reader = csv.reader(ended, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        try:
            return next(reader), reader.line_num
        except csv.Error:
            # Between tabs, quotes are often just text.
            return self.lines[start].split("\t") if self.delimiter == "\t" else None, 1

    def _begins_row(self, line: str) -> bool:
        """Whether a picture's name stands in its column, and not because a quoted text ends on this line."""
        if "picture" not in self.header:
            return False
        cells, column = line.split(self.delimiter), self.header.index("picture")
        if column > 0 and line.count('"') % 2:
            return False
        return len(cells) > max(column, 1) and bool(_PICTURE_NAME.search(cells[column].strip(' "')))

    def _row(self, cells: list[str], line: str) -> Row | str:
        advice = f'put quotes round a text with a "{self.delimiter}"'
        named = max(index for index, name in enumerate(self.header) if name) + 1
        if any(map(str.strip, cells[named:])):
            return f"the row has more cells than the header; {advice}"
        if "text" in self.header[: len(cells) - 1]:
            column = self.header.index("text")
            if self._is_split(cells[column], cells[column + 1], line):
                return f"the text seems to run on into the {self.header[column + 1]} column; {advice}"
        return dict(zip(self.header, cells, strict=False))

    def _is_split(self, text: str, after: str, line: str) -> bool:
        """Whether the text's own comma or semicolon was taken for the end of its cell."""
        if self.delimiter not in ",;" or not text or not after.strip() or text.endswith(_SENTENCE_ENDS):
            return False
        if f"{text}{self.delimiter} {after}" not in line:
            return f"{text},{after}" in line and text[-1].isdigit() and bool(re.match(r"\d{3} \w", after))
        spaces_every_cell = line.count(self.delimiter) > 1 and not re.search(
            rf"{self.delimiter}[^ {self.delimiter}]", line
        )
        is_prose = after.rstrip().endswith(_SENTENCE_ENDS) or len(after.split()) > _MOST_WORDS_IN_A_NAME
        return is_prose or not (spaces_every_cell or Path(after).suffix)


def _item(row: Row | str, number: int, line: int, folder: Path, objects: Path | None) -> Item:
    if isinstance(row, str):
        raise InputError(row)
    if isinstance(row.get("box"), list):
        row["box"] = ";".join(map(str, row["box"]))
    cells = {}
    for column in _COLUMNS:
        value = row.get(column)
        if isinstance(value, list | dict | bool) or "\0" in str(value):
            raise InputError(f"the {column} must be plain text")
        cells[column] = "" if value is None else str(value).strip()
    if not any(cells[column] for column in _SPOKEN):
        raise InputError("the item has no text")
    if cells["text"] and cells["script"]:
        raise InputError("the item has both a text and a script")
    others = (column for column, value in row.items() if column not in _COLUMNS and _PICTURE_NAME.search(str(value)))
    if "picture" not in row and (misnamed := next(others, None)) is not None:
        raise InputError(f'the item has no picture column; if "{misnamed}" is that, name it picture')
    if re.search(r"[/\\:]|^\.", cells["name"]) or len(cells["name"]) > 100:
        raise InputError(f'"{cells["name"]}" cannot be a plan\'s name: it must be a short file name without a folder')
    if (gestures := cells["gestures"].lower()) and gestures not in GESTURES:
        raise InputError(f'gestures cannot be "{cells["gestures"]}"; {suggest(gestures, GESTURES)}')
    paths = {
        column: folder / cells[column].replace("\\", "/")
        for column in ("picture", "script", "audio", "objects")
        if cells[column]
    }
    namesake = paths.get("script") or paths.get("picture") or paths.get("audio") or Path("text")
    return Item(
        line=line,
        name=cells["name"].removesuffix(".xml") or f"{number:04}-{namesake.stem[:80]}",
        picture=paths.get("picture"),
        script=paths.get("script"),
        text=cells["text"] or None,
        audio=paths.get("audio"),
        objects=paths.get("objects", objects),
        boxes=tuple(box.strip() for box in cells["box"].split(";") if box.strip()),
        gestures=gestures or None,
    )
