"""What a noun phrase or a pronoun tells by itself: its names, its number, and whether it could be seen."""

from collections.abc import Container
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

from planner.ideas import Phrase
from planner.language.nouns import is_a, is_concrete, is_visible, singular
from planner.language.parser import dictionary
from planner.readers.syntax import is_finite, is_negated, subject_of
from planner.readers.vocabulary import ENDS, PLACES, word_set

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

PRONOUNS = {"it", "its", "he", "him", "his", "she", "her", "they", "them", "their", "this", "that", "these", "those"}
_PLURALS = {"they", "them", "their", "these", "those", "ones"}
_VAGUE = {"one", "thing", "object", "item", "other"}
_UNCHANGING = {"sheep", "fish", "deer", "moose", "bison", "aircraft", "cattle", "people"}
_REGIONS = word_set(
    "side front back end edge part corner middle rest half way place spot area point left right centre center"
)


class Reference(Enum):
    THING = auto()
    PRONOUN = auto()
    UNSPOKEN = auto()
    """What a fragment such as "About this big." is about."""
    VAGUE = auto()
    """As in "the left one", "the thing": it borrows an earlier noun."""
    ABSTRACT = auto()


@dataclass(frozen=True, eq=False)
class Mention:
    span: "Span"
    reference: Reference
    phrase: Phrase
    modifiers: list[str]
    """The lower-case words before the noun."""

    @property
    def head(self) -> "Token":
        return self.span[-1]


def as_mention(span: "Span", kind: Reference, labels: Container[str] = ()) -> Mention:
    head = span[-1]
    words = [token for token in span.doc if not token.is_punct] or [head]
    phrase = Phrase(
        text=span.text,
        start=span.start_char,
        focus=head.idx,
        nouns=_names(span) if kind is Reference.THING else (),
        plural=head.lower_ in _PLURALS
        or (kind in (Reference.THING, Reference.ABSTRACT, Reference.VAGUE) and _is_plural(span)),
        doubtful=kind is Reference.THING and not any(is_concrete(name) or name in labels for name in _names(span)),
        generic=_is_generic(span),
        negated=is_negated(head) and span[0].lower_ not in ("the", "this", "that"),
        lateness=sum(word.i < head.i for word in words) / max(len(words) - 1, 1),
        is_object=head.dep_ in ("dobj", "attr"),
    )
    return Mention(span, kind, phrase, [*(token.lower_ for token in span[:-1]), *_picked_by(span)])


def _picked_by(span: "Span") -> list[str]:
    """The word that picks one of several: "the bigger of the cats", "one of the cups"."""
    if span.start < 2 or span[0].nbor(-1).lower_ != "of":
        return []
    word = span[0].nbor(-2)
    picks = word.tag_ in ("JJR", "JJS") or word.lower_ in ("one", "each", "first", "second", "third", "last")
    return [word.lower_] if picks else []


def _is_plural(span: "Span") -> bool:
    head = span[-1]
    if _picked_by(span):
        return False
    if head.lower_ not in _UNCHANGING:
        return singular(head.lower_) != head.lower_ or head.tag_ == "NNS"
    verb = next((word for word in span.doc[span.end :] if is_finite(word)), None)
    singly = span[0].lower_ in ("a", "an", "one", "this", "that") or (verb is not None and verb.text.endswith("s"))
    return not singly and (verb is not None or head.tag_ == "NNS" or any(word.pos_ == "NUM" for word in span))


def _is_generic(span: "Span") -> bool:
    head = span[-1]
    while head.dep_ == "conj":
        head = head.head
    subject = subject_of(head)
    if head.dep_ == "attr" and subject is not None and subject != head and subject.pos_ == "NOUN":
        return True  # "Giraffes are wonderful animals."
    presented = head.dep_ in ("attr", "ROOT") or head.head.lemma_ in ("see", "show", "notice", "spot")
    return not (presented or span[0].pos_ == "NUM" or span[0].lower_ in ("the", "this", "these", "a", "an"))


def _names(span: "Span") -> tuple[str, ...]:
    """The head alone names a "coffee cup" too, but not a "hot dog" or a "teddy bear"."""
    head = singular(span[-1].lower_)
    if len(span) < 2 or span[-2].pos_ in ("DET", "NUM") or span[-2].lower_ in PLACES:
        return (head,)
    pair = f"{span[-2].lower_} {head}"
    if is_visible(pair) and not is_a(pair, head):
        return (pair,) if is_a(head, "animal") and not is_a(pair, "animal") else (pair, head)
    return (pair, head) if span[-2].dep_ == "compound" else (head,)


def kind_of(span: "Span", labels: Container[str]) -> Reference:
    names = _names(span)
    head = singular(span[-1].lower_)
    if any(name in labels for name in names):
        return Reference.THING
    if head in _VAGUE or span[-1].lower_ == "ones":
        return Reference.VAGUE
    if head in ENDS:
        of_follows = span.doc[span.end : span.end + 1].text.lower() == "of"
        owned = span.start > 0 and span[0].nbor(-1).tag_ in ("PRP$", "POS")
        return Reference.THING if owned or (of_follows and span[0].pos_ == "DET") else Reference.ABSTRACT
    if head in _REGIONS and (names[0] == head or not is_visible(names[0])):
        return Reference.ABSTRACT
    # A word too new for the dictionary, such as "smartphone", is left to the picture.
    new = span[0].pos_ == "DET" and dictionary("noun").isdisjoint((head, span[-1].lemma_.lower()))
    return Reference.THING if new or any(map(is_visible, names)) else Reference.ABSTRACT
