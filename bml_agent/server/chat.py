"""What the listener has asked and heard, for a chat model to answer."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from bml_agent.server.playback import Heard
from planner.llm import ChatModel, RefusedError, image_part

if TYPE_CHECKING:
    from planner.scene import Scene

PROMPT = (
    "You are a friendly guide who talks face to face with a visitor. All that you write is spoken aloud, so answer in "
    "two to four short, plain sentences, without lists or headings. When there is a picture, talk about what is in "
    "it: name the things, and say what shape and size they have and where they are."
)
_KEPT_LINES = 80


@dataclass(frozen=True, kw_only=True)
class _Line:
    role: str
    text: str
    clip: int = 0
    """The one in which the agent said it."""


class Chat:
    def __init__(self, model: ChatModel, prompt: str) -> None:
        self._model, self._prompt = model, prompt
        self._lines: deque[_Line] = deque(maxlen=_KEPT_LINES)
        self._takes_pictures = True

    def asked(self, text: str) -> None:
        self._lines.append(_Line(role="user", text=text))

    def said(self, text: str, clip: int) -> None:
        self._lines.append(_Line(role="assistant", text=text, clip=clip))

    def take_back(self, heard: Heard) -> None:
        """The model is told only what the listener heard."""
        cut = (
            replace(line, text=" ".join(line.text.split()[: heard.words])) if line.clip == heard.clip else line
            for line in self._lines
        )
        self._lines = deque((line for line in cut if line.text and line.clip <= heard.clip), maxlen=_KEPT_LINES)

    def reply(self, scene: "Scene | None", notify: Callable[[str], None]) -> Iterator[str]:
        """To the lines so far, in pieces. The iterator may be read on another thread; closing it hangs up."""
        turns = groupby(self._lines, attrgetter("role"))
        messages = [{"role": role, "content": " ".join(line.text for line in lines)} for role, lines in turns]
        if messages[0]["role"] != "user":  # Some models' templates insist that the user begins.
            messages.insert(0, {"role": "user", "content": "Hello."})
        return self._stream([{"role": "system", "content": self._prompt}, *messages], scene, notify)

    def _stream(
        self, messages: list[dict[str, Any]], scene: "Scene | None", notify: Callable[[str], None]
    ) -> Iterator[str]:
        *earlier, last = messages
        question = last["content"]
        if scene and self._takes_pictures:
            content = [image_part(scene.picture.as_image()), {"type": "text", "text": question}]
            try:
                yield from self._model.stream([*earlier, last | {"content": content}])
                return
            except RefusedError:
                self._takes_pictures = False
                notify("the chat model takes no pictures, so it is only told what was found in this one")
        if scene:
            question = f"(The picture shows: {', '.join(scene.inventory()) or 'nothing that is known'}.) {question}"
        yield from self._model.stream([*earlier, last | {"content": question}])
