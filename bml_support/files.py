"""Outputs that appear whole or not at all, and the cache folder."""

import errno
import hashlib
import os
import re
import shutil
import stat
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from platformdirs import user_cache_path

from bml_support.errors import InputError
from bml_support.text import decode_text

_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES)
_OPENING_BYTES = 65_536
"""How much of a file is read to tell its kind."""
_partial_files: set[Path] = set()


def cache_root() -> Path:
    """`IMAGGEN_BML_CACHE` moves it. Anything in it may be deleted at any time."""
    return Path(os.environ.get("IMAGGEN_BML_CACHE") or user_cache_path("imaggen-bml"))


def cache_dir(name: str) -> Path:
    """A folder of the cache, made if need be."""
    folder = cache_root() / name
    with suppress(OSError):  # A cache that cannot be written only costs time.
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def path_from(folder: Path, path: Path) -> str:
    """How a file in `folder` refers to `path`: relatively, unless that is on another Windows drive."""
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:
        return path.resolve().as_posix()


def is_read_only(path: Path) -> bool:
    """The mode counts too, since an administrator has access to every file."""
    writable = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
    return not (path.stat().st_mode & writable and os.access(path, os.W_OK))


def content_hash(path: Path) -> str:
    """As `sha256sum` prints it."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def holds_xml(path: Path, element: str) -> bool:
    """Whether the file is XML, well formed or not, with this element near its start."""
    try:
        with path.open("rb") as file:
            opening = decode_text(file.read(_OPENING_BYTES))
    except (OSError, InputError):
        return False
    return opening.lstrip().startswith("<") and bool(re.search(rf"<(\w+:)?{element}[\s/>]", opening))


def check_xml_kind(output: Path, element: str, kind: str) -> None:
    """Refuse to replace a file that is not of the `kind` about to be written, which has this element."""
    if output.is_file() and output.stat().st_size and not holds_xml(output, element):
        raise InputError(f"this file is not {kind}, and would be overwritten; choose another output", output)


def split_page(path: Path) -> tuple[Path, int]:
    """The file and the page that `deck.pdf#page=3` names. Any other path is its own file, with page 1."""
    named = re.fullmatch(r"(.+\.pdf)#page=(\d{1,9})", path.name, re.IGNORECASE)
    return (path.with_name(named[1]), int(named[2])) if named else (path, 1)


def file_of(path: Path | str) -> Path:
    """The file on disk that a picture's name stands for."""
    return split_page(Path(path))[0]


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse, before any work is done, an output that is a folder, is read-only or would replace an input."""
    sources = [path for path in map(file_of, inputs) if path.exists()]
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
    _partial_files.add(temporary)
    try:
        yield temporary
        with suppress(OSError):  # There may be no old file, and some disks have no modes.
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        if error.errno in _CANNOT_WRITE and Path(error.filename or temporary).parent == target.parent:
            error.filename = str(path)  # Users never heard of the temporary file.
        raise
    finally:
        with suppress(OSError):
            temporary.unlink()
        _partial_files.discard(temporary)


def remove_partial_files() -> None:
    """For a process that is about to end without unwinding."""
    for path in list(_partial_files):
        with suppress(OSError):
            path.unlink()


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
    if path.exists() and is_read_only(path):
        raise InputError("this file is read-only; choose another output", path)
