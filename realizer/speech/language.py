"""Text that a voice cannot speak: another script, or another language."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from realizer.speech.text import Token
from schemas.common.errors import InputError

LANGUAGES = {
    "ca": "Catalan", "cs": "Czech", "cy": "Welsh", "da": "Danish", "de": "German", "en": "English", "es": "Spanish",
    "fi": "Finnish", "fr": "French", "hu": "Hungarian", "id": "Indonesian", "is": "Icelandic", "it": "Italian",
    "lv": "Latvian", "nl": "Dutch", "no": "Norwegian", "pl": "Polish", "pt": "Portuguese", "ro": "Romanian",
    "sk": "Slovak", "sl": "Slovenian", "sv": "Swedish", "sw": "Swahili", "tr": "Turkish", "vi": "Vietnamese",
}  # fmt: skip
"""The languages in Latin script that are told apart."""

_SURELY_ENGLISH = {"the", "this", "that", "and", "with", "you", "it", "it's", "here", "there", "they", "like", "have"}
_SCRIPT_NAMES = {"CJK": "Chinese", "HIRAGANA": "Japanese", "KATAKANA": "Japanese", "HANGUL": "Korean"}
_CONFIDENCE = 0.7


def speakable(tokens: Sequence[Token], language: str, speaker: str) -> tuple[list[Token], list[str]]:
    """The tokens, with words in another script silenced, and notices. Text mostly in another script is refused."""
    if language not in LANGUAGES:
        return list(tokens), []
    limit = f"{speaker} is for {LANGUAGES[language]}"
    foreign = {token: script for token in tokens if (script := _foreign_script(token.spoken))}
    kept = [replace(token, spoken="") if token in foreign else token for token in tokens]
    notices = []
    if foreign:
        first, script = next(iter(foreign.items()))
        if 2 * sum(len(token.text) for token in foreign) > sum(len(token.text) for token in tokens):
            raise InputError(f'the text is in {script} script ("{first.text[:30]}"), but {limit}')
        more = f" and {len(foreign) - 1} more" if len(foreign) > 1 else ""
        notices.append(f'left out "{first.text}"{more} in {script} script: {limit}')
    if other := _other_language([token.text + token.pause for token in kept if token.spoken], language):
        notices.append(f"the text seems to be {LANGUAGES[other]}, but {limit}")
    return kept, notices


def _foreign_script(word: str) -> str | None:
    scripts = [unicodedata.name(char, "unknown").split()[0] for char in word if char.isalpha()]
    foreign = [script for script in scripts if script not in ("LATIN", "MODIFIER")]
    if not foreign or foreign == ["GREEK"]:  # A lone Greek letter is a symbol, which is read by its name.
        return None
    return _SCRIPT_NAMES.get(foreign[0], foreign[0].title())


def _other_language(words: Sequence[str], language: str) -> str | None:
    # Loading the identifier takes half a second, which most English text can be spared.
    english = sum(word.lower().rstrip(",.?!") in _SURELY_ENGLISH for word in words)
    if len(words) < 3 or (language == "en" and 12 * english >= len(words)):
        return None
    guess, confidence = _identifier().classify(" ".join(words))
    return guess if guess != language and guess in LANGUAGES and confidence > _CONFIDENCE else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
