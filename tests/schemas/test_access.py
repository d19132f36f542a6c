"""A plan reads only what lies with it, what the user allows, and what its author already had."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from realizer import Realizer
from realizer.commands import check
from schemas import Block, InputError, Plan, Speech, file_sha256, format_plan, parse_plan, read_plan, write_plan


@pytest.fixture
def private(tmp_path, monkeypatch):
    for name in ("plans", "work", "private"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.wav").write_text(name)
    (tmp_path / "plans/link.wav").symlink_to(tmp_path / "private/a.wav")
    (tmp_path / "plans/door").symlink_to(tmp_path / "private")
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("HOME", str(tmp_path / "private"))
    return tmp_path / "private"


def saved(**fields):
    write_plan(Plan((Block("b", (Speech(id="s", text="Hello.", **fields),)),)), "../plans/plan.xml")
    return read_plan("../plans/plan.xml")


@pytest.mark.parametrize(("name", "folder"), [("a.wav", "plans"), ("../work/a.wav", "work")])
def test_its_own_folder_and_the_working_folder_are_open(private, name, folder):
    assert saved(audio=name).resolve(name).read_text() == folder


@pytest.mark.parametrize("name", ["../private/a.wav", "{}/a.wav", "link.wav", "door/a.wav", "~/a.wav"])
def test_any_other_file_needs_allowing_or_its_hash(private, name):
    name = name.format(private)
    with pytest.raises(InputError, match=f"--allow {private.resolve()}$"):
        saved(picture=name).resolve(name)
    with pytest.raises(InputError, match="has changed since the plan was made"):
        saved(picture=name, picture_sha256=file_sha256("a.wav")).resolve(name)
    assert saved(picture=name).allowing([private]).resolve(name).read_text() == "private"
    assert saved(audio=name, audio_sha256=file_sha256(private / "a.wav")).resolve(name).read_text() == "private"


def test_a_plan_that_a_program_built_is_trusted_and_its_text_is_not(private):
    name = str(private / "a.wav")
    plan = Plan((Block("b", (Speech(id="s", text="Hello.", audio=name),)),))
    assert plan.resolve(name) == Path(name)
    with pytest.raises(InputError, match="--allow"):
        parse_plan(format_plan(plan)).resolve(name)


@pytest.mark.parametrize("fields", [{"audio": "link.wav"}, {"voice": "door/v.ONNX"}, {"voice": "~/v.onnx#2"}])
def test_the_realizer_and_the_checker_name_the_folder_to_allow(private, fields):
    plan = saved(**fields)
    with pytest.raises(InputError, match=r"plan.xml:2: .*--allow"):
        Realizer().realize(plan)
    with pytest.raises(InputError) as allowed:  # It gets as far as finding that this is no sound, or no voice.
        Realizer(allow=[private]).realize(plan)
    assert "--allow" not in str(allowed.value)
    assert "--allow" in CliRunner().invoke(check.main, [str(plan.source)]).output
    assert CliRunner().invoke(check.main, [str(plan.source), "--allow", str(private)]).output == ""
