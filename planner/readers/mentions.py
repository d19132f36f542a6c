"""A sentence's noun phrases and pronouns: where they are, their names and number, and whether they could be seen.

Parts of speech decide where they are, since those go wrong less often than the tree.
"""

import re
from collections.abc import Container
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

from planner.ideas import ARRANGEMENT, PATH, POSITION, SERIES, SHAPE, SIZE, TAPER, Idea, Phrase, Told
from planner.language.nouns import is_a, is_concrete, is_visible, singular
from planner.language.parser import dictionary
from planner.readers.syntax import is_finite, is_negated, subject_of, words_of
from planner.readers.vocabulary import COLOURS, ENDS, PLACES, word_set

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

PRONOUNS = {"it", "its", "he", "him", "his", "she", "her", "they", "them", "their", "this", "that", "these", "those"}
PERSONAL = {"he", "him", "his", "she", "her"}
_PLURALS = {"they", "them", "their", "these", "those", "ones"}
_VAGUE = {"one", "thing", "object", "item", "other"}
_UNCHANGING = {"sheep", "fish", "deer", "moose", "bison", "aircraft", "cattle", "people"}
_REGIONS = word_set(
    "side front back end edge part corner middle rest half way place spot area point left right centre center"
)
_PICTURES = {"picture", "photo", "photograph", "image", "scene", "shot", "view", "frame"}
_AMOUNTS = word_set(
    "pair couple group bunch lot number set kind sort type piece slice cluster herd flock pile bit none series"
)
_MAIN_PARTS = {
    "screen": word_set("laptop computer phone tablet television tv"),
    "bowl": word_set("toilet sink"),
    "frame": word_set("window door bicycle bike bed"),
    "hull": word_set("boat ship"),
}
"""Parts that have much the shape, size and place of these wholes."""
_DESCRIBING = (None, SHAPE, SIZE, POSITION, ARRANGEMENT, TAPER, PATH, SERIES)
"""The words of these kinds describe a thing, and so do not name one."""
_LITERAL = {*COLOURS, "big", "little", "small", "long", "old"}
"""Before a noun these mostly mean what they say: "its white tail" is no deer, and "the big wheel" no person."""
_SHAPING = word_set("form make trace draw describe resemble create become follow take cut mark outline sketch")
"""The object of these is a shape, and no thing."""
_BRACED = re.compile(r"\{[^{}]*\}")
"""A mistyped direction is spoken, but the sentence is not about its words."""
OF = re.compile(r" (?:of|by) (?:(?:all|both|each|one|some)(?: of)? )?", re.IGNORECASE)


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

    def at(self, offset: int) -> Mention | None:
        return next((one for one in self.mentions if one.phrase.start <= offset < one.phrase.end), None)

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


def find_mentions(doc: "Doc", ideas: list[Idea], labels: Container[str]) -> list[Mention]:
    """`labels` are things whatever the dictionary says: the user has annotated them."""
    idea_at = {token.i: idea for idea in ideas if idea.kind in _DESCRIBING for token in words_of(idea, doc)}
    idea_at = {index: idea for index, idea in idea_at.items() if not _names_a_thing(doc[index], idea)}
    braced = [range(*match.span()) for match in _BRACED.finditer(doc.text)]
    mentions = []
    for token in doc:
        if token.i in idea_at or any(token.idx in letters for letters in braced):
            continue
        if _is_pronoun(token):
            mentions.append(as_mention(doc[token.i : token.i + 1], Reference.PRONOUN))
        elif _is_head(token, idea_at) and not _is_transparent(token):
            span = doc[_first_word(token, idea_at) : token.i + 1]
            mentions.append(as_mention(span, _reference_of(span, labels), labels))
    return mentions


