"""How English numerals, money, units and abbreviations are read aloud."""

import re
from collections.abc import Callable

from num2words import num2words

NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+"

# Each name is "singular|plural", or takes an s.
UNITS = {
    "mm": "millimetre", "cm": "centimetre", "m": "metre", "km": "kilometre", "ft": "foot|feet", "yd": "yard",
    "mi": "mile", "mg": "milligram", "g": "gram", "kg": "kilogram", "lb": "pound", "lbs": "pound", "oz": "ounce",
    "ml": "millilitre", "mL": "millilitre", "l": "litre", "L": "litre", "ms": "millisecond", "s": "second",
    "sec": "second", "min": "minute", "h": "hour", "hr": "hour", "hrs": "hour", "W": "watt", "kW": "kilowatt",
    "V": "volt", "Hz": "hertz|hertz", "kHz": "kilohertz|kilohertz", "kB": "kilobyte", "MB": "megabyte",
    "GB": "gigabyte", "TB": "terabyte", "px": "pixel", "°": "degree", "%": "percent|percent",
    "mph": "mile per hour|miles per hour", "km/h": "kilometre per hour|kilometres per hour",
    "m/s": "metre per second|metres per second", "°C": "degree Celsius|degrees Celsius",
    "°F": "degree Fahrenheit|degrees Fahrenheit", "am": "A-M|A-M", "pm": "P-M|P-M", "a.m": "A-M|A-M", "p.m": "P-M|P-M",
}  # fmt: skip
CURRENCIES = {
    "$": ("dollar", "cent"),
    "€": ("euro", "cent"),
    "£": ("pound", "penny|pence"),
    "¥": ("yen|yen", "sen|sen"),
}
MAGNITUDES = {"k": "thousand", "K": "thousand", "m": "million", "M": "million", "bn": "billion", "B": "billion"}
LEADING = {
    "Mr": "Mister", "Mrs": "Missus", "Ms": "Miz", "Dr": "Doctor", "Prof": "Professor", "Mt": "Mount",
    "e.g": "for example", "i.e": "that is", "vs": "versus", "approx": "approximately", "cf": "compare",
}  # fmt: skip
"""Abbreviations that lead into the next word, so that their full stop never ends a sentence."""
TRAILING = {"etc": "et cetera", "Jr": "Junior", "Sr": "Senior", "St": "Street", "Ave": "Avenue", "Rd": "Road"}
BEFORE_NUMBERS = {"No": "number", "no": "number", "Fig": "figure", "fig": "figure", "p": "page", "ca": "circa"}
SYMBOLS = {"&": "and", "+": "plus", "=": "equals", "×": "times", "@": "at", "<": "less than", ">": "more than",
           "%": "percent", "°": "degrees", "²": "squared", "³": "cubed", "#": "number", "±": "plus or minus",
           "$": "dollars", "€": "euros", "£": "pounds", "¥": "yen"}  # fmt: skip

_YEAR = r"1[1-9]\d\d|20\d\d"
_MONEY = rf"([$€£¥])({NUMBER})"
_UNIT = "|".join(map(re.escape, sorted(UNITS, key=len, reverse=True)))


def read_aloud(word: str, before: str, after: str) -> str:
    """A typed word in letters alone. Its neighbours decide, for instance, whether "m" is a unit."""
    if is_leading(word, before, after):
        return LEADING.get(word) or BEFORE_NUMBERS.get(word, "Saint")
    if word in TRAILING:
        return TRAILING[word]
    if _is_magnitude(word) and (money := re.fullmatch(_MONEY, before)):
        return f"{word} {_named(CURRENCIES[money[1]][0], '')}"
    if _is_magnitude(after) and re.fullmatch(_MONEY, word):
        word = word[1:]
    if before[-1:].isdigit() and (unit := re.fullmatch(rf"({_UNIT})([²³]?)", word)):
        return _unit(before, unit[1], unit[2])
    if word == "x" and before[-1:].isdigit() and after[:1].isdigit():
        return "by"
    if re.fullmatch(_YEAR, word) and after not in UNITS:
        return _year(word)
    for pattern, say in _RULES:
        word = re.sub(pattern, say, word)
    return " ".join(word.split())


