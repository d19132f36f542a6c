"""The default reader: phrases from spaCy's parse, by rule."""

from collections.abc import Container
from typing import TYPE_CHECKING

from planner.language.attachment import Attacher
from planner.language.cues import find_cues, words_of
from planner.language.lookup import Lookup
from planner.language.mentions import Kind, as_mention, find_mentions
from planner.language.phrase import Told

if TYPE_CHECKING:
    from spacy.tokens import Doc


def read_by_rules(doc: "Doc", labels: Container[str]) -> Lookup:
    """A sentence's mentions in order, each with its cues."""
    cues = find_cues(doc)
    mentions = find_mentions(doc, cues, labels)
    if not mentions and not any(token.dep_ in ("nsubj", "nsubjpass") and token.tag_ != "DT" for token in doc):
        # "About this big." has an unspoken "it".
        asking = [
            words_of(cue, doc) for cue in cues if cue.told is Told.WITHHELD and " " in doc.text[cue.start : cue.end]
        ]
        mentions = [as_mention(words, Kind.PRONOUN) for words in asking[:1]]
    lookup = Lookup(doc, mentions)
    Attacher(lookup).attach(cues)
    return lookup
