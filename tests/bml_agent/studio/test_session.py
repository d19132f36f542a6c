import shutil
import threading
from contextlib import suppress

import pytest

from bml_agent.studio.plan_file import PlanFile
from realizer.speech.piper_model import DEFAULT_VOICE, find_voice
from schemas import InputError
from schemas.names import FORM_NAMESPACE

pytestmark = pytest.mark.model

LARGER = {"id": "b1:g1", "factor": 1.1}


def test_warnings_and_gestures_come_with_their_lines(studio):
    assert [problem["line"] for problem in studio.state["problems"]] == [8]
    assert studio.event("b1:g1")["lines"] == [10, 20]


def test_a_broken_save_shows_its_error_keeps_the_motion_and_allows_only_undo(studio):
    good, take = studio.text, studio.state["take"]
    state = studio.save(good.replace("</hand>", "</hnad>")).state
    assert (state["broken"], state["problems"][0]["line"], state["take"]) == (True, 17, take)
    with pytest.raises(InputError, match="mend it"):
        studio.edit("size", **LARGER)
    studio.edit("undo")
    assert studio.text == good and not studio.state["broken"]


def test_a_missing_end_tag_is_reported_on_a_line_that_exists(studio):
    state = studio.save(studio.text.replace("</bml>\n", "")).state
    assert state["problems"][0]["line"] == len(studio.text.splitlines())


def test_a_deleted_file_is_named_as_such_and_undo_brings_it_back(studio):
    before = studio.text
    studio.path.unlink()
    studio.session.follow()
    assert "gone" in studio.state["problems"][0]["message"]
    studio.edit("undo")
    assert studio.text == before


def test_a_save_is_announced_before_it_is_realized(studio):
    assert not studio.state["updating"]
    studio.save(studio.text + "\n")
    assert '"updating": true' in studio.session.next_state("", 0)


@pytest.mark.parametrize("noticed", [False, True])
@pytest.mark.parametrize(("action", "arguments"), [("size", LARGER), ("undo", {})])
def test_nothing_is_written_over_a_newer_save(studio, noticed, action, arguments):
    studio.edit("size", **LARGER)
    revision, newer = studio.state["revision"], studio.text + "<!-- newer -->"
    studio.path.write_text(newer, encoding="utf-8")
    if noticed:
        studio.session.follow()
    with pytest.raises(InputError, match="has changed"):
        studio.session.edit(revision, action, arguments)
    assert studio.text == newer
    assert list(studio.path.parent.iterdir()) == [studio.path]


@pytest.mark.parametrize("by_renaming", [False, True])
def test_a_save_that_races_an_edit_is_never_lost(tmp_path, by_renaming):
    path = tmp_path / "plan.xml"

    def save(start):
        start.wait()
        if by_renaming:
            path.with_suffix(".tmp").write_bytes(b"editor")
            path.with_suffix(".tmp").replace(path)
        else:
            path.write_bytes(b"editor")

    for _ in range(200):
        path.write_bytes(b"old")
        file, start = PlanFile(path), threading.Barrier(2)
        (editor := threading.Thread(target=save, args=(start,))).start()
        start.wait()
        with suppress(InputError):
            file.write(b"page")
        editor.join()
        assert path.read_bytes() == b"editor" and list(tmp_path.iterdir()) == [path]


def test_an_editors_older_buffer_gives_a_notice_and_a_way_back(studio):
    old = studio.text
    studio.edit("size", **LARGER)
    larger = studio.text
    assert "notice" not in studio.save(larger + "\n").state
    studio.edit("size", **LARGER)
    largest = studio.text
    assert "Undo brings them back" in studio.save(old).state["notice"]["text"]
    studio.edit("undo")
    assert studio.text == largest


def test_undo_reaches_every_version_even_those_that_were_undone(studio):
    versions = {studio.text}
    for step in ("size", "outside", "undo", "undo", "redo", "size", "undo", "outside"):
        if step == "outside":
            studio.save(f"{studio.text}<!-- {len(versions)} -->")
        else:
            studio.edit(step, **LARGER if step == "size" else {})
        versions.add(studio.text)
    reached = {studio.text}
    while studio.state["undo"]:
        studio.edit("undo")
        reached.add(studio.text)
    assert reached == versions and len(versions) == 5


def test_an_edit_keeps_the_files_permissions_and_its_link(studio):
    real = studio.path.rename(studio.path.with_name("real.xml"))
    real.chmod(0o640)
    studio.path.symlink_to(real)
    studio.edit("size", **LARGER)
    assert studio.path.is_symlink() and "-32," in real.read_text(encoding="utf-8")
    assert real.stat().st_mode & 0o777 == 0o640


def test_a_file_that_was_missing_is_found_when_the_page_is_loaded_again(studio):
    model, settings = find_voice(DEFAULT_VOICE)
    speech = f'<speech id="s1" xmlns:f="{FORM_NAMESPACE}" f:voice="my.onnx">'
    assert studio.save(studio.text.replace('<speech id="s1">', speech)).state["broken"]
    shutil.copy(model, studio.path.with_name("my.onnx"))
    shutil.copy(settings, studio.path.with_name("my.onnx.json"))
    studio.session.retry(only_if_broken=True)
    assert not studio.state["broken"]
