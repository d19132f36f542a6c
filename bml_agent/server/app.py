"""The server's routes: the pages, the figure, and a conversation for each WebSocket."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route, WebSocketRoute
from starlette.status import WS_1013_TRY_AGAIN_LATER
from starlette.websockets import WebSocket, WebSocketDisconnect

from bml_agent.server.conversation import Agent, Conversation
from bml_agent.server.messages import MAX_MESSAGE_BYTES
from bml_agent.web.motion import Json, figure_route
from bml_agent.web.site import Site, page_routes

_SEND_SECONDS = 60
"""A client that takes nothing for this long is dropped."""


@contextmanager
def serve(agent: Agent, site: Site, max_conversations: int) -> Iterator[str]:
    """Serve in the background, and yield the address."""
    sockets: set[WebSocket] = set()

    async def about(request: Request) -> JSONResponse:
        return JSONResponse({"plans": agent.planner is not None, "chats": agent.chat_model is not None})

    async def talk(socket: WebSocket) -> None:
        await socket.accept()
        with suppress(WebSocketDisconnect):
            if len(sockets) >= max_conversations:
                reason = f"this server is full: it holds {max_conversations} conversations at once"
                await socket.send_json({"type": "error", "message": reason})
                await socket.close(WS_1013_TRY_AGAIN_LATER, reason)
                return
            sockets.add(socket)
            try:
                await _converse(agent, socket)
            finally:
                sockets.remove(socket)

    routes = [
        *page_routes(Path(__file__).with_name("page")),
        figure_route(agent.realizer.figure),
        Route("/about.json", about),
        WebSocketRoute("/talk", talk),
    ]
    with site.serving(routes, MAX_MESSAGE_BYTES) as address:
        yield address


async def _converse(agent: Agent, socket: WebSocket) -> None:
    """Sending waits for the client, so a slow one holds up its own conversation and nothing piles up."""

    async def send(message: Json) -> None:
        try:
            async with asyncio.timeout(_SEND_SECONDS):
                await socket.send_text(json.dumps(message))
        except (TimeoutError, WebSocketDisconnect, RuntimeError):  # The last is for a socket that has been closed.
            listening.cancel()

    async def listen() -> None:
        while (frame := await socket.receive())["type"] == "websocket.receive":
            await conversation.receive(frame.get("text"))

    conversation = Conversation(agent, send)
    listening = asyncio.create_task(listen())
    try:
        await asyncio.wait([listening])
    finally:
        listening.cancel()
        conversation.close()
