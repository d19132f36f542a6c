"""What a scene asks of whatever knows the things in a picture, and what it gets back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from planner.scene.thing import Box, Thing


@dataclass(frozen=True)
class Query:
    noun: str
    """Singular, and in lower case."""
    whole: Thing | None = None
    """What it is a part of."""
    plural: bool = False
    """Whether the speaker means several."""
    description: str = ""
    """The noun with the words that say how it looks or what it does: "sleeping cow"."""
    beside: Thing | None = None
    """What it is said to stand next to, and so cannot be."""
    wording: str = ""
    """The noun with all the words that qualify it: "old red barn". Unlike a description, it rules no instance out."""
    rivals: tuple[str, ...] = ()
    """The other nouns of the talk, which may have a better claim to a region."""


@dataclass(frozen=True)
class Finding:
    things: Sequence[Thing] = ()
    """Those certain enough to be shown, the best first."""
    doubt: str = ""
    """A notice, if there are no things although something came close. It is empty if the noun is plainly absent."""


class Source(Protocol):
    """Knows the things of one picture. `SceneAnalyzer.open` lists a scene's sources, in the order they are asked."""

    def prepare(self) -> None:
        """Do now what takes long."""

    def look_for(self, query: Query) -> Finding:
        """Without things, the next source is asked."""

    def things_at(self, box: Box) -> list[Thing]:
        """Whatever overlaps the box, asked for or not."""
