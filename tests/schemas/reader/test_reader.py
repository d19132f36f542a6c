import random
import re

import pytest
from lxml import etree

from schemas import InputError, SyncRef, WarningType, format_plan, parse_plan, read_plan
from schemas.plan import Unsupported


@pytest.fixture
def tour(examples):
    return examples[-1].read_text()


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
        lambda text: text.replace("UTF-8", "UTF-16").encode(),
        lambda text: text.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16-le"),
        lambda text: text.replace("UTF-8", "macintosh").encode("mac_roman"),
        lambda text: text.replace("UTF-8", "ISO-8859-1").encode(),
        lambda text: ("\n  " + text).encode(),
        lambda text: re.sub(r"(<sync [^>]*>)", r"\n\t\1\n\t", text).replace('" ', '"\n ').encode(),
        lambda text: etree.tostring(etree.fromstring(text.encode()), method="c14n"),
    ],
)
def test_a_plan_is_the_same_however_an_editor_saves_it(tour, save):
    tour = tour.replace("old town", "café")
    plan = parse_plan(save(tour))
    assert plan == parse_plan(tour)
    assert "café" in plan.blocks[0].behaviors[0].text
    assert not plan.problems


@pytest.mark.parametrize(
    ("xml", "text", "after_mark"),
    [
        ('a <sync id="m"/>roof', "a roof", "roof"),
        ('a<sync id="m"/> roof', "a roof", "roof"),
        ('a roof\n <sync id="m"/>\n .', "a roof.", "."),
        ('re<sync id="m"/>alize', "realize", "alize"),
        ('only <sync id="m"/>.5 m', "only .5 m", ".5 m"),
        ('a <!-- note --> &lt;b&gt; <![CDATA[& c]]> <sync id="m"/> ', "a <b> & c", ""),
    ],
)
def test_marks_keep_their_place_in_the_text(bml, xml, text, after_mark):
    speech = bml(f'<speech id="s"><text>{xml}</text></speech>').blocks[0].behaviors[0]
    assert (speech.text, speech.text[speech.marks[0].offset :]) == (text, after_mark)


@pytest.mark.parametrize(
    ("text", "ref"),
    [
        ("1.5", SyncRef(offset=1.5)),
        ("s1:w3 - 0.1", SyncRef("s1", "w3", -0.1)),
        ("b0:g1:end+2", SyncRef("g1", "end", 2, "b0")),
        ("my-speech:top-left-.5", SyncRef("my-speech", "top-left", -0.5)),
    ],
)
def test_references(text, ref):
    assert SyncRef.from_text(text) == ref == SyncRef.from_text(str(ref))


@pytest.mark.parametrize("points", ["1,2,30 4,5,30", " 1, 2, 30\n4, 5, 30 ", "(1,2,30), (4,5,30)", "1,2,30; 4,5,30"])
def test_points_as_people_type_them(bml, points):
    gesture = bml(bml.gesture('id="g"', bml.hand(points))).blocks[0].behaviors[0]
    assert gesture.form.hands[0].strokes[0].points == ((1, 2, 30), (4, 5, 30))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("52,10,44", "52,10", "52,10 is not three numbers"),
        ("52,10,44", "52,nan,44", "nan is not a number"),
        ("52,10,44", "52,1e9,44", "1e9 is not a number from -1000 to 1000"),
        ('fingers="5,2,6"', 'fingers="0,0,0"', "points nowhere"),
        ('fingers="5,2,6"', 'fingers="FORWRD"', "did you mean FORWARD"),
        ('shape="POINT" fingers', 'shape="PIONT" fingers', "did you mean POINT"),
        ('strokeStart="s1:row"', 'start="s1:row+0,5"', "write seconds"),
        ('lexeme="BECKON"', "", "needs the attribute lexeme"),
    ],
)
def test_a_bad_value_costs_at_most_its_own_behaviour(tour, old, new, message):
    whole, damaged = parse_plan(tour), parse_plan(tour.replace(old, new, 1))
    (problem,) = damaged.problems
    assert problem.line == tour.count("\n", 0, tour.index(old)) + 1
    assert message in problem.message
    pairs = [
        pair
        for a, b in zip(whole.blocks, damaged.blocks, strict=True)
        for pair in zip(a.behaviors, b.behaviors, strict=True)
    ]
    (changed,) = [after for before, after in pairs if before != after]
    is_needed = "52," in old or "lexeme" in old
    assert isinstance(changed, Unsupported) == is_needed == problem.message.startswith(f"{changed.id} is left out")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('strokeStart="s1:row"', 'end="1e9"', "at most 3600"),
        ("old town", "old & new", "write & as &amp;"),
        ('id="g8"', "id=“g8”", "straight quotes"),
        ('form:1" object="gate"', 'form:2" object="gate"', "upgrade"),
    ],
)
def test_a_refusal_gives_one_line_with_its_place(tour, tmp_path, old, new, message):
    (path := tmp_path / "plan.xml").write_text(tour.replace(old, new), encoding="utf-8")
    line = tour.count("\n", 0, tour.index(old)) + 1
    with pytest.raises(InputError, match=f"^{re.escape(str(path))}:{line}: .*{re.escape(message)}.*$"):
        read_plan(path)


