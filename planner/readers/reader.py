"""What every reader does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from planner.ideas import Sentence


@dataclass(frozen=True)
class Context:
    """What is known besides the text."""

    earlier: Sequence[Sentence] = ()
    """What the speaker has said before, the latest last."""
    labels: frozenset[str] = frozenset()
    """Names that count as things whatever the dictionary says, since the user has annotated them."""


class Reader(Protocol):
    """A reader keeps no memory of its own, so one serves any number of conversations and threads."""

    def read(self, text: str, context: Context) -> list[Sentence]:
        """The text's sentences in order, with their ideas."""
        ...
