"""Telling text that the rules cannot read."""

import re
from collections import Counter

from bml_support.language import FEWEST_WORDS, LANGUAGES, foreign_script, other_language
from planner.language.parser import dictionary, load_parser

_KNOWN = 0.85
"""A text with this share of English words is spared the identifier, which is slow to load and errs on short texts."""
_HINT = 0.35
"""The identifier need be no surer than this where half the words are not English."""


def foreign(sentence: str, utterance: str) -> str | None:
    """Such as "German" or "Cyrillic script"; `None` for English. A very short sentence goes with those around it."""
    words = re.findall(r"[^\W\d_]+(?:['’][^\W\d_]+)?", sentence)
    scripts = Counter(script for word in words if (script := foreign_script(word)) for _ in word)
    if 2 * scripts.total() > sum(map(len, words)):
        return f"{'Japanese' if 'Japanese' in scripts else scripts.most_common(1)[0][0]} script"
    known = sum(map(_is_english, words))
    if known >= _KNOWN * len(words):
        return None
    if len(words) < FEWEST_WORDS:
        other = other_language(utterance[:1000].split(), "en")
    elif 2 * known <= len(words):
        other = other_language(sentence.split(), "en", _HINT)
    else:
        other = other_language(sentence.split(), "en")
    return other and LANGUAGES[other]


def _is_english(word: str) -> bool:
    word = re.sub("n?['’](?:t|s|re|ve|ll|d|m)$", "", word.lower())
    stems = {word, *(re.sub(ending, end, word) for ending in ("s$", "(?:e[sdr]|est|ing)$") for end in ("", "e"))}
    if load_parser().vocab[word].is_stop:
        return True
    return len(word) > 2 and any(not dictionary(part).isdisjoint(stems) for part in ("noun", "verb", "adj", "adv"))
