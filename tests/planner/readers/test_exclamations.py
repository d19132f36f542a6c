"""Sentences of a word or two, as the real tagger reads them."""

import pytest

from planner.readers import BuiltinReader

pytestmark = pytest.mark.model


def tags(sentence):
    return [word.tag for word in BuiltinReader().tag(sentence)]


@pytest.mark.parametrize("sentence", ["Stop!", "Bad news.", "Fire!", "Wrong!", "Oops!", "Help!", "Introduction."])
def test_a_warning_or_a_heading_is_no_praise(sentence):
    assert "praise" not in tags(sentence)


@pytest.mark.parametrize(
    ("sentence", "tag"),
    [
        ("Well done!", "praise"),
        ("Great job!", "praise"),
        ("Welcome!", "welcome"),
        ("Sorry.", "thanks"),
        ("Nope.", "no"),
        ("Maybe.", "unsure"),
        ("Of course.", "yes"),
        ("Hello!", "greet"),
    ],
)
def test_a_formula_gets_its_own_gesture(sentence, tag):
    assert tags(sentence) == [tag]


@pytest.mark.parametrize("sentence", ["Danger!", "Attention!", "Alas.", "Almost.", "Contact."])
def test_a_bare_word_gets_no_wave_nod_or_shrug_by_chance(sentence):
    assert tags(sentence) == []
