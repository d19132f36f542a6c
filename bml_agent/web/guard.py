"""Who may ask: only one who knows the address's secret, and of web pages only ours and those that were named."""

import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bml_support.errors import InputError

ANY_ORIGIN, FILE_ORIGIN = "*", "null"
_DEFAULT_PORTS = {"http": 80, "https": 443}
_HEADERS = {
    "Cache-Control": "no-store",
    # Browsers read a model's textures and a dropped picture through blob: addresses.
    "Content-Security-Policy": "default-src 'self' blob:; script-src 'self'; object-src 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def as_origin(text: str) -> str:
    """A page's address as a browser names it in `Origin`: scheme, host and port."""
    if text in (ANY_ORIGIN, FILE_ORIGIN):
        return text
    try:
        parts = urlsplit(text)
        port = "" if parts.port in (None, _DEFAULT_PORTS.get(parts.scheme)) else f":{parts.port}"
    except ValueError as error:
        raise InputError(f'"{text}" is not an origin: {error}') from error
    if parts.scheme == "file":
        return FILE_ORIGIN
    if not (parts.scheme and parts.hostname):
        raise InputError(f'"{text}" is not an origin; write it as in http://localhost:8000')
    return f"{parts.scheme}://{bracketed(parts.hostname)}{port}"


def bracketed(host: str) -> str:
    """A host as it stands in an address."""
    return f"[{host}]" if ":" in host else host


@dataclass(frozen=True, kw_only=True)
class Guard:
    """ASGI middleware. The application behind it sees paths without the secret."""

    app: ASGIApp
    secret: str
    hosts: frozenset[str] | None
    """The names that a request may call this server by. `None` allows any."""
    origins: frozenset[str]
    """Other sites whose pages may use this one."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                sent = MutableHeaders(scope=message)
                sent.update(_HEADERS)
                if not refusal and "origin" in headers:
                    sent["Access-Control-Allow-Origin"] = headers["origin"]
            await send(message)

        if refusal := self._refusal(scope, headers):
            if scope["type"] == "websocket":
                await send({"type": "websocket.close"})
            else:
                await PlainTextResponse(refusal, status_code=403)(scope, receive, send_with_headers)
        else:
            await self.app({**scope, "root_path": f"/{self.secret}"}, receive, send_with_headers)

    def _refusal(self, scope: Scope, headers: Headers) -> str | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        root = scope["path"].removeprefix("/").partition("/")[0]
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        known = secrets.compare_digest(root.encode(errors="replace"), self.secret.encode())
        if not known or (self.hosts is not None and name not in self.hosts):
            return "open the address that the command printed"
        if origin is None:  # A program's request, or a browser's visit. A page that posts always names itself.
            return None if scope.get("method", "GET") in ("GET", "HEAD") else "a change needs an Origin header"
        if origin in (f"http://{host}", f"https://{host}") or self.origins & {origin, ANY_ORIGIN}:
            return None
        return "pages of that site may not use this server"
