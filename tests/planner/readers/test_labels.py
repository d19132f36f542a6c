"""Printed words, as a speaker says them."""

import pytest

from planner.readers.labels import partial_labels, whole_labels, words_in


def said(sentence, *labels, notes=()):
    words = words_in(sentence)
    whole = whole_labels(words, labels)
    return [match.label for match in whole + partial_labels(words, {one: one for one in labels}, whole, notes)]


@pytest.mark.parametrize(
    ("sentence", "label"),
    [
        ("Japan's share is small.", "Japan"),
        ("The foxes go hungry.", "Fox"),
        ("It began in January.", "Jan"),
        ("Look at the third quarter.", "Q3"),
        ("In step three we test it.", "Step 3"),
        ("In step 4 we ship it.", "Step4"),
        ("Research and development is next.", "Research & Development (12%)"),
        ("The balancer shares it out.", "Load balancer"),
        ("Next come hyperparameters.", "2. Hyperparameters"),
        ("Some report hesitation.", "Hesitation or delay when changing gear"),
        ("Lille trails.", "Liile"),
        ("Mali leads.", "Maii"),
        ("Hawaii is warmest.", "Hawaii"),
        ("The optimiser runs last.", "Optimizer"),
    ],
)
def test_a_label_is_found_in_other_words(sentence, label):
    assert said(sentence, label, "Something else") == [label]


@pytest.mark.parametrize(
    ("sentence", "label"),
    [
        ("It may rain.", "May"),
        ("We like it a lot.", "IT"),
        ("We have 3 cats.", "3"),
        ("This is a cat.", "A"),
        ("It ends here.", "Back end"),
    ],
)
def test_an_everyday_word_is_not_a_label(sentence, label):
    assert said(sentence, label) == []


def test_the_longest_label_wins_and_a_shared_word_names_none():
    assert said("The API gateway is slow.", "API", "API gateway") == ["API gateway"]
    assert said("The server is slow.", "Web server", "Mail server") == []


def test_one_word_of_a_note_is_not_enough():
    note = "Degrees in the drum, minute by minute"
    assert said("Beans cool the drum.", note, notes=[note]) == []
    assert said("These are degrees in a drum.", note, notes=[note]) == [note]
