import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bml_support.plain_text import Plain, is_unfinished

READINGS = [
    ("The gate is <b>green</b> and quite old.", "The gate is green and quite old."),
    ("Look at [the floor plan](https://example.org/plan_2) first.", "Look at the floor plan first."),
    ("See https://www.example.org/a_b?c=1, or <https://x.org/y>.", "See example.org, or x.org."),
    ("A [plan][p].\n\n[p]: https://example.org", "A plan."),
    ("<think>Maybe it is huge.</think>The tent is over here.", "The tent is over here."),
    ("<think>\nHm.\n\n- a\n</think>\n\n# Yes\nIt is.", "Yes. It is."),
    ("Let me see.\n</think>\nBlue.", "Blue."),
    ("Blue. <think>But", "Blue."),
    ("The `<think>` tag hides words.", "The <think> tag hides words."),
    ("# Our camp\nThe tent is black\nThe crate is grey", "Our camp. The tent is black. The crate is grey"),
    ("\ufeff# Camp\r\nThe tent\r\nis black\r\n", "Camp. The tent is black"),
    ("We went to\nParis and\nthen home.", "We went to Paris and then home."),
    ("Pack:\n\n- **tent**\n- [x] rope\n  * thin\n\nDone!", "Pack: tent. rope. thin. Done!"),
    ("1. **Size**: big\n2) Shape", "1. Size: big. 2. Shape"),
    ("42.", "42."),
    ("\x1b[1;32mThe\xa0tent\x1b[0m is big.", "The tent is big."),
    ("| Name | Size |\n|---|--:|\n| Tent | 3 m |\n\nOK", "Name, Size. Tent, 3 m. OK"),
    ("<ul><li>One</li><li>Two &amp; three</li></ul><!-- no -->", "One. Two & three"),
    ("Press <Enter> if x < 3 and y > 2.", "Press <Enter> if x < 3 and y > 2."),
    ("<answer>Yes</answer>", "Yes"),
    ("Run it:\n```sh\nls -l\n```\nThen `stop`.", "Run it: Then stop."),
    ("```markdown\n# Hi\nThere\n```", "Hi. There"),
    ("    Indented words.", "Indented words."),
    ("---\ntitle: Tour\n---\n> Welcome\n\n---\n\nBye", "Welcome. Bye"),
    ("It costs ~~$20~~ $15, or $5 for 2*3*4.", "It costs $15, or $5 for 2×3×4."),
    (r"So \(a \times \frac{1}{2}\) is $x$.", "So a × 1/2 is x."),
    ("It is tall[1][2] and old [3].", "It is tall and old."),
    ("Great 😊 The cup 👨‍👩‍👧 is big 🎉!", "Great. The cup is big!"),
    ("Open File → Save :)", "Open File, Save"),
    ("{wave} Hi, {point: my_dome} look.\n\n{still}\n\nBye", "{wave} Hi, {point: my_dome} look. {still} Bye"),
    ("Quoi ? **half", "Quoi ? half"),
    ("😀", ""),
]


@pytest.mark.parametrize(("typed", "read"), READINGS)
def test_only_the_words_are_read(typed, read):
    assert Plain.of(typed).text == read


@pytest.mark.parametrize("read", [read for _, read in READINGS if "<think>" not in read])
def test_plain_text_is_read_as_it_stands(read):
    assert Plain.of(read).text == read


def test_a_word_is_traced_to_itself_and_not_to_its_twin_in_the_markup():
    typed = '<think>roof</think>[a](roof "roof") <i title="roof">**roof**</i>'
    plain = Plain.of(typed)
    assert plain.text == "a roof"
    assert plain.origins[2] == typed.index("**roof") + 2
    assert plain.offset(typed.index("<i")) == 2


def test_images_come_in_order_before_their_words():
    plain = Plain.of(
        '![A house](a%20b.png)\n# House\nIt is red\n\n![](my photo.jpg) Next <img src="c.png"> one\n![](d)'
    )
    assert plain.text == "House. It is red. Next one"
    assert [(image.address, plain.text[image.offset :], image.line) for image in plain.images] == [
        ("a b.png", plain.text, 1),
        ("my photo.jpg", "Next one", 5),
        ("c.png", "one", 5),
        ("d", "", 6),
    ]


def test_code_that_is_left_out_is_reported():
    assert "code" in Plain.of("```\nx = 1\n```").notices[0]


def test_a_stream_is_unfinished_inside_reasoning_or_code():
    assert all(map(is_unfinished, ["<think>Hm.", "Run:\n```sh\nls.\n", "a <!-- b"]))
    assert not any(map(is_unfinished, ["<think>```\n</think>Hi", "```\nls\n```\n", "Hi."]))


MARKUP = [*"*_`#>-|[]()<!\\\n\n\t\r $", "```", "```md\n", "1. ", "&amp;", "<b>", "😊", "|-|-|\n", "~~", "![](a)"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from([*MARKUP, "Цех", "ящик"]), max_size=25).map("".join))
def test_every_letter_is_traced_to_the_same_letter(typed):
    plain = Plain.of(typed)
    assert list(plain.origins) == sorted(plain.origins)
    assert plain.text == " ".join(plain.text.split())
    for letter in re.finditer("[А-я]", plain.text):
        assert typed[plain.origins[letter.start()]] == letter[0]
