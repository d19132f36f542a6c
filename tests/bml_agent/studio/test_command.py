import json
import signal
import subprocess
import sys
from contextlib import suppress
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

HEED_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"  # Background jobs ignore it.
COMMAND = [sys.executable, "-c", f"{HEED_CTRL_C}; from bml_agent.launch import studio; studio()"]


def test_a_new_plan_is_served_until_ctrl_c_and_leaves_no_file(tmp_path):
    arguments = [tmp_path / "new.xml", "--no-browser", "--gestures", "beats", "--energy", "1"]
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, text=True) as command:
        try:
            with urlopen(command.stdout.readline().strip()) as page:
                assert b"BML Studio" in page.read()
        finally:
            command.send_signal(signal.SIGINT)
    assert (command.returncode, list(tmp_path.iterdir())) == (130, [])


def test_ctrl_c_in_the_middle_of_a_save_leaves_the_plan_under_its_name(tmp_path, bml):
    (path := tmp_path / "plan.xml").write_text(bml.block('<head id="h" lexeme="NOD"/>'))
    interrupt_while_renamed = """
import os, time
link = os.link
os.link = lambda *names: (os.kill(os.getpid(), 2), time.sleep(0.2), link(*names))
"""
    arguments = [*COMMAND[:2], interrupt_while_renamed + COMMAND[2], path, "--no-browser"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as command:
        address, edit = command.stdout.readline().strip(), json.dumps({"revision": 0, "id": "b:h"}).encode()
        with suppress(ConnectionError):
            urlopen(Request(f"{address}edit/delete", edit, {"Origin": f"http://{urlsplit(address).netloc}"}))
    assert (command.returncode, list(tmp_path.iterdir()), "NOD" in path.read_text()) == (130, [path], False)


def test_a_missing_folder_is_one_line(tmp_path):
    result = subprocess.run([*COMMAND, tmp_path / "none" / "plan.xml"], capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "no such folder" in result.stderr
