"""Typed attribute values, and the log of what is wrong with them."""

import math
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NoReturn, TypeVar

from bml_support.errors import InputError, Problem, WarningType, suggest
from schemas.limits import MAX_SECONDS
from schemas.reader.source import Element, children, name_of
from schemas.sync import SyncRef

T = TypeVar("T")

_FAILURE = WarningType.PARSING_FAILURE
_QUOTED_CHARACTERS = 40
_TOO_LONG = f"times are in seconds, and at most {MAX_SECONDS}"


class RefusedValue(ValueError):
    """A value past a limit. Playing the plan without it would be no help."""


@dataclass
class Log:
    """Reading goes on past a fault, so that one run reports them all."""

    file: Path | None
    lines: Sequence[str] = ()
    """The document's text, without spaces at the ends of lines."""
    id: str = ""
    """The block or behaviour being read."""
    problems: list[Problem] = field(default_factory=list)

    def warn(self, kind: WarningType, element: Element, message: str, attribute: str | None = None) -> None:
        line = self.line_of(element, attribute) if attribute else element.sourceline
        self.problems.append(Problem(kind, message, self.id, self.file, line))

    def fail(self, element: Element, message: str, attribute: str | None = None) -> None:
        self.warn(_FAILURE, element, message, attribute)

    def refuse(self, element: Element, message: str, attribute: str | None = None) -> NoReturn:
        raise InputError(message, self.file, self.line_of(element, attribute) if attribute else element.sourceline)

    def add_outcome(self, outcome: str) -> None:
        """Say what the last failure costs."""
        index = next(i for i in reversed(range(len(self.problems))) if self.problems[i].type is _FAILURE)
        self.problems[index] = replace(self.problems[index], message=f"{outcome}: {self.problems[index].message}")

    def line_of(self, element: Element, attribute: str) -> int | None:
        """A start tag may run over several lines."""
        for number in range(element.sourceline or 1, len(self.lines) + 1):
            line = self.lines[number - 1]
            if line.endswith(">") and number == element.sourceline:
                break
            if re.search(rf"\b{re.escape(attribute)}\s*=", line):
                return number
            if ">" in line and number != element.sourceline:
                break
        return element.sourceline

    def expect(self, element: Element, *names: str) -> list[Element]:
        """The children with one of these names; any other is reported."""
        for child in children(element):
            if name_of(child) not in names:
                hint = f"; {suggest(name_of(child), names)}" if names else ""
                message = f"<{name_of(child)}> inside <{name_of(element)}> is ignored{hint}"
                self.warn(WarningType.CUSTOM_BEHAVIOUR_NOT_SUPPORTED, child, message)
        return [child for child in children(element) if name_of(child) in names]


class Attributes:
    """An element's attributes. Leaving the `with` block reports each one that was not asked for."""

    def __init__(self, element: Element, log: Log) -> None:
        self._element, self._log = element, log
        self._known: list[str] = []

    def __enter__(self) -> "Attributes":
        return self

    def __exit__(self, *_: object) -> None:
        for name in self._element.attrib:
            if name not in self._known and "http://www.w3.org/" not in name:
                plain = name.rpartition("}")[2]
                hint = "" if ":" in name else f"; {suggest(plain, [n for n in self._known if ':' not in n])}"
                message = f"unknown attribute {plain} of <{name_of(self._element)}> is ignored{hint}"
                self._log.warn(WarningType.CUSTOM_ATTRIBUTE_NOT_SUPPORTED, self._element, message, plain)

    def get(self, name: str, convert: Callable[[str], T], outcome: str = " is ignored") -> T | None:
        """The converted value; `None` if it is absent or empty, or if `convert` raises a `ValueError` (logged)."""
        self._known.append(name)
        if not (text := self._element.get(name, "").strip()):
            return None
        try:
            return convert(text)
        except ValueError as error:
            plain = name.rpartition("}")[2]
            quoted = text if len(text) <= _QUOTED_CHARACTERS else f"{text[: _QUOTED_CHARACTERS - 3]}..."
            if isinstance(error, RefusedValue):
                self._log.refuse(self._element, f'{plain}="{quoted}": {error}', plain)
            self._log.fail(self._element, f'{plain}="{quoted}"{outcome}: {error}', plain)
            return None

    def reference(self, name: str) -> SyncRef | None:
        ref = self.get(name, reference)
        return ref and replace(ref, line=self._log.line_of(self._element, name))

    def need(self, name: str, convert: Callable[[str], T]) -> T | None:
        if not self._element.get(name, "").strip():
            self._known.append(name)
            self._log.fail(self._element, f"<{name_of(self._element)}> needs the attribute {name}")
            return None
        return self.get(name, convert, outcome="")


def number(low: float, high: float) -> Callable[[str], float]:
    def convert(text: str) -> float:
        try:
            value = float(text.replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            decimals = ", with a point for decimals" if "," in text else ""
            span = f"from {low:g} to {high:g}" if high < math.inf else f"of {low:g} or more"
            raise ValueError(f"{text} is not a number {span}{decimals}")
        return value

    return convert


def choice(valid: Collection[str]) -> Callable[[str], str]:
    def convert(text: str) -> str:
        if text.upper() not in valid:
            raise ValueError(f"unknown value; {suggest(text, valid)}")
        return text.upper()

    return convert


def flag(text: str) -> bool:
    return text == "1" or (text != "0" and choice(("TRUE", "FALSE"))(text) == "TRUE")


def sha256(text: str) -> str:
    if not re.fullmatch("[0-9a-fA-F]{64}", text):
        raise ValueError("a hash is 64 hexadecimal digits, as sha256sum prints them")
    return text.lower()


def reference(text: str) -> SyncRef:
    ref = SyncRef.from_text(text.replace("\N{MINUS SIGN}", "-"))
    if abs(ref.offset) > MAX_SECONDS:
        raise RefusedValue(_TOO_LONG)
    return ref


def read_seconds(text: str) -> float:
    value = number(0, math.inf)(text)
    if value > MAX_SECONDS:
        raise RefusedValue(_TOO_LONG)
    return value
