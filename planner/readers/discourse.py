"""What pronouns refer to, within an utterance and from one to the next."""

from collections.abc import Sequence

from planner.ideas import Phrase, Sentence, Told
from planner.language.nouns import has_part, is_a, is_concrete, is_part
from planner.readers.mentions import PERSONAL, Lookup, Mention, Reference
from planner.readers.vocabulary import by_word, word_set

_SENTENCES_BACK = 7
_GENDERS = by_word(male="he him his", female="she her")
_POSSESSIVES = word_set("its his her their")
_DETERMINERS = word_set("the a an this that one each every another")
_AMONG_SEVERAL = word_set("left right middle nearest farthest furthest biggest smallest tallest")
_NO_OWNERS = ("beverage", "foodstuff", "liquid")
_FADING = 0.75
"""The salience that a possible owner loses with each sentence."""


def resolve(lookup: Lookup, earlier: Sequence[Sentence]) -> tuple[list[Mention], list[Phrase]]:
    """The mentions that may mean something to be seen, with their nouns filled in; and the sentence's referents."""
    referents: list[Phrase] = []
    candidates = [referents, *(one.referents for one in reversed(earlier[-_SENTENCES_BACK:]))]
    visible = []
    for mention in lookup.mentions:
        phrase, abstract = mention.phrase, mention.reference is Reference.ABSTRACT
        if mention.reference in (Reference.PRONOUN, Reference.UNSPOKEN, Reference.VAGUE):
            abstract = not _fill_in(mention, lookup, candidates)
        if abstract:
            phrase.abstract = phrase.doubtful = True
        if not abstract or any(idea.told is Told.WITHHELD for idea in phrase.ideas):
            visible.append(mention)
        # "It is raining" and "this is the cup" bring in nothing to refer to.
        if not phrase.negated and (abstract or phrase.nouns or mention.reference is Reference.VAGUE):
            phrase.salience = _salience(mention)
            referents.append(phrase)
    return visible, referents


def _fill_in(mention: Mention, lookup: Lookup, candidates: Sequence[Sequence[Phrase]]) -> bool:
    """False if it refers to nothing visible. `candidates` are by sentence, the latest first."""
    phrase, word = mention.phrase, mention.head.lower_
    if word.startswith(("thing", "object", "item")):
        return bool({"the", "this", "that", "these", "those"} & set(mention.modifiers[:1]))
    fitting = [[one for one in referents if _may_mean(mention, one)] for referents in candidates]
    owned = lookup.owned(mention)
    if mention.reference is Reference.PRONOUN and (word in PERSONAL or mention.head.tag_ == "PRP$"):
        best = _likeliest_owner(word, owned.phrase.nouns, fitting, candidates)
    else:
        best = _group_picked_from(mention, fitting)
    best = best or _latest(fitting)
    if best is None:
        if word in PERSONAL:
            phrase.nouns = ("person",)
        return True
    phrase.nouns, phrase.doubtful, phrase.person = best.nouns, best.doubtful, best.person
    if mention.reference is Reference.UNSPOKEN:
        phrase.plural = best.plural
    if mention.reference is not Reference.VAGUE:
        phrase.antecedent = best.antecedent or best
    return not best.abstract


def _may_mean(mention: Mention, referent: Phrase) -> bool:
    if mention.reference is Reference.PRONOUN and not _agrees(mention.head.lower_, referent):
        return False
    # The "it" of "the giraffe behind it" is something else.
    return all(idea.landmark is not mention.phrase for idea in referent.ideas)


def _agrees(pronoun: str, phrase: Phrase) -> bool:
    if (pronoun in ("they", "them", "their", "these", "those")) != (phrase.plural or bool(phrase.partners)):
        return False
    if pronoun in PERSONAL:
        is_alive = any(is_a(noun, "person") or is_a(noun, "animal") for noun in phrase.nouns)
        return is_alive and _gender(phrase) in (None, _GENDERS[pronoun])
    return phrase.plural or not any(is_a(noun, "person") for noun in phrase.nouns)


def _gender(phrase: Phrase) -> str | None:
    named = (kind for kind in ("female", "male") for noun in phrase.nouns if is_a(noun, f"{kind} person"))
    return _GENDERS.get(phrase.text.lower()) or next(named, None)


