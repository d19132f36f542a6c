"""A damaged cache, a full disk and a kill, each met by a real process."""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path

import pytest

COMMAND = Path(sys.executable).with_name("bml-realize")


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("own-cache")


@pytest.fixture
def start(bml, cache, tmp_path, tmp_path_factory):
    plan = tmp_path_factory.mktemp("plan") / "plan.xml"
    plan.write_text(bml.block('<gesture id="g" lexeme="STOP"/><faceLexeme id="f" lexeme="SMILE"/>'))

    def start(*arguments, cache=cache):
        environment = os.environ | {"IMAGGEN_BML_CACHE": str(cache)}
        command = [COMMAND, plan, "--size", "160x90", *arguments]
        return subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True)

    return start


def test_a_damaged_cache_changes_nothing_and_two_runs_can_mend_it_at_once(start, cache, tmp_path):
    assert start("-o", "a.gif").communicate()[1] == ""
    entries = [path for path in cache.rglob("*") if path.is_file()]
    assert {path.relative_to(cache).parts[0] for path in entries} == {"numba", "results"}
    entries = [path for path in entries if "results" in path.parts or ".add_morph-" in path.name]  # Quick to mend.
    assert any("numba" in path.parts for path in entries)
    for path in entries:
        path.write_bytes(path.read_bytes()[:40] + b"damage")
    runs = [start("-o", name) for name in ("b.gif", "c.gif")]
    assert [run.communicate()[1] for run in runs] == ["", ""]
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 1
    assert not [path for path in entries if path.exists() and path.read_bytes().endswith(b"damage")]


def test_a_cache_that_cannot_be_made_is_done_without(start, examples, tmp_path):
    assert start("-o", "a.npz", cache=examples[0] / "not-a-folder").communicate()[1] == ""
    assert (tmp_path / "a.npz").exists()


@pytest.mark.parametrize("name", ["a.gif", "a.mp4", "a.npz"])
def test_no_room_for_a_file_gives_one_line_and_leaves_nothing(start, tmp_path, name):
    run = start("-o", name)
    resource.prlimit(run.pid, resource.RLIMIT_FSIZE, (5000, 5000))
    assert (run.communicate()[1], run.returncode) == (f"{name}: File too large\n", 2)
    assert not list(tmp_path.iterdir())


def test_a_kill_leaves_nothing(start, tmp_path):
    with start("-o", "out/a.npz", "-o", "out/a.mp4", "--fps", "240") as run:
        while run.poll() is None and not (tmp_path / "out").exists():
            time.sleep(0.05)
        time.sleep(0.5)
        run.kill()
    assert not list((tmp_path / "out").iterdir())
