from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from bml_agent.web.guard import as_origin
from bml_agent.web.site import Site, page_routes
from schemas import InputError

FRIEND = "https://friend.example"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    async def greet(socket):
        await socket.accept()
        await socket.send_text("hello")

    folder = tmp_path_factory.mktemp("page")
    (folder / "index.html").write_text("<p>")
    edit = Route("/edit", lambda request: PlainTextResponse("saved"), methods=["POST"])
    with Site(origins=[FRIEND]).serving([*page_routes(folder), edit, WebSocketRoute("/talk", greet)]) as text:
        yield urlsplit(text)


def ask(address, path, method="GET", **headers):
    connection = HTTPConnection(address.netloc, timeout=30)
    connection.request(method, path, headers=headers)
    with connection.getresponse() as response:
        response.read()
    connection.close()
    return response


def test_only_the_pages_files_are_served_and_only_with_the_secret(address):
    assert address.hostname == "127.0.0.1"
    for name in ("", "web/three.js", "web/stage.js"):
        assert ask(address, address.path + name).status == 200
    assert ask(address, address.path + "web/../site.py").status == 404
    for path in ("/", "/web/three.js", address.path[:-2] + "/", address.path[:-1] + "x/", "/%ff/"):
        assert ask(address, path).status == 403
    assert ask(address, address.path[:-1]).headers["Location"] == address.geturl()


def test_other_sites_are_refused_unless_they_were_named(address):
    renamed = f"other.example:{address.port}"
    for headers in ({"Origin": "http://other.example"}, {"Origin": "null"}, {"Host": renamed}):
        refused = ask(address, address.path, **headers)
        assert (refused.status, refused.headers["Access-Control-Allow-Origin"]) == (403, None)
    assert ask(address, address.path + "edit", "POST").status == 403
    assert ask(address, address.path + "edit", "POST", Origin=f"http://{address.netloc}").status == 200
    assert ask(address, address.path, Origin=FRIEND).headers["Access-Control-Allow-Origin"] == FRIEND


def test_websockets_have_the_same_guards(address):
    talk = f"ws://{address.netloc}{address.path}talk"
    for origin in (None, FRIEND, f"http://{address.netloc}"):
        with connect(talk, origin=origin, proxy=None) as socket:
            assert socket.recv() == "hello"
    for target, origin in ((talk, "http://other.example"), (f"ws://{address.netloc}/talk", None)):
        with pytest.raises(InvalidStatus, match="403"), connect(target, origin=origin, proxy=None):
            pass


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("http://LocalHost:8000/page.html", "http://localhost:8000"),
        ("https://my.example:443/", "https://my.example"),
        ("http://[::1]:3000", "http://[::1]:3000"),
        ("file:///page.html", "null"),
    ],
)
def test_an_origin_may_be_typed_as_a_pages_address(typed, origin):
    assert as_origin(typed) == origin


def test_unusable_settings_are_named(address):
    with pytest.raises(InputError, match=f"port {address.port} cannot be used"):
        Site(port=address.port)
    with pytest.raises(InputError, match="at least 16"):
        Site(secret="short")
    with pytest.raises(InputError, match="as in http://localhost:8000"):
        Site(origins=["localhost:8000"])
