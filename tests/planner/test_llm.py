"""The chat client against an HTTP server on this computer. `IMAGGEN_BML_TEST_LLM` adds a real one."""

import base64
import io
import json
import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image
from skimage import data

from bml_support.errors import InputError
from planner.llm import ChatModel
from planner.scene import Picture, SceneAnalyzer

SCHEMA = {"type": "object", "properties": {"present": {"type": "boolean"}}, "required": ["present"]}


def answer(text, finish="stop"):
    return 200, {"choices": [{"message": {"content": text}, "finish_reason": finish}]}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send(200, {"data": [{"id": name} for name in self.server.models]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        if reply := self.server.reply(body):
            self.send(*reply)

    def send(self, status, body, headers=()):
        self.send_response(status)
        for header in {
            "Content-Type": "text/html" if isinstance(body, bytes) else "application/json",
            **dict(headers),
        }.items():
            self.send_header(*header)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.url, running.models, running.requests = f"127.0.0.1:{running.server_port}", ["small"], []
        running.reply = lambda _: answer('{"present": true}')
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


@pytest.mark.parametrize("form", ["{}", "http://{}/", "http://{}/v1", "http://{}/v1/chat/completions"])
def test_a_request_carries_model_schema_picture_and_key(server, monkeypatch, form):
    monkeypatch.setenv("IMAGGEN_BML_LLM_KEY", "test-key")
    result = ChatModel(form.format(server.url)).ask("Is it?", SCHEMA, "Be brief.", Image.new("RGB", (30, 20)))
    assert result == {"present": True}
    [(path, headers, body)] = server.requests
    assert (path, headers["Authorization"], body["model"]) == ("/v1/chat/completions", "Bearer test-key", "small")
    assert body["response_format"]["json_schema"]["schema"] == SCHEMA
    picture, text = body["messages"][1]["content"]
    assert Image.open(io.BytesIO(base64.b64decode(picture["image_url"]["url"].split(",")[1]))).size == (30, 20)
    assert text["text"] == "Is it?"


def test_one_of_several_models_has_to_be_named(server):
    server.models = ["gemma3:4b", "llama3.3"]
    with pytest.raises(InputError, match="#gemma3:4b"):
        ChatModel(server.url).ask("Is it?", SCHEMA)
    ChatModel(f"{server.url}#gemma3:4b").ask("Is it?", SCHEMA)
    assert server.requests[0][2]["model"] == "gemma3:4b"


def test_a_fenced_answer_is_read(server):
    server.reply = lambda _: answer('```json\n{"present": false}\n```')
    assert ChatModel(server.url).ask("Is it?", SCHEMA) == {"present": False}


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (answer("Yes,\nit is."), "Yes, it is.*not JSON"),
        (answer('{"present": "maybe"}'), "not of type 'boolean'"),
        (answer('{"pres', "length"), "cut its answer short"),
        (answer(None), "holds no answer"),
        ((200, b"<html>"), "does not speak"),
        ((404, {"error": {"message": "no such model"}}), "404: no such model"),
        ((401, b""), "IMAGGEN_BML_LLM_KEY"),
        ((302, b""), "302"),
        (None, "cannot be reached"),
    ],
)
def test_a_bad_reply_is_explained(server, reply, cause):
    server.reply = lambda _: reply
    with pytest.raises(InputError, match=cause):
        ChatModel(server.url).ask("Is it?", SCHEMA)


def refusal(message, status=400, **more):
    return status, {"error": {"message": message, "type": "invalid_request_error", **more}}


def openai_reasoning_model(body):
    """Refuses one setting at a time, and counts hidden thought against the budget."""
    if "max_tokens" in body:
        return refusal("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", param="max_tokens")
    if body.get("temperature", 1) != 1:
        return refusal("Unsupported value: 'temperature' does not support 0 with this model.", param="temperature")
    if body.get("reasoning_effort") == "none":
        return refusal("Unsupported value: 'reasoning_effort' does not support 'none'.", param="reasoning_effort")
    return answer("", "length") if body["max_completion_tokens"] < 3000 else answer('{"present": true}')


def openai_plain_model(body):
    if "reasoning_effort" in body:
        return refusal("Unrecognized request argument supplied: reasoning_effort")
    return answer('{"present": true}')


def ollama_thinking_model(body):
    """Thinks at length unless it is told not to."""
    return answer('{"present": true}') if body.get("reasoning_effort") == "none" else answer("", "length")


def model_that_thinks_aloud(body):
    if body["max_tokens"] < 3000:
        return answer("<think>Let me", "length")
    return answer('<think>Is it {"present": false}? No.</think>\n\n{"present": true}')


def server_without_strict_schemas(body):
    strict = body["response_format"]["json_schema"]["strict"]
    return refusal("Invalid schema for response_format 'answer'") if strict else answer('{"present": true}')


@pytest.mark.parametrize(
    ("service", "settings"),
    [
        (openai_reasoning_model, {"reasoning_effort": "low", "temperature": None}),
        (openai_plain_model, {"reasoning_effort": None, "temperature": 0}),
        (ollama_thinking_model, {"reasoning_effort": "none", "temperature": 0}),
        (model_that_thinks_aloud, {"temperature": 0}),
        (server_without_strict_schemas, {"temperature": 0}),
    ],
)
def test_what_a_model_accepts_is_learned_once(server, service, settings):
    server.reply, model = service, ChatModel(server.url)
    assert model.ask("Is it?", SCHEMA) == {"present": True}
    server.requests.clear()
    assert model.ask("Is it?", SCHEMA) == {"present": True}
    [(_, _, body)] = server.requests
    assert {name: body.get(name) for name in settings} == settings
    assert body["response_format"]["json_schema"]["strict"] is (service is not server_without_strict_schemas)


