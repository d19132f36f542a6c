"""The open plan. The file is the only truth: an edit writes it, and the page shows what it holds."""

import json
import os
import shutil
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from bml_agent.studio import reshape, retime
from bml_agent.studio.document import Document
from bml_agent.studio.markup import decode
from bml_agent.studio.take import Json, Take, digest
from bml_support.files import replacing
from realizer.performance import Performance
from schemas import InputError, Plan, parse_plan
from schemas.form import HAND_SHAPES
from schemas.limits import MAX_PLAN_BYTES

EDITS: dict[str, Callable[..., bytes]] = {
    "point": reshape.move_point,
    "size": reshape.resize,
    "shape": reshape.set_shape,
    "word": retime.move_to_word,
}
POLL_SECONDS = 0.015
_SAVING_SECONDS = 0.05
"""How long an editor may leave the file empty or missing while it saves."""


class Session:
    def __init__(self, path: Path, realize: Callable[[Plan], Performance]) -> None:
        self.path, self._realize = path, realize
        self.take: Take | None = None
        """The last version that played."""
        self._data = b""
        self._error: InputError | None = None
        self._undo: list[bytes] = []
        self._redo: list[bytes] = []
        self._working, self._published = threading.Lock(), threading.Condition()
        self._state = b""

    def watch(self, stop: threading.Event) -> None:
        """Follow the file until `stop` is set."""
        seen: object = ()
        while not stop.wait(POLL_SECONDS):
            if (stamp := self._stamp()) != seen:
                seen = stamp
                if not self._read():
                    time.sleep(_SAVING_SECONDS)
                self.refresh()

    def refresh(self) -> None:
        with self._working:
            if (data := self._read()) != self._data or not self._state:
                self._undo, self._redo = [], []  # They would take back what was just typed.
                self._show(data)

    def next_state(self, known: bytes, timeout: float) -> bytes:
        """The page's state as JSON, as soon as it is not the `known` one."""
        with self._published:
            self._published.wait_for(lambda: self._state != known, timeout)
            return self._state

    def edit(self, revision: str, action: str, arguments: Json) -> str:
        """Apply one of `EDITS`, "undo" or "redo" to the revision that the page showed. Returns the new revision."""
        with self._working:
            if revision != digest(self._data):
                raise InputError("the file has changed since; look again, and repeat the edit")
            if action in ("undo", "redo"):
                source, other = (self._undo, self._redo) if action == "undo" else (self._redo, self._undo)
                if not source:
                    raise InputError(f"there is nothing to {action}")
                self._write(source[-1])
                other.append(self._data)
                self._show(source.pop())
            elif self._error or not self.take:
                raise InputError("mend the file in your editor first")
            elif (data := EDITS[action](Document(self._data, self.take.performance), **arguments)) != self._data:
                self._write(data)
                self._undo, self._redo = [*self._undo, self._data], []
                self._show(data)
            return digest(self._data)

    def _write(self, data: bytes) -> None:
        with replacing(self.path) as temporary:
            temporary.write_bytes(data)
            if self._read() != self._data:  # As late as can be.
                raise InputError("the file was just saved in another program, so this edit was not made")
            if not os.access(self.path, os.W_OK):
                raise InputError("the file is read-only")
            shutil.copymode(self.path, temporary)

    def _stamp(self) -> object:
        with suppress(OSError):
            status = self.path.stat()
            return (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
        return None

    def _read(self) -> bytes:
        with suppress(OSError), self.path.open("rb") as file:
            return file.read(MAX_PLAN_BYTES + 1)
        return b""

    def _show(self, data: bytes) -> None:
        self._data, self._error = data, None
        try:
            if not data and not self.path.exists():
                raise InputError("the file is gone; save it again")
            self.take = Take.from_performance(self._realize(parse_plan(data, self.path)), data)
        except InputError as error:
            self._error = error
        except Exception as error:  # Whatever one version of the plan does, the next save must still be seen.
            traceback.print_exc()
            self._error = InputError(f"the realizer failed: {error!r}")
        with self._published:
            self._state = json.dumps(self._describe()).encode()
            self._published.notify_all()

    def _describe(self) -> Json:
        faults = [self._error] if self._error else self.take.performance.problems if self.take else ()
        return {
            "file": self.path.name,
            "revision": digest(self._data),
            "source": decode(self._data)[0].lstrip("\ufeff"),
            "broken": self._error is not None,
            "problems": [
                {"line": fault.line, "message": fault.message}
                if fault.file in (None, self.path)
                else {"line": None, "message": str(fault)}
                for fault in faults
            ],
            "undo": bool(self._undo),
            "redo": bool(self._redo),
            "shapes": HAND_SHAPES,
            "take": self.take and self.take.summary,
        }
