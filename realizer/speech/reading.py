"""How English numerals, dates, money, units and abbreviations are read aloud."""

import re
import unicodedata
from collections.abc import Callable

from num2words import num2words

from realizer.speech.abbreviations import (
    BEFORE_NUMBERS,
    CURRENCIES,
    LEADING,
    MAGNITUDES,
    MONTH_NAMES,
    MONTHS,
    NUMBERED,
    RULERS,
    SYMBOLS,
    TRAILING,
    UNITS,
)

CURRENCY_SIGNS = "$¢£¥֏؋৳฿៛﷼\u20a0-\u20c0"
"""For a character class."""
_SIGN = f"[{CURRENCY_SIGNS}]"
_TELEPHONE = (
    r"\+\d{1,3}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]\d{1,8}){2,5}|\+\d{8,15}"
    r"|(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}|0\d{1,4}(?:[ -]\d{3,8}){1,3}"
)
_THOUSANDS = r"(?!(?:[1-9][05]0 )+[1-9][05]0\b)[1-9]\d{0,2}(?: \d{3})+"
SPACED_NUMBER = rf"(?:{_TELEPHONE}|{_SIGN}?{_THOUSANDS})(?![\d/]|,\d)"
"""A pattern for numbers that are one word in spite of their spaces. "100 200 300" is not one."""

_NUMBER = r"(?:\d{1,3}(?:,\d\d)*(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+"
_YEAR = r"1\d{3}(?<!1000)|20\d\d"
_DAY = r"0?[1-9]|[12]\d|3[01]"
_FRACTION = r"(\d\d?)[/⁄](\d\d?)(?![\d/])"
_CURRENCY = "|".join([*map(re.escape, sorted(CURRENCIES, key=len, reverse=True)), _SIGN])
_MONEY = rf"({_CURRENCY})({_NUMBER})"
_UNIT = "|".join(map(re.escape, sorted(UNITS, key=len, reverse=True)))
_MEASURE = rf"({_UNIT})([²³]|(?<=m)[23])?(?!\w)"
_ROMAN = re.compile(r"(?=[MDCLXVI])(M{0,3}(?:C[MD]|D?C{0,3})(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3}))('s)?")
_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
_AFTER_PRONOUN = re.compile("am|have|think|know|mean|love|like|want|need|see|saw|hope|said|told|met|knew|do|don't")
_LONGEST_NUMBER = 15
"""Digits. A longer one is read as a code."""


def read_aloud(word: str, before: str, after: str) -> str:
    """A typed word in letters alone. Its neighbours in the clause decide, for instance, whether "m" is a unit."""
    for in_context in (_abbreviation, _roman_numeral, _part_of_date, _part_of_amount):
        if (reading := in_context(word, before, after)) is not None:
            word = reading
            break
    for pattern, say in () if word.isalpha() else _REWRITES:
        word = re.sub(pattern, say, word)
    return " ".join(word.split())


def is_leading(word: str, before: str, after: str) -> bool:
    """Whether the word is an abbreviation that belongs to the next one."""
    if word == "St":
        return after[:1].isupper() and (not before[:1].isupper() or before in ("The", "In", "At"))
    return word in LEADING or (word in BEFORE_NUMBERS and after[:1].isdigit())


def _abbreviation(word: str, before: str, after: str) -> str | None:
    if word in MONTH_NAMES and re.fullmatch(rf"(?:{_DAY})(?:st|nd|rd|th)?", before):
        return MONTH_NAMES[word]
    if is_leading(word, before, after) and word not in CURRENCIES:
        return LEADING.get(word) or BEFORE_NUMBERS.get(word, "Saint")
    return TRAILING.get(word)


