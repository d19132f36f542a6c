"""The words of a text as typed, and how each is said."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Token:
    text: str
    """As typed, without the punctuation around it."""
    offset: int
    spoken: str
    """What a reader would say."""
    pause: str
    """The punctuation that ends its clause, or nothing."""


def tokenize(text: str) -> list[Token]:
    return [
        Token(match[1], match.start(), match[1], match[2])
        for match in re.finditer(r"([\w$](?:\S*[\w%])?)([,.;:!?]?)", text)
    ]
