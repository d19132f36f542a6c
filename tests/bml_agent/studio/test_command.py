import signal
import subprocess
import sys
from urllib.request import urlopen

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
    assert (command.returncode, list(tmp_path.iterdir())) == (0, [])


def test_a_missing_folder_is_one_line(tmp_path):
    result = subprocess.run([*COMMAND, tmp_path / "none" / "plan.xml"], capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "no such folder" in result.stderr
