"""The default reader: phrases from spaCy's parse, by rule."""

from collections.abc import Container
from typing import TYPE_CHECKING

from planner.language.attachment import Attacher
from planner.language.chunks import find_mentions
from planner.language.cues import find_cues, words_of
from planner.language.lookup import Lookup
from planner.language.mentions import Kind, Mention, as_mention
from planner.language.phrase import Cue, Told

if TYPE_CHECKING:
    from spacy.tokens import Doc


def read_by_rules(doc: "Doc", labels: Container[str]) -> Lookup:
    """A sentence's mentions in order, each with its cues."""
    cues = find_cues(doc)
    mentions = find_mentions(doc, cues, labels) or _unspoken(doc, cues)
    lookup = Lookup(doc, mentions)
    Attacher(lookup).attach(cues)
    return lookup


def _unspoken(doc: "Doc", cues: list[Cue]) -> list[Mention]:
    """The "it" of a fragment: "About this big.", "On the left."."""
    if any(token.dep_ in ("nsubj", "nsubjpass") and token.tag_ != "DT" for token in doc):
        return []
    verbless = not any(token.pos_ in ("VERB", "AUX") for token in doc)
    spans = (words_of(cue, doc) for cue in cues if verbless or (cue.told is Told.WITHHELD and cue.aspect != "position"))
    return [as_mention(span, Kind.UNSPOKEN) for span in spans if len(span) > 1][:1]
