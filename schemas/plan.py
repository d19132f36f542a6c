"""A plan: BML 1.0 blocks, their behaviours and their constraints."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Literal

from bml_support.errors import Problem
from schemas.form import Form
from schemas.sync import FACE_POINTS, GESTURE_POINTS, HOLD_POINTS, SPAN_POINTS, SyncRef

MODES = ("LEFT_HAND", "RIGHT_HAND", "BOTH_HANDS")
COMPOSITIONS = ("MERGE", "APPEND", "REPLACE")


@dataclass(frozen=True, kw_only=True)
class Behavior:
    tag: ClassVar[str]
    points: ClassVar[tuple[str, ...]] = SPAN_POINTS
    """Its sync points, in order."""

    id: str
    sync: dict[str, SyncRef] = field(default_factory=dict)
    """The sync points that are pinned."""
    required: bool = False
    """If it fails, its whole block is dropped."""
    comment: str | None = field(default=None, compare=False)
    """The comment that stands before it."""
    line: int | None = field(default=None, compare=False)

    @property
    def is_beat(self) -> bool:
        """Whether it is a `BEAT` that leaves its form to the realizer."""
        return isinstance(self, Gesture) and self.lexeme == "BEAT" and not self.form


@dataclass(frozen=True)
class Mark:
    """A named place in a speech's text: the onset of the next word, or the end of the last."""

    id: str
    offset: int
    """Index into the text."""


@dataclass(frozen=True, kw_only=True)
class Speech(Behavior):
    tag = "speech"

    text: str
    """With single spaces between words, and none at the ends."""
    marks: tuple[Mark, ...] = ()
    audio: str | None = None
    """A recording to play in place of the voice; its path is relative to the plan."""
    voice: str | None = None


@dataclass(frozen=True, kw_only=True)
class Manual(Behavior):
    """A behaviour of the hands."""

    points = GESTURE_POINTS

    mode: str | None = None
    form: Form | None = None


@dataclass(frozen=True, kw_only=True)
class Gesture(Manual):
    tag = "gesture"

    lexeme: str


@dataclass(frozen=True, kw_only=True)
class Pointing(Manual):
    tag = "pointing"

    target: str


@dataclass(frozen=True, kw_only=True)
class Head(Behavior):
    tag = "head"
    points = GESTURE_POINTS

    lexeme: str
    repetition: int = 1
    amount: float = 0.5


@dataclass(frozen=True, kw_only=True)
class HeadDirectionShift(Behavior):
    tag = "headDirectionShift"

    target: str


@dataclass(frozen=True, kw_only=True)
class Gaze(Behavior):
    tag = "gaze"
    points: ClassVar[tuple[str, ...]] = HOLD_POINTS

    target: str = "LISTENER"
    """A built-in or named target, `HANDS`, or the `target` of a pointing with a form in the same block."""
    influence: str | None = None
    offset_angle: float = 0.0
    """Degrees."""
    offset_direction: str | None = None


@dataclass(frozen=True, kw_only=True)
class GazeShift(Gaze):
    tag = "gazeShift"
    points = SPAN_POINTS


@dataclass(frozen=True, kw_only=True)
class Posture(Behavior):
    tag = "posture"
    points: ClassVar[tuple[str, ...]] = HOLD_POINTS

    stance: str | None = None
    poses: tuple[tuple[str, str], ...] = ()
    """Pairs of part and lexeme."""


@dataclass(frozen=True, kw_only=True)
class PostureShift(Posture):
    tag = "postureShift"
    points = SPAN_POINTS


@dataclass(frozen=True, kw_only=True)
class FaceLexeme(Behavior):
    tag = "faceLexeme"
    points = FACE_POINTS

    lexeme: str
    amount: float = 0.5


@dataclass(frozen=True, kw_only=True)
class Wait(Behavior):
    tag = "wait"

    duration: float | None = None


@dataclass(frozen=True, kw_only=True)
class Unsupported(Behavior):
    """A behaviour that is not performed. It keeps its time, so that others may refer to it, and its XML."""

    points = ("start", "ready", "attackPeak", "strokeStart", "stroke", "strokeEnd", "relax", "end")

    name: str
    xml: str = field(compare=False)
    core: bool
    """Whether BML 1.0 itself defines it."""


@dataclass(frozen=True)
class Constraint:
    """The `refs` coincide, or each comes before or after the `anchor`."""

    kind: Literal["synchronize", "before", "after"]
    refs: tuple[SyncRef, ...]
    anchor: SyncRef | None = None
    required: bool = False
    line: int | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Block:
    id: str
    behaviors: tuple[Behavior, ...] = ()
    constraints: tuple[Constraint, ...] = ()
    composition: str = "MERGE"
    character: str | None = None
    line: int | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Plan:
    blocks: tuple[Block, ...]
    source: Path | None = field(default=None, compare=False)
    """The file it was read from."""
    problems: tuple[Problem, ...] = field(default=(), compare=False)
    """What the reader ignored."""

    @property
    def files(self) -> list[Path]:
        """The plan's own file, and the recordings and pictures that it names."""
        behaviors = [behavior for block in self.blocks for behavior in block.behaviors]
        names = [b.audio for b in behaviors if isinstance(b, Speech)]
        names += [b.form.picture for b in behaviors if isinstance(b, Manual) and b.form]
        return [*filter(None, [self.source]), *(self.resolve(name) for name in dict.fromkeys(names) if name)]

    def resolve(self, path: str) -> Path:
        """Where a picture or a recording that the plan names is."""
        return (self.source.parent if self.source else Path()) / path
