"""Whether words that could be about space are meant so, by the verb that they go with."""

import re
from typing import TYPE_CHECKING

from planner.ideas import POSITION, Idea, Told
from planner.readers.mentions import Mention
from planner.readers.syntax import breaks, clause_of, is_negated, verb_before
from planner.readers.vocabulary import POSTURE_VERBS, word_set

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_UNSEEN = word_set(
    "sound taste smell feel work talk speak say sing behave act happen think cost bark laugh cry sleep eat drink play "
    "function operate ring beep meow live start end begin open close break dance drive move wave shout purr"
)
_PRESENTING = word_set(
    "be have see look show draw find imagine picture want need build make get buy notice spot put place set lay "
    "stack park plant hang curl bend stretch spread wear"
)
_TURNING = word_set("look turn bend curve lean tilt point face move head slope swing veer glance stare")
_ASKING = word_set("is are was were do does did has have can could would will should which what who")
_GRANTED = re.compile(r"\b(?:why|how come|(?:you|^) ?(?:\w+ )?(?:know|see|notice|believe|reali[sz]e|look))\b", re.I)
_DISOWNING = re.compile(r"\b(?:far from|anything but|rather than|opposite of|scarcely) (?:being |an? |very )*$", re.I)


def is_spatial(cue: Idea, words: "Span", owner: Mention) -> bool:
    """ "Sounds like this" and "hold the cup like this" say how, and "turns to the left" says which way."""
    first, verb = words[0], verb_before(words[0])
    if first.lower_ == "where":
        return first.i == 0 or first.nbor(-1).pos_ in ("AUX", "VERB", "PRON")
    if verb is None:
        return True
    if cue.kind == POSITION and first.lower_ in ("to", "toward", "towards") and cue.landmark is None:
        return not (verb.lemma_ in _TURNING and owner.head.i < verb.i == first.i - 1)
    if cue.kind is not None or any(one.start <= verb.idx < one.end for one in owner.phrase.ideas):
        return True
    return verb.lemma_ in _PRESENTING if verb.i < owner.span.start else verb.lemma_ not in _UNSEEN


def says_where(preposition: "Token") -> bool:
    """ "The cat sits on the sofa" does, and "the cat looks at the bird" does not."""
    verb = verb_before(preposition)
    placing = verb is not None and verb.lemma_ in POSTURE_VERBS.split("|")
    return placing and preposition.lower_ not in ("of", "with", "from")


def is_denied(cue: Idea, words: "Span") -> bool:
    """Negated, or asked for: whoever says "How big is it?" or "Is it round?" does not know."""
    doc = words.doc
    if is_negated(words[0]) or _DISOWNING.search(doc.text[max(cue.start - 40, 0) : cue.start]):
        return True
    if cue.told is Told.NAMED:
        return doc[-1].text == "?" and doc[0].tag_ in ("WRB", "WP", "WDT")
    return cue.told is Told.STATED and not cue.attributive and is_in_question(words)


def is_in_question(words: "Span") -> bool:
    """Not in "It is round, isn't it?", "Did you know that it is round?" or "Why is it round?", which all assert it."""
    doc, clause = words.doc, clause_of(words[0])
    if any(word.lower_ in ("whether", "if") for word in doc[clause.start : words.start]):
        return not _GRANTED.search(clause.text)
    if _GRANTED.search(doc[: words.start].text):
        return False
    if "?" not in doc[-3:].text:
        return doc[0].lower_ in ("is", "are") and doc[-1].text not in ".!"
    # The question begins with its verb, if that comes first in a clause: "It is round, but is it big?"
    openings = [word for word in doc[: words.start] if clause_of(word).start == word.i]
    return any(word.lower_ in _ASKING for word in openings) or not any(map(breaks, doc[words.end :]))


def is_all_that_is_asked(cue: Idea, words: "Span", owner: Mention) -> bool:
    """ "Is the cup on the left?" reads like "the cup on the left", but its verb has no other predicate.

    In "Is it a big cup?" the size is asked too, and picks out no cup.
    """
    doc, start = words.doc, owner.span.start
    if owner.span[0].lower_ in ("a", "an", "any") and is_in_question(words):
        return True
    if start == 0 or doc[start - 1].lower_ not in ("is", "are", "was", "were") or words.start < owner.span.end:
        return False
    end = cue.landmark.end if cue.landmark else cue.end
    return bool(re.match(r"\W*$|,? or\b", doc.text[end:])) and is_in_question(words)
