import random

import pytest

from bml_agent.server.sentences import Sentences
from schemas import InputError

TEXTS = {
    "Hello! Dr. Smith paid $3.50 at St. Paul's. Was it fair?": [
        "Hello!",
        "Dr. Smith paid $3.50 at St. Paul's.",
        "Was it fair?",
    ],
    'She said "Stop." Then, e.g. at 5 p.m. sharp, we left.': [
        'She said "Stop."',
        "Then, e.g. at 5 p.m. sharp, we left.",
    ],
    "# Moons\n\n1. **Io is hot. It glows.**\n2. Europa\n\nSee example.com now": [
        "Moons.",
        "1. Io is hot.",
        "It glows.",
        "2. Europa.",
        "See example.com now",
    ],
    "<think>Hm. Let me see.</think>Yes. {point: St. Paul} There it is. {wave} Bye.": [
        "Yes.",
        "{point: St. Paul} There it is.",
        "{wave} Bye.",
    ],
    "Run this:\n```\na = 1. b = 2.\n```\nDone. ![A. B](x.png) Good.": ["Run this: Done.", "Good."],
    "| Moon | Size |\n|---|---|\n| Io | small |\n| Titan | large |\n": ["Moon, Size.", "Io, small.", "Titan, large"],
    "你好。今天很好！": ["你好。", "今天很好！"],
}


def streamed(fragments):
    stream, found = Sentences(lambda notice: None), []
    for fragment in [*fragments, None]:
        stream.add(fragment or "")
        while text := stream.take(ended=fragment is None)[0]:
            found.append(text)
    return found


@pytest.mark.parametrize("text", TEXTS)
def test_the_sentences_are_the_same_however_the_text_is_cut_up(text):
    assert streamed([text]) == streamed(text) == TEXTS[text]
    chance = random.Random(1)
    for _ in range(5):
        cuts = [0, *sorted(chance.sample(range(len(text)), 4)), len(text)]
        assert streamed(text[cuts[index] : cuts[index + 1]] for index in range(5)) == TEXTS[text]


@pytest.mark.parametrize(
    ("text", "paused", "is_whole"),
    [
        ("It is huge. ", False, True),
        ("It is huge.", False, False),
        ("It is huge.", True, True),
        ("It costs 3.", True, False),
        ("Ask Dr. ", True, False),
        ("It is huge, ", True, False),
    ],
)
def test_a_sentence_is_given_as_soon_as_nothing_could_continue_it(text, paused, is_whole):
    stream = Sentences(print)
    stream.add(text)
    assert not paused or stream.foresee() == (text.strip() if is_whole else "")
    assert stream.take(ended=False, paused=paused)[0] == (text.strip() if is_whole else "")


def test_a_long_text_loses_and_repeats_nothing():
    sentences = [f"This is room number {number} of the house." for number in range(150)]
    assert streamed([" ".join(sentences)]) == streamed(["- " + "\n- ".join(sentences)]) == sentences


def test_a_sentence_without_an_end_is_cut_at_commas():
    text = ", ".join(["and then we went on"] * 60)
    found = streamed([text])
    assert " ".join(found) == text and max(map(len, found)) <= 350


def test_an_answer_has_a_limit():
    with pytest.raises(InputError, match="50,000 characters"):
        streamed(["word " * 10_001])
