"""Two settings of the whole process that make the models quick to start, and quick on a busy computer."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def share_cores() -> None:
    """Make torch's idle threads sleep soon. This works only before torch is imported; the user's own settings stay.

    By default they spin for milliseconds after every operation. With one core taken by another program, the thread
    that has work then waits behind one that is only spinning, and a run takes many times as long.
    """
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", "1000")  # GNU's OpenMP, on Linux: rounds.
        os.environ.setdefault("KMP_BLOCKTIME", "0")  # LLVM's and Intel's: milliseconds.


@contextmanager
def collector_paused() -> Iterator[None]:
    """Importing the models makes a million lasting objects, which Python would search for garbage again and again."""
    enabled, modules = gc.isenabled(), len(sys.modules)
    gc.disable()
    try:
        yield
    finally:
        if len(sys.modules) > modules:
            gc.freeze()
        if enabled:
            gc.enable()