def _roman_numeral(word: str, before: str, after: str) -> str | None:
    if war := re.fullmatch("WW(II?|[12])", word):
        return f"World War {'one' if war[1] in ('I', '1') else 'two'}"
    if not (match := _ROMAN.fullmatch(word.upper() if word in ("ii", "iii", "iv", "vii", "viii", "ix") else word)):
        return None
    numeral, possessive = match[1], match[2] or ""
    digits = [_ROMAN_DIGITS[letter] for letter in numeral]
    value = sum(-one if one < then else one for one, then in zip(digits, [*digits[1:], 0], strict=True))
    is_small = not numeral.strip("IVX")
    if numeral == "I" and _AFTER_PRONOUN.fullmatch(after):
        return None
    if is_small and re.match(f"(?:{RULERS}) ", f"{before} {numeral}"):
        return f"the {_ordinal(value)}{possessive}"
    if re.fullmatch(NUMBERED, before if len(numeral) == 1 else before.title()) and (is_small or len(numeral) > 1):
        return _number(str(value)) + possessive
    if len(numeral) == 1 or word in ("MIX", "DIV"):
        return None
    is_acronym = numeral in ("XX", "XXX") or (word == "IV" and not before[:1].isupper())
    if (is_small and not is_acronym) or len(numeral) > 3:
        return (_year(str(value)) if value > 1000 else _number(str(value))) + possessive
    return "-".join(numeral) + possessive  # Left whole, "XL" would be said as "Roman forty".


def _part_of_date(word: str, before: str, after: str) -> str | None:
    if days := re.fullmatch(rf"({_DAY})(?:[-–]({_DAY}))?", word):
        ordinals = " to ".join(_ordinal(int(day)) for day in days.groups() if day)
        if before in MONTH_NAMES and after not in UNITS:
            return ordinals
        if after in MONTH_NAMES:
            return f"{'' if before.lower() == 'the' else 'the '}{ordinals} of"
    is_amount = (after in UNITS and after not in ("AD", "BC")) or re.fullmatch(_CURRENCY, after) or before in CURRENCIES
    return _year(word) if re.fullmatch(_YEAR, word) and not is_amount and not after.endswith("illion") else None


def _part_of_amount(word: str, before: str, after: str) -> str | None:
    follows_number = before[-1:].isdigit() or _is_magnitude(before)
    if _is_magnitude(word) and (money := re.search(f"{_MONEY}$", before)):
        return f"{word} {_named(_currency(money[1])[0], '')}"
    if _is_magnitude(after) and re.search(f"{_MONEY}$", word):
        return re.sub(_CURRENCY, "", word)
    if re.fullmatch(_CURRENCY, word) and follows_number:
        return _named(_currency(word)[0], before)
    if re.fullmatch(_CURRENCY, word) and re.fullmatch(_NUMBER, after):
        return ""  # It is said after the amount.
    if re.fullmatch(_CURRENCY, before) and re.fullmatch(_NUMBER, word):
        return before + word
    if (follows_number or before == "sq") and (unit := re.match(_MEASURE, word)) and word[unit.end() :][:1] in "/∕":
        return _unit(before, unit[1], unit[2]) + re.sub("^[/∕]", " /", word[unit.end() :])
    if word == "x" and re.search(r"\d['\"]?$", before) and after[:1].isdigit():
        return "times" if after.startswith("10^") else "by"
    if re.fullmatch(r"\d{1,3}", before) and re.match(_FRACTION, word):
        return re.sub(f"^{_FRACTION}", lambda m: _fraction(m[1], m[2], mixed=True), word)
    if before.lower() in ("a", "an") and (length := re.fullmatch(rf"({_NUMBER})(['\"])", word)):
        return length[1] + (" foot" if length[2] == "'" else " inch")
    return None


def _is_magnitude(word: str) -> bool:
    return word in ("thousand", "million", "billion", "trillion")


def _plain(words: str) -> str:
    return words.replace(",", "").replace("-", " ")


def _digits(digits: str) -> str:
    return " ".join(num2words(int(digit)) for digit in digits)


def _number(numeral: str) -> str:
    whole, _, decimals = numeral.replace(",", "").partition(".")
    is_code = not whole or whole.startswith("0") or len(whole) > _LONGEST_NUMBER
    words = _digits(whole) if is_code else _plain(num2words(int(whole)))
    return f"{words} point {_digits(decimals)}" if decimals else words


def _ordinal(value: int) -> str:
    return _plain(num2words(value, to="ordinal"))


