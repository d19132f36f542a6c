"""Outputs that appear whole or not at all, and the cache folder."""

import errno
import os
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from platformdirs import user_cache_path

from bml_support.errors import InputError

_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES)


def cache_dir(name: str) -> Path:
    """A folder of the cache, which `IMAGGEN_BML_CACHE` moves. Anything in it may be deleted at any time."""
    folder = Path(os.environ.get("IMAGGEN_BML_CACHE") or user_cache_path("imaggen-bml")) / name
    with suppress(OSError):  # A cache that cannot be written only costs time.
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse, before any work is done, an output that is a folder or would replace an input."""
    sources = [path for path in inputs if path.exists()]
    for output in outputs:
        _check_replaceable(output)
        if output.exists() and any(output.samefile(source) for source in sources):
            raise InputError("this is an input, and would be overwritten; choose another output", output)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which becomes `path` if the body succeeds."""
    _check_replaceable(path)
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".partial-{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        yield temporary
        temporary.replace(target)
    except OSError as error:
        if error.errno in _CANNOT_WRITE and Path(error.filename or temporary).parent == target.parent:
            error.filename = str(path)  # Users never heard of the temporary file.
        raise
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_together(writers: Mapping[Path, Callable[[BinaryIO], object]]) -> None:
    """Every file appears, or none does. Until all are made they have no name, so even a kill leaves nothing."""
    with ExitStack() as stack:
        made: dict[Path, BinaryIO] = {}
        for path, write in writers.items():
            temporary = stack.enter_context(replacing(path))
            made[temporary] = stack.enter_context(TemporaryFile(dir=temporary.parent))
            write(made[temporary])
        for temporary, nameless in made.items():
            with nameless, temporary.open("wb") as file:
                nameless.seek(0)
                shutil.copyfileobj(nameless, file)


def _check_replaceable(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise InputError(f"this is a {'folder' if path.is_dir() else 'device or a pipe'}; name a file to write", path)
