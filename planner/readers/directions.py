"""The author's directions, such as `{wave}` and `{point: dome}`. They overrule another reader."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from planner.ideas import ARRANGEMENT, COUNT, EMBLEM, POSITION, PRESENT, SHAPE, SIZE, Idea, Phrase, Sentence, Told
from planner.kinds import KINDS
from planner.language.nouns import singular
from planner.readers.builtin import UntaggedReader
from planner.readers.lengths import lengths
from planner.readers.reader import Context, Reader
from planner.readers.vocabulary import word_set

STILL = "still"
BRACES = re.compile(r"\{ ?(?P<name>[A-Za-z][A-Za-z_ -]{0,20}?) ?(?:: ?(?P<argument>[^{}]{1,80}?) ?)?\}")
_OF_THINGS = {"point": POSITION, "present": PRESENT, "shape": SHAPE, "size": SIZE, "arrangement": ARRANGEMENT}
"""The directions that name a thing, and their kinds."""
_OPENERS = word_set("the a an this that these those it its they them he she his her their my our your")
_DIMENSIONS = {"height": "tall", "width": "wide", "length": "long"}


@dataclass(frozen=True)
class Direction:
    offset: int
    """Of the word that it stands before, in the text without its directions."""
    name: str
    """`STILL`, or a kind."""
    argument: str = ""

    @staticmethod
    def stands_alone(name: str) -> bool:
        """Whether one of `direction_names` is written without a thing."""
        return name not in _OF_THINGS

    @classmethod
    def from_braces(cls, match: re.Match[str], offset: int) -> "Direction | None":
        """`None` for braces that are just text."""
        name, argument = match["name"].lower(), match["argument"]
        if argument is None:
            lexeme = re.sub("[ -]", "_", name.upper())
            if lexeme in KINDS[EMBLEM].values:
                return cls(offset, EMBLEM, lexeme)
            return cls(offset, STILL) if name == STILL else None
        if name in _OF_THINGS:
            return None if argument.isspace() else cls(offset, _OF_THINGS[name], argument)
        if name == "gesture" and re.fullmatch(r"[A-Za-z]\w*", argument, re.ASCII):
            return cls(offset, EMBLEM, argument.upper())
        if name == COUNT:
            return cls(offset, COUNT, argument) if re.fullmatch("[1-5]", argument) else None
        return cls(offset, name, argument.lower()) if name in KINDS and argument.lower() in KINDS[name].values else None


def direction_names() -> list[str]:
    return [STILL, *_OF_THINGS, *(lexeme.lower() for lexeme in KINDS[EMBLEM].values)]


class DirectedReader:
    """A direction holds from its word to the end of the sentence. The other reader's ideas there are dropped."""

    def __init__(self, reader: Reader, directions: Sequence[Direction]) -> None:
        self._reader, self._directions = reader, directions

    def read(self, text: str, context: Context) -> list[Sentence]:
        sentences = (self._reader.read(text, context) if text else []) or [Sentence(text="", start=0)]
        for index, sentence in enumerate(sentences):
            end = sentences[index + 1].start if index + 1 < len(sentences) else len(text) + 1
            if own := [one for one in self._directions if sentence.start <= one.offset < end]:
                earlier = replace(context, earlier=[*context.earlier, *sentences[:index]])
                sentences[index] = _directed(sentence, own, earlier)
        return sentences


def _directed(sentence: Sentence, directions: list[Direction], context: Context) -> Sentence:
    starts = [direction.offset - sentence.start for direction in directions]
    heard = sentence.before(starts[0])
    context = replace(context, earlier=[*context.earlier, heard] if starts[0] else context.earlier)
    ideas = [_idea(one, start, context) for one, start in zip(directions, starts, strict=True) if one.name != STILL]
    spans = zip_longest(starts, starts[1:], fillvalue=len(sentence.text))
    return replace(
        sentence,
        ideas=(*heard.ideas, *ideas),
        phrases=(*sentence.phrases, *(idea.subject for idea in ideas if idea.subject)),
        mentions=heard.mentions,
        topic=None,
        still=tuple(range(*span) for one, span in zip(directions, spans, strict=True) if one.name == STILL),
    )


def _idea(direction: Direction, anchor: int, context: Context) -> Idea:
    kind, words = direction.name, direction.argument
    idea = Idea(kind, Told.WITHHELD, start=anchor, end=anchor, anchor=anchor)
    if kind == COUNT:
        return replace(idea, value="number", count=int(words))
    if kind not in _OF_THINGS.values():
        return replace(idea, value=words)
    if kind == SIZE and (measure := next(lengths(words), None)):
        return replace(idea, value=measure.centimetres, axis=measure.axis)
    dimension, _, rest = words.partition(" of ")
    if kind == SIZE and rest and dimension.lower() in _DIMENSIONS:
        idea, words = replace(idea, axis=_DIMENSIONS[dimension.lower()]), rest
    # "{shape: star}" is the picture's star if it has one, and else any star.
    name = next((value for value in KINDS[kind].values if value.lower() == words.lower()), None)
    if name and kind in (POSITION, SIZE) and name not in context.labels:
        return replace(idea, value=name)
    return replace(idea, value=name, subject=_phrase(words, anchor, context))


def _phrase(words: str, anchor: int, context: Context) -> Phrase:
    """The words are read as in a sentence. Whatever the dictionary says, they name a thing."""
    name = words.lower()
    literal = Phrase(words, anchor, anchor, nouns=(singular(name),), plural=singular(name) != name)
    if not context.labels.isdisjoint((name, singular(name))):
        return literal
    carrier = f"I like {'' if name.split()[0] in _OPENERS else 'the '}{words}."
    labels = context.labels | {singular(name.split()[-1])} if len(name.split()) == 1 else context.labels
    phrases = UntaggedReader().read(carrier, replace(context, labels=labels))[0].phrases
    phrase = next((one for one in phrases if not one.background and not one.abstract), None)
    if phrase is None:
        return literal
    phrase.text, phrase.start, phrase.focus, phrase.ideas, phrase.doubtful = words, anchor, anchor, [], False
    return phrase
