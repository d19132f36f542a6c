"""The cache gives back what was computed, or computes it again."""

import numpy as np

from planner.scene.cache import cached


def test_damage_anywhere_in_an_entry_never_changes_the_result(tmp_path, monkeypatch):
    monkeypatch.setenv("IMAGGEN_BML_CACHE", str(tmp_path))
    calls = []

    def read(key="a"):
        found = cached((key,), lambda: calls.append(key) or {"boxes": np.arange(8), "scores": np.ones(2)})
        return {name: values.tolist() for name, values in found.items()}

    expected = read()
    assert (read(), calls) == (expected, ["a"])
    [entry] = tmp_path.rglob("*.npz")
    whole = entry.read_bytes()
    for place in range(0, len(whole), 3):
        for damaged in (whole[:place], whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :]):
            entry.write_bytes(damaged)
            assert read() == expected
    read("b")
    assert calls[-1] == "b"
