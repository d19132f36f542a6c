"""What a text says about one thing. Offsets are indices into its sentence."""

from dataclasses import dataclass, field
from enum import StrEnum

INSIDE = "inside"
"""The value of a position that a landmark holds, bears or owns: "on the table", "the barn's roof"."""


class Aspect(StrEnum):
    SHAPE = "shape"
    SIZE = "size"
    POSITION = "position"
    ARRANGEMENT = "arrangement"


class Told(StrEnum):
    """How much the words give away."""

    WITHHELD = "withheld"
    """They leave it to the hands: "like this", "this big", "over here"."""
    NAMED = "named"
    """They bring the property up without giving it: "the shape of", "how big", "that cup"."""
    STATED = "stated"
    """They give it: "tiny", "on the left", "in a row"."""


@dataclass(frozen=True)
class Cue:
    """Words about a property."""

    aspect: Aspect | None
    """`None` only for a bare "like this", until the words around it have been read."""
    told: Told
    value: str | float | None = None
    """The name of a shape, size, place or arrangement, or centimetres. `None` leaves it to the picture."""
    axis: str | None = None
    """For a size: tall, wide or long."""
    start: int = 0
    end: int = 0
    anchor: int = 0
    """The word on which a stroke would start."""
    attributive: bool = False
    """It says which thing is meant ("the left tower"), and is not the point of the sentence."""
    negated: bool = False
    frame: str | None = None
    """Whose left and right are meant, where the words say so: speaker or listener."""
    landmark: "Phrase | None" = None
    """For a position, what it is relative to."""
    count: int | None = None
    """For rows or columns, how many."""
    course: str | None = None
    """For a shape that is left to the picture, the named shape to draw if that shows a bar which belies the words."""


@dataclass(eq=False)
class Phrase:
    """A mention of a thing."""

    text: str
    start: int
    focus: int
    """The head noun or the pronoun."""
    nouns: tuple[str, ...] = ()
    """Its singular names, the fullest first ("coffee cup", "cup"). None where the text does not say what it is."""
    plural: bool = False
    modifiers: tuple[str, ...] = ()
    """The lower-case words before the noun."""
    cues: list[Cue] = field(default_factory=list)
    antecedent: "Phrase | None" = None
    """For a pronoun, the phrase whose thing it means."""
    partners: "list[Phrase]" = field(default_factory=list)
    """The later members of a list that it begins: "the cup, the fork and the plate"."""
    abstract: bool = False
    """It names nothing that could be seen, and is kept only to tell the user so."""
    doubtful: bool = False
    """The noun's usual sense is abstract ("figure", "court"): it takes the picture to make it a thing."""
    generic: bool = False
    """It speaks of a kind, or of the speaker's own affairs ("I like books", "my friends"), and not of the picture."""
    negated: bool = False
    """The text says that there is no such thing."""
    background: bool = False
    """It only serves to place or describe another thing."""
    lateness: float = 0.0
    """Where it ends in its sentence, from 0 after the first word to 1 after the last."""
    is_object: bool = False
    """It is its sentence's grammatical object."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True)
class Sentence:
    text: str
    start: int
    """Its offset in the utterance."""
    phrases: tuple[Phrase, ...]
    stressed: tuple[int, ...]
    """The words that carry its content."""
    clauses: tuple[int, ...]
    """Where a speaker could pause: the first word of each clause."""
    foreign: str | None = None
    """Its language or script, if that is not English. It then has no phrases."""
