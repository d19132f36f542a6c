"""How a chat model's answer is used. The protocol itself is tested in test_llm.py."""

import jsonschema

from planner.readers import ChatReader, Context


class Model:
    def __init__(self, *ideas):
        self.answer = {"ideas": [dict(zip(("word", "tag", "thing"), idea, strict=True)) for idea in ideas]}

    def ask(self, prompt, schema, system):
        jsonschema.validate(self.answer, schema)
        return self.answer


def read(text, *ideas):
    (sentence,) = ChatReader(Model(*ideas)).read(text, Context())
    return [(idea.kind, idea.value, idea.subject and idea.subject.nouns[-1]) for idea in sentence.ideas]


def test_the_model_gives_the_ideas_and_the_tagger_none():
    assert read("Hello, the tower is tall.") == []
    assert read("The vase is callipygian.", ("callipygian", "bulge", "vase")) == [("taper", "bulge", "vase")]


def test_the_model_decides_whose_an_idea_is():
    text = "The cat ignores the dog over here."
    assert read(text, ("here", "here", "dog")) == [("position", None, "dog")]
    assert read(text, ("here", "here", "the cat")) == [("position", None, "cat")]


def test_invented_words_are_ignored_and_the_parse_supplies_measures_and_denials():
    ideas = ("wide", "wide", "blanket"), ("on the left", "place", "table")
    assert read("The table is 30 cm wide.", *ideas) == [("size", 30.0, "table")]
    assert read("The table is not wide.", *ideas) == []
