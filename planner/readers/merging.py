"""One idea for each thing to show: "arranged", "in a row" and "like this" together ask for a single gesture."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from planner.ideas import ARRANGEMENT, PATH, POSITION, PRESENT, RELATION, SERIES, SHAPE, TAPER, Idea, Phrase, Told
from planner.readers.syntax import words_of
from planner.readers.vocabulary import SHAPE_VERBS

if TYPE_CHECKING:
    from spacy.tokens import Doc

_OF_EACH = {"look", "shape", "have", "build", "make", "draw", "see", "design", "cut", *SHAPE_VERBS.split("|")}
"""After these, "like this" is about each of several things. After any other verb it is about them together."""
_ONE_THING = ("stairs", "steps", "scissors", "sunglasses", "trousers", "pants", "jeans", "binoculars", "headphones")
_SHOWN_AS: dict[str | None, str] = {PATH: SHAPE, TAPER: SHAPE, SERIES: ARRANGEMENT}
"""What the "like this" of "winds like this" asks of the picture."""
_NEAR = 24
"""Letters within which "like this" takes up a stated property."""
_RANK = (Told.NAMED, Told.STATED, Told.WITHHELD)


def merged(phrase: Phrase, doc: "Doc") -> list[Idea]:
    several = (phrase.plural and not phrase.text.lower().endswith(_ONE_THING)) or bool(phrase.partners)
    # "How are the chairs arranged? Like this."
    asked = (
        [idea for idea in phrase.antecedent.ideas if idea.told is Told.NAMED and idea.negated]
        if phrase.antecedent
        else []
    )
    ideas: list[Idea] = []
    for idea in phrase.ideas:
        if idea.kind == ARRANGEMENT and idea.told is Told.STATED and not several:
            idea = _for_one_thing(idea, doc)
        if idea.kind == SHAPE and several and _is_formed(idea, doc):
            idea = replace(idea, kind=ARRANGEMENT, value="ring" if idea.value == "circle" else idea.value)
        if idea.kind is None:
            earlier = next((other for other in reversed([*asked, *ideas]) if _is_taken_up(other, idea, doc)), None)
            together = several and _is_about_all(idea, phrase, doc)
            kind = _SHOWN_AS.get(earlier.kind, earlier.kind) if earlier else ARRANGEMENT if together else SHAPE
            if several and earlier and earlier in ideas and earlier.value in ("apart", "together"):
                kind = ARRANGEMENT  # "The boats are spread out like this" is about no one boat's shape.
                ideas.remove(earlier)
            idea = replace(idea, kind=kind, axis=earlier.axis if earlier else None)
        if idea.told is Told.NAMED:  # "Here is the shape of the bench" points at nothing.
            ideas = [one for one in ideas if one.told is not Told.WITHHELD or one.end > min(idea.start, phrase.start)]
        if twin := next((one for one in ideas if _same_point(one, idea, doc)), None):
            ideas[ideas.index(twin)] = _joined(twin, idea)
        else:
            ideas.append(idea)
    return ideas


def join_legs(phrases: Sequence[Phrase]) -> None:
    """ "The curve drops, and then it climbs" is one path, so the pronoun hands its leg to the noun."""
    for phrase in phrases:
        noun = phrase.antecedent
        if noun and noun in phrases and any(idea.kind == PATH for idea in noun.ideas):
            noun.ideas += [idea for idea in phrase.ideas if idea.kind == PATH]
            phrase.ideas = [idea for idea in phrase.ideas if idea.kind != PATH]


def _for_one_thing(idea: Idea, doc: "Doc") -> Idea:
    """A hose "forms a ring" and a pole "stands vertically": that is its shape."""
    if idea.value == "ring" and _is_formed(idea, doc):
        return replace(idea, kind=SHAPE, value="circle")
    name = {"vertically": "tall", "horizontally": "level"}.get(words_of(idea, doc).text.lower())
    return replace(idea, kind=SHAPE, value=name) if name else idea


def _is_formed(idea: Idea, doc: "Doc") -> bool:
    """Birds that "form a triangle" or stand "in a square", and "a circle of stones", are not shaped so themselves."""
    if idea.value == "circle" and doc.text.startswith(" of ", idea.end):
        return True
    words = doc.text[max(idea.start - 24, 0) : idea.end].lower()
    return idea.value is not None and bool(re.search(r"\b(?:forms?|forming|makes?|in) an? (?:[a-z]+ ){0,2}\w+$", words))


def _is_taken_up(earlier: Idea, like_this: Idea, doc: "Doc") -> bool:
    """As in "its size is like this" and "tiny, like this", but not "tiny and looks like this"."""
    if earlier.kind in (PRESENT, RELATION):
        return False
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
    if first.told is second.told is Told.STATED and None not in (first.value, second.value):
        return first.value == second.value and first.axis == second.axis
    if (
        POSITION in (first.kind, second.kind)
        and not (first.strength and second.strength)
        and (first.landmark or second.landmark)
    ):
        return False
    both_asked = first.told is second.told is Told.WITHHELD
    return first.axis == second.axis or (None in (first.axis, second.axis) and not both_asked)


def _joined(first: Idea, second: Idea) -> Idea:
    """The more demanding idea, with what the other one states. A measure says more than a word."""
    weak, strong = sorted(
        (first, second),
        key=lambda idea: (_RANK.index(idea.told), isinstance(idea.value, float), idea.value is not None),
    )
    source = weak if strong.value is None else strong
    return replace(
        strong,
        value=source.value,
        axis=strong.axis or weak.axis,
        count=source.count,
        likeness=strong.likeness or weak.likeness,
        strength=max(first.strength, second.strength),
        frame=source.frame,
        landmark=source.landmark,
        attributive=first.attributive and second.attributive,
        end=max(first.end, second.end),
    )
