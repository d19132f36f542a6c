"""Talks at a screen, and stimuli, from the text to the plan."""

from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from planner import Planner
from planner.cli import main
from realizer.commands.realize import main as realize
from schemas import Pointing, Screen, Speech, format_block, parse_plan, read_plan

pytestmark = pytest.mark.model

COFFEE = Path(__file__).parents[2] / "examples" / "coffee"


def of_type(plan, kind):
    return [one for block in plan.blocks for one in block.behaviors if isinstance(one, kind)]


def pointed(picture, text, **given):
    plan = Planner(screen="right", notify=lambda notice: None).plan(picture, text, **given)
    return [one.form for one in of_type(plan, Pointing)]


@pytest.mark.parametrize(
    ("picture", "text", "names"),
    [
        ("growers.svg", "The tallest bar is far ahead.", ["Brazil"]),
        ("growers.svg", "The second shortest bar surprised us.", ["Indonesia"]),
        ("growers.svg", "The Colombia bar is short.", ["Colombia"]),
        ("growers.svg", "Vietnam grows a good deal more than Ethiopia does.", ["Vietnam", "Ethiopia"]),
        ("growers.svg", "Kenya grows some too.", []),
        ("growers.svg", "The green bar is missing.", []),
        ("growers.svg", "{still} Brazil leads.", []),
        ("growers.svg", "{point: Ethiopia} It began here.", ["Ethiopia"]),
        ("journey.svg", "It starts in the red box.", ["Cherry"]),
        ("journey.svg", "The seeds lie on drying beds.", ["Drying bed"]),
        ("journey.svg", "{point: bed} They lie here.", ["Drying bed"]),
    ],
)
def test_words_pick_an_element(picture, text, names):
    assert [form.object for form in pointed(COFFEE / picture, text)] == names


def test_a_line_is_followed_and_its_dip_is_pointed_at():
    line, dip = pointed(COFFEE / "roast.svg", "The red line shows the whole of a roast. Cold beans cause the dip.")
    x, y, _ = np.transpose(line.hands[0].strokes[0].at)
    assert (np.diff(x) > 0).all()
    assert 0 < y.argmin() < len(y) - 1 == y.argmax()
    assert np.reshape(dip.box, (2, 2)).mean(axis=0) == pytest.approx((235, 456), abs=8)


def test_the_name_of_a_box_counts_as_a_modifier(drawing):
    given = {"objects": drawing.objects, "boxes": ["East=680,240,780,380"]}
    assert [form.box for form in pointed(COFFEE / "growers.svg", "The East bar fell.", boxes=given["boxes"])] == [
        (680, 240, 780, 380)
    ]
    assert [form.box for form in pointed(drawing.picture, "Our East wing is new.", **given)] == [(680, 240, 780, 380)]


def test_with_a_screen_nothing_is_drawn_or_pointed_at_in_the_air(talk):
    text = "The roof is triangular. The roof is at the top. The star is on the right. {point: top left} Look."
    plan = talk(screen="-200,40,0,-60,-40,0").plan(text)
    forms = [one.form for one in plan.blocks[0].behaviors if getattr(one, "form", None)]
    assert [form.object for form in forms] == ["roof", "star", None]
    assert all(hand.side == "RIGHT" and hand.strokes[0].at for form in forms for hand in form.hands)
    assert forms[-1].hands[0].strokes[0].at == ((-186, 32, 0),)
    assert {speech.screen for speech in of_type(plan, Speech)} == {Screen((-200, 40, 0), (-60, -40, 0))}


def test_the_speaker_pauses_at_a_new_picture_on_a_screen():
    text = f"![]({COFFEE / 'growers.svg'}) Hello. ![]({COFFEE / 'roast.svg'}) Goodbye."
    for screen, seconds in (("left", 1), (None, 0)):
        block = Planner(screen=screen, gestures="beats").plan(text=text).blocks[0]
        assert f'ref="s1:end{"+1" * seconds}"' in format_block(block)


def test_without_a_screen_a_line_is_drawn_in_the_air():
    plan = Planner().plan(COFFEE / "roast.svg", "The red line tells the story.")
    (form,) = [one.form for one in plan.blocks[0].behaviors if getattr(one, "form", None)]
    assert len(form.hands[0].strokes[0].points) > 2
    assert not form.hands[0].strokes[0].at
    assert of_type(plan, Speech)[0].screen is None


def test_a_stream_and_a_batch_take_a_screen_and_a_pdfs_page(tmp_path):
    result = CliRunner().invoke(main, [str(COFFEE / "growers.svg"), "-", "--screen", "left"], input="Brazil leads.\n")
    assert of_type(parse_plan(result.stdout), Pointing)[0].mode == "RIGHT_HAND"
    pages = [Image.new("RGB", size, "white") for size in ((300, 200), (200, 300))]
    pages[0].save(tmp_path / "deck.pdf", save_all=True, append_images=pages[1:])
    (tmp_path / "list.csv").write_text("picture,text,name\ndeck.pdf#page=2,Hello there.,one\n")
    result = CliRunner().invoke(main, ["--batch", f"{tmp_path}/list.csv", "-o", str(tmp_path), "--screen", "right"])
    assert result.exit_code == 0, result.output
    (speech,) = of_type(read_plan(tmp_path / "one.xml"), Speech)
    assert speech.picture == "deck.pdf#page=2"
    assert speech.screen.bottom_right[0] - speech.screen.top_left[0] < 70 < 2 * speech.screen.top_left[1]


def test_the_conditions_of_a_study_differ_only_in_gesture(drawing, tmp_path):
    text, names = "The roof is shaped like this, and the star is big.", ("beats", "auto", "all")
    rows = [f'{drawing.picture},"{text}",{name},{name}' for name in names]
    (tmp_path / "list.csv").write_text("\n".join(["picture,text,gestures,name", *rows]))
    arguments = ["--batch", tmp_path / "list.csv", "-o", tmp_path, "--objects", drawing.objects, "--no-waits"]
    assert CliRunner().invoke(main, list(map(str, arguments))).exit_code == 0
    arguments = [
        *(tmp_path / f"{name}.xml" for name in names),
        "-o",
        f"{tmp_path}/out/",
        "--speech-at=2",
        "--length=11",
    ]
    result = CliRunner().invoke(realize, [*map(str, arguments), "--format=wav", "--format=npz"])
    assert result.exit_code == 0, result.output
    assert len({(tmp_path / "out" / f"{name}.wav").read_bytes() for name in names}) == 1
    poses = [np.load(tmp_path / "out" / f"{name}.npz")["poses"] for name in names]
    assert len({one.shape for one in poses}) == 1
    assert len({one.tobytes() for one in poses}) == 3
