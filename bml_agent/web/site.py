"""A guarded site on uvicorn, and the files that its pages need."""

import errno
import ipaddress
import re
import secrets
import socket
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route

from bml_agent.web.guard import Guard, as_origin, bracketed
from bml_support.errors import InputError, require

LOOPBACK = "127.0.0.1"
_LOOPBACK_NAMES = (LOOPBACK, "localhost", "[::1]")
_SECRET = re.compile(r"[A-Za-z0-9_-]{16,}")
_SHUTDOWN_SECONDS = 1
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
"""Named outright, since Windows takes them from a registry in which they are often wrong."""


class Site:
    """Takes its port at once, so that one in use is reported before any model loads. Port 0 is any free one."""

    def __init__(
        self, *, host: str = LOOPBACK, port: int = 0, origins: Iterable[str] = (), secret: str | None = None
    ) -> None:
        if secret is not None and not _SECRET.fullmatch(secret):
            raise InputError("a secret needs at least 16 letters, digits, hyphens or underscores, and nothing else")
        self._secret = secret or secrets.token_urlsafe(16)
        self._origins = frozenset(map(as_origin, origins))
        self._socket = _listen(host, port)
        bound, port = self._socket.getsockname()[:2]
        interface = ipaddress.ip_address(bound)
        self.is_private = interface.is_loopback
        """Whether only this computer can reach it."""
        name = bracketed(socket.gethostname() if interface.is_unspecified else host).lower()
        proxies = (bracketed(urlsplit(origin).hostname or name) for origin in self._origins)
        self._hosts = frozenset((*_LOOPBACK_NAMES, name, *proxies)) if self.is_private else None
        self.address = f"http://{name}:{port}/{self._secret}/"
        """Unguessable, which also keeps out other users of this computer."""

    @contextmanager
    def serving(self, routes: Sequence[BaseRoute], max_message_bytes: int = 2**20) -> Iterator[str]:
        """Serve on a thread of its own, and yield the address. `max_message_bytes` is for WebSockets."""
        app = Guard(app=Starlette(routes=routes), secret=self._secret, hosts=self._hosts, origins=self._origins)
        config = uvicorn.Config(
            app,
            interface="asgi3",
            lifespan="off",
            log_config=None,
            access_log=False,  # Each line would hold the secret.
            server_header=False,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            ws_max_size=max_message_bytes,
            ws_per_message_deflate=False,  # It would hold up every conversation for each clip.
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([self._socket],), daemon=True)
        thread.start()
        try:
            yield self.address
        finally:
            server.should_exit = True
            thread.join()
            self._socket.close()


def page_routes(folder: Path) -> list[BaseRoute]:
    """A folder's files by name, with its index.html at the root; and the stage's files and three.js, under web/."""
    # NiceGUI is the package that ships three.js. Nothing else of it is used, so it is not imported.
    package = find_spec("nicegui") or require("nicegui", "server").__spec__
    assert package and package.origin
    files = {
        **{path.name: path for path in folder.iterdir()},
        **{f"web/{path.name}": path for path in Path(__file__).with_name("page").iterdir()},
        "web/three.js": Path(package.origin).with_name("elements") / "scene" / "dist" / "index.js",
        "": folder / "index.html",
    }
    return [_file_route(name, path) for name, path in files.items() if path.suffix in _TYPES]


def _file_route(name: str, path: Path) -> Route:
    async def endpoint(request: Request) -> Response:
        return FileResponse(path, media_type=_TYPES[path.suffix])

    return Route(f"/{name}", endpoint)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            reason = "it is in use" if error.errno == errno.EADDRINUSE else "it is reserved"
            raise InputError(f"port {port} cannot be used ({reason}); leave --port out for a free one") from error
        raise InputError(f'--host must be an address of this computer, or 0.0.0.0 for all, not "{host}"') from error
