"""A batch's list: CSV with a header, or JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bml_support.errors import InputError

MAX_LIST_BYTES = 100_000_000
_COLUMNS = ("picture", "text", "audio", "objects", "box", "name")
_ALIASES = {"image": "picture", "photo": "picture", "sentence": "text", "caption": "text", "boxes": "box"}

Row = dict[str, Any]


@dataclass(frozen=True)
class Item:
    line: int
    name: str
    """Its plan's file name, without the suffix."""
    picture: Path
    text: str | None
    audio: Path | None
    objects: Path | None
    boxes: tuple[str, ...]

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.picture, self.audio, self.objects) if path]


def read_items(path: Path, objects: Path | None = None) -> list[Item | InputError]:
    """An item that cannot be used is an error in its place. Paths are relative to the list."""
    if path.stat().st_size > MAX_LIST_BYTES:
        raise InputError(f"a list may have {MAX_LIST_BYTES // 10**6} MB at most", path)
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError('the list is not UTF-8 text; in a spreadsheet, save it as "CSV UTF-8"', path) from error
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
    """The header is the first row that names a picture column, and it shows which delimiter is used."""
    lines = text.split("\n")
    for skipped, first in enumerate(lines[:20]):
        for delimiter in ",;\t|":
            header = [_column(name.strip(' "')) for name in first.split(delimiter)]
            if "picture" in header and {"text", "audio"} & set(header):
                if twice := next((name for name in _COLUMNS if header.count(name) > 1), None):
                    raise InputError(f"two columns give the {twice}", path, skipped + 1)
                yield from _csv_body("\n".join(lines[skipped + 1 :]), header, delimiter, path, skipped + 2)
                return
    raise InputError("the list needs a header row that names a picture column, and a text or audio column", path)


def _csv_body(text: str, header: list[str], delimiter: str, path: Path, first: int) -> Iterator[tuple[int, Row | str]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=delimiter != "\t")
    named, line = max(index for index, name in enumerate(header) if name) + 1, first
    try:
        for cells in reader:
            if any(map(str.strip, cells[named:])):
                yield line, f'the row has more cells than the header; put quotes round a text with a "{delimiter}"'
            elif any(map(str.strip, cells)):
                yield line, dict(zip(header, cells, strict=False))
            line = first + reader.line_num
    except csv.Error as error:
        raise InputError(f"the row's quotes do not match, or it is too long: {error}", path, line) from error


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
    if not cells["picture"] or not (cells["text"] or cells["audio"]):
        raise InputError(f"the item has no {'text' if cells['picture'] else 'picture'}")
    if re.search(r"[/\\:]|^\.", cells["name"]) or len(cells["name"]) > 100:
        raise InputError(f'"{cells["name"]}" cannot be a plan\'s name: it must be a short file name without a folder')
    paths = {
        column: folder / cells[column].replace("\\", "/") for column in ("picture", "audio", "objects") if cells[column]
    }
    return Item(
        line=line,
        name=cells["name"].removesuffix(".xml") or f"{number:04}-{paths['picture'].stem[:80]}",
        picture=paths["picture"],
        text=cells["text"] or None,
        audio=paths.get("audio"),
        objects=paths.get("objects", objects),
        boxes=tuple(box.strip() for box in cells["box"].split(";") if box.strip()),
    )
