import json
import subprocess
import sys

import pytest
from websockets.sync.client import connect

from bml_agent.server.command import main
from planner.cli import main as plan


@pytest.mark.model
def test_without_the_planner_extra_it_prints_its_address_first_and_plays_bml(bml):
    start = "import sys; sys.modules['spacy'] = None; from bml_agent.launch import serve; serve()"
    with subprocess.Popen([sys.executable, "-c", start, "--fps", "25"], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            with connect(f"ws{address.removeprefix('http')}talk", proxy=None) as socket:
                socket.send(json.dumps({"type": "play", "bml": bml.block('<gesture id="g" lexeme="WAVE"/>')}))
                assert json.loads(socket.recv(120))["fps"] == 25
        finally:
            server.terminate()


def test_it_has_the_planners_options_and_none_that_lets_a_client_read_files():
    names = {option.name for option in main.params}
    assert {"gestures", "viewpoint", "screen", "llm"} <= names & {option.name for option in plan.params}
    assert {"voice", "avatar"} <= names and "allow" not in names
