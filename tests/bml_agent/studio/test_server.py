import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from bml_agent.studio.server import MAX_UPLOAD_BYTES, serve
from bml_agent.web.site import Site

pytestmark = pytest.mark.model


@pytest.fixture
def address(studio):
    assert studio.state["take"]
    with serve(studio.session, Site()) as text:
        yield urlsplit(text)


def status(address, method, path, headers=None, body=None):
    connection = HTTPConnection(address.netloc, timeout=30)
    connection.request(method, address.path + path, body, {"Origin": f"http://{address.netloc}"} | (headers or {}))
    with connection.getresponse() as response:
        return response.status


def test_the_page_and_the_take_are_served_and_no_picture_outside_the_plans_folder(address, house, tmp_path_factory):
    assert address.hostname == "127.0.0.1"
    for name in ("", "web/three.js", "motion/0", "sound.wav", "gallery/WAVE", "picture?name=photos/house.png"):
        assert status(address, "GET", name) == 200
    outside = house.rename(tmp_path_factory.mktemp("private") / "house.png")
    assert status(address, "GET", f"picture?name={outside}") == 409
    assert status(address, "GET", "../server.py") == 404


def test_another_sites_edit_is_refused(address, studio):
    before, edit = studio.text, json.dumps({"revision": studio.state["revision"], "id": "b1:g1", "factor": 2})
    assert status(address, "POST", "edit/size", {"Origin": "http://other.example"}, edit) == 403
    assert studio.text == before
    assert status(address, "POST", "edit/size", body=edit) == 200
    assert studio.text != before


def test_a_malformed_or_oversized_request_is_answered_as_such(address):
    for body in ("", "[1]", "{", '{"revision": 0}', '{"revision": 0, "id": "b1:g1", "factor": "x"}'):
        assert status(address, "POST", "edit/size", body=body) == 400
    assert status(address, "POST", "upload/picture?name=a.png", {"Content-Length": str(MAX_UPLOAD_BYTES + 1)}) == 413
