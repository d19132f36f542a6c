"""Naming the script or the language of a text."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

LANGUAGES = {
    "ca": "Catalan", "cs": "Czech", "cy": "Welsh", "da": "Danish", "de": "German", "en": "English", "es": "Spanish",
    "fi": "Finnish", "fr": "French", "hu": "Hungarian", "id": "Indonesian", "is": "Icelandic", "it": "Italian",
    "lv": "Latvian", "nl": "Dutch", "no": "Norwegian", "pl": "Polish", "pt": "Portuguese", "ro": "Romanian",
    "sk": "Slovak", "sl": "Slovenian", "sv": "Swedish", "sw": "Swahili", "tr": "Turkish", "vi": "Vietnamese",
}  # fmt: skip
"""The languages in Latin script that are told apart."""
FEWEST_WORDS = 3
"""Fewer do not tell a language."""

_SURELY_ENGLISH = {"the", "this", "that", "and", "with", "you", "it", "it's", "here", "there", "they", "like", "have"}
_SCRIPT_NAMES = {"CJK": "Chinese", "HIRAGANA": "Japanese", "KATAKANA": "Japanese", "HANGUL": "Korean"}
_CONFIDENCE = 0.7
_WORDS_PER_ENGLISH_WORD = 12
"""A text in which one word in so many is surely English is taken to be English."""


def foreign_script(word: str) -> str | None:
    """Its name, unless it is Latin."""
    scripts = [unicodedata.name(char, "unknown").split()[0] for char in word if char.isalpha()]
    foreign = [script for script in scripts if script not in ("LATIN", "MODIFIER")]
    if not foreign or foreign == ["GREEK"]:  # A lone Greek letter is a symbol, which is read by its name.
        return None
    return _SCRIPT_NAMES.get(foreign[0], foreign[0].title())


def other_language(words: Sequence[str], language: str, certainty: float = _CONFIDENCE) -> str | None:
    """The code of one of `LANGUAGES`, if the words are clearly in that and not in `language`."""
    # Loading the identifier takes half a second, which most English text can be spared.
    english = sum(word.lower().rstrip(",.?!") in _SURELY_ENGLISH for word in words)
    if len(words) < FEWEST_WORDS or (language == "en" and _WORDS_PER_ENGLISH_WORD * english >= len(words)):
        return None
    guess, confidence = _identifier().classify(" ".join(words))
    return guess if guess != language and guess in LANGUAGES and confidence > certainty else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
