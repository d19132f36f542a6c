"""The three ways in which bml-realize runs: one plan, a batch, and a live stream. Each returns the exit status."""

from __future__ import annotations

import os
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

import realizer
from bml_support import receipts
from bml_support.command import report
from bml_support.files import check_outputs, check_xml_kind, holds_xml, write_together
from bml_support.models import MODELS, chosen_identity, file_identity
from realizer.output import VideoOptions, check_suffix, writer
from schemas import InputError, Plan, Speech, parse_plan, read_plan
from schemas.reader.stream import split_stream

if TYPE_CHECKING:
    from realizer import Performance, Realizer

_STDIN = Path("<stdin>")
_FEEDBACK = ".feedback.xml"
_FEEDBACK_ELEMENT = "feedback"
_PLAN_SUFFIXES = (".npz", ".wav", ".mp4")
_LIVE_SUFFIXES = (".npz", ".wav")

Outputs = dict[Path, str]
"""The files to write, each with the suffix of its format, or with "" if its own name tells that."""


class Jobs:
    def __init__(self, settings: Mapping[str, Any], video: VideoOptions, formats: Sequence[str], strict: bool) -> None:
        """`settings` are the `Realizer`'s arguments."""
        self._settings, self._video, self._strict = settings, video, strict
        self._suffixes = [_FEEDBACK if name == "feedback" else f".{name}" for name in dict.fromkeys(formats)]
        values = chain.from_iterable(value if isinstance(value, tuple) else [value] for value in settings.values())
        self._inputs = [value for value in values if isinstance(value, Path) and not value.is_dir()]
        self._taken: set[Path] = set()
        """The outputs of a batch's earlier plans, resolved."""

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
            outputs = self._name_outputs(plan, where if isinstance(where, Path) else None)
        outputs |= {feedback: _FEEDBACK} if feedback else {}
        check_outputs(outputs, [*plan.files, *self._inputs])
        if feedback:
            check_xml_kind(feedback, _FEEDBACK_ELEMENT, "BML feedback")
        status = self._write(self._realizer.realize(plan), outputs, inputs="")
        if not status and not where:
            report(f"wrote {', '.join(map(str, outputs))}")
        return status

    def many(self, paths: list[Path], folder: Path | None) -> int:
        # A pattern such as *.xml also matches the feedback that an earlier run wrote.
        plans = [path for path in paths if not (path.name.endswith(_FEEDBACK) and holds_xml(path, _FEEDBACK_ELEMENT))]
        if not plans:
            raise InputError("these files are all feedback, and none is a plan")
        places = Counter((folder or path.resolve().parent) / path.stem for path in dict.fromkeys(plans))
        if clash := next((place for place, count in places.items() if count > 1), None):
            raise InputError(f"two plans are named {clash.name}, and their outputs would replace each other")
        _ = self._realizer  # A bad option stops the batch, not each plan.
        status = 0
        for number, path in enumerate(dict.fromkeys(plans), start=1):
            try:
                plan = read_plan(path)
                outputs, inputs = self._name_outputs(plan, folder), self._fingerprint(plan)
                self._taken.update(output.resolve() for output in outputs)
                done = all(receipts.is_made_from(output, inputs) for output in outputs)
                report(f"[{number}/{len(places)}] {path}{': already done' if done else ''}")
                if not done:
                    status = max(status, self._write(self._realizer.realize(plan), outputs, inputs))
            except InputError as error:
                report(error)
                status = 2
        return status

    def live(self, lines: Iterable[str], folder: Path) -> int:
        """Prints each block's files on one line, once they are whole."""
        self._realizer.warm_up()
        conversation, status = self._realizer.conversation(clock=time.monotonic), 0
        for text in split_stream(lines):
            try:
                plan = parse_plan(text, _STDIN)
                outputs = self._name_take(plan.blocks[0].id, folder)
                performance = conversation.realize(plan)
                if cut := performance.cut:
                    report(f"{plan.blocks[0].id} cuts into {', '.join(cut.blocks)} at {cut.seconds:.3f} s")
                if failed := self._write(performance, outputs, inputs=None):
                    status = max(status, failed)
                else:
                    click.echo("\t".join(map(str, outputs)))
            except InputError as error:
                report(error)
                status = status or int(self._strict)
        return status

    def _name_outputs(self, plan: Plan, folder: Path | None) -> Outputs:
        """The files that nobody named. One that would replace an input or a user's file steps aside."""
        source = plan.source if plan.source and plan.source != _STDIN else Path("plan.xml")
        folder = folder or source.parent
        read = {path.resolve() for path in (*plan.files, *self._inputs)}
        outputs = {}
        for suffix in self._suffixes or _PLAN_SUFFIXES:
            stems = chain([source.stem], receipts.numbered_stems(f"{source.stem}.realized"))
            candidates = (folder / f"{stem}{suffix}" for stem in stems)
            path = receipts.free_path((path for path in candidates if path.resolve() not in read), self._taken)
            if path != (usual := folder / f"{source.stem}{suffix}") and not path.exists():
                report(receipts.kept_notice(usual, path))
            outputs[path] = suffix
        return outputs

    def _name_take(self, block_id: str, folder: Path) -> Outputs:
        """A live block cannot be made again, so its files never replace any."""
        name = re.sub(r"[^\w-]", "_", block_id)[:100]
        takes = (
            {folder / f"{stem}{suffix}": suffix for suffix in self._suffixes or _LIVE_SUFFIXES}
            for stem in receipts.numbered_stems(name)
        )
        return next(take for take in takes if not any(map(os.path.lexists, take)))

    def _write(self, performance: Performance, outputs: Outputs, inputs: str | None) -> int:
        """`inputs` is the fingerprint for the receipts. None leaves none, so no later run replaces the files."""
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
        if inputs is not None:
            receipts.record(writers, "" if failed else inputs)
        return int(failed)

    def _fingerprint(self, plan: Plan) -> str:
        """Of all that the plan's outputs depend on."""
        from realizer.speech.speaker import name_and_speaker

        named = [behavior.voice for behavior in plan.behaviors if isinstance(behavior, Speech)]
        voices = sorted({voice for voice in (self._settings.get("voice"), *named) if voice})
        # A voice that is a file has its settings beside it. A plan may name one from its own folder.
        names = [name_and_speaker(voice)[0] + ending for voice in voices for ending in ("", ".json")]
        voice_files = [path for name in names for path in (Path(name).expanduser(), plan.locate(name))]
        return receipts.fingerprint(
            file_identity(*plan.files, *self._inputs, *voice_files),
            [chosen_identity(job) for job in MODELS],
            sorted(self._settings.items()),
            self._video,
            self._strict,
        )
