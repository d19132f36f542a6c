"""Which files a plan may read. A plan can come from anyone, and what it reads ends up in the video and the sound."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from bml_support.errors import InputError
from bml_support.files import content_hash, file_of


def file_sha256(path: Path | str) -> str:
    """The hash that a plan holds beside a picture or a recording, as `sha256sum` prints it."""
    return content_hash(file_of(path))


def check_readable(path: Path, folders: Iterable[Path], hashes: Collection[str]) -> None:
    """Refuse a file that, with its links followed, is under none of the folders and has none of the hashes."""
    real = Path(os.path.realpath(file_of(path)))
    if any(real.is_relative_to(os.path.realpath(folder)) for folder in folders):
        return
    with suppress(OSError):
        if hashes and real.is_file() and file_sha256(real) in hashes:
            return
    cause = "is outside the plan's folder and the working folder"
    if hashes:
        cause += ", and is missing or has changed since the plan was made"
    raise InputError(f"{path} {cause}; to let the plan read it, add --allow {real.parent}")
