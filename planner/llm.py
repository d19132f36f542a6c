"""A chat model behind OpenAI's protocol (OpenAI, Azure, Ollama, vLLM, llama.cpp): JSON of a given form, or talk."""

import base64
import json
import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import count
from typing import Any
from urllib.parse import SplitResult, parse_qsl, urlsplit

from PIL import Image

from bml_support.errors import InputError, require
from bml_support.picture import as_jpeg

MAX_TOKENS = 2048
MAX_TOKENS_WITH_THOUGHT = 16_384

_BUSY_STATUSES = (429, 502, 503, 504, 529)
_REFUSING_STATUSES = (400, 422, 500)
"""With which servers turn down a setting."""
_DEFAULT_TIMEOUT_SECONDS, _LONGEST_TIMEOUT_SECONDS = 120, 86_400
_FIRST_WAIT_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 8.0
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_NEEDED_HEADERS = ("host", "accept", "accept-encoding", "connection", "content-type", "content-length", "user-agent")
_THOUGHT_OPENS, _THOUGHT_CLOSES = "<think>", "</think>"

_REFUSALS = {
    "temperature": "temperature",
    "seed": "seed",
    "budget": "max_tokens|max_completion_tokens|maximum context length",
    "effort": "reasoning|think",
    "strict": "schema|strict",
}
"""The words by which a server's refusal names each optional setting."""


class RefusedError(InputError):
    """The server was reached, and the model does not take pictures."""


