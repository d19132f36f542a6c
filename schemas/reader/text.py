"""A speech's words, marks and pauses."""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from bml_support.errors import WarningType
from schemas.limits import MAX_SECONDS, MAX_TEXT_CHARACTERS
from schemas.names import FORM_NAMESPACE, PAUSE_STEM
from schemas.plan import Mark, Pause
from schemas.reader.attributes import Attributes, Log, choice, number, read_seconds
from schemas.reader.source import Element, name_of
from schemas.sync import SPAN_POINTS

_SEPARATORS = ("br", "s", "p", "speak")
_BREAK_SECONDS = {"NONE": 0.0, "X-WEAK": 0.1, "WEAK": 0.2, "MEDIUM": 0.4, "STRONG": 0.7, "X-STRONG": 1.2}
"""For each `strength` of an SSML `<break>`, which SSML leaves to the voice."""


@dataclass(frozen=True)
class SpokenText:
    text: str = ""
    marks: tuple[Mark, ...] = ()
    pauses: tuple[Pause, ...] = ()

    def joined_with(self, other: "SpokenText") -> "SpokenText":
        """These words, with the pauses and the further marks of another account of the same speech."""
        if not self.text:
            return other
        offset_of = offset_map(other.text, self.text)
        names = {mark.id for mark in self.marks}
        marks = [*self.marks, *(Mark(m.id, offset_of(m.offset)) for m in other.marks if m.id not in names)]
        pauses = {pause.offset: pause.seconds for pause in self.pauses}
        pauses |= {offset_of(pause.offset): pause.seconds for pause in other.pauses}
        return SpokenText(
            text=self.text,
            marks=tuple(sorted(marks, key=lambda mark: mark.offset)),
            pauses=tuple(Pause(offset, seconds) for offset, seconds in sorted(pauses.items())),
        )


def read_text(element: Element, log: Log) -> SpokenText:
    """The text has single spaces, so it is the same however a formatter has broken its lines."""
    text, places = _words_and_places(element, log)
    if len(text) > MAX_TEXT_CHARACTERS:
        log.refuse(element, f"a speech may have at most {MAX_TEXT_CHARACTERS} characters; split it")
    marks: dict[str, Mark] = {}
    pauses: dict[int, float] = defaultdict(float)
    for place, offset in places:
        offset += text.startswith(" ", offset)
        if name_of(place) == "break":
            name, seconds, recorded = None, _break_seconds(place, log), None
        else:
            name, seconds, recorded = _sync(place, log)
        if seconds:
            pauses[offset] += seconds
        if name in marks or name in SPAN_POINTS:
            message = f"duplicate id: this speech already has {name}, so this mark is ignored"
            log.warn(WarningType.INEXACT, place, message)
        elif name:
            marks[name] = Mark(name, offset, recorded)
    return SpokenText(text, tuple(marks.values()), tuple(Pause(*pause) for pause in pauses.items()))


def _words_and_places(element: Element, log: Log) -> tuple[str, list[tuple[Element, int]]]:
    """The text, and each `<sync>` and `<break>` with its offset."""
    text, spaced, places, run = "", False, [], ""
    for piece in (*_pieces(element, log), None):
        if isinstance(piece, str):
            run += piece
            continue
        spaced = spaced or run[:1].isspace()
        if words := " ".join(run.split()):
            closes = re.match(r"[.,;:!?)…]+(?!\w)", words)
            text += (" " if text and spaced and not closes else "") + words
            spaced = run[-1].isspace()
        run = ""
        if piece is not None:
            places.append((piece, len(text)))
            spaced = spaced or name_of(piece) == "break"
    return text, places


def _pieces(parent: Element, log: Log) -> Iterator[str | Element]:
    yield parent.text or ""
    for child in parent:
        if isinstance(child.tag, str):
            name = name_of(child)
            if name in ("sync", "break"):
                yield child
            elif name not in _SEPARATORS:
                message = f"<{name}> inside <text> is ignored; only words, <sync> marks and <break> go there"
                log.warn(WarningType.CUSTOM_BEHAVIOUR_NOT_SUPPORTED, child, message)
                yield "" if child.text else " "
            else:
                yield " "
            yield from _pieces(child, log)
        yield child.tail or ""


def _sync(element: Element, log: Log) -> tuple[str | None, float, float | None]:
    """Its name as a mark, its pause, and its time in a recording."""
    with Attributes(element, log) as attributes:
        name, seconds = attributes.need("id", str), attributes.get(f"{{{FORM_NAMESPACE}}}pause", _duration)
        recorded = attributes.get("time", number(-MAX_SECONDS, MAX_SECONDS))
    only_a_pause = seconds is not None and re.fullmatch(rf"{PAUSE_STEM}\d+", name or "")
    return (None if only_a_pause else name), seconds or 0.0, recorded


def _break_seconds(element: Element, log: Log) -> float:
    with Attributes(element, log) as attributes:
        seconds, strength = attributes.get("time", _duration), attributes.get("strength", choice(_BREAK_SECONDS))
    return _BREAK_SECONDS[strength or "MEDIUM"] if seconds is None else seconds


def _duration(text: str) -> float:
    """Seconds, from "2", "2s" or "2000ms"."""
    if (text := text.lower()).endswith("ms"):
        return read_seconds(str(number(0, math.inf)(text.removesuffix("ms")) / 1000))
    return read_seconds(text.removesuffix("s"))


def offset_map(source: str, target: str) -> Callable[[int], int]:
    """From an offset in one text to the start of the matching word in a text that is much the same."""
    if source == target:
        return lambda offset: offset
    old, new = (list(re.finditer(r"\w+", text.lower())) for text in (source, target))
    old_starts, new_starts = [word.start() for word in old], [*(word.start() for word in new), len(target)]
    matcher = SequenceMatcher(None, [word[0] for word in old], [word[0] for word in new])
    matching = [min(j + step, j_end) for _, i, i_end, j, j_end in matcher.get_opcodes() for step in range(i_end - i)]
    matching.append(len(new))
    return lambda offset: new_starts[matching[bisect_left(old_starts, offset)]]
