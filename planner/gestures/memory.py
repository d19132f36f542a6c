"""What a conversation has said and shown. It is a log, so that the end of it can be taken back."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from planner.gestures.intent import Intent
from planner.ideas import Phrase, Sentence
from planner.scene import Scene, Thing

REMEMBERED_SENTENCES = 200


@dataclass(kw_only=True)
class Said:
    """One sentence, and what the planner made of it."""

    block: int
    """The number of its block."""
    sentence: Sentence
    scene: Scene | None
    """Of the picture that it was said about."""
    words: list[int]
    """For each of its words, the offset in its utterance."""
    first_word: int
    """How many words its block has before it."""
    meant: dict[Phrase, list[Thing]] = field(default_factory=dict)
    """What was found for it."""
    weighed: list[str] = field(default_factory=list)
    """The wordings whose importance was scored. They are no longer new."""
    missed: set[str] = field(default_factory=set)
    """The nouns that were reported as not found."""
    shown: list[Intent] = field(default_factory=list)
    """The gestures that are in the plan."""


class Memory:
    def __init__(self, said: Iterable[Said] = ()) -> None:
        self._log: deque[Said] = deque(said, maxlen=REMEMBERED_SENTENCES)

    def __iter__(self) -> Iterator[Said]:
        """The latest last."""
        return iter(self._log)

    def extend(self, said: list[Said]) -> None:
        self._log.extend(said)

    def meant(self, scene: Scene) -> dict[Phrase, list[Thing]]:
        """What phrases have meant in that picture, the latest last."""
        return {phrase: things for said in self if said.scene is scene for phrase, things in said.meant.items()}

    def take_back(self, block: int, words: int) -> None:
        """Forget all that follows the first `words` of that block."""
        while self._log and (self._log[-1].block, self._log[-1].first_word) >= (block, words):
            self._log.pop()
        if self._log and (last := self._log[-1]).block == block and (unsaid := last.words[words - last.first_word :]):
            shown = [intent for intent in last.shown if intent.anchor < unsaid[0]]
            sentence = last.sentence.before(unsaid[0] - last.sentence.start)
            self._log[-1] = replace(last, shown=shown, sentence=sentence, weighed=[])  # Forks share their entries.
