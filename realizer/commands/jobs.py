"""The three ways in which bml-realize runs: one plan, a batch, and a live stream. Each returns the exit status."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

import realizer
from bml_support.command import report
from bml_support.files import cache_dir, check_outputs, write_together
from realizer.output import VideoOptions, check_suffix, writer
from schemas import InputError, Plan, parse_plan, read_plan
from schemas.reader.stream import split_stream

if TYPE_CHECKING:
    from realizer import Performance, Realizer

_STDIN = Path("<stdin>")
_FEEDBACK = ".feedback.xml"


class Jobs:
    def __init__(self, settings: Mapping[str, Any], video: VideoOptions, formats: Sequence[str], strict: bool) -> None:
        """`settings` are the `Realizer`'s arguments."""
        self._settings, self._video, self._strict = settings, video, strict
        self._suffixes = [_FEEDBACK if name == "feedback" else f".{name}" for name in dict.fromkeys(formats)]
        self._inputs = [path for path in (settings["base"], settings["body"], *settings["lexicons"]) if path]

    @cached_property
    def _realizer(self) -> Realizer:
        return realizer.Realizer(**self._settings)

    def one(self, source: Path | bytes, where: Path | list[Path], feedback: Path | None) -> int:
        """`where` is a folder, or the files to write; with none, they go beside the plan."""
        plan = read_plan(source) if isinstance(source, Path) else parse_plan(source, _STDIN)
        if isinstance(where, list) and where:
            outputs = dict.fromkeys(where, "")
            for output in outputs:
                check_suffix(output)
        else:
            outputs = self._outputs(plan, where if isinstance(where, Path) else None)
        outputs |= {feedback: _FEEDBACK} if feedback else {}
        check_outputs(outputs, [*plan.files, *self._inputs])
        status = self._write(self._realizer.realize(plan), outputs)
        if not status and not where:
            report(f"wrote {', '.join(map(str, outputs))}")
        return status

    def many(self, paths: list[Path], folder: Path | None) -> int:
        places = Counter((folder or path.resolve().parent) / path.stem for path in dict.fromkeys(paths))
        if clash := next((place for place, count in places.items() if count > 1), None):
            raise InputError(f"two plans are named {clash.name}, and their outputs would replace each other")
        _ = self._realizer  # A bad option stops the batch, not each plan.
        status = 0
        for number, path in enumerate(paths, start=1):
            try:
                plan = read_plan(path)
                outputs = self._outputs(plan, folder)
                check_outputs(outputs, [*paths, *plan.files, *self._inputs])
                done = self._receipt(plan, outputs).exists()
                report(f"[{number}/{len(paths)}] {path}{': already done' if done else ''}")
                if done:
                    continue
                if failed := self._write(self._realizer.realize(plan), outputs):
                    status = max(status, failed)
                else:
                    with suppress(OSError):
                        self._receipt(plan, outputs).touch()
            except InputError as error:
                report(error)
                status = 2
        return status

    def live(self, lines: Iterable[str], folder: Path) -> int:
        """Prints each block's files on one line, once they are whole."""
        self._realizer.warm_up()
        conversation, status = self._realizer.conversation(), 0
        names: Counter[str] = Counter()
        for text in split_stream(lines):
            try:
                plan = parse_plan(text, _STDIN)
                names[(name := re.sub(r"[^\w-]", "_", plan.blocks[0].id)[:100]).lower()] += 1
                stem = name if names[name.lower()] == 1 else f"{name}.{names[name.lower()]}"
                outputs = {folder / f"{stem}{suffix}": suffix for suffix in self._suffixes or (".npz", ".wav")}
                check_outputs(outputs, [*plan.files, *self._inputs])
                if failed := self._write(conversation.realize(plan), outputs):
                    status = max(status, failed)
                else:
                    click.echo("\t".join(map(str, outputs)))
            except InputError as error:
                report(error)
                status = status or int(self._strict)
        return status

    def _outputs(self, plan: Plan, folder: Path | None) -> dict[Path, str]:
        """The files that nobody named, and their suffixes. One that would replace an input steps aside."""
        source = plan.source if plan.source and plan.source != _STDIN else Path("plan.xml")
        inputs = {path.resolve() for path in (*plan.files, *self._inputs)}
        outputs = {}
        for suffix in self._suffixes or (".npz", ".wav", ".mp4"):
            path = (folder or source.parent) / f"{source.stem}{suffix}"
            outputs[path.with_name(f"{source.stem}.realized{suffix}") if path.resolve() in inputs else path] = suffix
        return outputs

    def _write(self, performance: Performance, outputs: Mapping[Path, str]) -> int:
        from realizer.output.feedback import format_feedback

        for problem in performance.problems:
            report(problem)
        failed = self._strict and bool(performance.problems)
        writers: dict[Path, Callable[[BinaryIO], object]] = {}
        for path, kind in outputs.items():
            if kind == _FEEDBACK:
                writers[path] = lambda file: file.write(format_feedback(performance).encode())
            elif not failed:
                writers[path] = writer(performance, path, self._video, report)
        write_together(writers)
        return int(failed)

    def _receipt(self, plan: Plan, outputs: Iterable[Path]) -> Path:
        """A file that exists only if these very outputs were made from these very inputs and options."""
        paths = [path.resolve() for path in (*plan.files, *self._inputs, *outputs)]
        files = [(path, path.exists() and (path.stat().st_size, path.stat().st_mtime_ns)) for path in paths]
        key = repr((files, sorted(self._settings.items()), self._video, self._strict))
        return cache_dir("receipts") / hashlib.sha256(key.encode()).hexdigest()
