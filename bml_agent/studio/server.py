"""The page, its state and its edits, on a guarded site for this computer's browser alone."""

import asyncio
import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from bml_agent.studio import folder
from bml_agent.studio.gallery import Gallery
from bml_agent.studio.session import Session
from bml_agent.studio.take import Take
from bml_agent.web.site import Site, page_routes
from bml_support.errors import InputError
from bml_support.picture import Picture, as_jpeg
from realizer.output.model import browser_glb
from realizer.speech.piper_model import KNOWN_VOICES
from schemas.form import HAND_SHAPES

MAX_UPLOAD_BYTES = 200_000_000
_MAX_EDIT_BYTES = 1_000_000
_HEARTBEAT_SECONDS = 0.5

_Handler = Callable[[Request, bytes], Response]


@contextmanager
def serve(session: Session, site: Site) -> Iterator[str]:
    """Watch the plan and serve its page in the background. Yields the page's address."""
    stop = threading.Event()
    for task in (session.watch, session.work):
        threading.Thread(target=task, args=(stop,), daemon=True).start()
    with site.serving(_Endpoints(session, stop).routes()) as address:
        try:
            yield address
        finally:
            stop.set()


class _Endpoints:
    def __init__(self, session: Session, stop: threading.Event) -> None:
        self._session, self._stop = session, stop
        self._saver, self._gallery = folder.Saver(session), Gallery(session.realizer)
        self._plan = session.file.path
        self._given_avatar: Path | None = session.settings.get("avatar")

    def routes(self) -> list[BaseRoute]:
        return [
            *page_routes(Path(__file__).with_name("page")),
            WebSocketRoute("/state", self._stream_states),
            _route("/choices", self._choices),
            _route("/figure.glb", self._figure),
            _route("/motion/{index:int}", self._motion),
            _route("/sound.wav", self._sound),
            _route("/picture", self._picture),
            _route("/things", self._things),
            _route("/gallery/{lexeme}", self._lexeme),
            _route("/edit/{action}", self._edit, _MAX_EDIT_BYTES),
            _route("/save", self._save, _MAX_EDIT_BYTES),
            _route("/avatar", self._choose_avatar, _MAX_EDIT_BYTES),
            _route("/upload/avatar", self._upload_avatar, MAX_UPLOAD_BYTES),
            _route("/upload/picture", self._upload_picture, MAX_UPLOAD_BYTES),
        ]

    async def _stream_states(self, socket: WebSocket) -> None:
        """Not server-sent events, of which a browser keeps only six open."""
        await socket.accept()
        await asyncio.to_thread(self._session.retry, only_if_broken=True)
        closed, sent = asyncio.ensure_future(socket.receive()), ""
        with suppress(WebSocketDisconnect):
            while not (closed.done() or self._stop.is_set()):
                state = await run_in_threadpool(self._session.next_state, sent, _HEARTBEAT_SECONDS)
                if state != sent and not closed.done():
                    await socket.send_text(sent := state)
        closed.cancel()

    def _take(self) -> Take:
        if not self._session.take:
            raise InputError("nothing has played yet")
        return self._session.take

    def _avatars(self) -> dict[str, Path]:
        beside = {name: self._plan.with_name(name) for name in folder.avatars_beside(self._plan)}
        return {str(path): path for path in (*beside.values(), self._given_avatar) if path}

    def _choices(self, request: Request, body: bytes) -> Response:
        choices = {"lexemes": self._gallery.lexemes, "shapes": HAND_SHAPES, "outputs": folder.OUTPUTS}
        return JSONResponse(choices | {"voices": KNOWN_VOICES, "avatars": list(self._avatars())})

    def _figure(self, request: Request, body: bytes) -> Response:
        return Response(browser_glb(self._session.realizer.figure), media_type="model/gltf-binary")

    def _motion(self, request: Request, body: bytes) -> Response:
        take = self._take()
        name = take.motion_name
        return JSONResponse(take.section(request.path_params["index"]) | {"name": name})

    def _sound(self, request: Request, body: bytes) -> Response:
        return Response(self._take().sound(), media_type="audio/wav")

    def _picture_path(self, request: Request) -> Path:
        return self._take().rehearsal.plan.resolve(request.query_params["name"])

    def _picture(self, request: Request, body: bytes) -> Response:
        """In a format that every browser shows, with the size that boxes refer to."""
        picture = Picture.from_file(self._picture_path(request))
        jpeg = as_jpeg(picture.as_image())
        return Response(jpeg, media_type="image/jpeg", headers={"Picture-Size": json.dumps(picture.size)})

    def _things(self, request: Request, body: bytes) -> Response:
        scene = self._session.planner.conversation(self._picture_path(request)).scene
        assert scene
        return JSONResponse(
            [{"name": noun, "box": thing.box} for noun in scene.inventory() for thing in scene.find(noun)]
        )

    def _lexeme(self, request: Request, body: bytes) -> Response:
        if self._gallery.realizer is not self._session.realizer:
            self._gallery = Gallery(self._session.realizer)
        if (lexeme := request.path_params["lexeme"]) not in self._gallery.lexemes:
            raise InputError(f"there is no lexeme {lexeme}")
        return Response(self._gallery.picture(lexeme), media_type="image/jpeg")

    def _edit(self, request: Request, body: bytes) -> Response:
        arguments = dict(json.loads(body))
        return JSONResponse(self._session.edit(arguments.pop("revision"), request.path_params["action"], arguments))

    def _save(self, request: Request, body: bytes) -> Response:
        return JSONResponse(self._saver.save(json.loads(body)["kind"]))

    def _choose_avatar(self, request: Request, body: bytes) -> Response:
        name = json.loads(body)["name"]
        self._session.use_avatar(self._avatars()[name] if name else None)
        return JSONResponse(name)

    def _upload_avatar(self, request: Request, body: bytes) -> Response:
        return JSONResponse(str(folder.store(self._plan, request.query_params["name"], body, self._session.use_avatar)))

    def _upload_picture(self, request: Request, body: bytes) -> Response:
        return JSONResponse(folder.store(self._plan, request.query_params["name"], body, Picture.from_file).name)


def _route(path: str, handler: _Handler, max_bytes: int = 0) -> Route:
    """A POST if it takes a body. The handler runs on a thread, and what it refuses goes to the page as one line."""

    def answer(request: Request, body: bytes) -> Response:
        try:
            return handler(request, body)
        except InputError as error:
            return PlainTextResponse(str(error).encode(errors="replace"), status_code=409)
        except OSError as error:
            return PlainTextResponse(error.strerror or str(error), status_code=409)
        except (LookupError, TypeError, ValueError) as error:
            return PlainTextResponse(f"this request makes no sense: {error!a}", status_code=400)

    async def endpoint(request: Request) -> Response:
        if "transfer-encoding" in request.headers or int(request.headers.get("content-length", 0)) > max_bytes:
            return PlainTextResponse(f"this may have {max_bytes // 10**6} MB at most", status_code=413)
        return await run_in_threadpool(answer, request, await request.body())

    return Route(path, endpoint, methods=["POST" if max_bytes else "GET"])
