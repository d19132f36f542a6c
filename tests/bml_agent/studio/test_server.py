import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from bml_agent.studio.server import serve
from schemas import InputError


@pytest.fixture
def address(studio):
    with serve(studio.session) as text:
        yield urlsplit(text)


def status(address, method, path, headers=(), body=None):
    connection = HTTPConnection(address.netloc, timeout=30)
    connection.request(method, path, body, dict(headers))
    with connection.getresponse() as response:
        return response.status


def test_only_the_page_and_the_current_take_are_served(address, studio):
    assert address.hostname == "127.0.0.1"
    for name in ("", "three.js", studio.state["take"]["motion"], studio.state["take"]["sound"]):
        assert status(address, "GET", address.path + name) == 200
    assert status(address, "GET", address.path + "../server.py") == 404
    assert status(address, "GET", "/state") == 403


def test_another_sites_requests_are_refused(address, studio):
    before, edit = studio.text, json.dumps({"revision": studio.state["revision"], "id": "b1:g1", "factor": 2})
    renamed = f"other.example:{address.port}"
    for headers in (
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Host": renamed, "Origin": f"http://{renamed}"},
    ):
        assert status(address, "GET", address.path + "state", headers) == 403
        assert status(address, "POST", address.path + "size", headers, edit) == 403
    assert status(address, "POST", address.path + "size", {}, edit) == 403
    assert studio.text == before
    assert status(address, "POST", address.path + "size", {"Origin": f"http://{address.netloc}"}, edit) == 200
    assert studio.text != before


@pytest.mark.parametrize(
    "body", ["", "[1]", "{", '{"revision": "%s"}', '{"revision": "%s", "id": "b1:g1", "factor": "x"}']
)
def test_a_malformed_edit_is_answered_as_such(address, studio, body):
    body = body.replace("%s", studio.state["revision"])
    assert status(address, "POST", address.path + "size", {"Origin": f"http://{address.netloc}"}, body) == 400


def test_a_port_in_use_is_named(address, studio):
    with pytest.raises(InputError, match=f"port {address.port} cannot be used"), serve(studio.session, address.port):
        pass
