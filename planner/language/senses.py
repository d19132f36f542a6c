"""Whether words that could be about space are meant so, by the verb that they go with."""

from typing import TYPE_CHECKING

from planner.language.mentions import Mention
from planner.language.phrase import Aspect, Cue, Told
from planner.language.syntax import is_negated, verb_before
from planner.language.vocabulary import POSTURE_VERBS, word_set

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


def is_spatial(cue: Cue, words: "Span", owner: Mention) -> bool:
    """ "Sounds like this" and "hold the cup like this" say how, and "turns to the left" says which way."""
    first, verb = words[0], verb_before(words[0])
    if first.lower_ == "where":
        return first.i == 0 or first.nbor(-1).pos_ in ("AUX", "VERB", "PRON")
    if verb is None:
        return True
    if cue.aspect is Aspect.POSITION and first.lower_ in ("to", "toward", "towards") and cue.landmark is None:
        return not (verb.lemma_ in _TURNING and owner.head.i < verb.i == first.i - 1)
    if cue.aspect is not None or any(one.start <= verb.idx < one.end for one in owner.phrase.cues):
        return True
    return verb.lemma_ in _PRESENTING if verb.i < owner.span.start else verb.lemma_ not in _UNSEEN


def says_where(preposition: "Token") -> bool:
    """ "The cat sits on the sofa" does, and "the cat looks at the bird" does not."""
    verb = verb_before(preposition)
    placing = verb is not None and verb.lemma_ in POSTURE_VERBS.split("|")
    return placing and preposition.lower_ not in ("of", "with", "from")


def is_denied(cue: Cue, words: "Span") -> bool:
    """Negated, or asked for: whoever says "How big is it?" does not know."""
    doc = words.doc
    asked = doc[-1].text == "?" and doc[0].tag_ in ("WRB", "WP", "WDT")
    return is_negated(words[0]) or (asked and cue.told is Told.NAMED)
