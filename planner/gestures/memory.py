"""What a conversation has said and shown. It is a log, so that the end of it can be taken back."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from planner.gestures.intent import Intent
from planner.grounding import View
from planner.ideas import Phrase, Sentence
from planner.scene import Thing

REMEMBERED_SENTENCES = 200


@dataclass
class Said:
    """One sentence, and what the planner made of it."""

    block: str
    sentence: Sentence
    words: list[int]
    """For each of its words, the offset in its utterance."""
    first_word: int
    """How many words its block has before it."""
    meant: dict[View, dict[Phrase, list[Thing]]] = field(default_factory=dict)
    """What was found for it in each picture."""
    weighed: list[str] = field(default_factory=list)
    """The wordings whose importance was scored. They are no longer new."""
    shown: list[Intent] = field(default_factory=list)
    """The gestures that are in the plan."""


class Memory:
    def __init__(self) -> None:
        self._log: deque[Said] = deque(maxlen=REMEMBERED_SENTENCES)

    def __iter__(self) -> Iterator[Said]:
        """The latest last."""
        return iter(self._log)

    def extend(self, said: list[Said]) -> None:
        self._log.extend(said)

    def take_back(self, blocks: set[str], cut: str, words: int) -> None:
        """Forget those blocks, and what follows the first `words` of the block `cut`."""
        while self._log and (
            self._log[-1].block in blocks or (self._log[-1].block == cut and self._log[-1].first_word >= words)
        ):
            self._log.pop()
        if self._log and (last := self._log[-1]).block == cut and (unsaid := last.words[words - last.first_word :]):
            last.shown = [intent for intent in last.shown if intent.anchor < unsaid[0]]
            last.sentence = last.sentence.before(unsaid[0] - last.sentence.start)
            last.weighed = []
