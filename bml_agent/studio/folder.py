"""The files that the page puts beside the plan: pictures and avatars that are dropped on it, and outputs."""

import re
import threading
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

from bml_agent.studio.session import Session
from bml_support import receipts
from bml_support.errors import InputError
from realizer.export import ENGINES, export
from realizer.output import SUFFIXES, VideoOptions, save
from realizer.performance import Performance

AVATAR_SUFFIXES = (".vrm", ".glb")
OUTPUTS = (*SUFFIXES, *ENGINES)


def store(plan: Path, name: str, data: bytes, check: Callable[[Path], object]) -> Path:
    """Under that name or a numbered one, unless it is there already. If `check` refuses the file, it is not kept."""
    given = PureWindowsPath(re.sub(r'[\x00-\x1f<>:"|?*#~]', "_", name))  # It knows both kinds of slash.
    for stem in receipts.numbered_stems(given.stem.strip(". ")[:100] or "file"):
        path = plan.with_name(stem + given.suffix[:10])
        if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
            check(path)
            return path
        try:
            with path.open("xb") as file:
                file.write(data)
        except FileExistsError:
            continue
        try:
            check(path)
        except InputError as error:
            path.unlink()
            raise InputError(f"{given.name}: {error.message}") from error
        return path
    raise AssertionError("there is no last number")


def avatars_beside(plan: Path) -> list[str]:
    """The product's own outputs are left out."""
    paths = (path for path in plan.parent.iterdir() if path.suffix.lower() in AVATAR_SUFFIXES)
    return sorted(path.name for path in paths if path.is_file() and not receipts.receipt_of(path))


class Saver:
    """Writes one output at a time, and tells the pages how far it is."""

    def __init__(self, session: Session) -> None:
        self._session, self._busy = session, threading.Lock()

    def save(self, kind: str) -> list[str]:
        """`kind` is a suffix or an engine. Returns lines for the user, the first of which says what was written."""
        if kind not in OUTPUTS:
            raise InputError(f"{kind} cannot be saved")
        if not self._busy.acquire(blocking=False):
            raise InputError("another output is still being saved")
        try:
            self._progress(0.0)
            performance = self._session.current_take().rehearsal.complete()
            return self._export(performance, kind) if kind in ENGINES else self._write(performance, kind)
        finally:
            self._session.publish(saving=None)
            self._busy.release()

    def _progress(self, share: float) -> None:
        self._session.publish(saving=round(share, 2))

    def _write(self, performance: Performance, suffix: str) -> list[str]:
        plan, notices = self._session.file.path, list[str]()
        inputs = (*performance.plan.files, *(v for v in self._session.settings.values() if isinstance(v, Path)))
        candidates = (plan.with_name(stem + suffix) for stem in receipts.numbered_stems(plan.stem))
        path = receipts.free_path(candidates, reserved={path.resolve() for path in inputs})
        save(performance, path, VideoOptions(progress=self._progress), notices.append)
        receipts.record([path])
        return [f"Saved {path.resolve()}", *notices]

    def _export(self, performance: Performance, engine: str) -> list[str]:
        plan, bundle = self._session.file.path, export(performance, engine)
        folders = (plan.with_name(stem) for stem in receipts.numbered_stems(f"{plan.stem}-{engine}"))
        free = (f for f in folders if not f.is_file() and all(receipts.may_replace(f / name) for name in bundle.files))
        bundle.save(folder := next(free), performance.plan.files)
        steps = (f"{number}. {step}" for number, step in enumerate(bundle.steps, start=1))
        return [f"Saved {folder.resolve()}. To play it:", *steps, *(problem.message for problem in bundle.problems)]
