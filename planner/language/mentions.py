"""Noun phrases and pronouns. They are read from the tags, which go wrong less often than the dependencies."""

from collections.abc import Container
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

from planner.language.cues import words_of
from planner.language.nouns import is_a, is_concrete, is_visible, singular
from planner.language.parser import dictionary
from planner.language.phrase import Cue, Phrase, Told
from planner.language.syntax import is_finite, is_negated, subject_of
from planner.language.vocabulary import ENDS, PLACES, word_set

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

PRONOUNS = {"it", "its", "he", "him", "his", "she", "her", "they", "them", "their", "this", "that", "these", "those"}
PLURALS = {"they", "them", "their", "these", "those", "ones"}
_VAGUE = {"one", "thing", "object", "item", "other"}
_UNCHANGING = {"sheep", "fish", "deer", "moose", "bison", "aircraft", "cattle", "people"}
_PICTURES = {"picture", "photo", "photograph", "image", "scene", "shot", "view", "frame"}
_AMOUNTS = word_set(
    "pair couple group bunch lot number set kind sort type piece slice cluster herd flock pile bit none series"
)
_REGIONS = word_set(
    "side front back end edge part corner middle rest half way place spot area point left right centre center"
)


class Kind(Enum):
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
    kind: Kind
    phrase: Phrase

    @property
    def head(self) -> "Token":
        return self.span[-1]


def find_mentions(doc: "Doc", cues: list[Cue], labels: Container[str]) -> list[Mention]:
    """`labels` are things whatever the dictionary says: the user has annotated them."""
    cue_at = {token.i: cue for cue in cues for token in words_of(cue, doc)}
    mentions = []
    for token in doc:
        if token.i in cue_at:
            continue
        if _is_pronoun(token):
            mentions.append(as_mention(doc[token.i : token.i + 1], Kind.PRONOUN))
        elif _is_head(token, cue_at) and not _is_transparent(token):
            span = doc[_first_word(token, cue_at) : token.i + 1]
            mentions.append(as_mention(span, kind_of(span, labels), labels))
    return mentions


def as_mention(span: "Span", kind: Kind, labels: Container[str] = ()) -> Mention:
    head = span[-1]
    words = [token for token in span.doc if not token.is_punct] or [head]
    phrase = Phrase(
        text=span.text,
        start=span.start_char,
        focus=head.idx,
        nouns=_names(span) if kind is Kind.THING else (),
        plural=head.lower_ in PLURALS or (kind in (Kind.THING, Kind.ABSTRACT, Kind.VAGUE) and _is_plural(span)),
        doubtful=kind is Kind.THING and not any(is_concrete(name) or name in labels for name in _names(span)),
        modifiers=(*(token.lower_ for token in span[:-1]), *_picked_by(span)),
        generic=_is_generic(span),
        negated=is_negated(head) and span[0].lower_ not in ("the", "this", "that"),
        lateness=sum(word.i < head.i for word in words) / max(len(words) - 1, 1),
        is_object=head.dep_ in ("dobj", "attr"),
    )
    return Mention(span, kind, phrase)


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


def _is_pronoun(token: "Token") -> bool:
    if token.lower_ in ("this", "that", "these", "those"):
        return token.dep_ in ("nsubj", "nsubjpass") and token.tag_ == "DT"
    return token.lower_ in PRONOUNS


def _is_noun(token: "Token", cue_at: dict[int, Cue]) -> bool:
    return token.pos_ in ("NOUN", "PROPN") and token.i not in cue_at and token.is_alpha


def _is_head(token: "Token", cue_at: dict[int, Cue]) -> bool:
    following = token.doc[token.i + 1 : token.i + 2]
    if len(following) and (following[0].text == "-" and not token.whitespace_):
        return False
    if len(following) and _is_noun(following[0], cue_at) and following[0].dep_ != "npadvmod":
        return False
    if token.lower_ in ("one", "ones", "other", "others"):
        return not len(following) or (following[0].pos_ != "ADJ" and following[0].lower_ not in ("of", "one", "ones"))
    return _is_noun(token, cue_at)