def test_azures_address_keeps_its_query_and_names_the_deployment(server, monkeypatch):
    monkeypatch.setenv("IMAGGEN_BML_LLM_KEY", "test-key")
    route = "/openai/deployments/mine/chat/completions?api-version=2024-10-21"
    ChatModel(server.url + route).ask("Is it?", SCHEMA)
    [(path, headers, body)] = server.requests
    assert (path, headers["api-key"], body["model"]) == (route, "test-key", "mine")


def test_a_server_learns_nothing_of_the_users_openai_account_or_computer(server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "private")
    ChatModel(server.url).ask("Is it?", SCHEMA)
    headers = str(server.requests[0][1]).lower()
    assert not [word for word in ("private", "authorization", "linux", "stainless") if word in headers]


def test_a_busy_server_is_waited_out_as_it_asks(server, monkeypatch):
    waits, replies = [], [(*refusal("Rate limit", 429), {"Retry-After": "7"}), refusal("Loading model", 503)]
    monkeypatch.setattr("planner.llm.time.sleep", waits.append)
    server.reply = lambda _: replies.pop(0) if replies else answer('{"present": true}')
    assert (ChatModel(server.url).ask("Is it?", SCHEMA), waits) == ({"present": True}, [7, 1])


@pytest.mark.parametrize(
    "reply",
    [
        (*refusal("Rate limit", 429), {"Retry-After": "3600"}),
        refusal("You exceeded your quota", 429, code="insufficient_quota"),
        refusal("The runner has stopped", 500),
    ],
)
def test_a_hopeless_wait_is_not_begun_and_is_not_taken_for_blindness(server, reply):
    server.reply = lambda _: reply
    with pytest.raises(InputError, match=reply[1]["error"]["message"]) as raised:
        ChatModel(server.url).ask("Is it?", SCHEMA, image=Image.new("RGB", (8, 8)))
    assert (type(raised.value), len(server.requests)) == (InputError, 1)


def events(*chunks):
    lines = [f"data: {json.dumps(chunk)}\n\n" for chunk in chunks]
    return 200, "".join([*lines, "data: [DONE]\n\n"]).encode(), {"Content-Type": "text/event-stream"}


def piece(**delta):
    return {"choices": [{"index": 0, "delta": delta}]}


@pytest.mark.parametrize(
    "opening",
    [
        [{"choices": [], "prompt_filter_results": []}, piece(role="assistant", content="")],
        [piece(content="", reasoning="Hmm.")],
        [piece(content=text) for text in ("\n<th", "ink>Hmm.</thi", "nk>", "\n\n")],
    ],
)
def test_a_talk_is_streamed_without_the_thought(server, opening):
    server.reply = lambda _: events(*opening, piece(content="Hello"), piece(content=" <there>."), piece())
    assert list(ChatModel(server.url).stream([{"role": "user", "content": "Hi"}])) == ["Hello", " <there>."]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(events(piece(content="Hi"), {"error": {"message": "out of memory"}}), "out of memory"), (events(), "no answer")],
)
def test_a_stream_that_fails_is_explained(server, reply, cause):
    server.reply = lambda _: reply
    with pytest.raises(InputError, match=cause):
        list(ChatModel(server.url).stream([{"role": "user", "content": "Hi"}]))


def test_a_silent_server_times_out_and_a_closed_one_is_named():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        model = ChatModel(f"127.0.0.1:{silent.getsockname()[1]}#small", timeout=0.2)
        with pytest.raises(InputError, match="cannot be reached"):
            model.ask("Is it?", SCHEMA)
        silent.listen()
        with pytest.raises(InputError, match=r"did not answer in 0\.2 s"):
            model.ask("Is it?", SCHEMA)


@pytest.mark.parametrize("url", ["", "ftp://localhost", "http://localhost:port", "http://", "local host"])
def test_what_is_no_address_is_refused_at_once(url):
    with pytest.raises(InputError, match="not the address"):
        ChatModel(url)


@pytest.mark.model
def test_the_inventory_keeps_what_is_concrete_confirmed_and_found(server):
    def reply(body):
        question = body["messages"][0]["content"][1]["text"]
        if question.startswith("Is there"):
            return answer(json.dumps({"present": "spoon" not in question}))
        return answer(json.dumps({"objects": ["Cups", "a spoon", "happiness", "giraffe"]}))

    server.reply = reply
    assert SceneAnalyzer("compact", server.url).open(Picture.from_array(data.coffee())).inventory() == ["cup"]


@pytest.mark.model
def test_a_model_without_eyes_leaves_the_inventory_to_smolvlm(server):
    server.reply, notices = lambda _: (500, {"error": {"message": "image input is not supported"}}), []
    scene = SceneAnalyzer("compact", server.url, notify=notices.append).open(Picture.from_array(data.coffee()))
    assert "cup" in scene.inventory()
    assert len(notices) == 1
    assert "image input is not supported" in notices[0]


@pytest.mark.skipif("IMAGGEN_BML_TEST_LLM" not in os.environ, reason="needs a chat server with a vision model")
def test_a_real_server_sees_the_cat():
    scene = SceneAnalyzer("compact", os.environ["IMAGGEN_BML_TEST_LLM"], notify=pytest.fail)
    assert "cat" in scene.open(Picture.from_array(data.chelsea())).inventory()
