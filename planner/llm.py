"""A chat model behind the OpenAI-compatible protocol (Ollama, vLLM, llama.cpp), asked for JSON of a given form."""

import base64
import http.client
import io
import json
import os
import urllib.error
import urllib.request
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from PIL import Image

from bml_support.errors import InputError, require

MAX_REPLY_BYTES = 4_000_000
MAX_TOKENS = 2048


class RefusedError(InputError):
    """The server was reached, and turned the request down."""


class _StayPut(urllib.request.HTTPRedirectHandler):
    """The picture and the key go to the address that the user gave, and nowhere else."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class ChatModel:
    """`url` is the server's address, with or without `/v1`, and may end in `#MODEL`.

    Without a model name, the server's only model is used. `IMAGGEN_BML_LLM_KEY` holds a key if the server needs one,
    and `IMAGGEN_BML_LLM_TIMEOUT` the seconds to wait for a reply.
    """

    def __init__(self, url: str, model: str | None = None, timeout: float | None = None) -> None:
        try:
            parts = urlsplit(url.strip() if "://" in url else f"http://{url.strip()}")
            usable = (
                parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and " " not in parts.netloc
            )
        except ValueError:
            usable = False
        if not usable:
            raise InputError(f'"{url}" is not the address of a chat server, such as http://localhost:11434')
        if parts.username:
            raise InputError("put the chat server's key in IMAGGEN_BML_LLM_KEY, not in its address")
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self.url = f"{parts.scheme}://{parts.netloc}{path}"
        self.timeout = timeout or _default_timeout()
        self._named = model or parts.fragment

    @cached_property
    def model(self) -> str:
        if self._named:
            return self._named
        try:
            names = [str(entry["id"]) for entry in self._request("models")["data"]]
        except (KeyError, TypeError) as error:
            raise self._error(f"lists no models; name one, as in {self.url}#gemma3") from error
        if len(names) != 1:
            listed = ", ".join(names[:8]) or "none"
            raise self._error(f"has {len(names)} models ({listed}); name one, as in {self.url}#{[*names, 'gemma3'][0]}")
        return names[0]

    def ask(
        self, prompt: str, schema: dict[str, Any], system: str | None = None, image: Image.Image | None = None
    ) -> Any:
        """The model's answer, which is sure to match the JSON schema."""
        content: Any = prompt if image is None else [_image_part(image), {"type": "text", "text": prompt}]
        messages = [{"role": "system", "content": system}] if system else []
        request = {
            "model": self.model,
            "messages": [*messages, {"role": "user", "content": content}],
            "temperature": 0,
            "seed": 0,
            "max_tokens": MAX_TOKENS,
            "response_format": {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}},
        }
        return self._read_answer(self._request("chat/completions", request), schema)

    def _read_answer(self, reply: Any, schema: dict[str, Any]) -> Any:
        jsonschema = require("jsonschema", "planner")
        try:
            choice = reply["choices"][0]
            text = choice["message"]["content"].strip()
        except (KeyError, IndexError, TypeError, AttributeError) as error:
            raise self._error("sent a reply that holds no answer") from error
        try:
            # A server that ignores the schema often passes on good JSON in a Markdown fence.
            answer = json.loads(text.strip("`").removeprefix("json"))
            jsonschema.validate(answer, schema)
        except (ValueError, RecursionError) as error:
            if choice.get("finish_reason") == "length":
                raise self._error("cut its answer short; give the model a longer context") from error
            raise self._error(f'answered "{text[:80]}", which is not JSON; it needs structured output') from error
        except jsonschema.ValidationError as error:
            raise self._error(f"did not answer in the form asked for: {error.message[:160]}") from error
        return answer

    def _request(self, route: str, body: dict[str, Any] | None = None) -> Any:
        headers = {"Content-Type": "application/json"}
        if key := os.environ.get("IMAGGEN_BML_LLM_KEY", "").strip():
            headers["Authorization"] = f"Bearer {key}"
        request = urllib.request.Request(f"{self.url}/{route}", json.dumps(body).encode() if body else None, headers)
        # A proxy meant for the internet cannot reach a server on this computer.
        proxies: dict[str, str] | None = (
            {} if urlsplit(self.url).hostname in ("localhost", "127.0.0.1", "::1") else None
        )
        opener = urllib.request.build_opener(_StayPut, urllib.request.ProxyHandler(proxies))
        try:
            with opener.open(request, timeout=self.timeout) as response:
                return json.loads(response.read(MAX_REPLY_BYTES))
        except urllib.error.HTTPError as error:
            raise RefusedError(f"the chat server at {self.url} answered {error.code}: {_reason(error)}") from error
        except (OSError, http.client.HTTPException) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, TimeoutError):
                raise self._error(f"did not answer in {self.timeout:g} s; see IMAGGEN_BML_LLM_TIMEOUT") from error
            raise self._error(f"cannot be reached: {getattr(cause, 'strerror', None) or cause}") from error
        except (ValueError, RecursionError) as error:
            raise self._error("does not speak the OpenAI-compatible protocol") from error

    def _error(self, message: str) -> InputError:
        return InputError(f"the chat server at {self.url} {message}")


def record(properties: dict[str, Any]) -> dict[str, Any]:
    """The JSON schema of an object with exactly these properties."""
    return {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}


def _default_timeout() -> float:
    text = os.environ.get("IMAGGEN_BML_LLM_TIMEOUT") or "120"
    if not text.replace(".", "", 1).isdecimal() or not 0 < float(text) <= 86_400:
        raise InputError(f'IMAGGEN_BML_LLM_TIMEOUT is "{text}", not a number of seconds up to a day')
    return float(text)


def _image_part(image: Image.Image) -> dict[str, Any]:
    data = io.BytesIO()
    image.convert("RGB").save(data, "JPEG", quality=90)
    url = f"data:image/jpeg;base64,{base64.b64encode(data.getvalue()).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}


def _reason(error: urllib.error.HTTPError) -> str:
    if error.code in (401, 403):
        return "set IMAGGEN_BML_LLM_KEY to its key"
    try:
        detail = json.loads(error.read(MAX_REPLY_BYTES))["error"]
        return str(detail["message"] if isinstance(detail, dict) else detail)[:200]
    except (ValueError, KeyError, TypeError, OSError, http.client.HTTPException):
        return str(error.reason)
