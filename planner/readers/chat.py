"""Phrases by a chat model, as in the paper. The rules supply what it leaves out, and it cannot invent words."""

import json
import re
from collections.abc import Container
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from planner.ideas import ARRANGEMENT, POSITION, SHAPE, SIZE, Idea, Told
from planner.llm import ChatModel, record
from planner.readers.builtin import BuiltinReader
from planner.readers.cues import find_cues, words_of
from planner.readers.lookup import Lookup
from planner.readers.mentions import Mention, Reference, as_mention
from planner.readers.senses import is_denied

if TYPE_CHECKING:
    from spacy.tokens import Doc

_LONGEST_QUOTE = 8
_EXAMPLES = {
    "The tall vase on the left is shaped like this.": [
        ("The tall vase", "vase", "shaped like this", "tall", "on the left", "")
    ],
    "You're right, that was a big mistake.": [],
    "The chairs stand like this, and the table is over here.": [
        ("The chairs", "chairs", "", "", "", "like this"),
        ("the table", "table", "", "", "over here", ""),
    ],
}
_KINDS = (SHAPE, SIZE, POSITION, ARRANGEMENT)
_FIELDS = ("phrase", "focus", *_KINDS)
_INSTRUCTIONS = (
    "A speaker describes a picture. List the physical things that the sentence names or refers to with a pronoun. "
    "For each, give its noun phrase with all modifiers, its head word as focus, and the words that tell or announce "
    "its shape, size, position and arrangement. Copy words exactly from the sentence, and give an empty string where "
    "there are none. Leave out ideas, figures of speech, and the speaker and the listener. Answer in JSON.\n\n"
) + "\n\n".join(
    f"{sentence}\n{json.dumps({'things': [dict(zip(_FIELDS, thing, strict=True)) for thing in things]})}"
    for sentence, things in _EXAMPLES.items()
)


class ChatReader(BuiltinReader):
    def __init__(self, model: ChatModel) -> None:
        self._model = model

    def mentions(self, doc: "Doc", labels: Container[str]) -> Lookup:
        return Lookup(doc, _revised(super().mentions(doc, labels), self._model))


def _revised(lookup: Lookup, model: ChatModel) -> list[Mention]:
    """The rules' mentions, with the things that the model adds, and each cue where the model puts it."""
    answer = model.ask(lookup.text, _schema(), system=_INSTRUCTIONS)
    listed = []
    for thing in answer["things"]:
        if mention := _mention(thing["focus"], thing["phrase"], lookup):
            listed.append(mention)
            for aspect in _KINDS:
                for cue in _quoted(thing[aspect], aspect, mention, lookup):
                    _move(cue, mention, listed, lookup)
    for mention in lookup.mentions:
        mention.phrase.background |= mention not in listed
    return sorted(lookup.mentions, key=lambda mention: mention.span.start)


def _schema() -> dict[str, Any]:
    thing = record({field: {"type": "string", "maxLength": 120} for field in _FIELDS})
    return record({"things": {"type": "array", "items": thing, "maxItems": 8}})


def _occurrences(words: str, text: str) -> list[re.Match[str]]:
    words = words.strip(" .,")
    return list(re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text, re.IGNORECASE)) if words else []


def _mention(focus: str, phrase: str, lookup: Lookup) -> Mention | None:
    within = [match.span() for match in _occurrences(phrase, lookup.text)]
    found = _occurrences(focus, lookup.text)
    found.sort(key=lambda match: not any(start <= match.start() < end for start, end in within))
    words = found and lookup.doc.char_span(*found[0].span(), alignment_mode="expand")
    if not words:
        return None
    known = lookup.containing(words[-1])
    if known is None and words[-1].pos_ in ("NOUN", "PROPN") and not _cues_in(words.start_char, words.end_char, lookup):
        lookup.mentions.append(known := as_mention(words, Reference.THING))
    elif known and known.reference is Reference.ABSTRACT:
        thing = as_mention(known.span, Reference.THING)
        thing.phrase.ideas = known.phrase.ideas
        lookup.mentions[lookup.mentions.index(known)] = thing
        return thing
    return known


def _cues_in(start: int, end: int, lookup: Lookup) -> list[Idea]:
    return [cue for cue in find_cues(lookup.doc) if cue.start < end and start < cue.end]


def _quoted(quote: str, aspect: str, mention: Mention, lookup: Lookup) -> list[Idea]:
    """The vocabulary gives the value. Words that it lacks ("pear-like") are shown from the picture."""
    found = _occurrences(quote, lookup.text) if len(quote.split()) <= _LONGEST_QUOTE else []
    if not found:
        return []
    # Of several, the first that does not end before the thing is named.
    start, end = next((match for match in found if match.end() > mention.phrase.start), found[-1]).span()
    if cues := _cues_in(start, end, lookup):
        return [replace(cue, kind=aspect) if cue.kind is None else cue for cue in cues if cue.kind in (None, aspect)]
    cue = Idea(aspect, Told.STATED, start=start, end=end, anchor=start)
    words = words_of(cue, lookup.doc)
    describes = any(word.pos_ in ("ADJ", "ADV") or word.tag_ == "VBN" for word in words)
    return [cue] if describes and not start <= mention.phrase.focus < end else []


def _move(cue: Idea, owner: Mention, listed: list[Mention], lookup: Lookup) -> None:
    """Give the cue to its owner. A thing that the model has listed already may share it."""
    if any(one.start == cue.start for one in owner.phrase.ideas):
        return
    for mention in lookup.mentions:
        if mention not in listed and owner.phrase not in mention.phrase.partners:
            mention.phrase.ideas = [one for one in mention.phrase.ideas if one.start != cue.start]
    attributive = cue.told is Told.STATED and owner.phrase.start <= cue.start < owner.phrase.end
    cue = replace(cue, attributive=attributive, negated=is_denied(cue, words_of(cue, lookup.doc)))
    owner.phrase.ideas = sorted([*owner.phrase.ideas, cue], key=lambda one: one.start)
