"""Keeps torch quick on a computer that is also doing something else."""

import os


def share_cores() -> None:
    """Make torch's idle threads sleep soon. This works only before torch is imported; the user's own settings stay.

    By default they spin for milliseconds after every operation. With one core taken by another program, the thread
    that has work then waits behind one that is only spinning, and a run takes ten times as long.
    """
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", "3000")  # GNU's OpenMP, on Linux: rounds.
        os.environ.setdefault("KMP_BLOCKTIME", "0")  # LLVM's and Intel's: milliseconds.
