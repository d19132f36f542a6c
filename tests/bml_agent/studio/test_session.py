import pytest

from schemas import InputError

LARGER = {"id": "b1:g1", "factor": 1.1}


def test_warnings_and_gestures_come_with_their_lines(studio):
    assert [problem["line"] for problem in studio.state["problems"]] == [8]
    assert studio.event("b1:g1")["lines"] == [10, 20]


def test_a_broken_save_shows_its_error_keeps_the_motion_and_allows_no_edit(studio):
    good, take = studio.text, studio.state["take"]
    state = studio.save(good.replace("</hand>", "</hnad>")).state
    assert (state["broken"], state["problems"][0]["line"], state["take"]) == (True, 17, take)
    with pytest.raises(InputError, match="mend the file"):
        studio.edit("size", **LARGER)
    assert not studio.save(good).state["broken"]


def test_a_deleted_file_is_named_as_such(studio):
    studio.path.unlink()
    studio.session.refresh()
    assert "gone" in studio.state["problems"][0]["message"]


@pytest.mark.parametrize("noticed", [False, True])
@pytest.mark.parametrize(("action", "arguments"), [("size", LARGER), ("undo", {})])
def test_nothing_is_written_over_a_newer_save(studio, noticed, action, arguments):
    studio.edit("size", **LARGER)
    revision, newer = studio.state["revision"], studio.text + "<!-- newer -->"
    studio.path.write_text(newer, encoding="utf-8")
    if noticed:
        studio.session.refresh()
    with pytest.raises(InputError, match=r"has changed|just saved"):
        studio.session.edit(revision, action, arguments)
    assert studio.text == newer
    assert list(studio.path.parent.iterdir()) == [studio.path]


def test_redo_brings_an_edit_back_until_the_file_is_saved_elsewhere(studio):
    studio.edit("size", **LARGER)
    larger = studio.text
    studio.edit("undo")
    studio.edit("redo")
    studio.session.refresh()
    assert studio.text == larger and studio.state["undo"]
    assert not studio.save(larger + "\n").state["undo"]


def test_an_edit_keeps_the_files_permissions_and_its_link(studio):
    real = studio.path.rename(studio.path.with_name("real.xml"))
    real.chmod(0o640)
    studio.path.symlink_to(real)
    studio.edit("size", **LARGER)
    assert studio.path.is_symlink() and "-32," in real.read_text(encoding="utf-8")
    assert real.stat().st_mode & 0o777 == 0o640
