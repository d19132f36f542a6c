"""The open plan. The file is the only truth: an edit writes it, and the page shows what it holds."""

from __future__ import annotations

import json
import threading
import time
import traceback
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import planner
from bml_agent.studio.edits import EDITS, Edited, planning
from bml_agent.studio.plan_file import PlanFile
from bml_agent.studio.take import Take
from bml_agent.web.motion import Json
from bml_support.text import decode_text
from realizer import Realizer
from realizer.rehearsal import AbandonedError
from schemas import InputError, parse_plan

if TYPE_CHECKING:
    from planner import Planner

POLL_SECONDS = 0.015
_SAVING_SECONDS = 0.05
"""How long an editor may leave the file empty or missing while it saves."""
_SHORT_PLAN_SECONDS = 20
"""A longer plan is shown as a draft first, and performed whole once the edits pause."""
_PAUSE_SECONDS = 1.0
_PLANNING = {"plan": planning.propose, "correct": planning.correct}


class Session:
    def __init__(
        self,
        path: Path,
        settings: Mapping[str, Any] | None = None,
        planner_settings: Mapping[str, Any] | None = None,
    ) -> None:
        """The settings are the arguments of `Realizer` and of `Planner`."""
        self.file, self.settings = PlanFile(path), dict(settings or {})
        self.realizer = Realizer(**self.settings)
        self.take: Take | None = None
        """The last version that played."""
        self._planner_settings = planner_settings or {}
        self._numbers = count(1)
        self._error: InputError | None = None
        self._realized: int | None = None
        """The revision that `take`, or else the error, stands for."""
        self._page_added: set[bytes] = set()
        """The lines that the page has written since another program last saved."""
        self._extras: Json = {}
        self._state = ""
        self._changed, self._realizing, self._editing = threading.Condition(), threading.Lock(), threading.Lock()
        """The first guards the file and the state, and is held only briefly."""
        self.publish()

    @cached_property
    def planner(self) -> Planner:
        # Speeches stay as the user wrote them, so none is split to wait for a gesture.
        return planner.Planner(**{**self._planner_settings, "waits": False})

    def watch(self, stop: threading.Event) -> None:
        """Follow the file, and the files that it names, until `stop` is set."""
        seen, named = _stamp(self.file.path), self._named_stamps()
        while not stop.wait(POLL_SECONDS):
            if (stamp := _stamp(self.file.path)) != seen:
                if not (stamp and stamp[0]):
                    time.sleep(_SAVING_SECONDS)
                seen = _stamp(self.file.path)
                with suppress(OSError):
                    self.follow()
            stamps = self._named_stamps()
            if any(named.get(path, stamp) != stamp for path, stamp in stamps.items()):
                self.retry()
            named = stamps

    def work(self, stop: threading.Event) -> None:
        """Realize each new version, until `stop` is set."""
        while not stop.is_set():
            with self._changed:
                stale = self._changed.wait_for(self._is_stale, _PAUSE_SECONDS)
            if stale:
                self.update()
            elif self.take and not (self.take.rehearsal.whole or self._error):
                self._complete(self.take)

    def follow(self) -> None:
        """Take in another program's save, if there is one."""
        with self._changed:
            if not self.file.follow():
                return
            if self._page_added and self._page_added.isdisjoint(_lines(self.file.data)):
                text = "Another program has saved over your last changes on this page. Undo brings them back."
                self._extras["notice"] = {"revision": self.file.revision, "text": text}
            self._page_added = set()
            self.publish()

    def update(self) -> None:
        """Realize the file's present version, unless that has been done."""
        with self._realizing:
            with self._changed:
                if not self._is_stale():
                    return
                revision, data = self.file.revision, self.file.data
            take, error = self.take, None
            try:
                take = self._rehearse(revision, data)
            except InputError as refusal:
                error = refusal
            except Exception as fault:  # Whatever one version of the plan does, the next save must still be seen.
                traceback.print_exc()
                error = InputError(f"the realizer failed: {fault!r}")
            with self._changed:
                self.take, self._error, self._realized = take, error, revision
                self.publish()

    def retry(self, only_if_broken: bool = False) -> None:
        """Have the same version realized again, since something outside the file may have changed."""
        with self._changed:
            if self._error or not only_if_broken:
                self._realized = None
                self.publish()

    def use_avatar(self, path: Path | None) -> None:
        settings: Json = self.settings | {"avatar": path, "body": None}
        realizer = Realizer(**settings)
        with self._realizing:
            self.settings, self.realizer = settings, realizer
            self.retry()

    def edit(self, revision: int, action: str, arguments: Json) -> Json:
        """Apply an edit, "undo" or "redo" to the revision that it began on. The answer has the new revision."""
        with self._editing:
            self.follow()
            edited = None if action in ("undo", "redo") else self._edited(revision, action, arguments)
            data = edited.document.as_bytes() if edited else b""
            with self._changed:
                self._check(revision)
                before = _lines(self.file.data)
                if not edited:
                    self.file.undo() if action == "undo" else self.file.redo()
                elif data != self.file.data:
                    self.file.write(data)
                self._page_added = (self._page_added | (_lines(self.file.data) - before)) if edited else set()
                self.publish()
                answer = {"revision": self.file.revision}
            return answer | ({"selected": edited.selected, "notices": edited.notices} if edited else {})

    def publish(self, **extras: object) -> None:
        """Tell the pages. `extras` stay in the state until they are given again."""
        with self._changed:
            self._extras |= extras
            self._state = json.dumps(self._describe())
            self._changed.notify_all()

    def next_state(self, known: str, timeout: float) -> str:
        """The page's state as JSON, as soon as it is not the `known` one."""
        with self._changed:
            self._changed.wait_for(lambda: self._state != known, timeout)
            return self._state

    def current_take(self) -> Take:
        """That of the file as it is now."""
        self.update()
        if self._error or not self.take:
            raise InputError("the file has an error; mend it in your editor, or press Undo")
        return self.take

    def _edited(self, revision: int, action: str, arguments: Json) -> Edited:
        self._check(revision)
        take = self.current_take()
        self._check(take.revision)
        if action in _PLANNING:
            return _PLANNING[action](take.document(), self.planner, **arguments)  # type: ignore[operator]
        return EDITS[action](take.document(), **arguments)

    def _check(self, revision: int) -> None:
        if revision != self.file.revision:
            raise InputError("the file has changed since you began; look again, and repeat the edit")

    def _is_stale(self) -> bool:
        return self._realized != self.file.revision

    def _rehearse(self, revision: int, data: bytes | None) -> Take:
        if data is None:
            raise InputError("the file is gone; save it again, or press Undo")
        earlier = self.take.rehearsal if self.take else None
        rehearsal = self.realizer.rehearse(parse_plan(data, self.file.path), earlier)
        if rehearsal.seconds <= _SHORT_PLAN_SECONDS:
            rehearsal.complete()
        take = Take(number=next(self._numbers), revision=revision, data=data, rehearsal=rehearsal)
        _ = take.summary  # Now, so that nobody waits for it while the state is locked.
        return take

    def _complete(self, take: Take) -> None:
        """On a thread of its own, so that the next edit does not wait for it."""

        def complete() -> None:
            with suppress(AbandonedError):
                take.rehearsal.complete(lambda: self.take is take and not (self._is_stale() or self._editing.locked()))

        thread = threading.Thread(target=complete, daemon=True)
        thread.start()
        while thread.is_alive() and not self._is_stale():
            thread.join(POLL_SECONDS)
        self.publish()

    def _named_stamps(self) -> dict[Path, object]:
        return {path: _stamp(path) for path in (self.take.rehearsal.plan.files[1:] if self.take else ())}

    def _describe(self) -> Json:
        take, path = self.take, self.file.path
        faults = [self._error] if self._error else take.rehearsal.problems if take else ()
        source = ""
        with suppress(InputError):
            source = decode_text(self.file.data or b"", xml=True)
        last_line = source.rstrip().count("\n") + 1
        return {
            **self._extras,
            "file": path.name,
            "revision": self.file.revision,
            "new": self.file.is_new,
            "updating": self._is_stale(),
            "source": source,
            "broken": self._error is not None,
            "problems": [
                {"line": fault.line and min(fault.line, last_line), "message": fault.message}
                if fault.file in (None, path)
                else {"line": None, "message": str(fault)}
                for fault in faults
            ],
            "undo": self.file.can_undo,
            "redo": self.file.can_redo,
            "planner": find_spec("spacy") is not None,
            "avatar": self.settings.get("avatar") and str(self.settings["avatar"]),
            "fixedVoice": self.settings.get("voice"),
            "take": take and take.summary | {"motion": take.motion_name, "draft": not take.rehearsal.whole},
        }


def _lines(data: bytes | None) -> set[bytes]:
    return {line.strip() for line in (data or b"").splitlines()}


def _stamp(path: Path) -> tuple[int, ...] | None:
    """What changes when the file does. Its size comes first."""
    with suppress(OSError):
        status = path.stat()
        return (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
    return None
