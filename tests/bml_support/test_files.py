import errno
import ntpath
import os
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

from bml_support import files
from bml_support.files import check_outputs, replacing
from schemas import InputError


def test_a_full_disk_leaves_the_old_file_and_names_it(tmp_path):
    (path := tmp_path / "plan.npz").write_text("old")
    with pytest.raises(OSError, match=r"No space left on device: .*plan\.npz"), replacing(path) as temporary:
        temporary.write_text("half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("plan.npz", "old")]


def test_two_writers_at_once_each_write_a_whole_file(tmp_path):
    with replacing(tmp_path / "a.txt") as first, replacing(tmp_path / "a.txt") as second:
        first.write_text("first")
        second.write_text("second")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["first"]


def test_an_input_is_protected_under_any_name_and_so_is_a_pipe(tmp_path):
    (source := tmp_path / "a.wav").touch()
    (tmp_path / "link.wav").symlink_to(source)
    os.mkfifo(tmp_path / "pipe.wav")
    for name, message in (("link.wav", "an input"), ("pipe.wav", "a pipe"), (".", "a folder")):
        with pytest.raises(InputError, match=message):
            check_outputs([tmp_path / name], [source])


def test_a_replaced_file_keeps_its_mode_and_a_read_only_one_is_refused(tmp_path):
    (path := tmp_path / "plan.xml").touch(0o600)
    with replacing(path) as temporary:
        temporary.write_text("private")
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o444)
    with pytest.raises(InputError, match="read-only"), replacing(path) as temporary:
        temporary.write_text("new")
    assert path.read_text() == "private"


def test_a_file_on_another_windows_drive_is_named_in_full(monkeypatch):
    class WindowsPath(PureWindowsPath):
        def resolve(self):
            return self

    monkeypatch.setattr(files, "os", SimpleNamespace(path=ntpath))
    monkeypatch.setattr(files, "Path", WindowsPath)
    assert files.path_from(WindowsPath("C:/plans"), WindowsPath("C:/photos/a.jpg")) == "../photos/a.jpg"
    assert files.path_from(WindowsPath("C:/plans"), WindowsPath("D:/photos/a.jpg")) == "D:/photos/a.jpg"
