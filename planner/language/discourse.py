"""What pronouns refer to, within an utterance and from one to the next."""

from collections import deque
from dataclasses import dataclass

from planner.language.mentions import Kind, Mention
from planner.language.nouns import is_a
from planner.language.phrase import Phrase, Told

_REMEMBERED_SENTENCES = 8
_PERSONAL = {"he", "him", "his", "she", "her"}


@dataclass(frozen=True)
class _Candidate:
    phrase: Phrase
    abstract: bool
    salience: int


class Discourse:
    def __init__(self) -> None:
        self._sentences: deque[list[_Candidate]] = deque(maxlen=_REMEMBERED_SENTENCES)

    def resolve(self, sentence: list[Mention]) -> list[Phrase]:
        """The phrases that may mean something to be seen, with their nouns filled in."""
        self._sentences.append([])
        phrases = []
        for mention in sentence:
            abstract = mention.kind is Kind.ABSTRACT
            if mention.kind in (Kind.PRONOUN, Kind.UNSPOKEN, Kind.VAGUE):
                abstract = not self._fill_in(mention)
            if abstract:
                mention.phrase.abstract = mention.phrase.doubtful = True
            if not abstract or any(cue.told is Told.WITHHELD for cue in mention.phrase.cues):
                phrases.append(mention.phrase)
            # "It is raining" and "this is the cup" bring in nothing to refer to.
            if not mention.phrase.negated and (abstract or mention.phrase.nouns or mention.kind is Kind.VAGUE):
                self._sentences[-1].append(_Candidate(mention.phrase, abstract, _salience(mention)))
        return phrases

    def _fill_in(self, mention: Mention) -> bool:
        """False if it refers to nothing visible."""
        phrase, word = mention.phrase, mention.head.lower_
        if word.startswith(("thing", "object", "item")):
            return bool({"the", "this", "that", "these", "those"} & set(phrase.modifiers[:1]))
        for sentence in reversed(self._sentences):
            fitting = [one for one in sentence if mention.kind is not Kind.PRONOUN or _agrees(word, one.phrase)]
            # The "it" of "the giraffe behind it" is something else.
            fitting = [one for one in fitting if all(cue.landmark is not phrase for cue in one.phrase.cues)]
            if best := max(
                reversed(fitting), key=lambda one: (not one.abstract, one.salience - one.phrase.doubtful), default=None
            ):
                phrase.nouns, phrase.doubtful = best.phrase.nouns, best.phrase.doubtful
                if mention.kind is Kind.UNSPOKEN:
                    phrase.plural = best.phrase.plural
                if mention.kind is not Kind.VAGUE:
                    phrase.antecedent = best.phrase.antecedent or best.phrase
                return not best.abstract
        if word in _PERSONAL:
            phrase.nouns = ("person",)
        return True


def _agrees(pronoun: str, phrase: Phrase) -> bool:
    if (pronoun in ("they", "them", "their", "these", "those")) != (phrase.plural or bool(phrase.partners)):
        return False
    if pronoun in _PERSONAL:
        return any(is_a(noun, "person") or is_a(noun, "animal") for noun in phrase.nouns)
    return phrase.plural or not any(is_a(noun, "person") for noun in phrase.nouns)


def _salience(mention: Mention) -> int:
    """A thing just brought in is talked about next; failing that, the subject."""
    if mention.phrase.background:
        return 0
    if mention.phrase.is_object and mention.phrase.modifiers[:1] in (("a",), ("an",)):
        return 3
    return 2 if mention.head.dep_ in ("nsubj", "nsubjpass") else 1
