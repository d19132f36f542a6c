"""Standard input as a stream of lines, which Ctrl-C ends without losing what was typed."""

import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread
from types import FrameType

from bml_support.command import report

_READ_AHEAD_LINES = 20
"""More than a person types while the models load, and few enough to finish soon when a program fills the pipe."""
_POLL_SECONDS = 0.1


class TypedLines:
    """Use in a `with`, and load the models inside it.

    Lines are taken in as they are typed, since a terminal drops unread input on Ctrl-C. The first Ctrl-C ends the
    stream after the lines taken in. A second stops the command at once, as does the first if the input is a file.
    """

    def __init__(self) -> None:
        self.interrupted = False
        self._from_file = sys.stdin.buffer.seekable()
        self._waiting: Queue[bytes] = Queue(_READ_AHEAD_LINES)
        self._usual_handler = signal.getsignal(signal.SIGINT)
        self._has_work = False

    def __enter__(self) -> "TypedLines":
        if not self._from_file:
            Thread(target=self._take_in, daemon=True).start()
            signal.signal(signal.SIGINT, self._on_interrupt)
        return self

    def __exit__(self, *_: object) -> None:
        if not self._from_file:
            signal.signal(signal.SIGINT, self._usual_handler)

    def __iter__(self) -> Iterator[bytes]:
        if self._from_file:
            yield from sys.stdin.buffer
            return
        while not (self.interrupted and self._waiting.empty()):
            try:
                line = self._waiting.get(timeout=_POLL_SECONDS)
            except Empty:
                continue
            if not line:
                return
            yield line

    def _take_in(self) -> None:
        # A reader of its own: Python aborts at exit if a thread is still waiting inside `sys.stdin`.
        with suppress(OSError), open(sys.stdin.fileno(), "rb", closefd=False) as stream:
            for line in stream:
                if self.interrupted:
                    break
                self._has_work = True
                self._waiting.put(line)
        self._waiting.put(b"")

    def _on_interrupt(self, number: int, frame: FrameType | None) -> None:
        self.interrupted = True
        signal.signal(signal.SIGINT, self._usual_handler)
        if not self._has_work:
            signal.raise_signal(signal.SIGINT)
        elif not self._waiting.empty():
            with suppress(RuntimeError):  # The signal came in the middle of another message.
                report("finishing the lines that were typed; press Ctrl-C again to stop at once")
