"""Finding the words about properties, longest match first."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from planner.language.patterns import entries
from planner.language.phrase import Aspect, Cue, Told
from planner.language.syntax import subject_of
from planner.language.vocabulary import AXES, CENTIMETRES, NUMBERS

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

_NUMBER = rf"(?:\d[\d,]{{0,9}}(?:\.\d+)?|{'|'.join(NUMBERS)}|an?)"
_MEASURE = re.compile(
    rf"(?<![\w.])(?P<number>{_NUMBER}(?:[- ](?:{_NUMBER}|and|of)){{0,4}})[- ]?(?P<unit>{'|'.join(CENTIMETRES)})(?!\w)"
    rf"(?! (?:away|from|apart|above|below|behind|off|to the|further|under|in front|ahead)\b)"
    rf"(?:[- ](?:in )?(?P<axis>{'|'.join(AXES.values())}|across)\b)?",
    re.IGNORECASE,
)
_PARTS_OF_SPEECH = {"minute": "ADJ", "form": "NOUN", "forms": "NOUN"}
_LIKERS = {"i", "you", "we", "they", "would", "'d", "n't", "not", "really", "also", "do", "to", "will", "'ll", "feel"}


def find_cues(doc: "Doc") -> list[Cue]:
    """In the order of the text, and without overlaps: "bottom left" is not also "bottom" and "left"."""
    taken: set[int] = set()
    cues = []
    for cue in sorted(matches(doc.text), key=lambda cue: cue.start - cue.end):
        letters = range(cue.start, cue.end)
        if taken.isdisjoint(letters) and _is_meant(cue, words_of(cue, doc)):
            taken.update(letters)
            cues.append(cue)
    return sorted(cues, key=lambda cue: cue.start)


def words_of(cue: Cue, doc: "Doc") -> "Span":
    span = doc.char_span(cue.start, cue.end, alignment_mode="expand")
    assert span is not None
    return span


def matches(text: str) -> Iterator[Cue]:
    """Everything in the vocabulary, whatever its context."""
    for pattern, cue in _patterns():
        for match in pattern.finditer(text):
            anchor = max(match.start(group) for group in range(pattern.groups + 1))
            owner = re.search(r"\b(my|your) ", match[0].lower())
            frame = owner and {"my": "speaker", "your": "listener"}[owner[1]]
            yield replace(cue, start=match.start(), end=match.end(), anchor=anchor, frame=frame)
    for match in _MEASURE.finditer(text):
        if not match["number"].isalpha() or not match[0].isalpha():  # "am" is not a metre.
            yield _measure(match)


@cache
def _patterns() -> list[tuple[re.Pattern[str], Cue]]:
    return [
        (re.compile(rf"(?<![\w'-])(?:{words.replace('@', '()')})(?!\w|-\w)", re.IGNORECASE), cue)
        for words, cue in entries()
    ]


def _measure(match: re.Match[str]) -> Cue:
    number = 0.0
    for word in re.split("[- ]", match["number"].lower().replace(",", "")):
        value = NUMBERS.get(word) or (float(word) if word[0].isdigit() else 0)
        number = max(number, 1) * value if word == "hundred" else number + value
    unit = next(
        cm
        for names, cm in CENTIMETRES.items()
        if re.match(rf"(?:{names})(?!\w)", match.string[match.start("unit") :].lower())
    )
    along = (match["axis"] or "").lower().replace("across", "wide")
    axis = next((axis for axis, words in AXES.items() if along in words.split("|")), None)
    return Cue(Aspect.SIZE, Told.STATED, (number or 1) * unit, axis, match.start(), match.end(), match.start())


def _is_meant(cue: Cue, span: "Span") -> bool:
    """Whether the words have their spatial sense here."""
    doc, first, last = span.doc, span[0], span[-1]
    before = doc[max(span.start - 1, 0) : span.start].text.lower()
    after = doc[span.end : span.end + 1].text.lower()
    if cue.attributive:  # "the left tower", but not "she left" or "you're right"
        return _noun_follows(last) and first.i > 0 and _opens_phrase(first.nbor(-1))
    if last.lower_ in ("here", "there") and len(span) == 1:
        return _points(last, before, after)
    if span.text.lower().startswith(("like that", "thus")):  # "things like that", "thus it follows"
        return first.i > 0 and first.nbor(-1).pos_ == "VERB"
    if last.lower_ == "little":  # "a little crooked", "a little bit"
        return before != "a" or (_noun_follows(last) and after != "bit")
    if span.text.lower() in _PARTS_OF_SPEECH:
        return last.pos_ == _PARTS_OF_SPEECH[span.text.lower()]
    if first.lower_ == "like" and cue.told is Told.WITHHELD and before in _LIKERS and not _is_copula_before(first):
        return False
    if cue.aspect is Aspect.SHAPE and cue.told is Told.STATED and len(span) == 1 and first.pos_ in ("NOUN", "PROPN"):
        return cue.value is not None and _gives_shape(first)  # "The wind" and "a slope" never do.
    # "this big tower", "like this cup" and "on the left shelf" go on to name a thing.
    open_ended = cue.told is Told.WITHHELD and cue.aspect in (None, Aspect.SIZE)
    open_ended |= cue.aspect is Aspect.POSITION and isinstance(cue.value, str) and len(span) > 2 and first.i > 0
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
