"""Planning a list of pictures and texts, with the models loaded once."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import planner
from bml_support.command import report
from bml_support.errors import locate
from bml_support.files import check_outputs, replacing
from planner.items import Item, read_items
from schemas import InputError, format_plan


def run_batch(listing: Path, folder: Path, objects: Path | None, settings: dict[str, Any]) -> int:
    """Write one plan an item, and return how many items failed. `objects` serves those that name none."""
    if folder.exists() and not folder.is_dir():
        raise InputError("this is a file; a batch needs a folder to write to", folder)
    items = read_items(listing, objects)
    line = None
    warm = planner.Planner(**settings, notify=lambda message: report(locate(message, listing, line)))
    digest = cache(_digest)
    failures = 0
    for number, item in enumerate(items, 1):
        line, progress = item.line, f"[{number}/{len(items)}]"
        try:
            if isinstance(item, InputError):
                raise InputError(item.message)
            path = folder / f"{item.name}.xml"
            check_outputs([path], [listing, *item.files])
            # The stamp is part of the plan, so the two cannot disagree after a kill, nor after an edit of the list.
            facts = item.text, item.boxes, [(file.name, digest(file)) for file in item.files], sorted(settings.items())
            stamp = f"<!-- inputs {_hash(repr((facts, version('imaggen-bml'))).encode())} -->\n"
            done = path.exists() and stamp.encode().strip() in path.read_bytes()
            if not done:
                _write(warm, item, path, stamp)
            report(f"{progress} {path}{' is already planned' if done else ''}")
        except InputError as error:
            failures += 1
            report(f"{progress} {locate(str(error), listing, line)}")
    if failures:
        report(f"{failures} of {len(items)} items failed")
    return failures


def _write(warm: "planner.Planner", item: Item, path: Path, stamp: str) -> None:
    plan = warm.plan(
        item.picture, item.text, audio=item.audio, objects=item.objects, boxes=item.boxes, folder=path.parent
    )
    with replacing(path) as partial:
        partial.write_text(format_plan(plan) + stamp, encoding="utf-8")


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from error


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
