"""From an utterance to its sentences and their phrases."""

from collections.abc import Container
from typing import TYPE_CHECKING

from planner.language.chat import revised
from planner.language.discourse import Discourse
from planner.language.foreign import foreign
from planner.language.merging import merged
from planner.language.phrase import Sentence
from planner.language.rules import read_by_rules
from planner.language.syntax import breaks, parse, split_sentences
from planner.llm import ChatModel

if TYPE_CHECKING:
    from spacy.tokens import Doc

_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "INTJ")


class Reader:
    """Reads one speaker's utterances in turn, and remembers them for the sake of pronouns."""

    def __init__(self, labels: Container[str] = (), llm: ChatModel | None = None) -> None:
        """`labels` count as things, whatever the dictionary says of them."""
        self._labels, self._llm, self._discourse = labels, llm, Discourse()

    def read(self, text: str) -> list[Sentence]:
        return [self._sentence(start, sentence, text) for start, sentence in split_sentences(text)]

    def _sentence(self, start: int, text: str, utterance: str) -> Sentence:
        if language := foreign(text, utterance):
            return Sentence(text, start, (), (), (0,), language)
        doc = parse(text)
        lookup = read_by_rules(doc, self._labels)
        mentions = revised(lookup, self._llm) if self._llm else lookup.mentions
        phrases = self._discourse.resolve(mentions)
        for phrase in phrases:
            phrase.cues = merged(phrase, doc)
        stressed = tuple(token.idx for token in doc if token.pos_ in _CONTENT and token.text[0].isalnum())
        return Sentence(text, start, tuple(phrases), stressed, _clauses(doc))


def _clauses(doc: "Doc") -> tuple[int, ...]:
    """A pause comes after a comma, and before a conjunction."""
    starts = [0]
    for token in doc[1:]:
        before = token.nbor(-1)
        opens = breaks(before) if before.is_punct else breaks(token)
        if opens and before.whitespace_ and not token.is_punct and before.dep_ != "amod" and before.head.dep_ != "amod":
            starts.append(token.idx)
    return tuple(starts)
