"""Where a sentence says the words that are printed in a picture: "the balancer" for a box labelled "Load balancer"."""

import re
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from planner.language.nouns import singular
from planner.readers.vocabulary import word_set

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W_]+(?:['’][a-z]+)?")
_FUNCTION_WORDS = word_set(
    """a an the this that these those it its they them their we our us you your i he she his her is are was were be been
    has have had do does did will would can could may might must should of in on at to for from by with as and or but if
    so no not yes too very more most less than then there here what which who why how when where all any some each every
    other others one up down out over before after into about per now new next only also just both"""
)
_CALENDAR = word_set(
    """january february march april june july august september october november december monday tuesday wednesday
    thursday friday saturday sunday"""
)
_ABBREVIATIONS = {word[:length]: word for word in _CALENDAR for length in (3, 4)}
_ENDINGS = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
_UNSAID = re.compile(r"^\d{1,2}[.)]\s*(?=\D)|\s*(\(.*\)|[:,]?\s[\d.,]+\s?%)$")
"""An item's number, and a remark or a share after a name."""
_SHORT_LABEL = 4
"""A label of at most so many words is a name. A longer one is a statement, which a speaker puts in other words."""
_RARE_LETTERS = 10
"""So long a word is hardly said and printed by chance."""
_MISREAD = 0.88
"""Long words that are this alike differ by a misread letter or by their spelling."""


class Word(NamedTuple):
    text: str
    start: int
    stem: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def lower(self) -> str:
        return self.text.lower()


class Match(NamedTuple):
    label: str
    words: range
    """Indices among the sentence's words."""


def words_in(text: str) -> list[Word]:
    return [Word(word[0], word.start(), _stem(word[0])) for word in _WORD.finditer(text)]


def whole_labels(words: Sequence[Word], labels: Sequence[str]) -> list[Match]:
    """Where a label is said in full. The longest wins: "API gateway", and not "API"."""
    matches = [
        Match(label, range(start, start + len(stems)))
        for label in labels
        for stems in _wordings(label)
        for start in range(len(words) - len(stems) + 1)
        if all(map(_is_same, stems, (word.stem for word in words[start:])))
        if len(stems) > 1 or _stands_alone(words, start, label)
    ]
    return _apart(sorted(matches, key=lambda match: -len(match.words)))


def partial_labels(
    words: Sequence[Word], labels: dict[str, object], taken: Sequence[Match], notes: Collection[str]
) -> list[Match]:
    """Where only a part is said, and no label of anything else has it. `labels` gives what each stands for.

    `notes` are those that are neither a name nor an item of a list. One word of such a label is not enough.
    """
    content = {label: _content(label) for label in labels}
    used = {index for match in taken for index in match.words}
    named = [labels.get(match.label) for match in taken]
    matches = []
    for label in (label for label in labels if labels[label] not in named):
        said = [i for i, word in enumerate(words) if i not in used and word.stem in content[label]]
        others = {stem for other in labels if labels[other] != labels[label] for stem in content[other]}
        if not (own := [index for index in said if words[index].stem not in others]):
            continue
        is_name = len(label.split()) <= _SHORT_LABEL and words[own[-1]].lower == words_in(label)[-1].lower
        is_definite = own[0] > 0 and words[own[0] - 1].lower in ("the", "this", "these", "our")
        is_proper = own[0] > 0 and words[own[0]].text.istitle()
        is_subject = own[0] == 0 and len(label.split()) <= _SHORT_LABEL
        is_rare = len(words[own[0]].text) >= _RARE_LETTERS
        is_enough = label not in notes and (is_name or is_definite or is_proper or is_subject or is_rare)
        if is_enough or len({words[index].stem for index in said}) > 1:
            matches.append((len(said), Match(label, range(own[0], own[0] + 1))))
    return _apart([match for _, match in sorted(matches, key=lambda pair: -pair[0])])


def _stem(word: str) -> str:
    word = re.sub("['’]s$", "", word.lower())
    if word in NUMBERS:
        return str(NUMBERS.index(word) + 1)
    return _ENDINGS.sub("", singular(word)).replace("iz", "is")


def _is_same(printed: str, said: str) -> bool:
    if printed == said:
        return True
    is_long = min(len(printed), len(said)) > 5 and printed.isalpha()
    return is_long and SequenceMatcher(None, printed, said).ratio() >= _MISREAD


def _content(label: str) -> list[str]:
    words = words_in(label)
    return [word.stem for word in words if word.lower not in _FUNCTION_WORDS and word.text.isalpha() and word.text[2:]]


def _wordings(label: str) -> Iterator[list[str]]:
    """The stems of each way to say it."""
    name = _UNSAID.sub("", label.replace("&", " and ")) or label
    if stems := [word.stem for word in words_in(name)]:
        yield stems
    if len(stems) == 2:  # "e-mail", or a word that was broken over two lines
        yield [_stem("".join(word.text for word in words_in(name)))]
    if "ii" in name:  # Hardly a word has it, but an l beside an i is misread so.
        yield from ([word.stem for word in words_in(name.replace("ii", pair))] for pair in ("il", "li"))
    if full := _ABBREVIATIONS.get(name.lower().rstrip(".")):
        yield [_stem(full)]
    if quarter := re.fullmatch("Q([1-4])", name):
        yield [_stem(ORDINALS[int(quarter[1]) - 1]), "quarter"]
    if run_together := re.fullmatch(r"([^\W\d]{2,})(\d+)", name):
        yield [_stem(run_together[1]), run_together[2]]


def _stands_alone(words: Sequence[Word], index: int, label: str) -> bool:
    """ "May", "A" and "IT" name something only with their capitals, and a small number only as in "week 4"."""
    word, before = words[index], words[index - 1].lower if index else ""
    if word.lower in NUMBERS or (word.text.isdecimal() and len(word.text) < 4 and "%" not in label):
        return before in ("week", "day", "month", "year", "step", "stage", "phase", "round", "number", "level", "age")
    if word.lower in _FUNCTION_WORDS or len(word.text) == 1:
        return (index > 0 and word.text[0].isupper() and word.text != "I") or (before == "the" and len(word.text) > 3)
    return True


def _apart(matches: list[Match]) -> list[Match]:
    kept: list[Match] = []
    for match in matches:
        if not any(set(match.words) & set(other.words) for other in kept):
            kept.append(match)
    return kept
