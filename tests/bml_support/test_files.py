import errno
import os

import pytest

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