def _names_a_thing(token: "Token", idea: Idea) -> bool:
    """The dome of "the church has a dome" is a shape, but not the church's. Nor is a wreath that someone has left."""
    is_stated = idea.kind in (SHAPE, SIZE) and idea.told is Told.STATED and token.idx == idea.start
    if not (is_stated and token.pos_ == "NOUN" and is_concrete(singular(token.lower_))):
        return False
    if (token.dep_, token.head.lemma_) in (("dobj", "have"), ("pobj", "with")):
        return idea.kind == SHAPE
    if any(child.lower_ == "of" for child in token.rights):
        return False
    if token.dep_ == "attr":  # "Breakfast is a chocolate doughnut", but not "the lake is a doughnut".
        return any(child.dep_ == "compound" and is_a(child.lower_, "food") for child in token.lefts)
    return token.dep_ in ("nsubj", "nsubjpass") or (token.dep_ == "dobj" and token.head.lemma_ not in _SHAPING)


def _is_pronoun(token: "Token") -> bool:
    if token.lower_ in ("this", "that", "these", "those"):
        return token.dep_ in ("nsubj", "nsubjpass") and token.tag_ == "DT"
    return token.lower_ in PRONOUNS


def _is_noun(token: "Token", idea_at: dict[int, Idea]) -> bool:
    return token.pos_ in ("NOUN", "PROPN") and token.i not in idea_at and token.is_alpha


def _is_head(token: "Token", idea_at: dict[int, Idea]) -> bool:
    following = token.doc[token.i + 1 : token.i + 2]
    if len(following) and (following[0].text == "-" and not token.whitespace_):
        return False
    if len(following) and _is_noun(following[0], idea_at) and following[0].dep_ != "npadvmod":
        return False
    if token.lower_ in ("one", "ones", "other", "others"):
        return not len(following) or (following[0].pos_ != "ADJ" and following[0].lower_ not in ("of", "one", "ones"))
    return _is_noun(token, idea_at)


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
        is_new = any(child.lower_ in ("a", "an") for child in head.lefts)
        return not is_new and head.head.lemma_ in ("show", "have", "contain", "depict", "feature")
    several = head.tag_ == "NNS" and head.head.lower_ not in ("in", "from")
    if several or any(child.lower_ in ("on", "above", "over", "beside") for child in head.rights):
        return head.head.lower_ in ("in", "of", "from")
    return not any(child.dep_ == "compound" or child.lower_ == "a" for child in head.children) or (
        head.doc[head.i + 1 : head.i + 2].text.lower() == "of"
    )


def _first_word(head: "Token", idea_at: dict[int, Idea]) -> int:
    """Leftwards over the modifiers. Commas and "and" are crossed only on the way to a determiner."""
    doc, sure = head.doc, head.i
    for index in range(head.i - 1, -1, -1):
        token, idea = doc[index], idea_at.get(index)
        if idea is not None and (idea.told is not Told.STATED or words_of(idea, doc)[0].pos_ in ("ADP", "AUX")):
            break
        if idea is None and token.pos_ == "DET":
            return index
        joins = token.text == "," or token.lower_ == "and"
        if joins and doc[index + 1].pos_ in ("NOUN", "PROPN") and index + 1 not in idea_at:
            break
        if not joins and not _modifies(token, idea, doc[index + 1]):
            break
        if sure == index + 1 and not joins:
            sure = index
    return sure


def _modifies(token: "Token", idea: Idea | None, following: "Token") -> bool:
    if token.pos_ in ("NOUN", "PROPN") and idea is None:
        return (
            following.pos_ in ("NOUN", "PROPN") or following.text == "-" or token.dep_ in ("compound", "nmod", "amod")
        )
    if idea is not None and (idea.attributive or idea.end > token.idx + len(token) or token.pos_ != "VERB"):
        return True
    if token.pos_ == "ADV":
        return following.pos_ == "ADJ"
    return token.pos_ in ("ADJ", "NUM") or token.dep_ == "amod" or token.tag_ == "HYPH"


