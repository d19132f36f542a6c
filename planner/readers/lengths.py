"""Lengths in words and figures: "30 cm wide", "12 1/2 inches", "2 feet 6 inches", "a metre and a half"."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from planner.readers.vocabulary import AXES


class Length(NamedTuple):
    centimetres: float
    axis: str | None
    start: int
    end: int


_CENTIMETRES = {
    "mm|millimet(?:er|re)s?": 0.1,
    "cm|centimet(?:er|re)s?": 1.0,
    "inch|inches": 2.54,
    "ft|foot|feet": 30.48,
    "yards?": 91.44,
    "m|met(?:er|re)s?": 100.0,
    "km|kilomet(?:er|re)s?": 100_000.0,
    "miles?": 160_934.4,
}
_ONES = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = (
    dict(zip([*_ONES.split(), "seventeen", "eighteen", "nineteen"], range(1, 20), strict=True))
    | dict(zip(_TENS.split(), range(20, 100, 10), strict=True))
    | {"dozen": 12, "hundred": 100, "few": 3, "couple": 2}
)

_PARTS = {"half": 2, "third": 3, "quarter": 4, "eighth": 8}
_FIGURE = r"\d{1,3}[/⁄][1-9]\d?|(?:\d{1,9}(?:[,.]\d{1,9}){0,3}|\.\d{1,9})(?![\d/⁄])|[¼-¾⅐-⅞]"
_WORD = rf"(?:{'|'.join(_VALUES)}|(?:{'|'.join(_PARTS)})s?|an?)\b"
_TERM = rf"(?:{_FIGURE}|{_WORD})"
_NUMBER = rf"{_TERM}(?:(?:[-– ]|(?=[¼-¾⅐-⅞]))(?:{_TERM}|and|of|to|or)){{0,5}}"
_AXIS = f"{'|'.join(AXES.values())}|across"
# Quotation marks and "in" are units only where nothing else could be meant.
_UNITS = _CENTIMETRES | {
    rf"′|(?<=\d)'(?= ?\d| (?:{_AXIS})\b)": 30.48,
    rf"″|(?:\"|''|(?<=\d )in\.?|(?<=\d)in)(?= (?:{_AXIS})\b)": 2.54,
}
_UNIT = "|".join(f"(?P<u{index}>{names})" for index, names in enumerate(_UNITS))
_QUANTITY = re.compile(rf"(?P<number>{_NUMBER})[- ]?(?:{_UNIT})(?:(?<![a-z])|(?![a-z]))", re.IGNORECASE)
_START = re.compile(rf"(?<![\w./⁄])(?={_TERM})", re.IGNORECASE)
_JOINT = re.compile(r"\.?,?(?: and)?[- ]?", re.IGNORECASE)
_REST = re.compile(
    rf" and (?P<share>(?:a|one|three)[- ](?:half|quarters?))\b"
    rf"|[- ]?(?P<smaller>\d\d?(?!\d)|(?:{'|'.join(_VALUES)})\b)(?:\"|''| ?in\b)?(?= (?:{_AXIS})\b|[.,;!?]?$)",
    re.IGNORECASE,
)
_SMALLER = {30.48: 2.54, 100.0: 1.0}
"""The unit that goes unsaid in "six foot two" and "one metre eighty"."""
_DISTANCE = re.compile(r" (?:away|from|apart|above|below|behind|off|to the|further|under|in front|ahead)\b", re.I)
_ALONG = re.compile(rf"[- ](?:in )?({_AXIS})\b", re.IGNORECASE)


def lengths(text: str) -> Iterator[Length]:
    """Sizes, but not distances."""
    end = 0
    for start in (match.start() for match in _START.finditer(text)):
        if start < end or not (first := _QUANTITY.match(text, start)):
            continue
        centimetres, end = _total(first)
        if centimetres and not _DISTANCE.match(text, end):
            along = _ALONG.match(text, end)
            word = along[1].lower().replace("across", "wide") if along else ""
            axis = next((axis for axis, words in AXES.items() if word in words.split("|")), None)
            yield Length(centimetres, axis, start, along.end() if along else end)


def _total(quantity: re.Match[str]) -> tuple[float, int]:
    """In centimetres, with the parts in ever smaller units that follow; and where they end."""
    text, end, unit = quantity.string, quantity.end(), _unit(quantity)
    total = number(quantity["number"]) * unit
    joint = _JOINT.match(text, end)
    if joint and (part := _QUANTITY.match(text, joint.end())) and _unit(part) < unit:
        more, end = _total(part)
        return total + more, end
    rest = _REST.match(text, end)
    if rest and rest["share"]:
        return total + number(rest["share"]) * unit, rest.end()
    if rest and unit in _SMALLER:
        return total + number(rest["smaller"]) * _SMALLER[unit], rest.end()
    return total, end


def _unit(quantity: re.Match[str]) -> float:
    return next(size for index, size in enumerate(_UNITS.values()) if quantity[f"u{index}"])


def number(words: str) -> float:
    """Of a range, the middle."""
    ends = re.split(r"[- ](?:to|or)[- ]|(?<=\d)[-–](?=[\d.]+$)", words.lower())
    return sum(map(_sum, ends)) / len(ends)


def _sum(words: str) -> float:
    whole, last = 0.0, 0.0  # `last` is what stands since any "and": it multiplies "hundred" and "quarters".
    for word in re.findall(rf"{_FIGURE}|[a-z]+", words):
        if word == "and":
            whole, last = whole + last, 0.0
        elif word == "hundred":
            last = max(last, 1) * 100
        elif word.rstrip("s") in _PARTS:
            last = max(last, 1) / _PARTS[word.rstrip("s")]
        else:
            last += _VALUES.get(word, 0) if word.isalpha() else _figure(word)
    return whole + last or float(words.startswith("a"))


def _figure(figure: str) -> float:
    if len(figure) == 1:
        return unicodedata.numeric(figure)
    if len(parts := re.split("[/⁄]", figure)) == 2:
        return int(parts[0]) / int(parts[1])
    decimal = re.sub(r",(?=\d{3}(?!\d))", "", figure).replace(",", ".")  # "1,200" and "1,5"
    return float(decimal) if decimal.count(".") < 2 else 0.0
