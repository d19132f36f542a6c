"""A table on disk with a size limit, which several processes may share. It drops what was used least recently."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import diskcache

UNUSABLE = (OSError, sqlite3.Error, diskcache.Timeout)
"""What a store raises when it is damaged, busy, full or read-only."""

_LOCK_WAIT_SECONDS = 2
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


@contextmanager
def open_store(folder: Path, limit_bytes: int) -> Iterator[diskcache.Cache]:
    """Open it for each use, since the folder may be deleted at any time. A damaged store is emptied."""
    try:
        with diskcache.Cache(
            str(folder),
            timeout=_LOCK_WAIT_SECONDS,
            size_limit=limit_bytes,
            eviction_policy="least-recently-used",
            sqlite_synchronous=0,  # Waiting for the disk takes longer than most of the work that is saved.
        ) as store:
            yield store
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) in _DAMAGE_CODES:
            shutil.rmtree(folder, ignore_errors=True)
        raise
