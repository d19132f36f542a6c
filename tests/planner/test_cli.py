"""bml-plan, as users run it."""

import fcntl
import json
import shutil
import signal
import subprocess
import sys
import termios
import time
from pathlib import Path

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


@pytest.mark.model
def test_a_photograph_is_planned_with_the_real_models(tmp_path):
    Image.fromarray(data.coffee()).save(tmp_path / "photo.jpg")
    arguments = [tmp_path / "photo.jpg", "The cup is shaped like this.", "-o", tmp_path / "plan.xml"]
    result = CliRunner().invoke(main, [*map(str, arguments), "--detector", "compact"])
    assert (result.exit_code, result.output) == (0, "")
    (form,) = forms(read_plan(tmp_path / "plan.xml"))
    assert (form.picture, form.object) == ("photo.jpg", "cup")
    assert form.box == pytest.approx((170, 18, 410, 305), abs=25)


@pytest.mark.model
def test_the_command_and_the_api_give_the_same_plan(run):
    assert run("drawing.png", TEXT).stdout == format_plan(Planner().plan("drawing.png", TEXT, objects="objects.json"))


@pytest.mark.model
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


@pytest.mark.parametrize("name", ["talk.mp4", "my talk.GLB"])
def test_a_plan_is_not_saved_under_the_name_of_a_video_or_a_motion(run, name):
    result = run("drawing.png", TEXT, "-o", name)
    assert (result.exit_code, Path(name).exists()) == (2, False)
    assert "run bml-realize" in result.stderr


@pytest.mark.model
@pytest.mark.parametrize("arguments", [["talk.md"], ["drawing.png", "talk.md"], ["--text", "talk.md"]])
def test_the_name_of_a_script_is_not_taken_for_the_words(run, arguments):
    Path("talk.md").write_text(TEXT)
    result = run(*arguments)
    assert result.exit_code == 2
    assert result.stderr == "talk.md: to say what this file holds, put --script before its name\n"
    assert run("drawing.png", "Open talk.md").exit_code == 0


def test_the_api_names_the_valid_choices():
    with pytest.raises(InputError, match="did you mean speaker"):
        Planner(viewpoint="speakers")


@pytest.mark.model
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


@pytest.mark.model
def test_a_batch_goes_on_past_bad_items_and_redoes_only_what_is_missing_or_changed(run, tmp_path):
    rows = ["picture,text,name", f"drawing.png,{TEXT},", "gone.png,Hello.,", "drawing.png,Well, well, hello,"]
    listing = tmp_path / "list.csv"
    listing.write_text(
        "\n".join([*rows, 'drawing.png,"Look, the star is here.",b', "drawing.png,The plate is here.,c"])
    )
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


def plan_batch(run, *rows):
    Path("list.csv").write_text("\n".join(["picture,text,name", *rows]))
    return run("--batch", "list.csv", "-o", "plans", "--gestures", "beats")


def plans():
    return {path.name: path.read_text() for path in Path("plans").iterdir()}


def test_a_batch_keeps_a_hand_written_plan_and_resumes_beside_it(run):
    Path("plans").mkdir()
    Path("plans/roof.xml").write_text("mine")
    assert "roof.xml is your own file" in plan_batch(run, "drawing.png,Hello.,roof").stderr
    assert plan_batch(run, "drawing.png,Hello.,roof").stderr == "[1/1] plans/roof.2.xml is already planned\n"
    assert (sorted(plans()), plans()["roof.xml"]) == (["roof.2.xml", "roof.xml"], "mine")


def test_an_edit_outlasts_its_row_and_a_renumbered_row_leaves_no_twin(run):
    rows = ["drawing.png,First.", "drawing.png,Second."]
    plan_batch(run, *rows)
    edited = plans()["0001-drawing.xml"].replace("First", "Edited")
    Path("plans/0001-drawing.xml").write_text(edited)
    assert "your edit is kept" in plan_batch(run, *rows).stderr
    assert plan_batch(run, rows[1]).exit_code == 0
    assert sorted(plans()) == ["0001-drawing.2.xml", "0001-drawing.xml"]
    assert (plans()["0001-drawing.xml"], "Second" in plans()["0001-drawing.2.xml"]) == (edited, True)


