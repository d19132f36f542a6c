"""One client's requests, answered in turn.

Everything here runs on the server's event loop. The planner, the voice and the realizer each work on a thread of this
conversation's own, so that an interruption never waits for a sentence that is being planned or spoken. A sentence may
wait long for a picture or a chat model, so each is planned apart, where an interruption can leave it behind.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from bml_agent.server import messages
from bml_agent.server.chat import PROMPT, Chat
from bml_agent.server.messages import Ask, Idle, Interrupt, Message, Play, Say, Show
from bml_agent.server.pictures import as_echo, read_client_picture
from bml_agent.server.planning import Planning
from bml_agent.server.plans import read_client_plan
from bml_agent.server.playback import KEPT_SECONDS, Playback, Source
from bml_agent.server.sentences import Sentences
from bml_agent.server.speeches import Speeches
from bml_agent.server.turns import Turns
from bml_agent.web.motion import Json
from bml_support.errors import InputError
from planner.llm import ChatModel
from realizer import Realizer
from schemas import Plan

if TYPE_CHECKING:
    from planner import Planner
    from planner.scene import Scene

T = TypeVar("T")

_PAUSE_SECONDS = 0.15
"""A writer that is silent for this long after a full stop has ended its sentence."""
_REST_AHEAD_SECONDS = 0.25
"""If the next sentence is not whole this long before the client runs out, the figure goes to rest."""
_MOST_AHEAD_SECONDS = 0.8 * KEPT_SECONDS
"""A long answer is made no further ahead than this, so that all of it can be interrupted."""
_MOST_DRAFTS = 8
"""So many sentences may be in planning at once: the present one, and those that were interrupted and still wait."""
_NO_PLANNER = 'this server only plays BML; to plan gestures, run pip install ".[planner]" in the project'


@dataclass(frozen=True, kw_only=True)
class Agent:
    """All that conversations share."""

    realizer: Realizer
    planner: "Planner | None" = None
    chat_model: ChatModel | None = None
    prompt: str = PROMPT
    turns: Turns = field(default_factory=Turns)
    analyst: Executor = field(default_factory=partial(ThreadPoolExecutor, 1))
    """Analyses one picture at a time."""


@dataclass(eq=False)
class _Request:
    message: Message
    size: int
    """In characters."""
    is_open: bool = False
    """Whether more of its text may come."""
    plans: list[Plan] = field(default_factory=list)
    warnings: dict[str, bool] = field(default_factory=dict)
    """Each with whether it has been sent. Any thread may add one."""
    failure: Exception | None = None
    """Why its text broke off."""

    def __post_init__(self) -> None:
        self.text = Sentences(self.warn)

    def warn(self, warning: str) -> None:
        self.warnings.setdefault(warning, False)


class Conversation:
    """Give it each message with `receive`, and `close` it at the end. Each answer goes to `send`."""

    def __init__(self, agent: Agent, send: Callable[[Json], Awaitable[None]]) -> None:
        self._agent, self._send = agent, send
        self._planner_thread, self._realizer_thread = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._draft_threads = ThreadPoolExecutor(_MOST_DRAFTS)
        self._chat_threads = ThreadPoolExecutor(2)  # A reply that was interrupted hangs up only at its next piece.
        self._playback = Playback(agent.realizer)
        self._speeches = Speeches(self._playback.speak)
        self._planning = agent.planner and Planning(agent.planner)
        self._chat = agent.chat_model and Chat(agent.chat_model, agent.prompt)
        self._scene: Scene | None = None
        self._analysis: Future[None] | None = None
        self._last_block: str | None = None
        self._requests: deque[_Request] = deque()
        """The first is being answered."""
        self._stream: _Request | None = None
        """The `say` whose fragments are coming."""
        self._seconds_in_a_row = 0.0
        """Of the clips that were made since there was last nothing to do."""
        self._news = asyncio.Event()
        self._worker = asyncio.create_task(self._work())

    async def receive(self, text: str | None) -> None:
        """`None` stands for a message that is not text."""
        fields: dict[str, object] = {}
        try:
            fields = messages.read_object(text)
            await self._accept(messages.read_message(fields), len(text or ""))
        except Exception as error:
            await self._tell(messages.name_of(fields), _as_error(error))
        self._news.set()

    def close(self) -> None:
        self._worker.cancel()
        self._speeches.close()
        for request in self._requests:
            request.is_open = False
        if self._analysis:
            self._analysis.cancel()
        for threads in (self._planner_thread, self._draft_threads, self._realizer_thread, self._chat_threads):
            threads.shutdown(wait=False, cancel_futures=True)

    async def _accept(self, message: Message, size: int) -> None:
        if isinstance(message, Say) and self._stream and message.request in (None, self._stream.message.request):
            stream, self._stream = self._stream, self._stream if message.more else None
            self._add_text(stream, message.text, message.more)
            return
        request = _Request(message, size)
        if isinstance(message, Play):
            request.plans, warnings = await _on(self._realizer_thread, read_client_plan, message.bml)
            request.warnings = dict.fromkeys(warnings, False)
        is_cut = isinstance(message, Interrupt) or any(p.blocks[0].composition == "REPLACE" for p in request.plans)
        if self._stream and not isinstance(message, Idle):
            self._stream.is_open, self._stream = False, None
        if isinstance(message, Say):
            self._stream = request if message.more else None
            self._add_text(request, message.text, message.more)
        if not is_cut:
            self._check_room(request)
        elif isinstance(message, Interrupt | Play):
            await self._cut(message.clip, message.at)
        self._requests.insert(0 if is_cut and isinstance(message, Interrupt) else len(self._requests), request)

    def _add_text(self, request: _Request, text: str, more: bool) -> None:
        """Text past the limit ends its answer. The fragments that still come are dropped."""
        try:
            if not request.failure:
                request.text.add(text)
        except InputError as error:
            request.failure = error
        request.is_open = more and not request.failure

    def _check_room(self, request: _Request) -> None:
        if len(self._requests) >= messages.MAX_WAITING_REQUESTS:
            request.failure = InputError(f"{len(self._requests)} requests are waiting already; wait for a done")
        elif sum(one.size for one in (*self._requests, request)) > messages.MAX_WAITING_BYTES:
            request.failure = InputError("the requests that are waiting are too large already; wait for a done")
        if request.failure:
            raise request.failure

    async def _cut(self, clip: int | None, seconds: float) -> None:
        """Drop all that was asked for, except pictures, and go back to where the listener stopped."""
        self._playback.check(clip)
        self._worker.cancel()
        await asyncio.wait([self._worker])
        self._speeches.expect()
        for request in self._requests:
            request.is_open = False
        self._requests = deque(one for one in self._requests if isinstance(one.message, Show))
        heard = await _on(self._realizer_thread, self._playback.stop, clip, seconds)
        if self._planning:
            self._planner_thread.submit(self._planning.take_back, heard)
        if self._chat and heard:
            self._chat.take_back(heard)
        self._seconds_in_a_row = 0.0
        self._worker = asyncio.create_task(self._work())

    async def _work(self) -> None:
        while True:
            while not self._requests:
                self._seconds_in_a_row = 0.0
                await self._wait_for_news()
            request = self._requests[0]
            try:
                await self._answer(request)
                outcome = {"type": "done"}
            except Exception as error:
                outcome = _as_error(error)
            request.is_open = False
            await self._send_warnings(request)
            if not self._goes_on():
                await self._rest(request)
            await self._tell(request.message.request, outcome)
            self._requests.popleft()

    async def _answer(self, request: _Request) -> None:
        match request.message:
            case Say():
                await self._speak(request)
            case Ask(text=question):
                self._ask(request, question)
                await self._speak(request)
            case Play():
                for plan in request.plans:
                    async with self._agent.turns.turn(await self._next_needed_at()):
                        clip = await self._perform(request, plan, plan is not request.plans[-1])
                    await self._send_clip(request, clip)
            case Show() as message:
                await self._show(message)
            case Interrupt():
                await self._rest(request)
            case Idle():
                await self._rest(request)
                await self._tell(request.message.request, await _on(self._realizer_thread, self._playback.idle))

    async def _speak(self, request: _Request) -> None:
        """A sentence that cannot be said is a warning, unless no other can be said either."""
        if not self._planning:
            raise InputError(_NO_PLANNER)
        refusal, is_said = None, False
        while sentence := await self._next_sentence(request):
            text, more = sentence
            try:
                async with self._agent.turns.turn(await self._next_needed_at()):
                    self._speak_ahead(text)
                    if not (block := await self._plan(request, text)):
                        continue
                    self._last_block = block.blocks[0].id
                    clip = await self._perform(request, block, more)
                await self._send_clip(request, clip)
                is_said = True
            except InputError as error:
                refusal = error
                if more or is_said:
                    request.warn(f"a sentence is left out: {error}")
        if failure := request.failure or (None if is_said else refusal):
            raise failure

    def _speak_ahead(self, sentence: str) -> None:
        """Only for an answer's first sentence, since the planner may yet split it into several speeches."""
        if sentence and not self._seconds_in_a_row:
            assert self._planning
            self._speeches.expect(self._planning.words_of(sentence))

    async def _plan(self, request: _Request, text: str) -> Plan | None:
        """If this is cancelled, the sentence is planned to its end unheeded, and the talk knows nothing of it."""
        assert self._planning
        draft = await _on(self._planner_thread, self._planning.draft, request.warn)
        if not (block := await _on(self._draft_threads, draft.feed, text)):
            return None
        self._planning.keep(draft, block)
        return Plan((block,))

    async def _next_sentence(self, request: _Request) -> tuple[str, bool] | None:
        """With whether more of the text may follow. `None` at its end."""
        paused = False
        while True:
            self._news.clear()
            ended = not request.is_open
            text, is_last = await _on(self._planner_thread, partial(request.text.take, ended=ended, paused=paused))
            if text or ended:
                return (text, not (ended and is_last)) if text else None
            if not paused:
                self._speak_ahead(await _on(self._planner_thread, request.text.foresee))
            patience: float | None = None
            if not self._playback.is_at_rest:
                patience = self._playback.busy_until - _REST_AHEAD_SECONDS - time.monotonic()
                if paused and patience <= 0:
                    await self._rest(request)
                    patience = None
            with suppress(TimeoutError):
                await asyncio.wait_for(self._news.wait(), patience if paused else _PAUSE_SECONDS)
            paused = not self._news.is_set()

    async def _next_needed_at(self) -> float:
        """When the client needs the next clip. If that is minutes away, this waits."""
        if not self._seconds_in_a_row:
            return 0.0
        ahead = min(self._playback.busy_until - time.monotonic(), self._seconds_in_a_row)
        await asyncio.sleep(ahead - _MOST_AHEAD_SECONDS)
        return self._playback.busy_until

    async def _perform(self, request: _Request, plan: Plan, more: bool) -> Json:
        source = Source(block=self._last_block, is_planned=not request.plans)
        spoken = await self._speeches.of(plan)
        began = max(self._playback.busy_until, time.monotonic())
        perform = partial(self._playback.perform, plan, source, more=more or self._goes_on(), spoken=spoken)
        clip, warnings = await _on(self._realizer_thread, perform)
        self._seconds_in_a_row += self._playback.busy_until - began
        for warning in warnings:
            request.warn(warning)
        return clip

    def _goes_on(self) -> bool:
        """Whether the request after this one has words to say at once."""
        return len(self._requests) > 1 and isinstance(self._requests[1].message, Say | Play)

    async def _rest(self, request: _Request) -> None:
        if not self._playback.is_at_rest:
            clip = await _on(self._realizer_thread, self._playback.rest, Source(block=self._last_block))
            await self._send_clip(request, clip)

    def _ask(self, request: _Request, question: str) -> None:
        if not self._chat:
            raise InputError("this server has no chat model; start it with --llm URL")
        self._chat.asked(question)
        request.is_open, loop = True, asyncio.get_running_loop()

        def listen(reply: Iterator[str]) -> None:
            try:
                with closing(reply):  # type: ignore[type-var]
                    while request.is_open and (piece := next(reply, None)) is not None:
                        request.text.add(piece)
                        loop.call_soon_threadsafe(self._news.set)
            except Exception as error:
                request.failure = error
            request.is_open = False
            loop.call_soon_threadsafe(self._news.set)

        self._chat_threads.submit(listen, self._chat.reply(self._scene, request.warn))

    async def _show(self, message: Show) -> None:
        """It is done once the picture is analysed, or as soon as another request would have to wait for that."""
        picture = await _on(self._planner_thread, read_client_picture, message)
        if self._analysis:
            self._analysis.cancel()
        if self._planning:
            self._scene = await _on(self._planner_thread, self._planning.show, picture)
        if message.echo:
            screen = self._planning.screen if self._planning else None
            corners = await _on(self._realizer_thread, self._playback.corners, screen) if screen else None
            await self._tell(message.request, await _on(self._planner_thread, as_echo, picture) | {"screen": corners})
        if self._scene:
            self._analysis = analysis = self._agent.analyst.submit(self._scene.prepare)
            loop = asyncio.get_running_loop()
            analysis.add_done_callback(lambda _: loop.is_closed() or loop.call_soon_threadsafe(self._news.set))
            while len(self._requests) == 1 and not analysis.done():
                await self._wait_for_news()
            if analysis.done():
                analysis.result()

    async def _wait_for_news(self) -> None:
        self._news.clear()
        await self._news.wait()

    async def _send_clip(self, request: _Request, clip: Json) -> None:
        await self._send_warnings(request)
        if self._chat and clip["text"]:
            self._chat.said(clip["text"], clip["id"])
        await self._tell(request.message.request, clip)

    async def _send_warnings(self, request: _Request) -> None:
        for warning, is_sent in list(request.warnings.items()):
            if not is_sent:
                request.warnings[warning] = True
                await self._tell(request.message.request, {"type": "warning", "message": warning})

    async def _tell(self, name: int | str | None, message: Json) -> None:
        await self._send(message if name is None else message | {"request": name})


def _on(threads: Executor, function: Callable[..., T], *arguments: Any) -> Awaitable[T]:
    return asyncio.get_running_loop().run_in_executor(threads, function, *arguments)


def _as_error(error: Exception) -> Json:
    """A fault of the server's own is told to its operator, and not to a client."""
    if isinstance(error, InputError):
        return {"type": "error", "message": str(error)}
    logging.getLogger(__name__).error("a request failed", exc_info=error)
    return {"type": "error", "message": "the server failed at this request; its log says why"}
