import json
import subprocess
import sys

import pytest
from websockets.sync.client import connect

from bml_agent.server.command import main
from planner.cli import main as plan

PLANNER_EXTRA = ["cv2", "jsonschema", "openai", "rattler", "safetensors", "spacy", "tokenizers", "timm"]


@pytest.mark.model
def test_without_the_planner_extra_it_prints_its_address_first_and_plays_bml(bml, picture):
    start = f"import sys; sys.modules.update(dict.fromkeys({PLANNER_EXTRA})); import bml_agent.launch as l; l.serve()"
    with subprocess.Popen([sys.executable, "-c", start, "--fps", "25"], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            with connect(f"ws{address.removeprefix('http')}talk", proxy=None) as socket:
                socket.send(json.dumps({"type": "play", "bml": bml.block('<gesture id="g" lexeme="WAVE"/>')}))
                assert json.loads(socket.recv(120))["fps"] == 25
                socket.send(json.dumps({"type": "show", "picture": picture, "echo": True}))
                assert [json.loads(socket.recv(120))["type"] for _ in range(3)] == ["done", "picture", "done"]
        finally:
            server.terminate()


def test_it_has_the_planners_options_and_none_that_lets_a_client_read_files():
    names = {option.name for option in main.params}
    assert {"gestures", "viewpoint", "screen", "llm"} <= names & {option.name for option in plan.params}
    assert {"voice", "avatar"} <= names and "allow" not in names
