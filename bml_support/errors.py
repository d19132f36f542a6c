"""The one exception that users see, and the problems that are reported without stopping."""

import difflib
import importlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from types import ModuleType

from bml_support.privacy import onnxruntime_telemetry_off

_MAX_LISTED_NAMES = 80


def locate(message: str, file: Path | str | None, line: int | None) -> str:
    """One line of the form `file:line: message`, without the parts that are unknown."""
    place = ":".join(str(part) for part in (file, line) if part is not None)
    if file is None and line is not None:
        place = f"line {line}"
    text = " ".join(message.split())
    return f"{place}: {text}" if place else text


class InputError(Exception):
    """Input that cannot be used. Commands print it as one line and exit with 2."""

    def __init__(self, message: str, file: Path | str | None = None, line: int | None = None) -> None:
        super().__init__(locate(message, file, line))
        self.message, self.file, self.line = message, file, line


class WarningType(StrEnum):
    """The `type` of a BML `warningFeedback`. The last two are ours: the behaviour plays, but not as written."""

    PARSING_FAILURE = "PARSING_FAILURE"
    NO_SUCH_TARGET = "NO_SUCH_TARGET"
    IMPOSSIBLE_TO_SCHEDULE = "IMPOSSIBLE_TO_SCHEDULE"
    BEHAVIOR_TYPE_NOT_SUPPORTED = "BEHAVIOR_TYPE_NOT_SUPPORTED"
    CUSTOM_BEHAVIOUR_NOT_SUPPORTED = "CUSTOM_BEHAVIOUR_NOT_SUPPORTED"
    CUSTOM_ATTRIBUTE_NOT_SUPPORTED = "CUSTOM_ATTRIBUTE_NOT_SUPPORTED"
    CANNOT_CREATE_BEHAVIOR = "CANNOT_CREATE_BEHAVIOR"
    OUT_OF_REACH = "OUT_OF_REACH"
    INEXACT = "INEXACT"


@dataclass(frozen=True)
class Problem:
    """Something in a plan that is left out, or plays otherwise than written."""

    type: WarningType
    message: str
    id: str = ""
    """`block` or `block:behaviour`."""
    file: Path | str | None = None
    line: int | None = None

    def __str__(self) -> str:
        return locate(self.message, self.file, self.line)


def by_line(problems: Iterable[Problem]) -> list[Problem]:
    """In the order of their file. Those without a line come first."""
    return sorted(problems, key=lambda problem: problem.line or 0)


def nearest(word: str, valid: Iterable[str]) -> str | None:
    """The valid name that `word` may be a misspelling of."""
    names = {name.lower(): name for name in valid}
    close = difflib.get_close_matches(word.lower(), names, n=1)
    return names[close[0]] if close else None


def suggest(word: str, valid: Iterable[str]) -> str:
    """The tail of a message about an unknown name: the nearest valid one, or else a list of them."""
    names = list(dict.fromkeys(valid))
    if meant := nearest(word, names):
        return f"did you mean {meant}?"
    others = f" and {len(names) - _MAX_LISTED_NAMES} more" if len(names) > _MAX_LISTED_NAMES else ""
    return f"use one of {', '.join(names[:_MAX_LISTED_NAMES])}{others}" if names else "there are none"


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or name the extra that installs it."""
    with needing_extra(extra), onnxruntime_telemetry_off():
        return importlib.import_module(module)


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """If an import fails within, name the extra that installs what is missing."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(f'{error.name} is not installed: run pip install ".[{extra}]" in the project') from error
