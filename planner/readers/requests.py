"""Which of the things that a sentence says ask for a gesture, and how strongly."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from planner.ideas import COUNT, EMBLEM, PATH, POSITION, PRESENT, RELATION, SHAPE, SIZE, Idea, Phrase, Told
from planner.readers.mentions import PRONOUNS, Mention
from planner.readers.syntax import breaks, clause_of, is_finite, is_negated
from planner.readers.vocabulary import word_set

if TYPE_CHECKING:
    from spacy.tokens import Span

IN_PASSING = 0.85
"""What is left of an idea's strength where its words only describe a thing along the way: "a slender tower"."""
_LIKELY = 0.5
"""The strength from which an idea may get a gesture."""
_ASKING = word_set("is are was were do does did has have can could would will should which what who")
_GRANTED = re.compile(r"\b(?:why|how come|(?:you|^) ?(?:\w+ )?(?:know|see|notice|believe|reali[sz]e|look))\b", re.I)
_DISOWNING = re.compile(r"\b(?:far from|anything but|rather than|opposite of|scarcely) (?:being |an? |very )*$", re.I)
_DENIABLE_EMBLEMS = ("RISE", "FALL", "ALL", "THUMBS_UP", "NOD")
_DEFINITE = word_set("the this these that those our")


def requested(mention: Mention, said: Sequence[Idea]) -> list[Idea]:
    """ "The left" asks for one only if nothing else is said of the tower. `said` are all the sentence's ideas."""
    phrase = mention.phrase
    if phrase.negated:
        return []
    ideas = _numbered_places([idea for idea in phrase.ideas if idea.strength and not idea.negated], phrase)
    # "High up, near the middle" is one place.
    places = [idea for idea in ideas if idea.kind == POSITION and idea.told is Told.STATED]
    place = max(places, key=lambda idea: (not idea.attributive, idea.strength), default=None)
    ideas = [idea for idea in ideas if idea not in places or idea is place]
    if any(not idea.attributive and idea.told is not Told.STATED for idea in ideas):
        return [idea for idea in ideas if not idea.attributive]
    if phrase.person:  # "A tall man" is no request to measure him.
        ideas = [idea for idea in ideas if not (idea.attributive and idea.kind in (SHAPE, SIZE))]
    if not ideas and _is_pointed_out(mention, said):
        return [Idea(POSITION, Told.STATED, anchor=phrase.start, subject=phrase, attributive=True, strength=IN_PASSING)]
    return [_weighed(idea, phrase) for idea in ideas]


def _is_pointed_out(mention: Mention, said: Sequence[Idea]) -> bool:
    """As "that tower" is. "In that case" names no thing, and in "up that slope" the path does the pointing."""
    phrase, head = mention.phrase, mention.head
    if not phrase.nouns or phrase.background or mention.modifiers[:1] not in (["that"], ["those"]):
        return False
    paths = (idea for idea in said if idea.kind == PATH and idea.strength >= _LIKELY and idea.end < phrase.start)
    is_followed = any(len(head.doc.text[idea.end : phrase.start].split()) <= 1 for idea in paths)
    return not is_followed and not (phrase.doubtful and head.dep_ == "pobj")


def _weighed(idea: Idea, phrase: Phrase) -> Idea:
    """A place keeps its strength: "the tower on the left" needs its gesture as much as "it is on the left"."""
    if not idea.attributive or idea.kind not in (SHAPE, SIZE, RELATION):
        return idea
    is_bland = idea.value in ("small", "large") and idea.axis is None  # "a small patch of grass"
    return replace(idea, strength=idea.strength * IN_PASSING ** (1 + phrase.background + 2 * is_bland))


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


def is_topic(mention: Mention) -> bool:
    """The sentence tells of a thing that the listener is taken to see: "This teapot was made in Japan"."""
    head = mention.head
    is_subject = head.dep_ in ("nsubj", "nsubjpass") and head.head.dep_ == "ROOT" and any(map(is_finite, head.doc))
    definite = not _DEFINITE.isdisjoint(mention.modifiers[:1])
    return is_subject and definite and is_plain_mention(mention.phrase) and not mention.phrase.person


def is_denied(idea: Idea, words: "Span") -> bool:
    """Negated, or asked for: whoever says "How big is it?" or "Is it round?" does not know."""
    doc = words.doc
    if idea.kind in (EMBLEM, COUNT):
        return idea.value in _DENIABLE_EMBLEMS and is_negated(words[0])
    if idea.kind == PRESENT:
        return is_negated(words[0]) and words[0].lemma_ != "miss"
    if is_negated(words[0]) or _DISOWNING.search(doc.text[max(idea.start - 40, 0) : idea.start]):
        return True
    if idea.told is Told.NAMED:
        return doc[-1].text == "?" and doc[0].tag_ in ("WRB", "WP", "WDT")
    return idea.told is Told.STATED and not idea.attributive and _is_in_question(words)


def is_all_that_is_asked(idea: Idea, words: "Span", owner: Mention) -> bool:
    """ "Is the cup on the left?" reads like "the cup on the left", but its verb has no other predicate.

    In "Is it a big cup?" the size is asked too, and picks out no cup.
    """
    doc, start = words.doc, owner.span.start
    if owner.span[0].lower_ in ("a", "an", "any") and _is_in_question(words):
        return True
    if start == 0 or doc[start - 1].lower_ not in ("is", "are", "was", "were") or words.start < owner.span.end:
        return False
    end = idea.landmark.end if idea.landmark else idea.end
    return bool(re.match(r"\W*$|,? or\b", doc.text[end:])) and _is_in_question(words)


def _is_in_question(words: "Span") -> bool:
    """Not in "It is round, isn't it?", "Did you know that it is round?" or "Why is it round?", which all assert it."""
    doc, clause = words.doc, clause_of(words[0])
    before = [word.lower_ for word in doc[clause.start : words.start]]
    if "whether" in before or "if" in before[1:]:
        return not _GRANTED.search(clause.text)
    if _GRANTED.search(doc[: words.start].text):
        return False
    if "?" not in doc[-3:].text:
        return doc[0].lower_ in ("is", "are") and doc[-1].text not in ".!"
    # The question begins with its verb, if that comes first in a clause: "It is round, but is it big?"
    openings = [word for word in doc[: words.start] if clause_of(word).start == word.i]
    return any(word.lower_ in _ASKING for word in openings) or not any(map(breaks, doc[words.end :]))
