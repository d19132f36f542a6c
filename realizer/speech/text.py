"""The words of a text as typed, how each is said, and where a speaker would pause."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bml_support.errors import InputError
from realizer.speech.reading import TRAILING, UNITS, is_leading, read_aloud
from schemas.limits import MAX_TEXT_CHARACTERS

MAX_WORD_CHARACTERS = 200

_LETTER = r"(?:[^\W_]|[$€£¥%°])"
_BREAK = r"[\s—…;!?()\[\]{}\"“”«»。，、！？]|--|\.\.|,(?!\d)|(?<!\d),"
_SIGN = r"(?:(?<![\w.-])[-−.#±](?=[\d$€£¥]))"
_WORD = re.compile(rf"{_SIGN}?{_LETTER}(?:(?:(?!{_BREAK}).)*(?:{_LETTER}|\+))?|(?<!\S)[&+=×@<>](?!\S)")


@dataclass(frozen=True)
class Token:
    text: str
    """As typed, without the punctuation around it."""
    offset: int
    spoken: str
    """What a reader would say. Empty for a word that the voice cannot say."""
    pause: str
    """One of `.?!` at the end of a sentence, a comma at the end of a clause, or nothing."""


def tokenize(text: str, english: bool = True) -> list[Token]:
    """Punctuation and emoji are not words. In other languages, reading numerals is left to the voice."""
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(f"a speech may have {MAX_TEXT_CHARACTERS:,} characters at most, and this has {len(text):,}")
    # Combining marks belong to their letter, but are not \w.
    masked = "".join("a" if _is_accent(char) else char for char in text)
    spans = [match.span() for match in _WORD.finditer(masked)]
    words = ["", *(_tidy(text[start:end]) for start, end in spans), ""]
    tokens = []
    for index, (start, end) in enumerate(spans):
        before, word, after = words[index : index + 3]
        if end - start > MAX_WORD_CHARACTERS:
            raise InputError(f'a word may have {MAX_WORD_CHARACTERS} characters at most: "{word[:30]}..."')
        gap = text[end : spans[index + 1][0] if after else len(text)]
        if gap.startswith(".") and after and _is_abbreviation(word, before, after):
            gap = gap[1:]
        spoken = read_aloud(word, before, after) if english else word
        tokens.append(Token(text[start:end], start, spoken, _pause(gap) or ("" if after else ".")))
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
    return " ".join(token.spoken + token.pause for token in tokens if token.spoken)


def _is_accent(char: str) -> bool:
    return unicodedata.category(char) in ("Mn", "Mc") and not "\ufe00" <= char <= "\ufe0f"


def _tidy(word: str) -> str:
    """Fold ligatures, wide letters and curly apostrophes, and drop invisible characters and emoji."""
    word = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " and ", word).replace("’", "'")
    word = re.sub(r"[^²³]+", lambda match: unicodedata.normalize("NFKC", match[0]), word)
    word = "".join(char for char in word if unicodedata.category(char)[0] != "C")
    return "".join(" " if unicodedata.category(char) == "So" and char != "°" else char for char in word)


def _is_abbreviation(word: str, before: str, after: str) -> bool:
    """Whether a full stop after the word leaves its sentence open."""
    is_initial = len(word) == 1 and word.isupper() and word != "I" and not before[-1:].isdigit()
    if is_leading(word, before, after) or (is_initial and not before[:1].islower()):
        return True
    return not after[0].isupper() and (word in TRAILING or word in UNITS or "." in word or is_initial)


def _pause(gap: str) -> str:
    gap = unicodedata.normalize("NFKC", gap).replace("...", ",").replace("。", ".")
    if end := re.search(r"[.?!]", gap):
        return end[0]
    return "," if re.search(r"[,;:()—–、]|--|\s-\s", gap) else ""