def _telephone(typed: str) -> str:
    return ("plus " if typed.startswith("+") else "") + ", ".join(map(_digits, re.findall(r"\d+", typed)))


def _named(name: str, numeral: str) -> str:
    singular, _, plural = name.partition("|")
    return singular if numeral == "1" else plural or f"{singular}s"


def _unit(numeral: str, unit: str, power: str | None) -> str:
    powers = {"²": "square ", "2": "square ", "³": "cubic ", "3": "cubic "}
    return powers.get(power or "", "") + _named(UNITS[unit], numeral)


def _currency(sign: str) -> tuple[str, str]:
    if sign in CURRENCIES:
        return CURRENCIES[sign]
    return unicodedata.name(sign, "unit").removesuffix(" SIGN").split()[-1].lower(), ""


def _money(sign: str, numeral: str, magnitude: str | None) -> str:
    major, minor = _currency(sign)
    whole, _, cents = numeral.partition(".")
    if magnitude:
        return f" {numeral} {MAGNITUDES[magnitude]} {_named(major, '')} "
    if len(cents) != 2 or not minor:
        return f" {numeral} {_named(major, numeral)} "
    amounts = [(whole.lstrip("0"), major), (cents.lstrip("0"), minor)]
    parts = [f"{amount} {_named(name, amount)}" for amount, name in amounts if amount]
    return f" {' and '.join(parts) or '0 ' + _named(major, '0')} "


def _clock(hour: str, minute: str, second: str | None) -> str:
    minutes = "o'clock" if minute == "00" else f"oh {minute[1]}" if minute[0] == "0" else minute
    seconds = f"and {int(second)} {_named('second', str(int(second)))}" if second and int(second) else ""
    return f" {int(hour)} {minutes} {seconds} "


def _fraction(top: str, bottom: str, mixed: bool = False) -> str:
    if top == bottom or f"{top}/{bottom}" in ("9/11", "24/7"):
        return f" {top} {bottom} "
    if not 0 < int(top) < int(bottom):
        return f" {top} over {bottom} "
    name = _named({"2": "half|halves", "4": "quarter"}.get(bottom) or _ordinal(int(bottom)), top)
    article = "an" if name.startswith("e") else "a"
    return f" and {article if top == '1' else top} {name} " if mixed else f" {top} {name} "


def _year(year: str) -> str:
    return _plain(num2words(int(year), to="year"))


def _years(first: str, last: str) -> str:
    """A span, whose end may have two digits only."""
    whole = first[: 4 - len(last)] + last
    return f"{_year(first)} to {_year(whole if whole > first or len(last) == 4 else str(int(whole) + 100))}"


def _decade(year: str) -> str:
    words = _year(year)
    return f"{words[:-1]}ies" if words.endswith("y") else f"{words}s"


def _date(year: str, month: str, day: str) -> str:
    """The month and the day change places if only that makes a date."""
    number, ordinal = (int(month), int(day)) if int(month) <= len(MONTHS) else (int(day), int(month))
    if number > len(MONTHS):
        return f" {month} {day} {year} "
    return f" {MONTHS[number - 1]} {_ordinal(ordinal)}, {_year(year) if year[0] != '0' else 'oh ' + year[-1]} "


