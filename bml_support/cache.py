"""The one cache of results on disk. It has a size limit, and drops what was used least recently."""

import hashlib
import io
import os
import zipfile
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from bml_support.errors import InputError
from bml_support.files import cache_dir
from bml_support.store import UNUSABLE, open_store

DEFAULT_LIMIT_MB = 1000
_DAMAGED = (EOFError, ValueError, KeyError, RuntimeError, zipfile.BadZipFile, zlib.error)

Arrays = dict[str, Any]
"""Arrays by name. Numbers, text and bytes may be given too, and come back as arrays."""


def cached(key: object, compute: Callable[[], Mapping[str, Any]], compress: bool = False) -> Arrays:
    """The arrays stored under `key`. If they are missing or damaged, they are computed and stored.

    The key is told by its `repr`, so build it from text, numbers, bytes and tuples. Begin it with the kind of result,
    and include the `model_identity` of every model used. A cache that is full or read-only only costs time.
    """
    digest = hashlib.sha256(ascii(key).encode()).hexdigest()
    folder, limit = cache_dir("results"), _limit_bytes()
    with suppress(*UNUSABLE, *_DAMAGED), open_store(folder, limit) as store:
        if data := store.get(digest):
            return _unpack(data)
    arrays: Arrays = {name: np.asarray(value) for name, value in compute().items()}
    data = _pack(arrays, compress)
    with suppress(*UNUSABLE), open_store(folder, limit) as store:
        store.set(digest, data)
        store.cull()
    return arrays


def _limit_bytes() -> int:
    text = os.environ.get("IMAGGEN_BML_CACHE_MB", "").strip() or str(DEFAULT_LIMIT_MB)
    if not text.isdecimal():
        raise InputError(f'IMAGGEN_BML_CACHE_MB is "{text}", not a whole number of megabytes')
    return int(text) * 10**6


def _pack(arrays: Arrays, compress: bool) -> bytes:
    file = io.BytesIO()
    (np.savez_compressed if compress else np.savez)(file, **arrays, _names=list(arrays))
    return file.getvalue()


def _unpack(data: bytes) -> Arrays:
    with np.load(io.BytesIO(data)) as stored:
        return {str(name): stored[name] for name in stored["_names"]}