def as_mention(span: "Span", reference: Reference, labels: Container[str] = ()) -> Mention:
    head = span[-1]
    words = [token for token in span.doc if not token.is_punct] or [head]
    phrase = Phrase(
        text=span.text,
        start=span.start_char,
        focus=head.idx,
        nouns=_names(span) if reference is Reference.THING else (),
        plural=head.lower_ in _PLURALS
        or (reference in (Reference.THING, Reference.ABSTRACT, Reference.VAGUE) and _is_plural(span)),
        doubtful=reference is Reference.THING and not any(is_concrete(name) or name in labels for name in _names(span)),
        person=head.lower_ in PERSONAL or (reference is Reference.THING and is_a(_names(span)[-1], "person")),
        generic=_is_generic(span),
        negated=is_negated(head) and span[0].lower_ not in ("the", "this", "that"),
        lateness=sum(word.i < head.i for word in words) / max(len(words) - 1, 1),
        is_object=head.dep_ in ("dobj", "attr"),
    )
    return Mention(span, reference, phrase, [*(token.lower_ for token in span[:-1]), *_picked_by(span)])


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
        # The parser takes "broccoli" and "mitt" for plurals.
        is_marked = head.lower_.endswith("s") or any(word.like_num or word.lower_ in _PLURALS for word in span)
        return singular(head.lower_) != head.lower_ or (head.tag_ == "NNS" and is_marked)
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
    """The head alone names a "coffee cup" too, but not a "hot dog" or a "record player"."""
    head = singular(span[-1].lower_)
    if len(span) > 2 and span[-2].text == "-" and is_visible(joined := f"{span[-3].lower_}-{head}"):
        return joined, head
    if len(span) < 2 or span[-2].pos_ in ("DET", "NUM", "PUNCT") or span[-2].lower_ in PLACES:
        return (head,)
    if len(span) > 2 and span[-3].text == "-" and not span[-3].whitespace_:  # No "poster bed" in "four-poster bed".
        return (head,)
    pair = f"{span[-2].lower_} {head}"
    if span[-2].lower_ in _MAIN_PARTS.get(head, ()):
        return pair, span[-2].lower_
    if head in ENDS and is_concrete(span[-2].lower_) and span[-2].pos_ == "NOUN":
        return (pair,)
    if not is_visible(pair) or is_a(pair, head):
        is_for = is_visible(pair) and span[-2].lower_.endswith("ing")  # "rocking chair"
        return (pair, head) if is_for or _is_noun_modifier(span[-2]) else (head,)
    if span[-2].lower_ in _LITERAL and not any(is_a(pair, kind) and is_a(head, kind) for kind in ("animal", "food")):
        return (head,)
    is_figurative = any(is_a(head, kind) and not is_a(pair, kind) for kind in ("animal", "person"))
    return (pair,) if is_figurative else (pair, head)


def _is_noun_modifier(token: "Token") -> bool:
    """As in "oven mitt". The dictionary overrules the parser, and a colour is no part of a name."""
    word = token.lower_
    if word in COLOURS or (word in dictionary("adj") and word not in dictionary("noun")):
        return False
    return token.dep_ == "compound" or (is_concrete(word) and word not in dictionary("adj") and token.pos_ != "VERB")


def _reference_of(span: "Span", labels: Container[str]) -> Reference:
    names = _names(span)
    head = singular(span[-1].lower_)
    if any(name in labels for name in names):
        return Reference.THING
    if head in _VAGUE or span[-1].lower_ == "ones":
        return Reference.VAGUE
    owned = span.start > 0 and span[0].nbor(-1).tag_ in ("PRP$", "POS")
    is_coloured = len(span) > 1 and span[-2].lower_ in COLOURS
    if (head in ENDS and names[0] != head) or (head in (*ENDS, "centre", "center") and is_coloured):
        return Reference.THING  # "a bikini top", "its yellow centre"
    if head in ENDS:
        of_follows = span.doc[span.end : span.end + 1].text.lower() == "of"
        return Reference.THING if owned or (of_follows and span[0].pos_ == "DET") else Reference.ABSTRACT
    if head in _REGIONS and (names[0] == head or not is_visible(names[0])):
        return Reference.ABSTRACT
    # A word too new for the dictionary, such as "smartphone", is left to the picture.
    new = (owned or span[0].pos_ == "DET") and dictionary("noun").isdisjoint((head, span[-1].lemma_.lower()))
    return Reference.THING if new or any(map(is_visible, names)) else Reference.ABSTRACT
