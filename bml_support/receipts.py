"""Which files the commands wrote, and from what. This guards users' files, and lets a batch resume.

Receipts are kept in the user's state folder, which `IMAGGEN_BML_STATE` moves. A file without a receipt counts as the
user's own, so losing the receipts loses no work.
"""

import hashlib
import json
import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_state_path

from bml_support.files import content_hash, is_read_only
from bml_support.store import UNUSABLE, open_store

_LIMIT_BYTES = 200_000_000


class Receipt(NamedTuple):
    content: str
    """The file's hash when it was written."""
    inputs: str
    """The `fingerprint` of what it was made from, or "" if that is not known."""
    source: str
    """The list that it was made from, if any."""


def fingerprint(*facts: object) -> str:
    """Stands for everything that an output depends on. Give text, numbers and tuples; the release is added."""
    return hashlib.sha256(ascii((facts, version("imaggen-bml"))).encode()).hexdigest()


def record(paths: Iterable[Path], inputs: str = "", source: Path | None = None) -> None:
    """Note that these files have just been written."""
    with suppress(*UNUSABLE), open_store(_folder(), _LIMIT_BYTES) as store:
        for path in paths:
            receipt = Receipt(content_hash(path), inputs, str(source.resolve()) if source else "")
            store.set(_place_key(path), json.dumps(receipt))
            store.set(_content_key(path, receipt.content), "yes")


def receipt_of(path: Path) -> Receipt | None:
    """Of the file that was last written at this place, if a file is still there. It may have been edited since."""
    text = _look_up(_place_key(path)) if path.is_file() else None
    return Receipt(*json.loads(text)) if text else None


def is_made_from(path: Path, inputs: str) -> bool:
    receipt = receipt_of(path)
    return receipt is not None and receipt.inputs == inputs


def is_untouched(path: Path) -> bool:
    """Whether a command wrote this very content under this name, in this folder or before the file was moved."""
    try:
        return path.is_file() and bool(_look_up(_content_key(path, content_hash(path))))
    except OSError:
        return False


def may_replace(path: Path) -> bool:
    """Whether a name that the user did not choose may be written to."""
    return not os.path.lexists(path) or (is_untouched(path) and not is_read_only(path))


def numbered_stems(stem: str) -> Iterator[str]:
    """`talk`, `talk.2`, `talk.3` and so on."""
    yield stem
    yield from (f"{stem}.{number}" for number in count(2))


def free_path(candidates: Iterable[Path], reserved: Collection[Path] = (), inputs: str | None = None) -> Path:
    """The first of endless candidates that may be written to. `reserved` holds resolved paths that may not.

    With `inputs`, a file that was made from them is taken too, even if it has been edited: that work is done.
    """
    return next(
        path
        for path in candidates
        if path.resolve() not in reserved and (may_replace(path) or (inputs and is_made_from(path, inputs)))
    )


def kept_notice(kept: Path, instead: Path) -> str:
    return f"{kept} is your own file, or was edited, so it is kept; writing {instead.name} instead"


def _folder() -> Path:
    return Path(os.environ.get("IMAGGEN_BML_STATE") or user_state_path("imaggen-bml")) / "receipts"


def _place_key(path: Path) -> bytes:
    return hashlib.sha256(os.fsencode(path.resolve())).digest()


def _content_key(path: Path, content: str) -> bytes:
    return hashlib.sha256(os.fsencode(f"{path.name}/{content}")).digest()


def _look_up(key: bytes) -> str | None:
    with suppress(*UNUSABLE), open_store(_folder(), _LIMIT_BYTES) as store:
        return store.get(key)
    return None
