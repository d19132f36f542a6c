import pytest

from planner.readers.lengths import lengths

INCH = 2.54


@pytest.mark.parametrize(
    ("words", "centimetres"),
    [
        ("2 feet 6 inches", 30 * INCH),
        ("two feet and six inches", 30 * INCH),
        ("2 ft. 6 in.", 30 * INCH),
        ("2ft6in", 30 * INCH),
        ("2'6\"", 30 * INCH),
        ("2′ 6″", 30 * INCH),
        ("six foot two", 74 * INCH),
        ("12 1/2 inches", 12.5 * INCH),
        ("12-1/2 inches", 12.5 * INCH),
        ("12½ inches", 12.5 * INCH),
        ("3/4 inch", 0.75 * INCH),
        ("three quarters of an inch", 0.75 * INCH),
        ("two and three quarter inches", 2.75 * INCH),
        ("a foot and a half", 18 * INCH),
        ("half a metre", 50),
        ("1 m 20 cm", 120),
        ("one metre eighty", 180),
        ("1,5 m", 150),
        (".5 m", 50),
        ("1,200 mm", 120),
        ("a hundred and twenty-five centimetres", 125),
        ("10-12 cm", 11),
        ("ten to twelve cm", 11),
    ],
)
def test_every_part_of_a_length_counts(words, centimetres):
    (cue,) = lengths(f"It is {words} wide.")
    assert (cue.centimetres, cue.axis, cue.start) == (pytest.approx(centimetres), "wide", 6)


@pytest.mark.parametrize(
    "text", ["I am here.", "It is 2 feet 6 inches away.", "Put 2 in a cup.", "In the '90's", "1/0 m"]
)
def test_what_is_no_size_gives_none(text):
    assert not list(lengths(text))