_Say = str | Callable[[re.Match[str]], str]
_REWRITES: tuple[tuple[str, _Say], ...] = (
    (rf"^({_YEAR})([-/.])({_DAY})\2({_DAY})(?:(T)(?=\d)|$)", lambda m: _date(m[1], m[3], m[4]) + "at " * bool(m[5])),
    (rf"^({_DAY})([-/])({_DAY})\2({_YEAR}|(?<=/)\d\d)$", lambda m: _date(m[4], m[1], m[3])),
    (rf"^({_DAY})\.({_DAY})\.({_YEAR})$", lambda m: _date(m[3], m[2], m[1])),
    (rf"^(?:{_TELEPHONE}|(?!\d\d0-\d\d00)\d{{3}}-\d{{4}}|\d+(?:-\d+){{2,}}(?<=\d{{3}}))$", lambda m: _telephone(m[0])),
    (r"(?<=\d) (?=\d{3}(?!\d))", ","),
    (rf"(?:^|(?<=[\^=~≈<>≤≥]))[-−](?=[\d.{CURRENCY_SIGNS}])", "minus "),
    (r"(?<=m)\^(?=[23]$)", ""),
    (r"(?<![\d,.])(\d\d?0|\d{3}0)'?s$", lambda m: _decade(m[1])),
    (rf"^({_YEAR})[-–/]({_YEAR}|\d\d)$", lambda m: _years(m[1], m[2])),
    (rf"(?<![\d/])(\d+)-{_FRACTION}", lambda m: m[1] + _fraction(m[2], m[3], mixed=True).rstrip()),
    (rf"^({_CURRENCY})({_NUMBER})[-–]\1?({_NUMBER})", r"\2 to \1\3"),
    (rf"^([^-–]*\d[%°'\"]?)[-–]({_SIGN}?\d[^-–]*)$", r"\1 to \2"),
    (rf"{_MONEY}(?:({'|'.join(MAGNITUDES)})\b)?", lambda m: _money(m[1], m[2], m[3])),
    (rf"({_NUMBER})({_SIGN})", lambda m: _money(m[2], m[1], None)),
    (r"^x(?=[\d.]+['\"])|(?<=[\d'\"])[x×](?=\d)", " by "),
    (r"(?<=\d°)(\d+)'(?:([\d.]+)\")?", lambda m: f" {m[1]} minutes " + (f"{m[2]} seconds " if m[2] else "")),
    (r"(?<![\d.])(\d+)'(?!s\b)", lambda m: f"{m[1]} {_named('foot|feet', m[1])} "),
    (r"(\S+) ?\"$", lambda m: f"{m[1]} {_named('inch|inches', m[1])}"),
    (r"(?<=\d)'(?!s\b)", " feet "),
    (rf"({_NUMBER})-{_MEASURE}", lambda m: f"{m[1]} {_unit('1', m[2], m[3])} "),
    (rf"({_NUMBER}){_MEASURE}", lambda m: f"{m[1]} {_unit(m[1], m[2], m[3])} "),
    (rf"(?<=[a-z ])/{_MEASURE}", lambda m: f" per {_unit('1', m[1], m[2])} "),
    (r"(?<= )/(?=[a-z])", " per "),
    (rf"(?:^|(?<=[ +=~≈<>≤≥±]))({_NUMBER})(k|M|bn)(?=\+?$)", lambda m: f"{m[1]} {MAGNITUDES[m[2]]}"),
    (r"(?<![\d:])(\d\d?):([0-5]\d)(?::([0-5]\d))?(?!\d)Z?", lambda m: _clock(m[1], m[2], m[3])),
    (r"(?<=\d):(?=\d)", " to "),
    (rf"(?<![\d/]){_FRACTION}", lambda m: _fraction(m[1], m[2])),
    (rf"\b(\d{{1,{_LONGEST_NUMBER}}})(?:st|nd|rd|th)\b", lambda m: _ordinal(int(m[1]))),
    (r"\^([23])(?!\d)", lambda m: "²" if m[1] == "2" else "³"),
    (r"(?<=\d)[-–/](?=\d)", " "),
    (_NUMBER, lambda m: f" {_number(m[0])} "),
    (r"(?<=\b[A-G])#", " sharp "),
    (r"[<>!]=", lambda m: {"<=": "≤", ">=": "≥", "!=": "≠"}[m[0]]),
    (f"[{re.escape(''.join(SYMBOLS))}]", lambda m: f" {SYMBOLS[m[0]]} "),
    (_SIGN, lambda m: f" {_named(_currency(m[0])[0], '')} "),
    (r"(?<= )\.(?= *\w)", " point "),
    (r"(?<=\w)\.(?=(?:com|org|net|edu|gov|io|ai|co|uk|de)\b)", " dot "),
    (r"[_*\[\]/\\|\"]|(?<= )-|-(?= )", " "),
)
"""In order: each rule may leave numerals for the later ones."""
