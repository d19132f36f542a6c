"""Planning a list of pictures and texts, with the models loaded once."""

from functools import cache
from pathlib import Path
from typing import Any

import planner
from bml_support import receipts
from bml_support.command import report
from bml_support.errors import locate
from bml_support.files import path_from, replacing
from bml_support.models import MODELS, chosen_identity
from planner.items import Item, read_items
from planner.text import image_paths, located_in, read_script
from schemas import InputError, file_sha256, format_plan


def run_batch(listing: Path, folder: Path, objects: Path | None, settings: dict[str, Any]) -> int:
    """Write one plan an item, and return how many items failed. `objects` serves those that name none."""
    if folder.exists() and not folder.is_dir():
        raise InputError("this is a file; a batch needs a folder to write to", folder)
    return _Batch(listing, folder, objects, settings).run()


class _Batch:
    def __init__(self, listing: Path, folder: Path, objects: Path | None, settings: dict[str, Any]) -> None:
        self._listing, self._folder = listing, folder
        self._items = read_items(listing, objects)
        self._line: int | None = None
        self._options, self._planner = settings, cache(self._make_planner)
        self._planner(None)  # A wrong option is one error, and not one for each row.
        self._settings = sorted(settings.items()), [chosen_identity(job) for job in MODELS]
        self._hash = cache(_content_hash)
        self._reserved = {self._usual_path(item).resolve() for item in self._items if isinstance(item, Item)}
        """The names that belong to items, so that no other item steps aside onto one."""
        self._plans: dict[Path, str] = {}
        """The plan of each item so far, and the fingerprint of its inputs."""

    def run(self) -> int:
        for number, item in enumerate(self._items, 1):
            self._line = item.line
            try:
                if isinstance(item, InputError):
                    raise InputError(item.message)
                outcome = self._plan(item)
            except InputError as error:
                outcome = locate(str(error), self._listing, item.line)
            report(f"[{number}/{len(self._items)}] {outcome}")
        self._review_earlier_plans()
        if failures := len(self._items) - len(self._plans):
            report(f"{failures} of {len(self._items)} items failed")
        return failures

    def _make_planner(self, gestures: str | None) -> "planner.Planner":
        """All planners share their models."""
        options: dict[str, Any] = self._options | ({"gestures": gestures} if gestures else {})
        return planner.Planner(**options, notify=lambda text: report(locate(text, self._listing, self._line)))

    def _usual_path(self, item: Item) -> Path:
        return self._folder / f"{item.name}.xml"

    def _plan(self, item: Item) -> str:
        """Returns what to tell the user."""
        text, images = self._text(item)
        used = [*item.files, *image_paths(text or "", images)]
        files = [(path_from(self._folder, file), self._hash(file)) for file in used]
        inputs = receipts.fingerprint(item.text, item.boxes, item.gestures, files, self._settings)
        usual = self._usual_path(item)
        self._reserved.discard(usual.resolve())
        candidates = (self._folder / f"{stem}.xml" for stem in receipts.numbered_stems(item.name))
        path = receipts.free_path(candidates, self._reserved, inputs)
        self._reserved |= {usual.resolve(), path.resolve()}
        if receipts.is_made_from(path, inputs):
            outcome = f"{path} is already planned{'' if receipts.is_untouched(path) else ', and your edit is kept'}"
        else:
            path = self._write(item, path)
            receipts.record([path], inputs, self._listing)
            outcome = str(path) if path == usual else receipts.kept_notice(usual, path)
        self._plans[path] = inputs
        return outcome

    def _text(self, item: Item) -> tuple[str | None, Path]:
        """What is said, and the folder to which its images are relative."""
        return (read_script(item.script), item.script.parent) if item.script else (item.text, self._listing.parent)

    def _write(self, item: Item, path: Path) -> Path:
        """Returns where the plan is: a folder that came from another computer may hold this very plan already."""
        text, images = self._text(item)
        with located_in(item.script):
            plan = self._planner(item.gestures).plan(
                item.picture,
                text,
                audio=item.audio,
                objects=item.objects,
                boxes=item.boxes,
                folder=self._folder,
                images=images,
            )
        data, usual = format_plan(plan).encode(), self._usual_path(item)
        if usual.is_file() and usual.read_bytes() == data:
            return usual
        with replacing(path) as partial:
            partial.write_bytes(data)
        return path

    def _review_earlier_plans(self) -> None:
        """Of this list's plans that no row gives now, remove untouched copies of a present plan, and name the rest."""
        present = set(self._plans.values())
        for path in sorted(self._folder.glob("*.xml")):
            receipt = None if path.resolve() in self._reserved else receipts.receipt_of(path)
            if receipt is None or receipt.source != str(self._listing.resolve()):
                continue
            if receipt.inputs in present and receipts.may_replace(path):
                path.unlink()
                report(f"{path} is removed: the plan of its row now has another name")
            else:
                report(f"{path} is from an earlier run, and no row of the list gives it now")


def _content_hash(path: Path) -> str:
    try:
        return file_sha256(path)
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from error
