"""The default reader. The tagger marks the words, and spaCy's parse says what they are about."""

import re
import threading
from collections.abc import Container, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from planner.ideas import Idea, Sentence, Told
from planner.readers.attachment import Attacher
from planner.readers.details import find_ideas
from planner.readers.discourse import resolve
from planner.readers.exclamations import checked
from planner.readers.foreign import foreign
from planner.readers.mentions import Lookup, Mention, Reference, as_mention, find_mentions
from planner.readers.merging import join_legs, merged
from planner.readers.reader import Context
from planner.readers.requests import is_plain_mention, is_topic, requested
from planner.readers.selection import selection_of
from planner.readers.stress import stresses
from planner.readers.syntax import breaks, parse, split_sentences, words_of
from planner.readers.tagger import load_tagger
from planner.readers.tags import TaggedWord

if TYPE_CHECKING:
    from spacy.tokens import Doc

_ANY_QUESTION = 0.6
"""The certainty that a question mark alone gives to an open hand."""
_MODELS = threading.Lock()
"""The models are loaded once for the whole process, and spaCy's adds to its vocabulary as it parses."""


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

    def tag(self, sentence: str) -> list[TaggedWord]:
        with _MODELS:
            tagger = load_tagger()
        tagged = checked(sentence, tagger.tag(sentence))
        first = re.search(r"\w+", sentence)
        sure = [word for word in tagged if word.certainty >= _ANY_QUESTION]
        if first and "?" in sentence[-3:] and all(word.tag != "ask" and word.start > first.start() for word in sure):
            others = (word for word in tagged if word.tag != "ask" and word.start > first.start())
            return [TaggedWord("ask", first.start(), first.end(), _ANY_QUESTION), *others]
        return tagged

    def _sentence(self, start: int, text: str, earlier: Sequence[Sentence], labels: Container[str]) -> Sentence:
        with _MODELS:
            doc = parse(text)
        tagged = self.tag(doc.text)
        ideas = find_ideas(doc, tagged)
        lookup = Lookup(doc, find_mentions(doc, ideas, labels) or _unspoken(doc, ideas))
        loose = Attacher(lookup, tagged).attach(ideas)
        visible, referents = resolve(lookup, earlier)
        join_legs([mention.phrase for mention in lookup.mentions])
        for mention in lookup.mentions:
            phrase = mention.phrase
            phrase.ideas = [replace(idea, subject=phrase) for idea in merged(phrase, doc)]
            phrase.selection = selection_of(mention, lookup, labels)
        asked = [*(idea for mention in lookup.mentions for idea in requested(mention, ideas)), *loose]
        # "The cat purrs like this" draws attention to the purr, and not to the cat.
        topics = [] if any(idea.kind is None for idea in ideas) else filter(is_topic, visible)
        return Sentence(
            text=text,
            start=start,
            ideas=tuple(sorted(asked, key=lambda idea: idea.anchor)),
            phrases=tuple(mention.phrase for mention in lookup.mentions),
            mentions=tuple(mention.phrase for mention in visible if is_plain_mention(mention.phrase)),
            topic=next((mention.phrase for mention in topics), None),
            referents=tuple(referents),
            stresses=stresses(doc, earlier),
            clauses=_clauses(doc),
        )


class UntaggedReader(BuiltinReader):
    """For where only phrases and stresses are needed. It never loads the tagger."""

    def tag(self, sentence: str) -> list[TaggedWord]:
        return []


def _unspoken(doc: "Doc", ideas: list[Idea]) -> list[Mention]:
    """The "it" of a fragment: "About this big.", "On the left."."""
    if any(token.dep_ in ("nsubj", "nsubjpass") and token.tag_ != "DT" for token in doc):
        return []
    verbless = not any(token.pos_ in ("VERB", "AUX") for token in doc)
    spans = (words_of(one, doc) for one in ideas if verbless or (one.told is Told.WITHHELD and one.kind != "position"))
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