def _is_transparent(head: "Token") -> bool:
    """The picture itself, the "pair" of "a pair of skis" and a thing's "body" are not what is talked about."""
    noun = singular(head.lower_)
    of_follows = head.doc[head.i + 1 : head.i + 2].text.lower() == "of"
    if noun in _PICTURES:
        return _means_the_picture(head)
    hedge = noun in ("bit", "tad", "touch", "lot") and head.i > 0 and head.nbor(-1).lower_ in ("a", "little")
    return (
        hedge
        or noun == "body"
        or (noun in _AMOUNTS and of_follows)
        or (head.dep_ == "npadvmod" and not is_concrete(noun))
    )


def _means_the_picture(head: "Token") -> bool:
    """As opposed to a picture on a wall in it."""
    if head.dep_.startswith("nsubj"):
        return head.head.lemma_ in ("show", "have", "contain", "depict", "feature")
    return not any(child.dep_ == "compound" or child.lower_ == "a" for child in head.children) or (
        head.doc[head.i + 1 : head.i + 2].text.lower() == "of"
    )


def _first_word(head: "Token", cue_at: dict[int, Cue]) -> int:
    """Leftwards over the modifiers. Commas and "and" are crossed only on the way to a determiner."""
    doc, sure = head.doc, head.i
    for index in range(head.i - 1, -1, -1):
        token, cue = doc[index], cue_at.get(index)
        if cue is not None and (cue.told is not Told.STATED or words_of(cue, doc)[0].pos_ in ("ADP", "AUX")):
            break
        if cue is None and token.pos_ == "DET":
            return index
        joins = token.text == "," or token.lower_ == "and"
        if joins and doc[index + 1].pos_ in ("NOUN", "PROPN") and index + 1 not in cue_at:
            break
        if not joins and not _modifies(token, cue, doc[index + 1]):
            break
        if sure == index + 1 and not joins:
            sure = index
    return sure


def _modifies(token: "Token", cue: Cue | None, following: "Token") -> bool:
    if token.pos_ in ("NOUN", "PROPN") and cue is None:
        return (
            following.pos_ in ("NOUN", "PROPN") or following.text == "-" or token.dep_ in ("compound", "nmod", "amod")
        )
    if cue is not None and (cue.attributive or cue.end > token.idx + len(token) or token.pos_ != "VERB"):
        return True
    if token.pos_ == "ADV":
        return following.pos_ == "ADJ"
    return token.pos_ in ("ADJ", "NUM") or token.dep_ == "amod" or token.tag_ == "HYPH"


def _names(span: "Span") -> tuple[str, ...]:
    """The head alone names a "coffee cup" too, but not a "hot dog" or a "teddy bear"."""
    head = singular(span[-1].lower_)
    if len(span) < 2 or span[-2].pos_ in ("DET", "NUM") or span[-2].lower_ in PLACES:
        return (head,)
    pair = f"{span[-2].lower_} {head}"
    if is_visible(pair) and not is_a(pair, head):
        return (pair,) if is_a(head, "animal") and not is_a(pair, "animal") else (pair, head)
    return (pair, head) if span[-2].dep_ == "compound" else (head,)


def kind_of(span: "Span", labels: Container[str]) -> Kind:
    names = _names(span)
    head = singular(span[-1].lower_)
    if any(name in labels for name in names):
        return Kind.THING
    if head in _VAGUE or span[-1].lower_ == "ones":
        return Kind.VAGUE
    if head in ENDS:
        of_follows = span.doc[span.end : span.end + 1].text.lower() == "of"
        owned = span.start > 0 and span[0].nbor(-1).tag_ in ("PRP$", "POS")
        return Kind.THING if owned or (of_follows and span[0].pos_ == "DET") else Kind.ABSTRACT
    if head in _REGIONS and (names[0] == head or not is_visible(names[0])):
        return Kind.ABSTRACT
    # A word too new for the dictionary, such as "smartphone", is left to the picture.
    new = span[0].pos_ == "DET" and dictionary("noun").isdisjoint((head, span[-1].lemma_.lower()))
    return Kind.THING if new or any(map(is_visible, names)) else Kind.ABSTRACT
