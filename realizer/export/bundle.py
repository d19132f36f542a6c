"""What an export gives, in memory."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from bml_support import receipts
from bml_support.errors import InputError, Problem
from bml_support.files import check_outputs, replacing


@dataclass(frozen=True)
class Bundle:
    files: dict[str, str]
    """Text by file name."""
    steps: tuple[str, ...]
    """How to load them in the engine."""
    problems: tuple[Problem, ...]
    """What could not be carried over."""
    sounds: dict[str, bytes] = field(default_factory=dict)
    """WAV files by name."""
    inputs: tuple[Path, ...] = ()
    """The engine's own files that were read."""

    def save(self, folder: Path | str, inputs: Iterable[Path] = ()) -> None:
        """Write every file or none, and never over one of the `inputs`, a user's own file or an edited one."""
        if Path(folder).exists() and not Path(folder).is_dir():
            raise InputError("this is a file; name a folder to write in", folder)
        contents = {name: text.encode() for name, text in self.files.items()} | self.sounds
        paths = {Path(folder, name): data for name, data in contents.items()}
        check_outputs(paths, [*inputs, *self.inputs])
        # The files refer to each other by name, so none can step aside.
        for path, data in paths.items():
            if not receipts.may_replace(path) and path.read_bytes() != data:
                raise InputError("this is your own file, or was edited; move it, or export to another folder", path)
        with ExitStack() as stack:
            for path, data in paths.items():
                stack.enter_context(replacing(path)).write_bytes(data)
        receipts.record(paths)
