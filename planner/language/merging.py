"""One cue for each thing to show: "arranged", "in a row" and "like this" together ask for a single gesture."""

from dataclasses import replace
from typing import TYPE_CHECKING

from planner.language.cues import words_of
from planner.language.phrase import Aspect, Cue, Phrase, Told
from planner.language.syntax import verb_before
from planner.language.vocabulary import POSTURE_VERBS

if TYPE_CHECKING:
    from spacy.tokens import Doc

_PLACING = {"put", "place", "position", "set", "lay", "park", "plant", "seat", "stack", "spread"}
_NEAR = 24
"""Letters within which "like this" takes up an earlier cue."""


def merged(phrase: Phrase, doc: "Doc") -> list[Cue]:
    several = phrase.plural or bool(phrase.partners)
    cues: list[Cue] = []
    for cue in phrase.cues:
        if cue.aspect is Aspect.ARRANGEMENT and cue.told is Told.STATED and not several:
            cue = _for_one_thing(cue, doc)
        if cue.aspect is None:
            cue = _resolved(cue, cues, several, doc)
        if cue.told is Told.NAMED:  # "Here is the shape of the bench" points at nothing.
            cues = [one for one in cues if one.told is not Told.WITHHELD or one.end > min(cue.start, phrase.start)]
        twin = next((one for one in cues if _same_point(one, cue, doc)), None)
        if twin is None:
            cues.append(cue)
        else:
            cues[cues.index(twin)] = _joined(twin, cue)
    return cues


def _for_one_thing(cue: Cue, doc: "Doc") -> Cue:
    """A hose "forms a ring" and a pole "stands vertically": that is its shape."""
    words = words_of(cue, doc).text.lower()
    if words.endswith("ly") or words.startswith(("form", "make")):
        return replace(cue, aspect=Aspect.SHAPE, value="circle" if cue.value == "ring" else None)
    return replace(cue, negated=True) if words.endswith("around") else cue


def _resolved(cue: Cue, earlier: list[Cue], several: bool, doc: "Doc") -> Cue:
    """What "like this" is about."""
    for other in reversed(earlier):
        between = doc.text[other.end : cue.start].lower().split()
        near = (
            other.start > 0
            and cue.start - other.end < _NEAR
            and not {"and", "but", "is", "are", "looks", "look"} & set(between)
        )
        if other.told is Told.NAMED or (
            other.told is Told.STATED
            and near
            and other.landmark is None
            and other.aspect is not Aspect.POSITION
            and (not other.attributive or not between)
        ):
            return replace(cue, aspect=other.aspect, axis=other.axis)
    verb = verb_before(words_of(cue, doc)[0])
    lemma = "" if verb is None else verb.lemma_
    if several and (lemma in _PLACING or lemma in POSTURE_VERBS.split("|")):
        return replace(cue, aspect=Aspect.ARRANGEMENT)
    return replace(cue, aspect=Aspect.SHAPE)


def _same_point(first: Cue, second: Cue, doc: "Doc") -> bool:
    if first.negated != second.negated or first.told is second.told is Told.WITHHELD:
        return False
    if first.aspect is not second.aspect:  # "arranged in a triangle"
        return first.told is Told.NAMED and first.aspect is Aspect.ARRANGEMENT and second.aspect is Aspect.SHAPE
    if first.attributive != second.attributive and doc.text[first.end : second.start].strip(" ,"):
        return False
    if first.told is second.told is Told.STATED and first.aspect is Aspect.POSITION:
        return False  # Each narrows down which thing is meant.
    return first.axis == second.axis or None in (first.axis, second.axis)


def _joined(first: Cue, second: Cue) -> Cue:
    """The more demanding cue, with what the other one states."""
    rank = (Told.NAMED, Told.STATED, Told.WITHHELD)
    weak, strong = sorted(
        (second, first), key=lambda cue: (rank.index(cue.told), isinstance(cue.value, float), cue.value is not None)
    )
    source = weak if strong.value is None else strong
    return replace(
        strong,
        value=source.value,
        axis=strong.axis or weak.axis,
        frame=source.frame,
        landmark=source.landmark,
        attributive=first.attributive and second.attributive,
        end=max(first.end, second.end),
    )
