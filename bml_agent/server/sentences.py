"""Text that comes in fragments, as the sentences that the voice would make of it."""

import re
from collections import deque
from collections.abc import Callable

from bml_support.errors import InputError
from bml_support.plain_text import Plain
from realizer.speech.text import sentences, tokenize
from schemas.limits import MAX_TEXT_CHARACTERS

_LONGEST_CHARACTERS = 350
"""A longer sentence is cut at a comma."""
_LOOK_AHEAD_CHARACTERS = 200
_CONTEXT_CHARACTERS = 1_000
"""So much of what has been said is kept, since it tells whether the rest is in a list, a table or emphasis."""
_BRACES = re.compile(r"\{[^{}]{0,80}(?:\}|$)")
_LEFTOVER = re.compile(r"""^[.!?"”’')\]]+(?: |$)""")
_UNFINISHED_ROW = re.compile(r"(?:^\|.*\n)?^\|.*\Z", re.MULTILINE)
_MAY_GO_ON = re.compile(r"(?:\d|[./@]\w+|\bwww|\.)\.$")
"""As in 3.14, example.co.uk and an ellipsis."""


class Sentences:
    """The text may be Markdown, and the sentences are plain. One thread may add while another takes."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._fragments: deque[str] = deque()
        self._text = ""
        self._taken = 0
        self.characters = 0
        """How many have been added."""

    def add(self, fragment: str) -> None:
        if self.characters + len(fragment) > MAX_TEXT_CHARACTERS:
            raise InputError(f"an answer may have {MAX_TEXT_CHARACTERS:,} characters at most")
        self.characters += len(fragment)
        self._fragments.append(fragment.encode(errors="ignore").decode())  # A fragment may end in half an emoji.

    def take(self, *, ended: bool, paused: bool = False) -> tuple[str, bool]:
        """The next whole sentence, or "" if there is none; and whether nothing has come after it.

        `ended` says that no more will be added. `paused` says that the writer has stopped for now, so that a full
        stop with no space after it is believed.
        """
        sentence, self._taken, is_last = self._next(ended, paused)
        return sentence, is_last

    def foresee(self) -> str:
        """What `take` would give if the writer paused now."""
        return self._next(ended=False, paused=True)[0]

    def _next(self, ended: bool, paused: bool) -> tuple[str, int, bool]:
        """The sentence, where the text goes on after it, and whether it is the last so far."""
        while self._fragments:
            self._text += self._fragments.popleft()
        self._forget()
        # Only the start of a long text is read, so that its first sentence comes as soon as a short one's.
        ahead = max(_LOOK_AHEAD_CHARACTERS, self._text.rfind("</think>") + len("</think>") - self._taken)
        while True:
            is_all = self._taken + ahead >= len(self._text)
            text = self._text[: self._taken + ahead]
            plain = Plain.of(text if is_all and ended else _UNFINISHED_ROW.sub("", text))
            start = plain.offset(self._taken)
            start += len(leftover[0]) if self._taken and (leftover := _LEFTOVER.match(plain.text[start:])) else 0
            rest = plain.text[start:]
            length = _first_sentence(rest)
            if not length and is_all and (ended or _ends_a_sentence(rest, text, paused)):
                length = len(rest)
            if length or is_all:
                break
            ahead *= 2
        for notice in plain.notices:
            self._notify(notice)
        end = plain.origins[start + length - 1] + 1 if length else self._taken
        return rest[:length].strip(), end, length == len(rest)

    def _forget(self) -> None:
        if self._taken > 2 * _CONTEXT_CHARACTERS:
            start = self._text.find("\n", self._taken - _CONTEXT_CHARACTERS, self._taken) + 1 or self._taken
            kept = self._text[start:].lstrip(" \t")
            self._text, self._taken = kept, max(0, self._taken - (len(self._text) - len(kept)))


def _first_sentence(text: str) -> int:
    """Its length, with the space after it; 0 if no other sentence has begun. A direction goes with what follows it."""
    hidden = _BRACES.sub(lambda match: "(" * len(match[0]), text)
    tokens = tokenize(hidden, english=False)
    first = next(sentences(tokens, _LONGEST_CHARACTERS), [])
    if len(first) == len(tokens):
        return 0
    end, following = first[-1].offset + len(first[-1].text), tokens[len(first)].offset
    gap = re.match(r"[^.?!]*[.?!]\S* |\S* ", hidden[end:following])
    return end + gap.end() if gap else following


def _ends_a_sentence(plain: str, original: str, paused: bool) -> bool:
    """Whether the sentence ends there, whatever word comes next."""
    if not original[-1:].isspace() and (not paused or _MAY_GO_ON.search(plain)):
        return False
    return all(_first_sentence(f"{plain} {word}") > len(plain) for word in ("word", "Word", "1"))
