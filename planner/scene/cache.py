"""What was found in a picture, kept on disk under the picture's content. Reading it needs no model."""

import contextlib
import hashlib
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from bml_support.files import cache_dir, replacing

VERSION = 3
"""Raise it with any change to what the analysis finds."""

Arrays = dict[str, Any]


def cached(key: tuple[object, ...], compute: Callable[[], Arrays]) -> Arrays:
    """The arrays stored under the key. If they are missing or damaged, they are computed and stored."""
    path = cache_dir("scenes") / f"{hashlib.sha256(ascii((VERSION, key)).encode()).hexdigest()[:32]}.npz"
    if arrays := _read(path):
        return arrays
    arrays = compute()
    # A full disk costs time on the next run, not this run's result.
    with contextlib.suppress(OSError), replacing(path) as partial:
        np.savez_compressed(partial, **arrays, names=list(arrays))
    return arrays


def _read(path: Path) -> Arrays | None:
    try:
        with path.open("rb") as file, np.load(file) as stored:
            return {str(name): stored[name] for name in stored["names"]}
    except (OSError, EOFError, ValueError, KeyError, RuntimeError, zipfile.BadZipFile, zlib.error):
        return None
