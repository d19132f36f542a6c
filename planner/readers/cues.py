"""Finding the words about properties, longest match first."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from planner.ideas import POSITION, SHAPE, SIZE, Idea, Told
from planner.readers.lengths import lengths, number
from planner.readers.patterns import entries
from planner.readers.syntax import subject_of, verb_before
from planner.readers.vocabulary import IDIOMS, word_set

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

_PARTS_OF_SPEECH = {"minute": "ADJ", "form": "NOUN", "forms": "NOUN"}
_LIKERS = {"i", "you", "we", "they", "would", "'d", "n't", "not", "really", "also", "do", "to", "will", "'ll", "feel"}
_US = word_set("i me we us you everyone everybody")
_ATTENDING = word_set("be come get go meet stay wait return arrive live work gather belong welcome")


def find_cues(doc: "Doc") -> list[Idea]:
    """In the order of the text, and without overlaps: "bottom left" is not also "bottom" and "left"."""
    taken = {letter for idiom in re.finditer(IDIOMS, doc.text, re.IGNORECASE) for letter in range(*idiom.span())}
    cues = []
    for cue in sorted(matches(doc.text), key=lambda cue: cue.start - cue.end):
        letters = range(cue.start, cue.end)
        if taken.isdisjoint(letters) and _is_meant(cue, words_of(cue, doc)):
            taken.update(letters)
            cues.append(cue)
    return sorted(cues, key=lambda cue: cue.start)


def words_of(cue: Idea, doc: "Doc") -> "Span":
    span = doc.char_span(cue.start, cue.end, alignment_mode="expand")
    assert span is not None
    return span


def matches(text: str) -> Iterator[Idea]:
    """Everything in the vocabulary, whatever its context."""
    for pattern, cue in _patterns():
        for match in pattern.finditer(text):
            anchor = max(match.start(group) for group in range(pattern.groups + 1))
            owner = re.search(r"\b(my|your) ", match[0].lower())
            frame = owner and {"my": "speaker", "your": "listener"}[owner[1]]
            count = round(number(match["count"])) if match.groupdict().get("count") else None
            yield replace(cue, start=match.start(), end=match.end(), anchor=anchor, frame=frame, count=count or None)
    yield from lengths(text)


@cache
def _patterns() -> list[tuple[re.Pattern[str], Idea]]:
    return [
        (re.compile(rf"(?<![\w'-])(?:{words.replace('@', '()')})(?!\w|-\w)", re.IGNORECASE), cue)
        for words, cue in entries()
    ]


def _is_meant(cue: Idea, span: "Span") -> bool:
    """Whether the words have their spatial sense here."""
    doc, first, last = span.doc, span[0], span[-1]
    before = doc[max(span.start - 1, 0) : span.start].text.lower()
    after = doc[span.end : span.end + 1].text.lower()
    if cue.attributive:  # "the left tower", but not "she left" or "you're right"
        return _noun_follows(last) and first.i > 0 and _opens_phrase(first.nbor(-1))
    if last.lower_ in ("here", "there") and cue.kind == POSITION:
        return not _is_where_we_are(span) and (len(span) > 1 or _points(last, before, after))
    if span.text.lower().startswith(("like that", "thus")):  # "things like that", "thus it follows"
        return first.i > 0 and first.nbor(-1).pos_ == "VERB"
    if last.lower_ == "little":  # "a little crooked", "a little bit"
        return before != "a" or (_noun_follows(last) and after != "bit")
    if span.text.lower() in _PARTS_OF_SPEECH:
        return last.pos_ == _PARTS_OF_SPEECH[span.text.lower()]
    if first.lower_ == "like" and cue.told is Told.WITHHELD and before in _LIKERS and not _is_copula_before(first):
        return False
    if cue.kind == SHAPE and cue.told is Told.STATED and len(span) == 1 and first.pos_ in ("NOUN", "PROPN"):
        return cue.value is not None and _gives_shape(first)  # "The wind" and "a slope" never do.
    # "this big tower", "like this cup" and "on the left shelf" go on to name a thing.
    open_ended = cue.told is Told.WITHHELD and cue.kind in (None, SIZE)
    open_ended |= cue.kind == POSITION and isinstance(cue.value, str) and len(span) > 2 and first.i > 0
    return not (open_ended and _noun_follows(last))


def _gives_shape(noun: "Token") -> bool:
    """As in "is a circle" and "a square table". "The circle" and "the town square" are things themselves."""
    definite = any(child.lower_ in ("the", "this", "that") for child in noun.children)
    subject = subject_of(noun) if noun.dep_ == "attr" else None
    predicate = subject is not None and subject != noun and subject.lower_ not in ("here", "there")
    return _noun_follows(noun) or (not definite and (predicate or noun.dep_ in ("pobj", "acomp", "conj", "ROOT")))


def _points(word: "Token", before: str, after: str) -> bool:
    """A bare "here" or "there": not in "there is a cup", "hi there", "it's cold here" or "glad to be here"."""
    if word.lower_ == "there" and (word.dep_ == "expl" or after in ("is", "are", "'s", "was", "were")):
        return False
    if word.doc[max(word.i - 2, 0) : word.i].text.lower() == "to be":
        return False
    return (
        not before
        or word.nbor(-1).pos_ in ("NOUN", "PROPN", "PRON", "NUM", "AUX", "VERB", "PUNCT", "CCONJ", "PART")
        or before in ("just", "about", "around", "somewhere")
    )


def _is_where_we_are(here: "Span") -> bool:
    """Of people and the occasion, not of a thing: "to have you here", "be back here by six", "it's cold in here"."""
    verb = verb_before(here[0])
    if verb is None:
        return False
    before, between = here[0].nbor(-1), here.doc[verb.i + 1 : here.start]
    if any(word.pos_ in ("NOUN", "PROPN") or word.lower_ in ("it", "them", "one") for word in between):
        return False
    if any(word.lower_ in _US for word in between):
        return verb.lemma_ not in ("show", "give", "tell")
    subject = next((word for word in verb.children if word.dep_.startswith("nsubj")), None)
    if subject is None and verb.tag_ == "VB" and not any(word.tag_ in ("MD", "TO") for word in verb.children):
        return verb.lemma_ in _ATTENDING  # An order.
    subject = subject or subject_of(verb)
    if subject is not None and subject.lower_ == "it":
        return before.pos_ == "ADJ" and here[0].lower_ in ("in", "out", "up", "down") and before.lower_ != "right"
    return subject is not None and subject.lower_ in _US and verb.lemma_ in _ATTENDING


def _is_copula_before(like: "Token") -> bool:
    """Tells "it isn't like this" from "I don't like this"."""
    return (
        like.i > 1
        and like.nbor(-1).lower_ in ("n't", "not", "really", "also")
        and like.nbor(-2).lemma_ != "do"
        and like.pos_ != "VERB"
    )


def _opens_phrase(token: "Token") -> bool:
    return token.pos_ in ("DET", "ADJ", "NUM") or token.tag_ in ("PRP$", "POS") or token.lower_ in ("far", "very")


def _noun_follows(token: "Token") -> bool:
    for word in token.doc[token.i + 1 : token.i + 5]:
        if word.pos_ in ("NOUN", "PROPN") or word.lower_ in ("one", "ones"):
            return word.dep_ != "npadvmod"
        if word.pos_ not in ("ADJ", "NUM") and word.dep_ != "amod":
            break
    return False
