"""The page, its state and its edits over HTTP, for this computer's browser alone."""

import json
import secrets
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from bml_agent.studio.session import Session
from bml_support.errors import InputError, require

LOOPBACK = "127.0.0.1"
_MAX_REQUEST_BYTES = 10_000
_HEARTBEAT_SECONDS = 1.0
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".glb": "model/gltf-binary",
    ".wav": "audio/wav",
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; media-src blob:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def page_files() -> dict[str, Path]:
    """Our own files, and the three.js that NiceGUI ships. Nothing else of NiceGUI is used, so it is not imported."""
    package = find_spec("nicegui") or require("nicegui", "studio").__spec__
    assert package and package.origin
    files = {path.name: path for path in Path(__file__).with_name("page").iterdir()}
    return files | {"three.js": Path(package.origin).with_name("elements") / "scene" / "dist" / "index.js"}


@contextmanager
def serve(session: Session, port: int = 0) -> Iterator[str]:
    """Watch the plan and serve its page in the background. Yields the page's address; port 0 is any free one."""
    files = page_files()
    try:
        server = _Server(session, files, port)
    except OSError as error:
        raise InputError(f"port {port} cannot be used ({error.strerror}); leave --port out for a free one") from error
    threading.Thread(target=session.watch, args=(server.stop,), daemon=True).start()
    threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
    with server:
        try:
            yield f"http://{LOOPBACK}:{server.server_port}{server.root}"
        finally:
            server.stop.set()
            server.shutdown()


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, session: Session, files: dict[str, Path], port: int) -> None:
        super().__init__((LOOPBACK, port), _Handler)
        self.session, self.files, self.stop = session, files, threading.Event()
        self.root = f"/{secrets.token_urlsafe(12)}/"
        """Unguessable, which also keeps out other users of this computer."""

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # A closed tab is no fault.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        if (name := self._admit()) is None:
            return
        take = self.server.session.take
        if name == "state":
            self._stream_states()
        elif name in self.server.files:
            self._reply(HTTPStatus.OK, self.server.files[name].read_bytes(), _TYPES[Path(name).suffix])
        elif take and name in take.files:
            self._reply(HTTPStatus.OK, take.files[name], _TYPES[Path(name).suffix])
        else:
            self._reply(HTTPStatus.NOT_FOUND, b"there is no such file")

    def do_POST(self) -> None:
        if (action := self._admit()) is None:
            return
        try:
            if not 0 < (length := int(self.headers["Content-Length"])) <= _MAX_REQUEST_BYTES:
                raise ValueError("its length is out of bounds")
            arguments = dict(json.loads(self.rfile.read(length)))
            revision = self.server.session.edit(arguments.pop("revision"), action, arguments)
        except (InputError, OSError) as error:
            self._reply(HTTPStatus.CONFLICT, str(error).encode(errors="replace"))
        except (LookupError, TypeError, ValueError) as error:
            self._reply(HTTPStatus.BAD_REQUEST, f"this is not an edit: {error!r}".encode())
        else:
            self._reply(HTTPStatus.OK, revision.encode())

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not worth a line each."""

    def _admit(self) -> str | None:
        """The name that was asked for; or `None`, once a request that another site may have made is refused."""
        host, origin = self.headers.get("Host", ""), self.headers.get("Origin")
        ours = origin == f"http://{host}" or (origin is None and self.command == "GET")
        root, name = self.path[: len(self.server.root)], self.path[len(self.server.root) :]
        known = secrets.compare_digest(root.encode(), self.server.root.encode())
        if host.partition(":")[0] in (LOOPBACK, "localhost") and ours and known:
            return name.partition("?")[0] or "index.html"
        self._reply(HTTPStatus.FORBIDDEN, b"open the address that bml-studio printed")
        return None

    def _stream_states(self) -> None:
        self._begin(HTTPStatus.OK, {"Content-Type": "text/event-stream"})
        sent = b""
        while not self.server.stop.is_set():
            state = self.server.session.next_state(sent, _HEARTBEAT_SECONDS)
            self.wfile.write(b":\n\n" if state == sent else b"data: " + state + b"\n\n")
            sent = state

    def _reply(self, status: HTTPStatus, body: bytes, kind: str = "text/plain; charset=utf-8") -> None:
        self._begin(status, {"Content-Type": kind, "Content-Length": str(len(body))})
        self.wfile.write(body)

    def _begin(self, status: HTTPStatus, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in (_HEADERS | headers).items():
            self.send_header(name, value)
        self.end_headers()
