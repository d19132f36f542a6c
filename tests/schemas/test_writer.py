from pathlib import Path

import pytest
from lxml import etree

import schemas
from realizer import lexicon
from schemas import Block, Form, Gesture, Hand, Mark, Plan, Speech, Stroke, format_block, parse_plan, read_plan
from schemas.form import HAND_SHAPES
from schemas.reader.behaviors import KINDS
from schemas.reader.source import find_blocks

XSD = Path(schemas.__file__).with_name("xsd")


def test_examples_read_back_from_either_layout_and_are_valid(examples):
    schema = etree.XMLSchema(file=XSD / "bml.xsd")
    for path in examples:
        plan = read_plan(path)
        written = schemas.format_plan(plan)
        assert parse_plan(written) == plan
        assert parse_plan("\n".join(format_block(block, one_line=True) for block in plan.blocks)) == plan
        for block in (*find_blocks(path.read_text(), path), *find_blocks(written, None)):
            schema.assertValid(block)


@pytest.mark.parametrize("one_line", [False, True])
def test_users_text_stays_text(one_line):
    text = """a <b> & "c" -- d ---> 'e' ]]> &amp; é-"""
    form = Form((Hand("LEFT", (Stroke(((1, 2, 30.5),)),)),), object=text, picture="two  spaces & more.jpg")
    speech = Speech(id="s", text=text, marks=(Mark("m", 2),), voice=text, audio=text, required=True)
    block = Block("b", (speech, Gesture(id="g", lexeme="TRACE", form=form, comment=text + "\0")))
    written = format_block(block, one_line=one_line)
    assert parse_plan(written) == Plan((block,))
    assert ("\n" not in written) == one_line


def test_the_schemas_and_the_manual_list_every_name():
    documents = [etree.parse(path) for path in XSD.glob("*.xsd")]
    offered = {name for document in documents for name in document.xpath("//@value | //@name")}
    names = lexicon.Lexicon.from_files()
    wanted = {*KINDS, *HAND_SHAPES, *names.forms, *names.targets, *lexicon.HEAD_LEXEMES, *lexicon.POSES}
    assert wanted <= offered
    manual = (Path(__file__).parents[2] / "docs" / "plan-format.md").read_text()
    assert not [name for name in wanted if f"`{name}`" not in manual]