def test_a_tag_over_several_lines_is_reported_at_the_attribute(bml):
    plan = bml('\n<!-- two\nlines -->\n<gesture id="g"\n lexeme="BEAT"\n strokestart="1"/>')
    assert [str(problem) for problem in plan.problems] == [
        "line 6: unknown attribute strokestart of <gesture> is ignored; did you mean strokeStart?"
    ]


def test_a_reference_knows_its_own_line(bml):
    (head,) = bml('\n<head id="h" lexeme="NOD" start="1"\n end="2"/>').blocks[0].behaviors
    assert (head.line, head.sync["start"].line, head.sync["end"].line) == (2, 2, 3)


def test_nothing_inside_the_text_is_dropped_in_silence(bml):
    plan = bml('<speech id="s"><text>a<br/>b<break time="2s"/>\nc<gesture lexeme="WAVE"/>d</text></speech>')
    assert plan.blocks[0].behaviors[0].text == "a b c d"
    assert [str(problem)[:17] for problem in plan.problems] == ["line 2: <gesture>"]


def test_a_repeated_id_loses_no_behaviour(bml):
    plan = bml('<head id="h" lexeme="NOD"/>\n<head id="h" lexeme="SHAKE"/>')
    assert len({behavior.id for behavior in plan.blocks[0].behaviors}) == 2
    assert [(problem.type, problem.line) for problem in plan.problems] == [(WarningType.INEXACT, 2)]


def test_the_known_description_of_highest_priority_is_used(bml):
    low, high = (bml.gesture('id="g"', bml.hand(f"0,0,{z}")) for z in (30, 40))
    others = '<description priority="9" type="murmlgesture"><x/></description>' + high[high.index("<desc") :]
    gesture = bml(low.replace("</gesture>", others.replace('priority="1"', 'priority="2"'))).blocks[0].behaviors[0]
    assert gesture.form.hands[0].strokes[0].points == ((0, 0, 40),)


def test_entities_cannot_read_files_or_fill_memory(bml, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("secret")
    laughs = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for entities in (f'<!ENTITY e9 SYSTEM "{secret.as_uri()}">', laughs):
        with pytest.raises(InputError, match="broken XML"):
            parse_plan(f"<!DOCTYPE bml [{entities}]>" + bml.block('<speech id="s"><text>&e9;</text></speech>'))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not plain text"),
        (b"<bml/>\n<gaze/>", "line 2: <gaze> stands outside the block"),
        (b"<bml/> oops", "text stands after the block"),
        (b"<html/>", "not a BML plan"),
        (b"# My talk\n\nHello!", "bml-plan --script makes one"),
        (b"<fml-apml><bml/></fml-apml>", "this is FML"),
        (b"<bml>" + b"<required>" * 5000 + b"</required>" * 5000 + b"</bml>", "broken XML"),
        (b"<bml>" + b"<wait/>" * 10_001 + b"</bml>", "at most 10000 behaviours"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_plan_is_named(data, message):
    with pytest.raises(InputError, match=message):
        parse_plan(data)


def test_a_damaged_plan_is_read_whole_or_refused(examples):
    rng, outcomes = random.Random(0), set()
    for _ in range(1500):
        tokens = re.split(r'([<>" ,:])', rng.choice(examples).read_text())
        for _ in range(rng.randint(1, 3)):
            tokens[rng.randrange(len(tokens))] = rng.choice([*rng.sample(tokens, 3), "", "nan", "-1", "\0", "é"])
        try:
            plan = parse_plan("".join(tokens))
        except InputError as error:
            outcomes.add("refused")
            assert "\n" not in str(error)
        else:
            outcomes.add("read")
            assert parse_plan(format_plan(plan)) == plan
    assert outcomes == {"read", "refused"}
