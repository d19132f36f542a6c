import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bml_support.errors import InputError
from realizer.speech.text import as_spoken, sentences, tokenize
from schemas.limits import MAX_TEXT_CHARACTERS


@pytest.mark.parametrize(
    ("typed", "spoken"),
    [
        ("The 3 windows cost $13.60", "The three windows cost thirteen dollars and sixty cents."),
        ("$1, £0.01 or 20€", "one dollar, one penny or twenty euros."),
        ("$2 million, €5k", "two million dollars, five thousand euros."),
        ("1,250 of 0.05", "one thousand two hundred and fifty of zero point zero five."),
        ("3.5 m by 1 m", "three point five metres by one metre."),
        ("5 m², 20cm, 60 km/h", "five square metres, twenty centimetres, sixty kilometres per hour."),
        ("-5°C at 50%", "minus five degrees Celsius at fifty percent."),
        ("2x4, 3 x 4 ft. wide", "two by four, three by four feet wide."),
        (
            "in 1984, 1500 m, the 1990s",
            "in nineteen eighty four, one thousand five hundred metres, the nineteen nineties.",
        ),
        ("21st, 3/4, 10-20, 007", "twenty first, three quarters, ten to twenty, zero zero seven."),
        ("at 3:05 pm", "at three oh five P-M."),
        ("Dr. Smith, e.g. at No. 5", "Doctor Smith, for example at number five."),
        ("Baker St. in St. Louis etc. Then no. Yes", "Baker Street in Saint Louis et cetera. Then no. Yes."),
        ("I am m", "I am m."),
        ('"Wait..." he said (really?!)', "Wait, he said, really?"),
        ("R&D & x < 9 😀", "R and D and x less than nine."),
        ("it’s a *ﬁne* cafe\u0301 win\u00addow", "it's a fine café window."),
        ("[[kæt]]", "kæt."),
    ],
)
def test_text_is_read_as_a_person_would(typed, spoken):
    assert as_spoken(tokenize(typed)) == spoken


def test_words_leave_out_their_punctuation_so_that_a_mark_before_it_follows_the_word():
    tokens = tokenize('"Look," it\'s U-shaped—$13.60.')
    assert [(token.text, token.offset) for token in tokens] == [
        ("Look", 1),
        ("it's", 8),
        ("U-shaped", 13),
        ("$13.60", 22),
    ]


def test_other_languages_keep_their_numerals():
    assert as_spoken(tokenize("3 Fenster", english=False)) == "3 Fenster."


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(max_size=40) | st.text("0123456789.,:/-$€%x mkst", max_size=25))
def test_any_text_gives_ordered_words_without_digits(text):
    end = 0
    for token in tokenize(text):
        assert token.offset >= end
        end = token.offset + len(token.text)
        assert text[token.offset : end] == token.text
        assert not set(token.spoken) & set("0123456789")


def test_long_sentences_are_cut_at_a_comma_and_lose_nothing():
    tokens = tokenize("One two, three four five six seven eight nine ten. Stop.")
    pieces = [as_spoken(piece) for piece in sentences(tokens, 25)]
    assert pieces == ["One two,", "three four five six seven", "eight nine ten.", "Stop."]


@pytest.mark.parametrize("text", ["a " * MAX_TEXT_CHARACTERS, "9" * 5000], ids=["speech", "word"])
def test_text_past_the_limits_is_refused(text):
    with pytest.raises(InputError, match="at most"):
        tokenize(text)
