import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from realizer.commands import check, realize
from realizer.speech.piper_model import find_voice

WAVE = '<gesture id="g" lexeme="WAVE"/>'


@pytest.fixture
def plan(bml, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(body=WAVE, name="plan.xml"):
        Path(name).write_text(bml.block(body), encoding="utf-8")
        return name

    return write


def run(*arguments, command=realize, stdin=None):
    return CliRunner().invoke(command.main, arguments, input=stdin, catch_exceptions=False)


def files(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


def test_the_default_outputs(plan):
    assert run(plan(), "--size", "160x90", "--feedback", "feedback.xml").exit_code == 0
    assert files() == ["feedback.xml", "plan.mp4", "plan.npz", "plan.wav", "plan.xml"]


@pytest.mark.parametrize(
    ("body", "arguments", "message"),
    [
        (WAVE, ["missing.xml"], "missing.xml: No such file"),
        ("<gesture>", ["plan.xml"], "plan.xml:1: broken XML"),
        (WAVE, ["plan.xml", "-o", "a.npz", "-o", "a.fbx"], "a.fbx: the suffix chooses the format"),
        (WAVE, ["plan.xml", "-o", "a.npz", "-o", "plan.xml/a.wav"], "plan.xml"),
        (WAVE, ["plan.xml", "--feedback", "plan.xml"], "this is an input"),
        (WAVE, ["plan.xml", "--fps", "nan"], "frame rate"),
        (WAVE, ["plan.xml", "--base", "plan.xml"], "not a whole .npz"),
        (WAVE, ["plan.xml", "--lexicon", "plan.xml"], "a lexicon needs"),
        (WAVE, ["plan.xml", "--target", "door"], "NAME=X,Y,Z"),
    ],
)
def test_unusable_input_gives_one_line_and_no_output(plan, body, arguments, message):
    plan(body)
    result = run(*arguments)
    assert (result.exit_code, result.stderr.count("\n"), files()) == (2, 1, ["plan.xml"])
    assert message in result.stderr


@pytest.mark.model
def test_a_recording_named_like_the_plan_is_kept(plan):
    speech = '<speech id="s"><text>Good morning.</text>{}</speech>'
    run(plan(speech.format("")), "-o", "plan.wav")
    recording = Path("plan.wav").read_bytes()
    plan(speech.format('<description priority="1" type="audio/x-wav"><file ref="plan.wav"/></description>'))
    assert run("plan.xml", "-o", "plan.wav").exit_code == 2
    assert run("plan.xml", "--format", "wav").exit_code == 0
    assert (files(), Path("plan.wav").read_bytes()) == (["plan.realized.wav", "plan.wav", "plan.xml"], recording)


def test_a_warning_stops_only_a_strict_run(plan):
    arguments = (plan(WAVE + "<locomotion/>"), "-o", "a.npz", "--feedback", "f.xml")
    assert (run(*arguments, "--strict").exit_code, files()) == (1, ["f.xml", "plan.xml"])
    assert "BEHAVIOR_TYPE_NOT_SUPPORTED" in Path("f.xml").read_text()
    assert (run(*arguments).exit_code, files()) == (0, ["a.npz", "f.xml", "plan.xml"])


def test_a_batch_goes_past_a_bad_plan_and_redoes_only_what_changed(plan):
    arguments = (plan(name="a.xml"), plan("<", "bad.xml"), plan(name="c.xml"), "-o", "out/", "--format", "npz")
    assert (run(*arguments).exit_code, files("out")) == (2, ["a.npz", "c.npz"])
    plan(name="bad.xml")
    Path("out/c.npz").unlink()
    result = run(*arguments)
    assert (result.exit_code, result.stderr) == (0, "[1/3] a.xml: already done\n[2/3] bad.xml\n[3/3] c.xml\n")
    assert "already" not in run(*arguments, "--fps", "60").stderr


def test_a_made_up_name_replaces_only_an_untouched_output(plan):
    Path("plan.wav").write_bytes(b"my recording")
    arguments = (plan(), "--format", "npz", "--format", "wav")
    assert "plan.wav is your own file" in run(*arguments).stderr
    run(*arguments, "--fps", "60")
    assert files() == ["plan.npz", "plan.realized.wav", "plan.wav", "plan.xml"]
    assert np.load("plan.npz")["mocap_frame_rate"] == 60
    for name in ("plan.npz", "plan.realized.wav"):
        Path(name).write_bytes(b"my edit")
    run(*arguments)
    assert {"plan.realized.npz", "plan.realized.2.wav"} < set(files())
    kept = [Path(name).read_bytes() for name in ("plan.wav", "plan.npz", "plan.realized.wav")]
    assert kept == [b"my recording", b"my edit", b"my edit"]


@pytest.mark.model
def test_a_second_live_take_keeps_the_first(plan, bml):
    answers = [run("-", "-o", "live/", stdin=bml.block(WAVE)).stdout for _ in range(2)]
    assert answers == ["live/b.npz\tlive/b.wav\n", "live/b.2.npz\tlive/b.2.wav\n"]


@pytest.mark.model
def test_a_live_replace_block_cuts_in_and_says_where(plan, bml):
    stream = bml.block(WAVE + '<wait id="w" duration="60"/>') + bml.block(WAVE, 'id="c" composition="REPLACE"')
    notice = run("-", "-o", "live/", stdin=stream).stderr
    assert notice.startswith("c cuts into b at ")
    first, second = (np.load(f"live/{name}.npz")["poses"] for name in "bc")
    assert second[0] == pytest.approx(first[round(30 * float(notice.split()[-2]))], abs=0.1)


def test_feedback_is_not_taken_for_a_plan_and_replaces_no_plan(plan):
    run(plan(name="a.xml"), plan(name="b.xml"), "--format", "feedback")
    result = run(*files(), "--format", "feedback")
    assert (result.exit_code, result.stderr) == (0, "[1/2] a.xml: already done\n[2/2] b.xml: already done\n")
    assert "not BML feedback" in run("a.xml", "-o", "a.npz", "--feedback", "b.xml").stderr
    assert run("a.xml", "-o", "a.npz", "--feedback", "b.feedback.xml").exit_code == 0


@pytest.mark.model
def test_a_batch_is_redone_when_its_voice_is_edited(plan):
    model, config = find_voice("en_US-ljspeech-medium")
    Path("my.onnx").symlink_to(model)
    settings, sizes = json.loads(config.read_text()), []
    plans = plan('<speech id="s"><text>Good morning to you.</text></speech>'), plan(name="b.xml")
    for slowness in (1, 1.75):
        settings["inference"]["length_scale"] = slowness
        Path("my.onnx.json").write_text(json.dumps(settings))
        assert run(*plans, "--voice", "my.onnx", "--format", "wav").exit_code == 0
        sizes.append(Path("plan.wav").stat().st_size)
    assert sizes[1] > 1.1 * sizes[0]


@pytest.mark.model
def test_a_live_stream_answers_each_line_before_the_next_and_survives_a_bad_one(plan, bml):
    command = [Path(sys.executable).with_name("bml-realize"), "-", "-o", "live"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, bufsize=1, **pipes) as process:
        answers = []
        for line in (bml.block(WAVE), "<bml oops\n" + bml.block(WAVE), bml.block(WAVE, 'id="../up"')):
            print(line, file=process.stdin)
            answers.append(process.stdout.readline().split()[0])
            assert np.load(answers[-1])["poses"].shape[1] == 165
        errors = process.communicate()[1]
    assert answers == ["live/b.npz", "live/b.2.npz", "live/___up.npz"]
    assert (process.returncode, errors.count("\n"), errors[:10]) == (0, 1, "<stdin>:2:")


def test_standard_input_as_one_plan(plan, bml):
    stream = bml.block(WAVE) + "\n" + bml.block(WAVE, 'id="c" composition="APPEND"')
    run("-", "-o", "two.npz", stdin=stream.encode("utf-16"))
    run(plan(), "-o", "one.npz")
    assert len(np.load("two.npz")["poses"]) > 1.8 * len(np.load("one.npz")["poses"])


def test_check_lists_every_fault_of_every_plan(plan, bml):
    faulty = plan("\n".join([bml.gesture('id="g"', bml.hand("1,2")), '<head id="h" lexeme="NODD" amount="9"/>']))
    result = run(faulty, plan(name="good.xml"), command=check)
    assert (result.exit_code, [line[:11] for line in result.stdout.splitlines()]) == (
        1,
        ["plan.xml:1:", *["plan.xml:2:"] * 2],
    )
    assert [run(name, command=check).exit_code for name in ("good.xml", "missing.xml")] == [0, 2]


@pytest.mark.model
@pytest.mark.parametrize(
    ("command", "arguments", "unwanted"),
    [
        ("check", [], {"jax", "piper", "onnxruntime", "scipy", "torch"}),
        ("realize", ["--help"], {"jax", "numba", "scipy"}),
        ("realize", ["-o", "a.npz", "-o", "a.wav"], {"torch", "transformers", "spacy", "planner"}),
    ],
)
def test_commands_load_only_what_they_need(plan, examples, command, arguments, unwanted):
    script = f"import atexit, sys; atexit.register(lambda: print(*sys.modules)); from realizer.commands.{command} import main; main()"  # noqa: E501
    result = subprocess.run([sys.executable, "-c", script, examples[0], *arguments], capture_output=True, text=True)
    assert result.returncode == 0
    assert not unwanted & set(result.stdout.split())
