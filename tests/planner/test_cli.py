"""bml-plan, as users run it."""

import json
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner
from PIL import Image
from skimage import data

from planner import Planner
from planner.cli import main
from schemas import InputError, format_plan, parse_plan, read_plan

TEXT = "The roof is shaped like this."


@pytest.fixture
def run(drawing, tmp_path, monkeypatch):
    """In a folder that holds drawing.png and objects.json."""
    for path in (drawing.picture, drawing.objects):
        shutil.copy(path, tmp_path)
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **options: CliRunner().invoke(main, ["--objects", "objects.json", *arguments], **options)


def forms(plan):
    return [one.form for block in plan.blocks for one in block.behaviors if getattr(one, "form", None)]


def test_a_photograph_is_planned_with_the_real_models(tmp_path):
    Image.fromarray(data.coffee()).save(tmp_path / "photo.jpg")
    arguments = [tmp_path / "photo.jpg", "The cup is shaped like this.", "-o", tmp_path / "plan.xml"]
    result = CliRunner().invoke(main, [*map(str, arguments), "--detector", "compact"])
    assert (result.exit_code, result.output) == (0, "")
    (form,) = forms(read_plan(tmp_path / "plan.xml"))
    assert (form.picture, form.object) == ("photo.jpg", "cup")
    assert form.box == pytest.approx((170, 18, 410, 305), abs=25)


def test_the_command_and_the_api_give_the_same_plan(run):
    assert run("drawing.png", TEXT).stdout == format_plan(Planner().plan("drawing.png", TEXT, objects="objects.json"))


def test_paths_are_relative_to_the_plan_and_the_explanation_is_a_picture(run, tmp_path):
    assert run("drawing.png", TEXT, "-o", "out/plan.xml", "--explain", "why.png").exit_code == 0
    assert forms(read_plan("out/plan.xml"))[0].picture == "../drawing.png"
    assert Image.open(tmp_path / "why.png").width > 400


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.png", TEXT], "missing.png: No such file"),
        (["objects.json", TEXT], "not a picture"),
        (["drawing.png", " ... "], "no words"),
        (["drawing.png", "word " * 10_001], "50,000 at most"),
        (["drawing.png", "caf\udce9"], "not UTF-8"),
        (["drawing.png"], "what to say"),
        (["drawing.png", "--audio", "objects.json"], "not a sound file"),
        (["drawing.png", "-", "--audio", "a.wav"], "one recording"),
        (["drawing.png", TEXT, "--box", "roof=1,2"], "NOUN=X0,Y0,X1,Y1"),
        (["drawing.png", TEXT, "--explain", "drawing.png"], "would be overwritten"),
        (["drawing.png", TEXT, "--explain", "why.txt"], ".png"),
        (["drawing.png", TEXT, "--gestures", "some"], "'auto', 'all', 'beats'"),
        (["drawing.png", "--batch", "list.csv"], "takes no IMAGE"),
    ],
)
def test_unusable_input_gives_one_line_and_writes_nothing(run, tmp_path, arguments, message):
    result = run(*arguments, "-o", "plan.xml")
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert message in result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["drawing.png", "objects.json"]


def test_the_api_names_the_valid_choices():
    with pytest.raises(InputError, match="did you mean speaker"):
        Planner(viewpoint="speakers")


def test_a_stream_answers_each_line_as_it_comes_and_never_imports_torch(run):
    script = (
        "import sys, atexit, planner.cli; atexit.register(lambda: print('torch' in sys.modules)); planner.cli.main()"
    )
    command = [sys.executable, "-c", script, "drawing.png", "-", "--objects", "objects.json"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        blocks = []
        for lines in (b"\xef\xbb\xbfThe star is old.\r\n", b"\n???\ncaf\xe9\nIt is this big.\n"):
            process.stdin.write(lines)
            process.stdin.flush()
            blocks.append(parse_plan(process.stdout.readline()))
        rest, errors = process.communicate()
    assert [(plan.blocks[0].id, plan.blocks[0].composition) for plan in blocks] == [("b1", "APPEND"), ("b2", "APPEND")]
    assert forms(blocks[1])[0].object == "star"
    assert errors.decode().splitlines() == ["line 3: the text has no words", "line 4: the text is not UTF-8"]
    assert (process.returncode, rest.strip()) == (0, b"False")


def test_a_batch_goes_on_past_bad_items_and_redoes_only_what_is_missing_or_changed(run, tmp_path):
    rows = ["picture,text,name", f"drawing.png,{TEXT},", "gone.png,Hello.,", "drawing.png,Well, well, hello,"]
    listing = tmp_path / "list.csv"
    listing.write_text("\n".join([*rows, 'drawing.png,"Look, a star.",b', "drawing.png,The plate is here.,c"]))
    result = run("--batch", "list.csv", "-o", "plans")
    assert result.exit_code == 2
    assert "list.csv:3: gone.png: No such file" in result.stderr
    assert "list.csv:4: the row has more cells" in result.stderr
    assert sorted(path.name for path in (tmp_path / "plans").iterdir()) == ["0001-drawing.xml", "b.xml", "c.xml"]

    (tmp_path / "plans/b.xml").unlink()
    listing.write_text(listing.read_text().replace("The plate", "The gizmo"))
    done = [line for line in run("--batch", "list.csv", "-o", "plans").stderr.splitlines() if "already" in line]
    assert done == ["[1/5] plans/0001-drawing.xml is already planned"]
    assert [forms(read_plan(f"plans/{name}.xml"))[0].object for name in "bc"] == ["star", "gizmo"]


@pytest.mark.parametrize(
    "content",
    [
        f"\ufeffMy list\r\n\r\nImage ; Text;;\r\n..\\drawing.png;{TEXT};;\r\n;;;\r\n",
        f"text\tnotes\tpicture\n{TEXT}\tnone\t../drawing.png",
        "\n" + json.dumps({"image": "../drawing.png", "text": TEXT, "audio": None}),
    ],
)
def test_a_list_may_be_saved_in_any_common_way(run, tmp_path, content):
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists/list.txt").write_bytes(content.encode())
    assert run("--batch", "lists/list.txt", "-o", "plans").exit_code == 0
    (form,) = forms(read_plan("plans/0001-drawing.xml"))
    assert (form.object, form.picture) == ("roof", "../drawing.png")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"drawing.png,Hello.", "needs a header row"),
        (b"picture,text\n", "no items"),
        (b"picture,text\ndrawing.png,caf\xe9", "not UTF-8"),
        (b'picture,text\ndrawing.png,"Hello\ndrawing.png,Bye', "list.csv:2: the row's quotes"),
        (b"picture,text,name\ndrawing.png,Hello,../up", "without a folder"),
        (b'{"picture": "drawing.png", "text": ["Hello"]}', "must be plain text"),
        (b'{"picture": "drawing.png"', "list.csv:1: this is not one JSON object"),
    ],
)
def test_a_faulty_list_is_explained(run, tmp_path, content, message):
    (tmp_path / "list.csv").write_bytes(content)
    result = run("--batch", "list.csv", "-o", "plans")
    assert result.exit_code == 2
    assert message in result.stderr
    assert not (tmp_path / "plans").exists()
