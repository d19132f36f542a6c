"""Which of the things that a sentence says ask for a gesture."""

from dataclasses import replace

from planner.ideas import INSIDE, POSITION, Idea, Phrase, Told
from planner.readers.mentions import PRONOUNS, Mention


def requested(mention: Mention) -> list[Idea]:
    """ "The left" asks for one only if nothing else is said of the tower."""
    phrase = mention.phrase
    if phrase.negated:
        return []
    ideas = _numbered_places([idea for idea in phrase.ideas if not idea.negated], phrase)
    # "High up, near the middle" is one place.
    places = [idea for idea in ideas if idea.kind == POSITION and idea.told is Told.STATED]
    place = max(places, key=lambda idea: (not idea.attributive, idea.value != INSIDE), default=None)
    ideas = [idea for idea in ideas if idea not in places or idea is place]
    if any(not idea.attributive for idea in phrase.ideas) or phrase.background or phrase.doubtful:
        return [idea for idea in ideas if not idea.attributive]
    ideas = [idea for idea in ideas if idea.value != INSIDE]
    if not ideas and phrase.nouns and mention.modifiers[:1] in (["that"], ["those"]):
        return [Idea(POSITION, Told.STATED, anchor=phrase.start, subject=phrase, attributive=True)]
    return ideas


def _numbered_places(ideas: list[Idea], phrase: Phrase) -> list[Idea]:
    """In "the cups are here and here", each place is one cup's."""
    heres = [idea for idea in ideas if idea.kind == POSITION and idea.told is Told.WITHHELD]
    if len(heres) < 2 or not phrase.plural:
        return ideas
    return [replace(idea, index=heres.index(idea), count=len(heres)) if idea in heres else idea for idea in ideas]


def is_plain_mention(phrase: Phrase) -> bool:
    """It names a thing of the picture in its own right, and denies nothing of it."""
    unnamed = phrase.antecedent or not phrase.nouns or phrase.text.lower() in PRONOUNS
    denied = phrase.negated or any(idea.negated for idea in phrase.ideas)
    return not (unnamed or denied or phrase.background or phrase.doubtful or phrase.generic)
