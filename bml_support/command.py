"""What all commands share: one line and exit status 2 for unusable input, a quiet Ctrl-C, and a tuned process.

Only a command may change settings of the whole process. The library leaves its host as it finds it.
"""

import atexit
import gc
import logging
import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from types import FrameType
from typing import Any, TypeVar

import click

from bml_support.errors import InputError, locate, require
from bml_support.files import cache_root, remove_partial_files

INTERRUPTED = 128 + signal.SIGINT
"""The exit status after Ctrl-C."""

PATH = click.Path(path_type=Path)
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_OBJECTS_BETWEEN_COLLECTIONS = 100_000

F = TypeVar("F", bound=Callable[..., Any])


def report(message: object) -> None:
    """Progress, warnings and errors go to standard error."""
    click.echo(str(message), err=True)


def option_group(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    """One decorator that gives a command all those options, in that order."""

    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


class Command(click.Command):
    """Use as `@click.command(cls=Command)`."""

    context_settings: dict[str, Any]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.context_settings = {"help_option_names": ["-h", "--help"], "max_content_width": 110}

    def main(self, args: Sequence[str] | None = None, *more: Any, **options: Any) -> Any:
        if args is None:  # Otherwise another program calls the command, and the process is that program's.
            tune_process()
            for number in _STOP_SIGNALS:
                signal.signal(number, _stop_at_once)
        try:
            sys.exit(super().main(args, *more, **{**options, "standalone_mode": False}) or 0)
        except click.Abort:
            sys.exit(INTERRUPTED)
        except click.ClickException as error:
            report(locate(error.format_message(), self.name, None))
        except InputError as error:
            report(error)
        except OSError as error:
            report(locate(error.strerror or str(error), error.filename, None))
        sys.exit(2)


def tune_process() -> None:
    """Make the libraries quick, quiet and private. Call this before they are imported; the user's own settings stay."""
    settings = {
        "ORT_DISABLE_TELEMETRY": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "TRANSFORMERS_VERBOSITY": "error",
        "NUMBA_CACHE_DIR": str(cache_root() / "numba"),
    }
    if "OMP_WAIT_POLICY" not in os.environ:
        # By default torch's idle threads spin for milliseconds after every operation. With one core taken by another
        # program, the thread that has work then waits behind one that only spins, and a run takes many times as long.
        settings["GOMP_SPINCOUNT"] = "1000"  # GNU's OpenMP, on Linux: rounds.
        settings["KMP_BLOCKTIME"] = "0"  # LLVM's and Intel's: milliseconds.
    for name, value in settings.items():
        os.environ.setdefault(name, value)
    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # `decode_text` gives its own message.
    # Importing models makes many objects and little garbage. Searching them takes a fifth of a short run.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def import_without_torch(module: str, extra: str) -> None:
    """spaCy imports torch wherever it is installed. That takes seconds, and its small pipelines have no use for it."""
    if "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            require(module, extra)
        finally:
            del sys.modules["torch"]


def stop_only_between(lock: AbstractContextManager[Any]) -> None:
    """Have Ctrl-C wait for another thread's work under that lock, which must not be left half done."""

    def stop(number: int, frame: FrameType | None) -> None:
        with lock:
            _stop_at_once(number, frame)

    for number in _STOP_SIGNALS:
        if signal.getsignal(number) is _stop_at_once:
            signal.signal(number, stop)


def _stop_at_once(number: int, frame: FrameType | None) -> None:
    """No exception is raised: within an import or a native library's call, one ends in a traceback or an abort."""
    remove_partial_files()
    with suppress(OSError, RuntimeError, ValueError):
        sys.stdout.flush()
    os._exit(128 + number)
