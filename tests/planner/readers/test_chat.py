"""How a chat model's answer is used. The protocol itself is tested in test_llm.py."""

import jsonschema

from planner.readers import ChatReader, Context


class Model:
    def __init__(self, *things):
        blank = dict.fromkeys(("phrase", "focus", "shape", "size", "position", "arrangement"), "")
        self.answer = {"things": [blank | thing for thing in things]}

    def ask(self, prompt, schema, system):
        jsonschema.validate(self.answer, schema)
        return self.answer


def read(text, *things):
    (sentence,) = ChatReader(Model(*things)).read(text, Context())
    return {phrase.nouns[-1]: phrase for phrase in sentence.phrases if phrase.nouns}


def cues(phrase):
    return [(cue.kind, cue.value) for cue in phrase.ideas]


def test_the_model_decides_whose_a_cue_is():
    text = "The cat ignores the dog over here."
    assert cues(read(text)["dog"]) == [("position", None)]
    phrases = read(text, {"phrase": "The cat", "focus": "cat", "position": "over here"})
    assert (cues(phrases["cat"]), cues(phrases["dog"])) == ([("position", None)], [])
    assert phrases["dog"].background


def test_words_that_the_vocabulary_lacks_are_shown_from_the_picture():
    phrases = read("The vase is bulbous.", {"phrase": "The vase", "focus": "vase", "shape": "bulbous"})
    assert cues(phrases["vase"]) == [("shape", None)]


def test_the_model_can_make_a_noun_a_thing():
    phrases = read("The warning is here.", {"phrase": "The warning", "focus": "warning", "position": "here"})
    assert cues(phrases["warning"]) == [("position", None)]


def test_invented_things_and_words_are_ignored_and_the_rules_fill_in():
    phrases = read(
        "The table is 30 cm wide.",
        {"focus": "table", "shape": "table", "position": "on the left", "arrangement": "30 cm wide"},
        {"phrase": "the blanket", "focus": "blanket", "position": "over here"},
    )
    assert {noun: cues(phrase) for noun, phrase in phrases.items()} == {"table": [("size", 30.0)]}
