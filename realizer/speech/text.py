"""The words of a text as typed, how each is said, and where a speaker would pause."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bml_support.errors import InputError
from bml_support.language import LANGUAGES, foreign_script, other_language
from bml_support.plain_text import Plain
from realizer.speech.abbreviations import SYMBOLS, TRAILING, UNITS
from realizer.speech.reading import CURRENCY_SIGNS, SPACED_NUMBER, is_leading, read_aloud
from schemas.limits import MAX_TEXT_CHARACTERS

MAX_WORD_CHARACTERS = 200

_LETTER = rf"(?:[^\W_]|[{CURRENCY_SIGNS}%‰°℃℉№§√∞\u3380-\u33df])"
_BREAK = r"[\s—…;!?()\[\]{}\"“”«»。，、！？：；「」]|--|\.\.|,(?!\d)|(?<!\d),"
_SIGN = rf"(?:(?<![\w.-])(?:[~≈<>≤≥][-−]?|[-−.#±+])(?=[\d{CURRENCY_SIGNS}]))"
_WORD = re.compile(
    rf"(?:{SPACED_NUMBER})(?:(?:(?!{_BREAK}).)*{_LETTER})?"
    rf"|{_SIGN}?{_LETTER}(?:(?:(?!{_BREAK}).)*(?:{_LETTER}|\+|(?<=\b[A-G])#))?"
    rf"|(?<!\S)(?:[<>!]=|[{re.escape(''.join(SYMBOLS))}])(?!\S)"
)
_SYLLABLE = "[\u3040-\u30ff\u3400-\u9fff][ぁぃぅぇぉゃゅょァィゥェォャュョー]*"
"""Chinese and Japanese have no spaces, so each character stands for a word."""
_QUOTES = {"'": "'‘", "’": "'‘", '"': '"“', "”": '"“', "′": "", "″": ""}
"""The signs for feet and inches, each with the quotation marks that it may close instead."""


@dataclass(frozen=True)
class Token:
    text: str
    """As typed, without the punctuation around it."""
    offset: int
    spoken: str
    """What a reader would say. Empty for a word that the voice cannot say."""
    pause: str
    """One of `.?!` at the end of a sentence, a comma at the end of a clause, or nothing."""
    joins: bool = False
    """Whether the next word follows without a space."""


def plain_text(text: str) -> Plain:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(f"a speech may have {MAX_TEXT_CHARACTERS:,} characters at most, and this has {len(text):,}")
    return Plain.of(text)


def has_words(text: str) -> bool:
    return _WORD.search(text) is not None


def tokenize(text: str, english: bool = True) -> list[Token]:
    """Of plain text. Punctuation is no word. In other languages, reading numerals is left to the voice."""
    spans = list(_spans(text, english))
    words = ["", *(_tidy(text[start:end]) for start, end in spans), ""]
    tokens: list[Token] = []
    gap = ""
    for index, (start, end) in enumerate(spans):
        before, word, after = words[index : index + 3]
        before = before if gap.isspace() else ""
        if end - start > MAX_WORD_CHARACTERS:
            raise InputError(f'a word may have {MAX_WORD_CHARACTERS} characters at most: "{word[:30]}..."')
        is_last = index == len(spans) - 1
        gap = text[end : len(text) if is_last else spans[index + 1][0]]
        if gap.startswith(".") and after and _is_abbreviation(word, before, after):
            gap = gap[1:]
        pause = _pause(gap) or ("." if is_last else "")
        if re.fullmatch(r"\d\d?", word) and pause == "." and not (before or is_last):
            pause = ","  # The number of an item belongs to the item's sentence.
        spoken = read_aloud(word, before, "" if pause else after) if english else word
        tokens.append(Token(text[start:end], start, spoken, pause, joins=not (gap or english)))
    return tokens


def sentences(tokens: Sequence[Token], max_characters: int) -> Iterator[list[Token]]:
    """Pieces to synthesize in one go. An overlong sentence is cut at its last comma, or else anywhere."""
    piece: list[Token] = []
    for token in tokens:
        while piece and len(as_spoken([*piece, token])) > max_characters:
            cut = max((index + 1 for index, word in enumerate(piece) if word.pause), default=len(piece))
            yield piece[:cut]
            piece = piece[cut:]
        piece.append(token)
        if token.pause not in ("", ","):
            yield piece
            piece = []
    if piece:
        yield piece


def as_spoken(tokens: Sequence[Token]) -> str:
    return "".join(token.spoken + token.pause + " " * (not token.joins) for token in tokens if token.spoken).strip()


def speakable(tokens: Sequence[Token], language: str, speaker: str) -> tuple[list[Token], list[str]]:
    """The tokens, with words in another script silenced, and notices. Text mostly in another script is refused."""
    if language not in LANGUAGES:
        return list(tokens), []
    limit = f"{speaker} is for {LANGUAGES[language]}"
    foreign = {token: script for token in tokens if (script := foreign_script(token.spoken))}
    kept = [replace(token, spoken="") if token in foreign else token for token in tokens]
    notices = []
    if foreign:
        first, script = next(iter(foreign.items()))
        if 2 * sum(len(token.text) for token in foreign) > sum(len(token.text) for token in tokens):
            raise InputError(f'the text is in {script} script ("{first.text[:30]}"), but {limit}')
        more = f" and {len(foreign) - 1} more" if len(foreign) > 1 else ""
        notices.append(f'left out "{first.text}"{more} in {script} script: {limit}')
    if other := other_language([token.text + token.pause for token in kept if token.spoken], language):
        notices.append(f"the text seems to be {LANGUAGES[other]}, but {limit}")
    return kept, notices


def _spans(text: str, english: bool) -> Iterator[tuple[int, int]]:
    # Combining marks belong to their letter, but are not \w.
    masked = "".join("a" if _is_accent(char) else char for char in text)
    opened, end = "", 0
    for match in _WORD.finditer(masked):
        gap = text[end : match.start()]
        opened = "".join(mark for mark in opened if not any(mark in _QUOTES.get(char, "") for char in gap[:-1]))
        opened += gap[-1] if gap[-1:] in tuple("'‘\"“") and not gap[-2:-1].strip(" ([") else ""
        start, end = match.span()
        if not english:
            parts = re.compile(f"{_SYLLABLE}|(?:(?!{_SYLLABLE}).)+").finditer(text, start, end)
            yield from (part.span() for part in parts)
            continue
        sign = text[end : end + 1]
        end += text[end - 1].isnumeric() and sign in _QUOTES and not set(opened) & set(_QUOTES[sign])
        yield start, end


def _is_accent(char: str) -> bool:
    return unicodedata.category(char) in ("Mn", "Mc") and not "\ufe00" <= char <= "\ufe0f"


def _tidy(word: str) -> str:
    """Fold ligatures, wide letters and curly apostrophes, and drop invisible characters and emoji."""
    word = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", "-", word).translate(str.maketrans("’′”″", "''\"\""))
    word = word.replace("№", "#").replace("™", "")
    word = re.sub(r"[^²³]+", lambda match: unicodedata.normalize("NFKC", match[0]), word)
    word = "".join(char for char in word if unicodedata.category(char)[0] != "C")
    return "".join(" " if unicodedata.category(char) == "So" and char != "°" else char for char in word)


def _is_abbreviation(word: str, before: str, after: str) -> bool:
    """Whether a full stop after the word leaves its sentence open."""
    is_initial = len(word) == 1 and word.isupper() and word != "I" and not before[-1:].isdigit()
    is_numeral = word in "VX" and before[:1].isupper()
    if is_leading(word, before, after) or (is_initial and not is_numeral and not before[:1].islower()):
        return True
    is_dotted = "." in word and not word[-1].isdigit()
    return not after[0].isupper() and (word in TRAILING or word in UNITS or is_dotted or is_initial)


def _pause(gap: str) -> str:
    gap = unicodedata.normalize("NFKC", gap).replace("...", ",").replace("。", ".")
    if end := re.search(r"[.?!]", gap):
        return end[0]
    return "," if re.search(r"[,;:()—–、|]|--|\s-\s", gap) else ""
