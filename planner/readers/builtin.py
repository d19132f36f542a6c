"""The default reader, which works from spaCy's parse."""

import threading
from collections.abc import Container, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from planner.ideas import Idea, Sentence, Told
from planner.readers.attachment import Attacher
from planner.readers.chunks import find_mentions
from planner.readers.cues import find_cues, words_of
from planner.readers.discourse import resolve
from planner.readers.foreign import foreign
from planner.readers.lookup import Lookup
from planner.readers.mentions import Mention, Reference, as_mention
from planner.readers.merging import merged
from planner.readers.reader import Context
from planner.readers.requests import is_plain_mention, requested
from planner.readers.selection import selection_of
from planner.readers.syntax import breaks, parse, split_sentences

if TYPE_CHECKING:
    from spacy.tokens import Doc

_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "INTJ")
_MODELS = threading.Lock()
"""spaCy's pipeline is shared by the whole process, and adds to its vocabulary as it parses."""


class BuiltinReader:
    def read(self, text: str, context: Context) -> list[Sentence]:
        with _MODELS:
            pieces = [(start, sentence, foreign(sentence, text)) for start, sentence in split_sentences(text)]
        sentences = list(context.earlier)
        for start, sentence, language in pieces:
            if language:
                sentences.append(Sentence(text=sentence, start=start, foreign=language))
            else:
                sentences.append(self._sentence(start, sentence, sentences, context.labels))
        return sentences[len(context.earlier) :]

    def mentions(self, doc: "Doc", labels: Container[str]) -> Lookup:
        """A sentence's mentions in order, each with what is said of it."""
        cues = find_cues(doc)
        lookup = Lookup(doc, find_mentions(doc, cues, labels) or _unspoken(doc, cues))
        Attacher(lookup).attach(cues)
        return lookup

    def _sentence(self, start: int, text: str, earlier: Sequence[Sentence], labels: Container[str]) -> Sentence:
        with _MODELS:
            doc = parse(text)
        mentions, referents = resolve(self.mentions(doc, labels).mentions, earlier)
        for mention in mentions:
            phrase = mention.phrase
            phrase.ideas = [replace(idea, subject=phrase) for idea in merged(phrase, doc)]
            phrase.selection = selection_of(mention, labels)
        return Sentence(
            text=text,
            start=start,
            ideas=tuple(idea for mention in mentions for idea in requested(mention)),
            phrases=tuple(mention.phrase for mention in mentions),
            mentions=tuple(mention.phrase for mention in mentions if is_plain_mention(mention.phrase)),
            referents=tuple(referents),
            stressed=tuple(token.idx for token in doc if token.pos_ in _CONTENT and token.text[0].isalnum()),
            clauses=_clauses(doc),
        )


def _unspoken(doc: "Doc", cues: list[Idea]) -> list[Mention]:
    """The "it" of a fragment: "About this big.", "On the left."."""
    if any(token.dep_ in ("nsubj", "nsubjpass") and token.tag_ != "DT" for token in doc):
        return []
    verbless = not any(token.pos_ in ("VERB", "AUX") for token in doc)
    spans = (words_of(cue, doc) for cue in cues if verbless or (cue.told is Told.WITHHELD and cue.kind != "position"))
    return [as_mention(span, Reference.UNSPOKEN) for span in spans if len(span) > 1][:1]


def _clauses(doc: "Doc") -> tuple[int, ...]:
    """A pause comes after a comma, and before a conjunction."""
    starts = [0]
    for token in doc[1:]:
        before = token.nbor(-1)
        opens = breaks(before) if before.is_punct else breaks(token)
        if opens and before.whitespace_ and not token.is_punct and before.dep_ != "amod" and before.head.dep_ != "amod":
            starts.append(token.idx)
    return tuple(starts)