def test_the_plan_of_a_deleted_row_is_named_and_kept(run):
    plan_batch(run, "drawing.png,First.", "drawing.png,Second.")
    assert "0002-drawing.xml is from an earlier run" in plan_batch(run, "drawing.png,First.").stderr
    assert len(plans()) == 2


def test_a_batch_from_another_computer_is_taken_over(run, monkeypatch, tmp_path):
    plan_batch(run, "drawing.png,Hello.,a")
    monkeypatch.setenv("IMAGGEN_BML_STATE", str(tmp_path / "elsewhere"))
    plan_batch(run, "drawing.png,Hello.,a")
    plan_batch(run, "drawing.png,Goodbye.,a")
    assert [(name, "Goodbye" in text) for name, text in plans().items()] == [("a.xml", True)]


@pytest.mark.model
def test_a_moved_picture_is_planned_again_with_its_new_path(run):
    for place in ("drawing.png", "moved/drawing.png"):
        Path(place).parent.mkdir(exist_ok=True)
        Path("drawing.png").rename(place)
        Path("list.csv").write_text(f"picture,text\n{place},{TEXT}")
        run("--batch", "list.csv", "-o", "plans")
        assert forms(read_plan("plans/0001-drawing.xml"))[0].picture == f"../{place}"


@pytest.mark.parametrize(
    ("name", "content", "mode", "text", "message"),
    [
        ("keep.xml", b"<bml/>", 0o644, "-", "nothing to say"),
        ("keep.xml", b"<bml/>", 0o444, TEXT, "read-only"),
        ("other.png", b"\x89PNG\r\n\x1a\n\0\0", 0o644, TEXT, "not a BML plan"),
        ("notes.xml", b"<notes/>", 0o644, TEXT, "not a BML plan"),
    ],
)
def test_a_named_output_is_replaced_only_by_real_output_of_its_kind(run, name, content, mode, text, message):
    Path(name).write_bytes(content)
    Path(name).chmod(mode)
    result = run("drawing.png", text, "-o", name, "--gestures", "beats", input="")
    assert (result.exit_code, message in result.stderr, Path(name).read_bytes()) == (2, True, content)


def test_lines_typed_before_ctrl_c_are_planned_even_while_the_models_load(run):
    script = "import planner.cli; planner.cli.main()"
    command = [sys.executable, "-c", script, "drawing.png", "-", "-o", "talk.xml", "--gestures", "beats"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(b"One line.\nAnother line.\n")
        while fcntl.ioctl(process.stdin, termios.FIONREAD, bytes(4)) != bytes(4):
            time.sleep(0.01)
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        assert (process.wait(), b"Traceback" in process.stderr.read()) == (130, False)
    assert len(read_plan("talk.xml").blocks) == 2


@pytest.mark.model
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
        (b"PK\x03\x04\0\0picture,text", "not plain text"),
        (b'picture,text\ndrawing.png,"Hello\n', "list.csv:2: the row's quotes"),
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


@pytest.mark.parametrize("arguments", [["--text", TEXT], ["--batch", "list.csv", "-o", "plans"]])
def test_without_the_planner_extra_it_says_what_to_install(tmp_path, arguments):
    (tmp_path / "list.csv").write_text(f"text\n{TEXT}\n")
    start = "import sys; sys.modules.update(spacy=None, filelock=None); from planner.cli import main; main()"
    arguments = [str(tmp_path / one) if one in ("list.csv", "plans") else one for one in arguments]
    result = subprocess.run([sys.executable, "-c", start, *arguments], capture_output=True, text=True)
    assert result.returncode == 2 and ".[planner]" in result.stderr and "Traceback" not in result.stderr
