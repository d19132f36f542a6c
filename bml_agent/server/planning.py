"""The planner's side of a conversation: sentences to plans, the picture, and what was not heard."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from bml_agent.server.playback import Heard
from bml_support.errors import InputError
from bml_support.picture import Picture
from schemas import Block, Screen

if TYPE_CHECKING:
    from planner import Planner
    from planner.conversation import Conversation
    from planner.scene import Scene


class Planning:
    """Use it from one thread at a time."""

    def __init__(self, planner: "Planner") -> None:
        self._talk = planner.conversation(images=None)  # A client's text must not open files.
        self._first_block: str | None = None

    def draft(self, notify: Callable[[str], None]) -> "Conversation":
        """A fork of the talk, to plan one sentence in on any thread. It counts for nothing unless it is kept."""
        return self._talk.fork(notify)

    def keep(self, draft: "Conversation", block: Block) -> None:
        self._talk, self._first_block = draft, self._first_block or block.id

    @staticmethod
    def words_of(sentence: str) -> str:
        """What its plan will say; nothing if it cannot be planned."""
        from planner.text import Utterance

        try:
            return Utterance.from_text(sentence).text
        except InputError:
            return ""

    def show(self, picture: Picture | None) -> "Scene | None":
        self._talk.show(picture)
        return self._talk.scene

    @property
    def screen(self) -> Screen | None:
        return self._talk.screen

    def take_back(self, heard: Heard | None) -> None:
        """All that was planned after that moment counts as never said and never shown."""
        if heard and heard.source.block:
            self._talk.take_back(heard.source.block, heard.words if heard.source.is_planned else sys.maxsize)
        elif self._first_block:
            self._talk.take_back(self._first_block)