def is_leading(word: str, before: str, after: str) -> bool:
    """Whether the word is an abbreviation that belongs to the next one."""
    if word == "St":
        return after[:1].isupper() and (not before[:1].isupper() or before in ("The", "In", "At"))
    return word in LEADING or (word in BEFORE_NUMBERS and after[:1].isdigit())


def _is_magnitude(word: str) -> bool:
    return word in ("thousand", "million", "billion", "trillion")


def _plain(words: str) -> str:
    return words.replace(",", "").replace("-", " ")


def _digits(digits: str) -> str:
    return " ".join(num2words(int(digit)) for digit in digits)


def _number(numeral: str) -> str:
    whole, _, decimals = numeral.replace(",", "").partition(".")
    is_code = not whole or whole.startswith("0") or len(whole) > 15
    words = _digits(whole) if is_code else _plain(num2words(int(whole)))
    return f"{words} point {_digits(decimals)}" if decimals else words


def _named(name: str, numeral: str) -> str:
    singular, _, plural = name.partition("|")
    return singular if numeral == "1" else plural or f"{singular}s"


def _unit(numeral: str, unit: str, power: str) -> str:
    return {"²": "square ", "³": "cubic ", "": ""}[power] + _named(UNITS[unit], numeral)


def _money(sign: str, numeral: str, magnitude: str | None) -> str:
    major, minor = CURRENCIES[sign]
    whole, _, cents = numeral.partition(".")
    if magnitude:
        return f" {numeral} {MAGNITUDES[magnitude]} {_named(major, '')} "
    if len(cents) != 2:
        return f" {numeral} {_named(major, numeral)} "
    amounts = [(whole.lstrip("0"), major), (cents.lstrip("0"), minor)]
    parts = [f"{amount} {_named(name, amount)}" for amount, name in amounts if amount]
    return f" {' and '.join(parts) or f'0 {major}s'} "


def _clock(hour: str, minute: str) -> str:
    minutes = "o'clock" if minute == "00" else f"oh {minute[1]}" if minute[0] == "0" else minute
    return f" {int(hour)} {minutes} "


def _fraction(top: str, bottom: str) -> str:
    if int(top) >= int(bottom):
        return f" {top} {bottom} "
    name = {"2": "half|halves", "4": "quarter"}.get(bottom) or _plain(num2words(int(bottom), to="ordinal"))
    return f" {top} {_named(name, top)} "


def _year(year: str) -> str:
    return _plain(num2words(int(year), to="year"))


def _decade(year: str) -> str:
    words = _year(year)
    return f"{words[:-1]}ies" if words.endswith("y") else f"{words}s"


# In order: each rule may leave numerals for the later ones.
_RULES: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"^[-−](?=[\d.$€£¥])", "minus "),
    (r"^(\d\d?0|\d{3}0)'?s$", lambda m: _decade(m[1])),
    (rf"^({_YEAR})[-–]({_YEAR})$", lambda m: f"{_year(m[1])} to {_year(m[2])}"),
    (r"^([^-–]*\d)[-–]([$€£¥]?\d[^-–]*)$", r"\1 to \2"),
    (rf"{_MONEY}(?:({'|'.join(MAGNITUDES)})\b)?", lambda m: _money(m[1], m[2], m[3])),
    (rf"({NUMBER})([$€£¥])", lambda m: _money(m[2], m[1], None)),
    (r"(?<=\d)[x×](?=\d)", " by "),
    (rf"({NUMBER})({_UNIT})([²³]?)(?!\w)", lambda m: f"{m[1]} {_unit(m[1], m[2], m[3])} "),
    (r"\b(\d\d?):([0-5]\d)\b", lambda m: _clock(m[1], m[2])),
    (r"(?<![\d/])(\d\d?)[/⁄](\d\d?)(?![\d/])", lambda m: _fraction(m[1], m[2])),
    (r"\b(\d{1,15})(?:st|nd|rd|th)\b", lambda m: _plain(num2words(int(m[1]), to="ordinal"))),
    (r"(?<=\d)[-–/:](?=\d)", " "),
    (NUMBER, lambda m: f" {_number(m[0])} "),
    (f"[{re.escape(''.join(SYMBOLS))}]", lambda m: f" {SYMBOLS[m[0]]} "),
    (r"(?<= )\.(?= *\w)", " point "),
    (r"[_*\[\]]|(?<= )-|-(?= )", " "),
)  # fmt: skip
