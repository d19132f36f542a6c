"""Ctrl-C, met by a real process."""

import signal
import subprocess
import sys

import pytest

SCRIPT = """
import click, gc, pathlib, time
from bml_support.command import Command
from bml_support.files import replacing

def wait(*_):
    print("waiting", flush=True)
    time.sleep(60)

def within_an_import():
    try:
        wait()
    except BaseException as error:
        raise ImportError("initialization failed") from error

def within_a_callback():
    gc.callbacks.append(wait)
    gc.collect()

@click.command(cls=Command)
def main():
    with replacing(pathlib.Path("out.txt")) as partial:
        partial.write_text("half")
        {}()

main()
"""


@pytest.mark.parametrize("place", ["within_an_import", "within_a_callback"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_command_in_silence_and_leaves_no_partial_file(tmp_path, place, number):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", SCRIPT.format(place)], cwd=tmp_path, **pipes) as process:
        process.stdout.readline()
        process.send_signal(number)
        assert (process.communicate()[1], process.returncode) == (b"", 128 + number)
    assert not list(tmp_path.iterdir())
