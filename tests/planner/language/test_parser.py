import errno
from pathlib import Path

import pytest

from planner.language import parser
from schemas import InputError


def test_a_damaged_archive_is_fetched_again(tmp_path, monkeypatch):
    good = parser._archive()
    monkeypatch.setenv("IMAGGEN_BML_CACHE", str(tmp_path))
    monkeypatch.setattr(parser, "_download", good.read_bytes)
    parser._archive().write_bytes(b"damaged")
    assert parser._archive().read_bytes() == good.read_bytes()


def test_a_download_with_the_wrong_checksum_is_refused_and_not_kept(tmp_path, monkeypatch):
    async def download(client, url):
        return b"something else"

    monkeypatch.setenv("IMAGGEN_BML_CACHE", str(tmp_path))
    monkeypatch.setattr("rattler.package_streaming.download_bytes", download)
    with pytest.raises(InputError, match="wrong checksum"):
        parser._archive()
    assert not list((tmp_path / "spacy").iterdir())


def test_a_full_disk_is_not_blamed_on_the_network(tmp_path, monkeypatch):
    def full(path, data):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(parser, "_download", parser._archive().read_bytes)
    monkeypatch.setenv("IMAGGEN_BML_CACHE", str(tmp_path))
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(OSError, match="No space left") as raised:
        parser._archive()
    assert raised.value.filename == str(tmp_path / "spacy" / parser.ARCHIVE)


def test_a_folder_that_cannot_take_the_model_is_named(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(InputError, match="could not be unpacked"):
        parser._unpack(parser._archive(), tmp_path / "taken")
