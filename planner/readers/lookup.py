"""Finding one's way among a sentence's mentions."""

import re
from typing import TYPE_CHECKING

from planner.ideas import Phrase
from planner.readers.mentions import Mention, Reference
from planner.readers.syntax import subject_of

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

OF = re.compile(r" (?:of|by) (?:(?:all|both|each|one|some)(?: of)? )?", re.IGNORECASE)


class Lookup:
    def __init__(self, doc: "Doc", mentions: list[Mention]) -> None:
        self.doc, self.mentions = doc, mentions
        self.text = doc.text

    def between(self, start: int, end: int) -> str:
        """In lower case."""
        return self.text[max(start, 0) : end].lower()

    def of(self, phrase: Phrase | None) -> Mention | None:
        return next((one for one in self.mentions if one.phrase is phrase), None)

    def containing(self, token: "Token") -> Mention | None:
        return next((one for one in self.mentions if one.span.start <= token.i < one.span.end), None)

    def starting_at(self, offset: int) -> Mention | None:
        return next((one for one in self.mentions if one.phrase.start == offset), None)

    def before(self, token: "Token") -> Mention | None:
        return next((one for one in reversed(self.mentions) if one.span.end <= token.i), None)

    def after(self, token: "Token", but: Phrase | None = None) -> Mention | None:
        """The next mention, or the one after it if that only says where: "up here, in the dark, is a sign"."""
        later = [one for one in self.mentions if one.span.start > token.i and one.phrase is not but][:2]
        first = next((one for one in later if one.head.dep_ != "pobj" or one.span[0].nbor(-1).lower_ == "of"), None)
        first = first or next(iter(later), None)
        return first and self.owned(first)

    def owned(self, owner: Mention) -> Mention:
        """What a possessive mention owns: the tail, for "the cat's tail". Any other mention is itself."""
        following = self.doc[owner.span.end : owner.span.end + 1]
        if owner.head.tag_ == "PRP$":
            return self.starting_at(owner.phrase.end + 1) or owner
        if len(following) and following[0].tag_ == "POS":
            return self.starting_at(following.end_char + 1) or owner
        return owner

    def subject(self, token: "Token") -> Mention | None:
        """ "The shape of the cup", "one of the cups" and "its shape" all stand for the cup."""
        if (word := subject_of(token)) is None:
            return None
        inner = (one for one in self.mentions if word.pos_ != "VERB" and word.is_ancestor(one.head))
        return self.containing(word) or next(inner, None)

    def described_by(self, mention: Mention) -> Mention | None:
        """The pagoda, for the building of "the pagoda is a building"."""
        subject = self.subject(mention.head) if mention.head.dep_ == "attr" else None
        return subject if subject and subject is not mention and subject.reference is Reference.THING else None
