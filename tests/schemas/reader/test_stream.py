import pytest

from schemas import InputError, parse_plan
from schemas.reader.stream import split_stream


def outcomes(text):
    """Each block's id, or the line of each fault."""
    for piece in split_stream(text.splitlines(keepends=True)):
        try:
            yield parse_plan(piece).blocks[0].id
        except InputError as error:
            yield error.line


@pytest.mark.parametrize(
    ("stream", "expected"),
    [
        ('<bml id="a"/>\n\n<bml id="b"></bml><bml id="c"/>', ["a", "b", "c"]),
        ('<?xml version="1.0"?>\n<!-- <bml>\n</bml> -->\n<act><bml\n id="a">\n</bml>\n</act>\n', ["a"]),
        ('<bml id="a"/>\nhello\n<bml id="b"/>', ["a", 2, "b"]),
        ('<bml id="a"><wait\n<bml id="b"/>\n', [1, "b"]),
        ('<bml id="a"><!-- open </bml>\n<bml id="b"/>\n<bml id="c">', [1, "b", 3]),
    ],
)
def test_a_bad_line_costs_only_itself(stream, expected):
    assert list(outcomes(stream)) == expected


def test_a_block_is_given_before_the_next_line_is_read():
    lines = iter(['<bml id="a">\n', "</bml>\n", "next\n"])
    assert parse_plan(next(split_stream(lines))).blocks[0].id == "a"
    assert list(lines) == ["next\n"]
