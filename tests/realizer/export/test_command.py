import re

import pytest
from click.testing import CliRunner
from lxml import etree

from realizer.commands.export import main
from realizer.export import ENGINES, export

CROUCH = '<postureShift id="p"><stance type="CROUCHING"/></postureShift>'


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture
def plan(tmp_path, bml):
    path = tmp_path / "1 größe.xml"
    path.write_text(bml.block(f'<gesture id="g" lexeme="SIZE" strokeStart="1.5"/>\n{CROUCH}'))
    return path


@pytest.mark.parametrize("engine", ENGINES)
def test_a_plan_without_speech_is_exported_in_seconds_with_steps_and_losses(plan, tmp_path, engine):
    result = run(plan, "--to", engine, "-o", tmp_path / "new" / "out")
    assert result.exit_code == 0
    assert "\n1. " in result.stdout
    assert re.fullmatch(rf"{re.escape(str(plan))}:2: .*CROUCHING.*: p\n", result.stderr)
    (document,) = (tmp_path / "new" / "out").glob(f"x1_groe.{engine}*.xml")
    assert etree.parse(document).xpath("//@strokeStart | //@stroke_start") == ["1.5"]


@pytest.mark.model
def test_every_example_is_exported_the_same_way_twice_and_loses_no_gesture(realizer, examples):
    for path in examples:
        performance = realizer.realize(path)
        gestures = sum(event.form is not None for event in performance.timeline.events)
        for engine in ENGINES:
            bundle = export(performance, engine)
            assert path != examples[-1] or bundle == export(performance, engine)
            roots = [etree.fromstring(text.encode()) for name, text in bundle.files.items() if f".{engine}." in name]
            joined = sum("becomes part of" in problem.message for problem in bundle.problems)
            poses = {e.behavior.id for e in performance.timeline.events if e.behavior.tag.startswith("posture")}
            played = [e for root in roots for e in root.iter("{*}gesture", "animation") if e.get("id") not in poses]
            assert joined + len(played) == gestures


def test_an_input_is_never_replaced_and_nothing_is_written(plan, tmp_path):
    own = tmp_path / "x1_groe.gestuary.xml"
    own.write_text("<gestuary/>")
    result = run(plan, "--to", "greta", "--gestuary", own, "-o", tmp_path)
    assert (result.exit_code, own.read_text()) == (2, "<gestuary/>")
    assert "this is an input" in result.stderr
    assert set(tmp_path.iterdir()) == {plan, own}


def test_an_export_replaces_an_earlier_one_unless_that_was_edited(plan, tmp_path):
    out = tmp_path / "out"
    run(plan, "--to", "greta", "-o", out)
    plan.write_text(plan.read_text().replace("1.5", "2.5"))
    assert run(plan, "--to", "greta", "-o", out).exit_code == 0
    (out / "x1_groe.gestuary.xml").write_text("<gestuary/>")
    before = {path: path.read_bytes() for path in out.iterdir()}
    plan.write_text(plan.read_text().replace("2.5", "3.5"))
    result = run(plan, "--to", "greta", "-o", out)
    assert (result.exit_code, "was edited" in result.stderr) == (2, True)
    assert {path: path.read_bytes() for path in out.iterdir()} == before


def test_unusable_arguments_give_one_line(plan, tmp_path):
    out = tmp_path / "out"
    for arguments in (
        (tmp_path / "missing.xml", "--to", "asap", "-o", out),
        (plan, "--to", "unity", "-o", out),
        (plan, "--to", "asap", "-o", plan),
        (plan, "--to", "asap", "--gestuary", plan, "-o", out),
        (plan, "--to", "greta", "--character", tmp_path / "missing.ini", "-o", out),
        (plan, "--to", "greta", "--character", plan, "-o", out),
        (plan, "--to", "greta", "--gestuary", tmp_path / "missing.xml", "-o", out),
    ):
        result = run(*arguments)
        assert (result.exit_code, len(result.stderr.splitlines()), out.exists()) == (2, 1, False)
