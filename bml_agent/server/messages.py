"""What a client may send, and how much. docs/live.md describes the protocol."""

import base64
import json
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from bml_support.errors import InputError

MAX_MESSAGE_BYTES = 32_000_000
MAX_WAITING_REQUESTS = 64
MAX_WAITING_BYTES = 40_000_000
MAX_BML_CHARACTERS = 500_000
MAX_QUESTION_CHARACTERS = 5_000
MAX_PICTURE_PIXELS = 64_000_000
MAX_CLIP_SECONDS = 300
MAX_CLIP_CHARACTERS = 10_000
"""More than any voice says in that time."""

_SHOWN_CHARACTERS = 200
_Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Message(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)

    request: int | Annotated[str, Field(max_length=100)] | None = None
    """The client's own name for it, which every answer repeats."""


class Say(Message):
    type: Literal["say"]
    text: str
    more: bool = False


class Ask(Message):
    type: Literal["ask"]
    text: str = Field(max_length=MAX_QUESTION_CHARACTERS, pattern=r"\S")


class Play(Message):
    type: Literal["play"]
    bml: str = Field(max_length=MAX_BML_CHARACTERS)
    clip: int | None = None
    """With `at`, where a REPLACE block cuts in. Without them the server goes by its own clock."""
    at: _Seconds = 0.0


class Show(Message):
    type: Literal["show"]
    picture: str | None
    echo: bool = False
    """Whether to answer with a copy that any browser can draw."""

    def file(self) -> bytes | None:
        """A data: address, as browsers make them, does as well as bare base64."""
        if self.picture is None:
            return None
        try:
            return base64.b64decode("".join(self.picture.rpartition(";base64,")[2].split()), validate=True)
        except ValueError:
            raise InputError("a picture must be the base64 of its file, not a path or an address") from None


class Interrupt(Message):
    type: Literal["interrupt"]
    clip: int | None = None
    at: _Seconds = 0.0


class Idle(Message):
    type: Literal["idle"]


_MESSAGES = TypeAdapter[Message](Annotated[Say | Ask | Play | Show | Interrupt | Idle, Field(discriminator="type")])


def read_object(text: str | None) -> dict[str, object]:
    try:
        fields = json.loads(text or "")
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise InputError('a message must be a JSON object in a text frame, such as {"type": "say", "text": "Hello!"}')
    return fields


def name_of(fields: dict[str, object]) -> int | str | None:
    """The `request` of a message that may be faulty otherwise."""
    try:
        return Message.model_validate(fields).request
    except ValidationError:
        return None


def read_message(fields: dict[str, object]) -> Message:
    try:
        return _MESSAGES.validate_python(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        if not fault["loc"]:
            raise InputError('a message needs a "type": say, ask, play, show, interrupt or idle') from None
        kind, field, *_ = (*fault["loc"], "type")
        reason = "it is blank" if fault["type"] == "string_pattern_mismatch" else fault["msg"].lower()
        raise InputError(f'"{field}" of {kind}: {reason}'[:_SHOWN_CHARACTERS]) from None
