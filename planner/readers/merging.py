"""One cue for each thing to show: "arranged", "in a row" and "like this" together ask for a single gesture."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from planner.ideas import ARRANGEMENT, POSITION, SHAPE, Idea, Phrase, Told
from planner.readers.cues import words_of
from planner.readers.vocabulary import SHAPE_VERBS

if TYPE_CHECKING:
    from spacy.tokens import Doc

_OF_EACH = {"look", "shape", "have", "build", "make", "draw", "see", "design", "cut", *SHAPE_VERBS.split("|")}
"""After these, "like this" is about each of several things. After any other verb it is about them together."""
_ONE_THING = ("stairs", "steps", "scissors", "sunglasses", "trousers", "pants", "jeans", "binoculars", "headphones")
_NEAR = 24
"""Letters within which "like this" takes up a stated property."""
_RANK = (Told.NAMED, Told.STATED, Told.WITHHELD)


def merged(phrase: Phrase, doc: "Doc") -> list[Idea]:
    several = (phrase.plural and not phrase.text.lower().endswith(_ONE_THING)) or bool(phrase.partners)
    # "How are the chairs arranged? Like this."
    asked = (
        [cue for cue in phrase.antecedent.ideas if cue.told is Told.NAMED and cue.negated] if phrase.antecedent else []
    )
    cues: list[Idea] = []
    for cue in phrase.ideas:
        if cue.kind == ARRANGEMENT and cue.told is Told.STATED and not several:
            cue = _for_one_thing(cue, doc)
        if cue.kind == SHAPE and several and _is_formed(cue, doc):
            cue = replace(cue, kind=ARRANGEMENT, value=None)
        if cue.kind is None:
            earlier = next((other for other in reversed([*asked, *cues]) if _is_taken_up(other, cue, doc)), None)
            together = several and _is_about_all(cue, phrase, doc)
            aspect = earlier.kind if earlier else ARRANGEMENT if together else SHAPE
            cue = replace(cue, kind=aspect, axis=earlier.axis if earlier else None)
        if cue.told is Told.NAMED:  # "Here is the shape of the bench" points at nothing.
            cues = [one for one in cues if one.told is not Told.WITHHELD or one.end > min(cue.start, phrase.start)]
        if twin := next((one for one in cues if _same_point(one, cue, doc)), None):
            cues[cues.index(twin)] = _joined(twin, cue)
        else:
            cues.append(cue)
    return cues


def _for_one_thing(cue: Idea, doc: "Doc") -> Idea:
    """A hose "forms a ring" and a pole "stands vertically": that is its shape."""
    words = words_of(cue, doc).text.lower()
    if words.endswith("ly") or words.startswith(("form", "make")):
        return replace(cue, kind=SHAPE, value="circle" if cue.value == "ring" else None)
    # "That's him all over" scatters nothing, as "there is sand all over the floor" does.
    figurative = words in ("all over", "everywhere") and not re.match(r" (?:the|an?|its?)\b", doc.text[cue.end :])
    return replace(cue, negated=True) if figurative or words.endswith("around") else cue


def _is_formed(cue: Idea, doc: "Doc") -> bool:
    """Birds that "form a triangle" or stand "in a square" are not shaped so themselves."""
    words = doc.text[max(cue.start - 24, 0) : cue.end].lower()
    return cue.value is not None and bool(re.search(r"\b(?:forms?|forming|makes?|in) an? (?:[a-z]+ ){0,2}\w+$", words))


def _is_taken_up(earlier: Idea, like_this: Idea, doc: "Doc") -> bool:
    """As in "its size is like this" and "tiny, like this", but not "tiny and looks like this"."""
    if earlier.told is not Told.STATED:
        return earlier.told is Told.NAMED
    between = doc.text[earlier.end : like_this.start].lower().split()
    if earlier.kind == POSITION:
        return not earlier.attributive and earlier.landmark is None and between in ([], [","])
    if earlier.attributive and between:
        return False
    new_clause = {"and", "but", "is", "are", "look", "looks"} & set(between)
    return like_this.start - earlier.end < _NEAR and not new_clause


def _is_about_all(like_this: Idea, phrase: Phrase, doc: "Doc") -> bool:
    if like_this.start == phrase.end + 1 and not phrase.is_object:  # "Cups like this are rare."
        return False
    verbs = [word.lemma_ for word in doc if word.idx < like_this.start and word.pos_ in ("VERB", "AUX")]
    return bool(verbs) and verbs[-1] not in _OF_EACH


def _same_point(first: Idea, second: Idea, doc: "Doc") -> bool:
    if first.negated != second.negated or first.kind != second.kind:
        return False
    if first.attributive != second.attributive and doc.text[first.end : second.start].strip(" ,"):
        return False
    if first.told is second.told and first.kind == POSITION:
        return False  # "Here and here" are two places, and each stated one narrows down which thing is meant.
    both_asked = first.told is second.told is Told.WITHHELD
    return first.axis == second.axis or (None in (first.axis, second.axis) and not both_asked)


def _joined(first: Idea, second: Idea) -> Idea:
    """The more demanding cue, with what the other one states. A measure says more than a word."""
    weak, strong = sorted(
        (first, second), key=lambda cue: (_RANK.index(cue.told), isinstance(cue.value, float), cue.value is not None)
    )
    source = weak if strong.value is None else strong
    return replace(
        strong,
        value=source.value,
        axis=strong.axis or weak.axis,
        count=source.count,
        course=strong.course or weak.course,
        frame=source.frame,
        landmark=source.landmark,
        attributive=first.attributive and second.attributive,
        end=max(first.end, second.end),
    )
