import shutil

import pytest

from planner.language import parser
from schemas import InputError


def test_a_damaged_archive_is_fetched_again(tmp_path, monkeypatch):
    good = parser._archive()
    monkeypatch.setenv("IMAGGEN_BML_CACHE", str(tmp_path))
    monkeypatch.setattr(parser, "_download", lambda path: shutil.copy(good, path))
    parser._archive().write_bytes(b"damaged")
    assert parser._archive().read_bytes() == good.read_bytes()


def test_a_download_with_the_wrong_checksum_is_refused_and_not_kept(tmp_path, monkeypatch):
    async def download(client, url, path):
        path.write_bytes(b"something else")

    monkeypatch.setenv("IMAGGEN_BML_CACHE", str(tmp_path))
    monkeypatch.setattr("rattler.package_streaming.download_to_path", download)
    with pytest.raises(InputError, match="en_core_web_sm is not on this computer"):
        parser._archive()
    assert not list((tmp_path / "spacy").iterdir())
