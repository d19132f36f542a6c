"""Talks at a screen, and stimuli, from the text to the plan."""

from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from planner import Planner
from planner.cli import main
from planner.scene import Picture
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


MONTHS = ("January", "February", "March", "April", "May", "June")
HEIGHTS = {"Electric bikes": (300, 250, 180, 80, 160, 220), "Scooters": (120, 170, 260, 330, 300, 350)}
BIKES, SCOOTERS = (
    dict(zip(MONTHS, zip(range(100, 700, 100), ys, strict=True), strict=True)) for ys in HEIGHTS.values()
)
BIKES_LINE, SCOOTERS_LINE = (350, 190), (350, 235)


def chart(*parts):
    scale = (f'<text x="50" y="{385 - 100 * n}" text-anchor="end">{10 * n}</text>' for n in range(4))
    months = (f'<text x="{x}" y="410" text-anchor="middle">{month}</text>' for month, (x, _) in BIKES.items())
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="760" height="450" font-size="17">'
    drawn = "".join(['<rect width="760" height="450" fill="white"/>', *scale, *months, *parts])
    return Picture.from_bytes(f"{svg}{drawn}</svg>".encode())


def middles(forms):
    return np.array([np.reshape(form.box, (2, 2)).mean(axis=0) for form in forms])


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("Electric bikes peaked in April.", [BIKES["April"]]),
        ("In April, electric bikes peaked.", [BIKES["April"]]),
        ("Electric bikes reached their highest point in April.", [BIKES["April"]]),
        ("Electric bikes were highest in April.", [BIKES["April"]]),
        ("April was the peak for electric bikes.", [BIKES["April"]]),
        ("The peak in April was a surprise.", [BIKES["April"]]),
        ("The April peak was a surprise.", [BIKES["April"]]),
        ("Look at the blue line in April.", [BIKES["April"]]),
        ("Scooters dipped in April.", [SCOOTERS["April"]]),
        ("Electric bikes peaked in April, and scooters peaked in January.", [BIKES["April"], SCOOTERS["January"]]),
        ("Electric bikes peaked in April, while scooters kept falling.", [BIKES["April"], SCOOTERS_LINE]),
        ("Electric bikes, which we only began to sell last winter, peaked in April.", [BIKES_LINE, BIKES["April"]]),
        ("Electric bikes are new. They peaked in April.", [BIKES_LINE, BIKES["April"]]),
    ],
)
def test_a_point_that_several_phrases_name_is_pointed_at_once(text, places):
    parts = []
    for name, points, colour in zip(HEIGHTS, (BIKES, SCOOTERS), ("#1f77b4", "#d62728"), strict=True):
        listed = " ".join(f"{x},{y}" for x, y in points.values())
        parts.append(f'<polyline points="{listed}" fill="none" stroke="{colour}" stroke-width="3"/>')
        parts.append(f'<text x="610" y="{points["June"][1] + 5}" fill="{colour}">{name}</text>')
    assert middles(pointed(chart(*parts), text)) == pytest.approx(np.array(places), abs=6)


def test_a_bar_that_several_phrases_name_is_pointed_at_once():
    parts = []
    for n, (name, tops, colour) in enumerate(zip(HEIGHTS, (BIKES, SCOOTERS), ("#1f77b4", "#d62728"), strict=True)):
        parts += [
            f'<rect x="{x - 32 + 32 * n}" y="{y}" width="32" height="{380 - y}" fill="{colour}"/>'
            for x, y in tops.values()
        ]
        parts.append(f'<rect x="600" y="{40 + 26 * n}" width="14" height="14" fill="{colour}"/>')
        parts.append(f'<text x="622" y="{53 + 26 * n}">{name}</text>')
    forms = pointed(chart(*parts), "Electric bikes peaked in April.")
    assert middles(forms) == pytest.approx(np.array([(384, 230)]), abs=6)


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
