"""The words that a speaker would stress: those that are new, or that stand in contrast to something."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from planner.ideas import Sentence, Stress
from planner.readers.syntax import NEGATIONS, breaks
from planner.readers.vocabulary import word_set

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_BY_PART_OF_SPEECH = {"PROPN": 0.6, "NUM": 0.6, "NOUN": 0.5, "ADJ": 0.5, "VERB": 0.35, "ADV": 0.25, "INTJ": 0.2}
_CONTRASTED, _CLAUSE_FINAL, _GIVEN = 0.3, 0.2, -0.45
"""What is added to a word's prominence."""
_SENTENCES_BACK = 4
"""A word that was said within this many sentences is given, and no longer new."""
_CONTRASTING = NEGATIONS | word_set("but only even yet rather unlike whereas most")
_EMPHATIC = word_set("never only always every nothing nobody none entirely exactly")
_EMPTY = word_set("be have do get go make take let thing way lot bit kind sort image picture photo view seem appear")


def stresses(doc: "Doc", earlier: Sequence[Sentence]) -> tuple[Stress, ...]:
    """One for each word that carries content."""
    given = {stress.lemma for sentence in earlier[-_SENTENCES_BACK:] for stress in sentence.stresses}
    words = [
        word for word in doc if (word.pos_ in _BY_PART_OF_SPEECH or word.lower_ in _EMPHATIC) and word.text[0].isalnum()
    ]
    found = []
    for word in words:
        lemma = word.lemma_.lower()
        found.append(Stress(word.idx, lemma, _prominence(word) + _GIVEN * (lemma in given)))
        given.add(lemma)
    return tuple(found)


def _prominence(word: "Token") -> float:
    if word.lower_ in _EMPHATIC:
        return _BY_PART_OF_SPEECH["NOUN"] + _CONTRASTED
    if (word.is_stop and word.pos_ != "NUM") or word.lemma_ in _EMPTY:
        return 0.0
    doc = word.doc
    contrasted = word.tag_ in ("JJR", "JJS") or any(
        one.lower_ in _CONTRASTING for one in doc[max(word.i - 2, 0) : word.i]
    )
    final = word.i + 1 == len(doc) or word.nbor().is_punct or breaks(word.nbor())
    return _BY_PART_OF_SPEECH[word.pos_] + _CONTRASTED * contrasted + _CLAUSE_FINAL * final
