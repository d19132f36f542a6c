"""What pronouns refer to, within an utterance and from one to the next."""

from collections.abc import Sequence

from planner.ideas import Phrase, Sentence, Told
from planner.language.nouns import is_a
from planner.readers.mentions import PERSONAL, Mention, Reference

_SENTENCES_BACK = 7


def resolve(sentence: list[Mention], earlier: Sequence[Sentence]) -> tuple[list[Mention], list[Phrase]]:
    """The mentions that may mean something to be seen, with their nouns filled in; and the sentence's referents."""
    referents: list[Phrase] = []
    candidates = [referents, *(one.referents for one in reversed(earlier[-_SENTENCES_BACK:]))]
    visible = []
    for mention in sentence:
        phrase, abstract = mention.phrase, mention.reference is Reference.ABSTRACT
        if mention.reference in (Reference.PRONOUN, Reference.UNSPOKEN, Reference.VAGUE):
            abstract = not _fill_in(mention, candidates)
        if abstract:
            phrase.abstract = phrase.doubtful = True
        if not abstract or any(idea.told is Told.WITHHELD for idea in phrase.ideas):
            visible.append(mention)
        # "It is raining" and "this is the cup" bring in nothing to refer to.
        if not phrase.negated and (abstract or phrase.nouns or mention.reference is Reference.VAGUE):
            phrase.salience = _salience(mention)
            referents.append(phrase)
    return visible, referents


def _fill_in(mention: Mention, candidates: Sequence[Sequence[Phrase]]) -> bool:
    """False if it refers to nothing visible. `candidates` are by sentence, the latest first."""
    phrase, word = mention.phrase, mention.head.lower_
    if word.startswith(("thing", "object", "item")):
        return bool({"the", "this", "that", "these", "those"} & set(mention.modifiers[:1]))
    for referents in candidates:
        fitting = [one for one in referents if mention.reference is not Reference.PRONOUN or _agrees(word, one)]
        # The "it" of "the giraffe behind it" is something else.
        fitting = [one for one in fitting if all(idea.landmark is not phrase for idea in one.ideas)]
        if fitting:
            best = max(reversed(fitting), key=lambda one: (not one.abstract, one.salience - one.doubtful))
            phrase.nouns, phrase.doubtful, phrase.person = best.nouns, best.doubtful, best.person
            if mention.reference is Reference.UNSPOKEN:
                phrase.plural = best.plural
            if mention.reference is not Reference.VAGUE:
                phrase.antecedent = best.antecedent or best
            return not best.abstract
    if word in PERSONAL:
        phrase.nouns = ("person",)
    return True


def _agrees(pronoun: str, phrase: Phrase) -> bool:
    if (pronoun in ("they", "them", "their", "these", "those")) != (phrase.plural or bool(phrase.partners)):
        return False
    if pronoun in PERSONAL:
        return any(is_a(noun, "person") or is_a(noun, "animal") for noun in phrase.nouns)
    return phrase.plural or not any(is_a(noun, "person") for noun in phrase.nouns)


def _salience(mention: Mention) -> int:
    """A thing just brought in is talked about next; failing that, the subject."""
    if mention.phrase.background:
        return 0
    if mention.phrase.is_object and mention.modifiers[:1] in (["a"], ["an"]):
        return 3
    return 2 if mention.head.dep_ in ("nsubj", "nsubjpass") else 1
