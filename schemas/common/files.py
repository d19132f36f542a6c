"""Outputs that appear whole or not at all, and the cache folder."""

import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from schemas.common.errors import InputError


def cache_dir(name: str) -> Path:
    """A folder of the cache, which `IMAGGEN_BML_CACHE` moves. Anything in it may be deleted at any time."""
    folder = Path(os.environ.get("IMAGGEN_BML_CACHE") or user_cache_path("imaggen-bml")) / name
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
        if error.errno and error.filename in (None, temporary, str(temporary)):  # Users never heard of the temporary.
            error.filename = str(path)
        raise
    finally:
        temporary.unlink(missing_ok=True)


def _check_replaceable(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise InputError(f"this is a {'folder' if path.is_dir() else 'device or a pipe'}; name a file to write", path)
