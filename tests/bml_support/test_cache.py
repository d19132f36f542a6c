import shutil

import numpy as np
import pytest

from bml_support.cache import cached


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("IMAGGEN_BML_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def is_computed(key, size=10):
    calls = []
    arrays = cached(key, lambda: calls.append(key) or {"values": np.arange(size, dtype=np.int8), "note": "é"})
    assert (len(arrays["values"]), arrays["note"].item()) == (size, "é")
    return bool(calls)


def test_a_result_is_computed_once_for_each_key_until_the_cache_is_deleted(folder):
    assert [is_computed(key) for key in (("a", 1), ("a", 2), ("a", 1))] == [True, True, False]
    shutil.rmtree(folder)
    assert [is_computed(("a", 1)) for _ in range(2)] == [True, False]


def test_past_its_limit_it_drops_what_was_used_least_recently(folder, monkeypatch):
    monkeypatch.setenv("IMAGGEN_BML_CACHE_MB", "2")
    is_computed("favourite", 100_000)
    for number in range(40):
        is_computed(number, 100_000)
        assert not is_computed("favourite", 100_000)
    assert sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) < 2_100_000
    assert is_computed(0, 100_000)


@pytest.mark.parametrize("pattern", ["*.db", "*.val"])
def test_a_damaged_cache_mends_itself(folder, pattern):
    is_computed("a", 100_000)
    (path,) = folder.rglob(pattern)
    path.write_bytes(path.read_bytes()[:40] + b"damage" * 1000)
    assert [is_computed("a", 100_000) for _ in range(2)] == [True, False]


def test_a_cache_that_cannot_be_made_is_done_without(folder):
    folder.touch()
    assert [is_computed("a") for _ in range(2)] == [True, True]
