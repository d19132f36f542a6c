"""What a reader makes of a text: ideas, and the phrases that they are about.

Later steps see only these terms, never the wording. Offsets are indices into a sentence's text.
"""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Literal, NamedTuple

SHAPE, SIZE, POSITION, ARRANGEMENT = "shape", "size", "position", "arrangement"
"""The paper's four kinds of idea. `planner.kinds` has a record for every kind."""
PATH, TAPER, SERIES, RELATION = "path", "taper", "series", "relation"
PRESENT, COUNT, EMBLEM = "present", "count", "emblem"
INSIDE = "inside"
"""The value of a position that a landmark holds, bears or owns: "on the table", "the barn's roof"."""

Measure = Literal["bulk", "height", "width", "length", "lowness", "nearness"]
_MIRRORED = {"left": "right", "right": "left"}


class Told(StrEnum):
    """How much the words give away."""

    WITHHELD = "withheld"
    """They leave it to the hands: "like this", "this big", "over here"."""
    NAMED = "named"
    """They bring the property up without giving it: "the shape of", "how big"."""
    STATED = "stated"
    """They give it: "tiny", "on the left", "in a row"."""


@dataclass(frozen=True)
class Idea:
    """Something that the hands could show."""

    kind: str | None
    """The name of one of `planner.kinds.KINDS`. It is `None` only within a reader, for a bare "like this"."""
    told: Told
    value: str | float | None = None
    """One of its kind's names, or centimetres. `None` leaves it to the picture."""
    axis: str | None = None
    """For a size: tall, wide, long, deep (downwards), far (away from the speaker), thick, or layer (thick, upright)."""
    start: int = 0
    end: int = 0
    """The words that carry it."""
    anchor: int = 0
    """The word on which a stroke would start."""
    subject: "Phrase | None" = None
    """The thing that it is about."""
    landmark: "Phrase | None" = None
    """For a position, what it is relative to."""
    attributive: bool = False
    """It says which thing is meant ("the left tower"), and is not the point of the sentence."""
    negated: bool = False
    frame: str | None = None
    """Whose left and right are meant, where the words say so: speaker or listener."""
    count: int | None = None
    """How many fingers, rows or columns; or how many places, in "here and here"."""
    index: int | None = None
    """Which of `count` places it is, from 0."""
    course: str | None = None
    """For a taper, "down" if the hands follow it downwards."""
    likeness: str | None = None
    """For a shape without a name, the noun that it is likened to: the pear of "pear-shaped"."""
    strength: float = 1.0
    """From 0 to 1: how sure the reader is that it wants a gesture. With 0, it only helps to pick a thing."""

    def seen_by(self, viewer: str) -> "Idea":
        """With left and right as the speaker or the listener sees them. Seen from opposite, "my left" is right."""
        if self.frame in (None, viewer) or not isinstance(self.value, str):
            return self
        return replace(self, value=" ".join(_MIRRORED.get(word, word) for word in self.value.split()), frame=None)


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which instances of its noun a phrase means."""

    colours: tuple[str, ...] = ()
    extremes: tuple[tuple[Measure, int], ...] = ()
    """Those with the most (1) or the least (-1) of each measure."""
    rank: int | None = None
    """Counted from 0, with -1 for the last."""
    count: int | None = None
    """How many, in "the last two bars"."""
    within: "tuple[Phrase, ...]" = ()
    """In a chart, the phrases that may pick among its elements: "2019" in "the red bar for 2019"."""
    places: tuple[Idea, ...] = ()
    other: Literal["required", "preferred"] | None = None
    """Whether it is another than the one that the noun meant last."""
    end: Literal["top", "bottom"] | None = None
    """It is that end of `whole`."""
    whole: "Phrase | None" = None
    """What it is a part of."""
    description: str = ""
    """The noun with words for how it looks or what it does, which only a vision model can judge: "sleeping cow"."""
    wording: str = ""
    """The noun with all the words before it that qualify it, if there are any: "old red barn"."""
    salient: bool = False
    """Without a noun, it means what stands out in the picture."""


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
    selection: Selection = Selection()
    ideas: list[Idea] = field(default_factory=list)
    """All that its sentence says of it, whether or not that asks for a gesture."""
    antecedent: "Phrase | None" = None
    """For a pronoun, the phrase whose thing it means."""
    partners: "list[Phrase]" = field(default_factory=list)
    """The later members of a list that it begins: "the cup, the fork and the plate"."""
    abstract: bool = False
    """It names nothing that could be seen."""
    doubtful: bool = False
    """The noun's usual sense is abstract ("figure", "court"): it takes the picture to make it a thing."""
    person: bool = False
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
    salience: int = 0
    """Of the phrases that a later pronoun fits, it means the most salient."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Stress(NamedTuple):
    """A word that carries content."""

    offset: int
    lemma: str
    prominence: float
    """About 0.5 for a new noun. It is more for a contrasted word, and about 0 for one that was just said."""


@dataclass(frozen=True, kw_only=True)
class Sentence:
    text: str
    start: int
    """Its offset in the utterance."""
    ideas: tuple[Idea, ...] = ()
    """Those that ask for a gesture."""
    phrases: tuple[Phrase, ...] = ()
    mentions: tuple[Phrase, ...] = ()
    """The phrases that name a thing in its own right, and deny nothing of it."""
    topic: Phrase | None = None
    """The one of them that the sentence tells of, if the listener is taken to see it."""
    referents: tuple[Phrase, ...] = ()
    """The phrases that a later pronoun may mean."""
    stresses: tuple[Stress, ...] = ()
    still: tuple[range, ...] = ()
    """Stretches that get not even a beat."""
    clauses: tuple[int, ...] = (0,)
    """Where a speaker could pause: the first word of each clause."""
    foreign: str | None = None
    """Its language or script, if the reader cannot read that. It then has no ideas."""

    def before(self, offset: int) -> "Sentence":
        """As far as a listener got, who heard it only up to there."""
        return replace(
            self,
            text=self.text[:offset],
            ideas=tuple(idea for idea in self.ideas if idea.anchor < offset),
            phrases=tuple(phrase for phrase in self.phrases if phrase.focus < offset),
            mentions=tuple(phrase for phrase in self.mentions if phrase.focus < offset),
            referents=tuple(phrase for phrase in self.referents if phrase.focus < offset),
            stresses=tuple(stress for stress in self.stresses if stress.offset < offset),
        )
