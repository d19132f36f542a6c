"""A chat model marks the words, with the tagger's own tags, and says which thing each is about."""

import json
import re
from typing import Any

from planner.llm import ChatModel, record
from planner.readers.builtin import BuiltinReader
from planner.readers.tags import TAGS, TaggedWord

_MOST_IDEAS = 4
_LONGEST_QUOTE = 60
"""Characters."""
_EXAMPLES = {
    "Notice the chimney, which soars above the mill.": [("Notice", "look", "chimney"), ("soars", "tall", "chimney")],
    "You're right, that was a big mistake.": [("right", "yes", "")],
    "A little girl is holding a balloon.": [],
    "The path winds down to the lake.": [("winds", "wind", "path"), ("down", "down", "path")],
    "The treaty was signed in May.": [],
}
_FIELDS = ("word", "tag", "thing")
_INSTRUCTIONS = "\n\n".join(
    [
        "A speaker says the sentence aloud. List the words on which a good speaker would gesture. For each, copy the "
        "one word from the sentence, give its tag, and copy the noun or pronoun of the thing that it is about, or an "
        "empty string. Leave out figures of speech, time, age, and words about the photograph itself. Most sentences "
        "have one such word or none. Answer in JSON.",
        "\n".join(f"{name}: {tag.meaning}" for name, tag in TAGS.items()),
        *(
            f"{sentence}\n{json.dumps({'ideas': [dict(zip(_FIELDS, idea, strict=True)) for idea in ideas]})}"
            for sentence, ideas in _EXAMPLES.items()
        ),
    ]
)


class ChatReader(BuiltinReader):
    """The parse still supplies measures, sides, negation and "like this". Words that the model invents are ignored."""

    def __init__(self, model: ChatModel) -> None:
        self._model = model

    def tag(self, sentence: str) -> list[TaggedWord]:
        tagged: dict[int, TaggedWord] = {}
        for idea in self._model.ask(sentence, _schema(), system=_INSTRUCTIONS)["ideas"]:
            word = next((one for one in _occurrences(idea["word"], sentence) if one.start() not in tagged), None)
            if word:
                things = _occurrences(" ".join(idea["thing"].split()[-1:]), sentence)
                thing = min((one.start() for one in things), key=lambda start: abs(start - word.start()), default=None)
                tagged[word.start()] = TaggedWord(idea["tag"], word.start(), word.end(), thing=thing)
        return [word for _, word in sorted(tagged.items())]


def _schema() -> dict[str, Any]:
    quote = {"type": "string", "maxLength": _LONGEST_QUOTE}
    idea = record({"word": quote, "tag": {"type": "string", "enum": list(TAGS)}, "thing": quote})
    return record({"ideas": {"type": "array", "items": idea, "maxItems": _MOST_IDEAS}})


def _occurrences(words: str, text: str) -> list[re.Match[str]]:
    words = words.strip(" .,")
    return list(re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text, re.IGNORECASE)) if words else []