def _latest(fitting: Sequence[Sequence[Phrase]]) -> Phrase | None:
    """The most salient in the last sentence that has any."""
    referents = next(filter(None, fitting), ())
    return max(reversed(referents), key=lambda one: (not one.abstract, one.salience - one.doubtful), default=None)


def _group_picked_from(mention: Mention, fitting: Sequence[Sequence[Phrase]]) -> Phrase | None:
    """The zebras, in "Three zebras feed. A giraffe looks on. The middle one is young": one giraffe has no middle."""
    picks = mention.head.lower_ == "one" and not _AMONG_SEVERAL.isdisjoint(mention.modifiers)
    latest = _latest(fitting)
    if not picks or latest is None or latest.plural:
        return None
    chosen = latest.selection
    if chosen.colours or chosen.extremes or any(place.landmark is None for place in chosen.places):
        return None  # "The left tower" is one of several already.
    return _latest([[one for one in some if one.plural and one.nouns and one.salience > 1] for some in fitting])


def _likeliest_owner(
    pronoun: str, parts: Sequence[str], fitting: Sequence[Sequence[Phrase]], said: Sequence[Sequence[Phrase]]
) -> Phrase | None:
    """For "its", "his" or "she". Talk stays with a thing while it goes through its parts and what is round it.

    `parts` are the names of what is owned, and `said` all the referents. Scores are in steps of salience.
    """
    everything = [one for referents in reversed(said) for one in referents if not one.abstract]
    called = {one.antecedent: _GENDERS[one.text.lower()] for one in everything if one.text.lower() in _GENDERS}
    scores: dict[Phrase, float] = {}
    for age, referents in enumerate(fitting):
        for one in reversed(referents):
            thing = one.antecedent or one
            if one.abstract or not one.nouns:
                continue
            # An earlier "its" counts as a subject, and the subject of this very sentence counts most.
            score = 2.0 if one.text.lower() in _POSSESSIVES else min(one.salience, 2.5)
            score += (age == 0 and one.salience > 1) - _FADING * age
            score += 0.5 * (thing is everything[0] and not thing.background) + _fitness(thing, parts, everything)
            if pronoun in PERSONAL and thing in called:  # Whoever was "he" before is "he" again, and never "she".
                score += 2 if called[thing] == _GENDERS[pronoun] else -4
            elif pronoun in PERSONAL:
                score += thing.person
            scores[one] = score
    best = max(scores, key=scores.__getitem__, default=None)
    # In "The idea is simple. Its aim is clear", no thing from earlier is meant.
    latest = _latest(fitting)
    return None if latest and latest.abstract and latest.salience > 1 and not any(map(is_concrete, parts)) else best


def _fitness(thing: Phrase, parts: Sequence[str], others: Sequence[Phrase]) -> float:
    """Above 0 for what is known to have such a part, and below for stuff and for what is itself a part."""
    noun = thing.nouns[-1] if thing.nouns else ""
    is_alive = thing.person or any(is_a(name, "animal") for name in thing.nouns)
    has_it = any(has_part(name, part) for name in thing.nouns for part in parts)
    has_it |= is_alive and any(is_a(part, "body part") for part in parts)
    opener = thing.text.lower().split()[0]
    is_counted = thing.plural or is_alive or (is_a(noun, "instrumentality") and not thing.doubtful)  # "by bus"
    is_stuff = opener not in _DETERMINERS and not is_counted and thing.salience < 2
    if whole := thing.selection.whole:
        is_aside = whole.antecedent is not None and not is_alive  # "Its lid" is, but "the church's organ" may be new.
        return (-3.0 if is_aside else -1.5) + has_it * (not is_alive)
    if is_stuff or (opener == "the" and any(is_a(noun, kind) for kind in _NO_OWNERS)):
        return -2.0
    if opener == "the" and not is_alive and thing is not others[0]:
        if any(has_part(one.nouns[-1], noun) for one in others if one.nouns and one.nouns != thing.nouns):
            return -3.0 + has_it
        if not has_it and (is_part(noun) or thing.doubtful):
            return -2.0
    return 1.5 * has_it - 0.5 * thing.doubtful


def _salience(mention: Mention) -> int:
    """A thing just brought in is talked about next; failing that, the subject."""
    if mention.phrase.background:
        return 0
    if mention.phrase.is_object and mention.modifiers[:1] in (["a"], ["an"]):
        return 3
    return 2 if mention.head.dep_ in ("nsubj", "nsubjpass") else 1