class ChatModel:
    """`url` is the server's address, with or without `/v1`, and may end in `#MODEL`.

    Without a model name, Azure's deployment or the server's only model is used. `IMAGGEN_BML_LLM_KEY` holds a key if
    the server needs one, and `IMAGGEN_BML_LLM_TIMEOUT` the seconds to wait for a reply, or for a busy server.
    """

    def __init__(self, url: str, model: str | None = None, timeout: float | None = None) -> None:
        parts = _split_address(url)
        self._host, self._query = parts.hostname or "", dict(parse_qsl(parts.query))
        self._on_azure = "api-version" in self._query or self._host.endswith((".azure.com", ".azure.us", ".azure.cn"))
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or ("/openai/v1" if self._on_azure else "/v1")
        self.url = f"{parts.scheme}://{parts.netloc}{path}"
        self.timeout = timeout or _default_timeout()
        self._named = model or parts.fragment or path.partition("/deployments/")[2]
        self._key = os.environ.get("IMAGGEN_BML_LLM_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError("IMAGGEN_BML_LLM_KEY holds a character that no key has; copy it again")
        self._budget = MAX_TOKENS
        self._refused = dict.fromkeys(_REFUSALS, 0)
        """How many forms of each optional setting the server has turned down."""

    @cached_property
    def model(self) -> str:
        if self._named:
            return self._named
        try:
            with self._explained():
                names = [str(entry.id) for entry in self._patiently(self._client.models.list).data]
        except (AttributeError, TypeError) as error:
            raise self._error(f"lists no models; name one, as in {self.url}#gemma3") from error
        if len(names) != 1:
            listed = ", ".join(names[:8]) or "none"
            raise self._error(f"has {len(names)} models ({listed}); name one, as in {self.url}#{[*names, 'gemma3'][0]}")
        return names[0]

    def ask(
        self, prompt: str, schema: dict[str, Any], system: str | None = None, image: Image.Image | None = None
    ) -> Any:
        """The model's answer, which is sure to match the JSON schema."""
        content: Any = prompt if image is None else [image_part(image), {"type": "text", "text": prompt}]
        messages = [*([{"role": "system", "content": system}] if system else []), {"role": "user", "content": content}]
        with self._explained(with_picture=image is not None):
            choice = self._first_choice(self._complete(messages, schema))
            if choice.finish_reason == "length" and _has_thought(choice) and self._budget < MAX_TOKENS_WITH_THOUGHT:
                self._budget = MAX_TOKENS_WITH_THOUGHT
                choice = self._first_choice(self._complete(messages, schema))
        return self._read_answer(choice, schema)

    def stream(self, messages: Sequence[Mapping[str, Any]]) -> Iterator[str]:
        """The reply to a talk, piece by piece as it comes, without the model's thinking.

        Each message has a `role` and a `content`. Closing the iterator hangs up, which stops the model.
        """
        with_picture = any(not isinstance(message["content"], str) for message in messages)
        with self._explained(with_picture), self._complete(messages, schema=None) as chunks:
            # Azure's first chunk has no choice, and its content filter's have no delta.
            deltas = (choice.delta for chunk in chunks for choice in chunk.choices or () if choice.delta)
            pieces = _without_thought(delta.content for delta in deltas if delta.content)
            if (first := next(pieces, None)) is None:
                raise self._error("sent a reply that holds no answer")
            yield first
            yield from pieces

    @cached_property
    def _client(self) -> Any:
        openai = require("openai", "planner")
        http = openai.DefaultHttpxClient(
            follow_redirects=False,  # The picture and the key go to the address that the user gave, and nowhere else.
            trust_env=self._host not in _LOOPBACK,  # A proxy meant for the internet cannot reach this computer.
            event_hooks={"request": [self._set_headers]},
        )
        # The client's own retries would also repeat a request that timed out, or one that can never succeed.
        options = {"default_query": self._query, "timeout": self.timeout, "max_retries": 0, "http_client": http}
        return openai.OpenAI(base_url=self.url, api_key="unused", **options)

    def _set_headers(self, request: Any) -> None:
        """The client would describe this computer, and pass on the user's OpenAI account to any server."""
        for name in [name for name in request.headers if name.lower() not in _NEEDED_HEADERS]:
            del request.headers[name]
        if key := self._key:
            request.headers["Authorization"] = f"Bearer {key}"
            if self._on_azure:
                request.headers["api-key"] = key

    def _forms(self, schema: dict[str, Any] | None) -> dict[str, list[dict[str, Any]]]:
        """Each optional setting's forms, best first. Servers and models differ, and only their refusals tell how."""
        effort: list[dict[str, Any]] = [{"reasoning_effort": "none"}, {"reasoning_effort": "low"}, {}]
        if schema is None:
            return {"effort": effort}
        asked = [{"name": "answer", "schema": schema, "strict": strict} for strict in (True, False)]
        return {
            "temperature": [{"temperature": 0}, {}],
            "seed": [{"seed": 0}, {}],
            "budget": [{"max_tokens": self._budget}, {"max_completion_tokens": self._budget}, {}],
            "effort": effort,
            "strict": [{"response_format": {"type": "json_schema", "json_schema": form}} for form in asked],
        }

    def _complete(self, messages: Sequence[Mapping[str, Any]], schema: dict[str, Any] | None) -> Any:
        """Without a schema, the reply is a stream. A setting that is refused takes its next form, from now on."""
        openai, forms = require("openai", "planner"), self._forms(schema)
        request = {"model": self.model, "messages": messages, "stream": schema is None}
        while True:
            tried = dict(self._refused)
            settings = {key: value for name, each in forms.items() for key, value in each[tried[name]].items()}
            try:
                return self._patiently(self._client.chat.completions.create, **request, **settings)
            except openai.APIStatusError as error:
                open_to_change = (name for name, each in forms.items() if tried[name] + 1 < len(each))
                name = next((name for name in open_to_change if re.search(_REFUSALS[name], str(error.body))), None)
                if name is None or error.status_code not in _REFUSING_STATUSES:
                    raise
                self._refused[name] = tried[name] + 1

    def _patiently(self, call: Any, **arguments: Any) -> Any:
        """Wait out a busy server: for as long as it asks, or else twice as long each time."""
        openai, deadline = require("openai", "planner"), time.monotonic() + self.timeout
        for attempt in count():
            try:
                return call(**arguments)
            except openai.APIStatusError as error:
                wait = min(_FIRST_WAIT_SECONDS * 2 ** min(attempt, 10), _LONGEST_WAIT_SECONDS)
                wait = _seconds(error.response.headers.get("retry-after", "")) or wait
                busy = error.status_code in _BUSY_STATUSES and error.code != "insufficient_quota"
                if not busy or time.monotonic() + wait > deadline:
                    raise
                time.sleep(wait)

    @contextmanager
    def _explained(self, with_picture: bool = False) -> Iterator[None]:
        """Turn the client's errors into one line each."""
        openai, httpx = require("openai", "planner"), require("httpx2", "planner")
        try:
            yield
        except openai.APIStatusError as error:
            reason = _reason(error)
            blind = with_picture and re.search("image|vision|multi-?modal|content.*string", reason, re.IGNORECASE)
            kind = RefusedError if blind else InputError
            raise kind(f"the chat server at {self.url} answered {error.status_code}: {reason}") from error
        except (openai.APITimeoutError, httpx.TimeoutException) as error:
            raise self._error(f"did not answer in {self.timeout:g} s; see IMAGGEN_BML_LLM_TIMEOUT") from error
        except (openai.APIConnectionError, httpx.HTTPError) as error:
            raise self._error(f"cannot be reached: {error.__cause__ or error}") from error
        except openai.APIError as error:
            raise self._error(f"broke off its reply: {error.message[:200]}") from error
        except (ValueError, RecursionError) as error:
            raise self._error("does not speak the OpenAI-compatible protocol") from error

    def _first_choice(self, reply: Any) -> Any:
        if isinstance(reply, str):
            raise self._error("does not speak the OpenAI-compatible protocol")
        try:
            choice = reply.choices[0]
            choice.message.content = (choice.message.content or "").strip()
        except (IndexError, TypeError, AttributeError) as error:
            raise self._error("sent a reply that holds no answer") from error
        return choice

    def _read_answer(self, choice: Any, schema: dict[str, Any]) -> Any:
        jsonschema = require("jsonschema", "planner")
        # Some chat templates open the thought themselves, so only its end is in the reply.
        text = choice.message.content.rpartition(_THOUGHT_CLOSES)[2].strip()
        try:
            # A server that ignores the schema often passes on good JSON in a Markdown fence.
            answer = json.loads(text.strip("`").removeprefix("json"))
            jsonschema.validate(answer, schema)
        except (ValueError, RecursionError) as error:
            if choice.finish_reason == "length":
                raise self._error("cut its answer short; give the model a longer context") from error
            if not text:
                refusal = choice.message.refusal or ""
                raise self._error(f"sent a reply that holds no answer. {refusal}".rstrip(". ")) from error
            raise self._error(f'answered "{text[:80]}", which is not JSON; it needs structured output') from error
        except jsonschema.ValidationError as error:
            raise self._error(f"did not answer in the form asked for: {error.message[:160]}") from error
        return answer

    def _error(self, message: str) -> InputError:
        return InputError(f"the chat server at {self.url} {message}")


def record(properties: dict[str, Any]) -> dict[str, Any]:
    """The JSON schema of an object with exactly these properties."""
    return {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}


def _split_address(url: str) -> SplitResult:
    try:
        parts = urlsplit(url.strip() if "://" in url else f"http://{url.strip()}")
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and " " not in parts.netloc
    except ValueError:
        usable = False
    if not usable:
        raise InputError(f'"{url}" is not the address of a chat server, such as http://localhost:11434')
    if parts.username:
        raise InputError("put the chat server's key in IMAGGEN_BML_LLM_KEY, not in its address")
    return parts


def _seconds(text: str) -> float | None:
    return float(text) if text.replace(".", "", 1).isdecimal() else None


def _default_timeout() -> float:
    text = os.environ.get("IMAGGEN_BML_LLM_TIMEOUT") or str(_DEFAULT_TIMEOUT_SECONDS)
    if not 0 < (_seconds(text) or 0) <= _LONGEST_TIMEOUT_SECONDS:
        raise InputError(f'IMAGGEN_BML_LLM_TIMEOUT is "{text}", not a number of seconds up to a day')
    return float(text)


def image_part(image: Image.Image) -> dict[str, Any]:
    """A picture, as one part of a message's `content`."""
    url = f"data:image/jpeg;base64,{base64.b64encode(as_jpeg(image)).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}


def _has_thought(choice: Any) -> bool:
    """Most servers keep the thought out of the content, which is then empty if the budget went on it."""
    apart = any(getattr(choice.message, field, None) for field in ("reasoning", "reasoning_content"))
    return apart or not choice.message.content or choice.message.content.startswith(_THOUGHT_OPENS)


def _without_thought(pieces: Iterable[str]) -> Iterator[str]:
    """Text is held back only while it may still be an opening thought."""
    pieces, opening = iter(pieces), ""
    for piece in pieces:
        opening = (opening + piece).lstrip()
        if opening.startswith(_THOUGHT_OPENS) and _THOUGHT_CLOSES in opening:
            opening = opening.partition(_THOUGHT_CLOSES)[2].lstrip()
        if not (opening.startswith(_THOUGHT_OPENS) or _THOUGHT_OPENS.startswith(opening)):
            yield opening
            yield from pieces


def _reason(error: Any) -> str:
    if error.status_code in (401, 403):
        return "set IMAGGEN_BML_LLM_KEY to its key"
    detail = error.body.get("message") if isinstance(error.body, dict) else error.body
    return str(detail or error.response.reason_phrase)[:200]
