"""The plan's file, with every version that it has had since the studio opened it."""

import os
import shutil
import threading
import uuid
import zlib
from contextlib import suppress
from pathlib import Path

from bml_support.files import is_read_only
from schemas import InputError
from schemas.limits import MAX_PLAN_BYTES
from schemas.names import BML_NAMESPACE

EMPTY_PLAN = f'<?xml version="1.0" encoding="UTF-8"?>\n<bml xmlns="{BML_NAMESPACE}" id="b1">\n</bml>\n'.encode()


class PlanFile:
    """A file that does not exist yet counts as an empty plan. This class is not for several threads at once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.revision = 0
        """Counts every change, so that two versions with the same content are still told apart."""
        self._on_disk = read(path)
        self._versions = [zlib.compress(EMPTY_PLAN if self._on_disk is None else self._on_disk)]
        self._position = 0
        self.swapping = threading.Lock()
        """Held while the file may be away from its name."""

    @property
    def data(self) -> bytes | None:
        """`None` if the file has been deleted."""
        return EMPTY_PLAN if self.is_new else self._on_disk

    @property
    def is_new(self) -> bool:
        return self._on_disk is None and self.revision == 0

    @property
    def can_undo(self) -> bool:
        return self._position > 0 or self.data is None

    @property
    def can_redo(self) -> bool:
        return self._position + 1 < len(self._versions)

    def follow(self) -> bool:
        """Take in what another program has saved. Returns whether there was anything."""
        if (data := read(self.path)) == self._on_disk:
            return False
        self._on_disk = data
        self.revision += 1
        if data is not None:
            self._remember(data)
        return True

    def write(self, data: bytes) -> None:
        self._swap(data)
        self._remember(data)

    def undo(self) -> None:
        if not self.can_undo:
            raise InputError("there is nothing to undo")
        self._go_to(self._position - (self.data is not None))

    def redo(self) -> None:
        if not self.can_redo:
            raise InputError("there is nothing to redo")
        self._go_to(self._position + 1)

    def _go_to(self, position: int) -> None:
        self._swap(zlib.decompress(self._versions[position]))
        self._position = position

    def _remember(self, data: bytes) -> None:
        """Versions that were undone are not dropped. Undo reaches them after the one that this change began on."""
        if self.can_redo:
            self._versions.append(self._versions[self._position])
        self._versions.append(zlib.compress(data, 1))
        self._position = len(self._versions) - 1

    def _swap(self, data: bytes) -> None:
        """Put that in place of the known version, and never of one that another program saves meanwhile.

        To compare and then rename would lose a save that came between the two. So the old file is first renamed away,
        and compared where nobody saves to it, and the new one gets the name only if that is still free.
        """
        target = self.path.resolve()
        if target.exists() and is_read_only(target):
            raise InputError("the file is read-only")
        new, old = (target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}") for _ in range(2))
        with self.swapping:
            try:
                new.write_bytes(data)
                with suppress(FileNotFoundError):
                    shutil.copymode(target, new)
                    target.rename(old)
                if read(old) != self._on_disk or not _take_name(new, target):
                    raise InputError("the file was just saved in another program")
                if read(old) != self._on_disk:  # An editor had it open already, and has written since.
                    old.replace(target)
                    raise InputError("the file was just saved in another program")
            finally:
                if old.exists():
                    _take_name(old, target)
                new.unlink(missing_ok=True)
                old.unlink(missing_ok=True)
        self._on_disk = data
        self.revision += 1


def read(path: Path) -> bytes | None:
    """`None` if there is no such file."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_PLAN_BYTES + 1)
    except FileNotFoundError:
        return None


def _take_name(file: Path, name: Path) -> bool:
    """Give the file that name, unless another has it."""
    try:
        os.link(file, name)
    except OSError:  # The name is taken, or this disk has no links.
        if name.exists():
            return False
        file.rename(name)
    return True
