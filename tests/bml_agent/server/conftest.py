import base64
import io
import json
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image
from websockets.sync.client import connect

from bml_agent.server.app import serve
from bml_agent.server.conversation import Agent
from bml_agent.web.site import Site
from planner import Planner
from realizer import Realizer

PATIENCE_SECONDS = 120


class Client:
    def __init__(self, socket):
        self.socket = socket

    def send(self, type, **fields):
        self.socket.send(json.dumps({"type": type, **fields}))
        return self

    def next(self):
        message = json.loads(self.socket.recv(PATIENCE_SECONDS))
        if "poses" in message:
            message["poses"] = floats(message["poses"]).reshape(-1, 55, 3)
            message["trans"] = floats(message["trans"]).reshape(-1, 3)
            message["face"] = {name: floats(weights) for name, weights in message["face"].items()}
        return message

    def answer(self):
        """The messages up to the next done or error."""
        messages = [self.next()]
        while messages[-1]["type"] not in ("done", "error"):
            messages.append(self.next())
        return messages

    def clips(self):
        *messages, last = self.answer()
        assert last["type"] == "done", last
        return [message for message in messages if message["type"] == "clip"]


def floats(text):
    return np.frombuffer(base64.b64decode(text), "<f4").astype(float)


@pytest.fixture(scope="session")
def live_realizer():
    return Realizer()


@pytest.fixture(scope="session")
def live_planner():
    """Warm, so that no wait for an answer includes loading or converting a model."""
    planner = Planner()
    planner.conversation().warm_up()
    return planner


@pytest.fixture
def start(live_realizer, live_planner):
    """Starts a server with `Agent`'s arguments, and gives a function that opens a conversation with it."""
    with ExitStack() as stack:

        def start_server(conversations=8, site=None, **settings):
            agent = Agent(**{"realizer": live_realizer, "planner": live_planner, **settings})
            address = stack.enter_context(serve(agent, site or Site(), conversations))

            def open_conversation():
                socket = connect(f"ws{address.removeprefix('http')}talk", max_size=None, proxy=None, close_timeout=0)
                return Client(stack.enter_context(socket))

            open_conversation.address = address
            return open_conversation

        yield start_server


@pytest.fixture
def client(start):
    return start()()


@pytest.fixture
def picture():
    """Base64 of a small PNG."""
    Image.new("RGB", (60, 40), "red").save(file := io.BytesIO(), "PNG")
    return base64.b64encode(file.getvalue()).decode()


@pytest.fixture
def analysis(monkeypatch):
    """Stands in for the vision models. A picture's analysis lasts while this event is cleared."""
    finished = threading.Event()
    finished.set()
    monkeypatch.setattr("planner.scene.detected.Detected.prepare", lambda source: finished.wait(PATIENCE_SECONDS))
    yield finished
    finished.set()


class ChatHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        self.server.asked.append(messages)
        refuses = self.server.is_blind and not isinstance(messages[-1]["content"], str)
        self.send_response(400 if refuses else 200)
        self.send_header("Content-Type", "application/json" if refuses else "text/event-stream")
        self.end_headers()
        if refuses:
            self.wfile.write(b'{"error": {"message": "image input is not supported"}}')
            return
        for start in range(0, len(self.server.reply), 4):
            chunk = {"choices": [{"delta": {"content": self.server.reply[start : start + 4]}}]}
            self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())
        self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *_):
        pass


@pytest.fixture
def chat_server():
    """An OpenAI-compatible server that streams its `reply`, and lists the messages that it was `asked`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), ChatHandler) as server:
        server.url, server.asked, server.is_blind = f"http://127.0.0.1:{server.server_port}#small", [], False
        server.reply = "**Jupiter** is huge. Its moons are tiny."
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
