"""A batch's list, as people and spreadsheets save it."""

import csv
import io
import random

import pytest

from planner.items import Item, read_items


@pytest.fixture
def read(tmp_path):
    """Each item's text, or `LINE: MESSAGE` for a row that cannot be used."""

    def read(content):
        (path := tmp_path / "list.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
        return [one.text if isinstance(one, Item) else f"{one.line}: {one.message}" for one in read_items(path)]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_excels_encodings_give_the_same_text(read, encoding, newline):
    text = "The café’s naïve “roof” costs 5 €."
    assert read(f"picture\ttext{newline}a.png\t{text}{newline}".encode(encoding)) == [text]


def test_a_markdown_fence_is_no_row(read):
    assert read("```csv\npicture,text\na.png,Hello.\n```\n") == ["Hello."]


def test_between_tabs_a_stray_quote_is_text(read):
    texts = ['"The roof is shaped like this.', "The door is here.", 'It is 5" wide.', '"Look," she said.']
    assert read("picture\ttext\n" + "".join(f"a.png\t{text}\n" for text in texts)) == texts


def test_between_commas_a_stray_quote_costs_only_its_row(read):
    first, *others = read('picture,text\na.png,"One\na.png,Two.\na.png,Three."\na.png,"Four, five." \n')
    assert (first[:19], others) == ("2: the row's quotes", ["Two.", 'Three."', "Four, five."])


@pytest.mark.parametrize(
    "row",
    ["a.png,Look, the roof is like this", "a.png,Hello, Anna", "a.png, Look, it is here.", "a.png,It is 1,000 m high."],
)
def test_an_unquoted_comma_is_named_and_not_planned(read, row):
    first, second = read(f"picture,text,name\n{row}\na.png,Fine.,b")
    assert (first[:52], second) == ("2: the text seems to run on into the name column; pu", "Fine.")


@pytest.mark.parametrize("row", ["a.png,Look,my roof", "a.png, Look, roof", 'a.png,"Look", roof', "a.png,Look,100"])
def test_a_name_after_a_text_is_no_unquoted_comma(read, row):
    assert read(f"picture,text,name\n{row}") == ["Look"]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_whatever_a_csv_writer_writes_is_read_back(read, delimiter):
    generator = random.Random(0)
    pieces = ["roof", " ", ", ", ";", '"', "\n", "\t", ".", "é", "1,000"]
    texts = ["A" + "".join(generator.choices(pieces, k=8)) + "z" for _ in range(300)]
    for header in (["picture", "text", "notes"], ["text", "picture", "notes"]):
        file = io.StringIO()
        writer = csv.DictWriter(file, header, delimiter=delimiter)
        writer.writeheader()
        writer.writerows({"picture": "a.png", "text": text, "notes": "none"} for text in texts)
        assert read(file.getvalue()) == texts


def test_a_row_may_choose_its_gestures(read):
    assert read("text,gestures\nHello.,Beats\nHello.,beat\n") == [
        "Hello.",
        '3: gestures cannot be "beat"; did you mean beats?',
    ]
