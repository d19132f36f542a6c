import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bml_support.errors import InputError
from realizer.speech.text import as_spoken, plain_text, sentences, tokenize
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
        ("It is 6' tall and 12\" wide", "It is six feet tall and twelve inches wide."),
        ("5'11\", 1′ 1″, 12”x8”", "five feet eleven inches, one foot one inch, twelve inches by eight inches."),
        ("a 6' fence, a 20-km run", "a six foot fence, a twenty kilometre run."),
        ("Say \"6\" or 'take 5' in the 90's, 2\"", "Say six or take five in the nineties, two inches."),
        ('1 1/2 m, 2¾, 3-1/8"', "one and a half metres, two and three quarters, three and an eighth inches."),
        ("World War II, World War I was, WWII", "World War two, World War one was, World War two."),
        (
            "Henry VIII's heir, Elizabeth I. Louis XIV",
            "Henry the eighth's heir, Elizabeth the first. Louis the fourteenth.",
        ),
        ("Thanks, Henry. I said Mary I think", "Thanks, Henry. I said Mary I think."),
        ("Malcolm X, Rocky IV, an IV, XL, MCMXII", "Malcolm X, Rocky four, an I-V, X-L, nineteen twelve."),
        ("on 2021-06-09", "on June ninth, twenty twenty one."),
        ("6/9/2021 or 25/12/1999", "June ninth, twenty twenty one or December twenty fifth, nineteen ninety nine."),
        ("Sept. 3, 1066 or 4 July", "September third, ten sixty six or the fourth of July."),
        ("1914–18, 1999/00", "nineteen fourteen to nineteen eighteen, nineteen ninety nine to two thousand."),
        ("Call 555-0142", "Call five five five, zero one four two."),
        ("(212) 555-0199", "two one two, five five five, zero one nine nine."),
        ("+44 20 7946 0958", "plus four four, two zero, seven nine four six, zero nine five eight."),
        ("500-1000 or 100 200 300", "five hundred to one thousand or one hundred two hundred three hundred."),
        ("10 000 or €1 250 000", "ten thousand or one million two hundred and fifty thousand euros."),
        ("₹500, 5 ₴, 50¢, US$3", "five hundred rupees, five hryvnias, fifty cents, three U-S dollars."),
        ("EUR 20, $5-10, $3/kg", "twenty euros, five to ten dollars, three dollars per kilogram."),
        (
            "5 µm, 10Ω, 3‰, 20℃, 9 ㎡",
            "five micrometres, ten ohms, three per mille, twenty degrees Celsius, nine square metres.",
        ),
        ("6 x 10^-3 g/mol, x1", "six times ten to the power of minus three grams per mol, x one."),
        ("~61k, >3M, -5k", "about sixty one thousand, more than three million, minus five thousand."),
        ("5-10k or 10k+", "five to ten thousand or ten thousand plus."),
        ("~-5 or ≤-2", "about minus five or at most minus two."),
        ("~5 ≠ 2^3, 16:9, and/or", "about five is not two cubed, sixteen to nine, and or."),
        ("Do so: 1. Mix. 2. Bake at example.org", "Do so, one, Mix. two, Bake at example dot org."),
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


def test_each_chinese_character_is_a_word_and_the_voice_gets_the_clause_whole():
    tokens = tokenize("屋顶有3米，好。", english=False)
    assert [token.text for token in tokens] == [*"屋顶有3米好"]
    assert as_spoken(tokens) == "屋顶有3米, 好."


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(max_size=40) | st.text("0123456789.,:/-$€%x mkst'\"+(IV", max_size=25))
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
        tokenize(plain_text(text).text)
