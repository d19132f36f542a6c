"""A plan: BML 1.0 blocks, their behaviours and their constraints."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Literal

from bml_support.errors import Problem
from bml_support.files import file_of
from schemas.access import check_readable
from schemas.form import Form, Vector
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
    recorded: float | None = field(default=None, compare=False)
    """Its seconds in the recording that the block's lips were timed for."""


@dataclass(frozen=True)
class Pause:
    """Silence within a speech, before the next word or after the last."""

    offset: int
    """Index into the text."""
    seconds: float


@dataclass(frozen=True)
class Screen:
    """An upright rectangle in plan space, which the picture fills. The corners are the picture's own."""

    top_left: Vector
    bottom_right: Vector

    @property
    def corners(self) -> list[Vector]:
        """Clockwise from the picture's top left."""
        return [self.place_of(across, down) for across, down in ((0, 0), (1, 0), (1, 1), (0, 1))]

    def place_of(self, across: float, down: float) -> Vector:
        """Where a point of the picture is, given as shares of its width and height from its top left."""
        (x0, y0, z0), (x1, y1, z1) = self.top_left, self.bottom_right
        return (x0 + across * (x1 - x0), y0 + down * (y1 - y0), z0 + across * (z1 - z0))


@dataclass(frozen=True, kw_only=True)
class Speech(Behavior):
    tag = "speech"

    text: str
    """With single spaces between words, and none at the ends."""
    marks: tuple[Mark, ...] = ()
    audio: str | None = None
    """A recording to play in place of the voice; its path is relative to the plan."""
    audio_sha256: str | None = None
    """With its hash, the recording may be read wherever it lies."""
    voice: str | None = None
    pauses: tuple[Pause, ...] = ()
    """In order, and at most one at each offset. A recording keeps its own pauses."""
    picture: str | None = None
    """The picture on show during this speech; its path is relative to the plan."""
    picture_sha256: str | None = None
    screen: Screen | None = None
    """Where the listener sees the picture; `None` if the listener cannot."""

    @property
    def voice_file(self) -> str | None:
        """The voice, without its `#speaker`, if it is a path and not a name."""
        match = re.fullmatch(r"(.*\.onnx)(#[^#]*)?", self.voice or "", re.IGNORECASE)
        return match[1] if match else None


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
class FacePart:
    """One part of an expression: either a lexeme or a FACS action unit."""

    lexeme: str | None = None
    au: int | None = None
    side: str = "BOTH"
    """Of an action unit: the agent's own `LEFT` or `RIGHT`, or `BOTH`."""
    amount: float = 0.5


@dataclass(frozen=True, kw_only=True)
class Facial(Behavior):
    """A behaviour of the face."""

    points: ClassVar[tuple[str, ...]] = FACE_POINTS

    @property
    def expression(self) -> tuple[FacePart, ...]:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class FaceLexeme(Facial):
    tag = "faceLexeme"

    lexeme: str
    amount: float = 0.5

    @property
    def expression(self) -> tuple[FacePart, ...]:
        return (FacePart(lexeme=self.lexeme, amount=self.amount),)


@dataclass(frozen=True, kw_only=True)
class FaceFacs(Facial):
    tag = "faceFacs"

    au: int
    side: str = "BOTH"
    amount: float = 0.5

    @property
    def expression(self) -> tuple[FacePart, ...]:
        return (FacePart(au=self.au, side=self.side, amount=self.amount),)


@dataclass(frozen=True, kw_only=True)
class Face(Facial):
    tag = "face"

    parts: tuple[FacePart, ...] = ()

    @property
    def expression(self) -> tuple[FacePart, ...]:
        return self.parts


@dataclass(frozen=True, kw_only=True)
class FaceShift(Face):
    """The resting expression from now on, in place of the last one. With no parts, the face goes back to neutral."""

    tag = "faceShift"
    points = SPAN_POINTS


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
    unreadable: bool = False
    """It lacks something that it needs, which the reader has reported."""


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
    append_after: tuple[str, ...] = ()
    """ASAP's extension: it starts when these earlier blocks have ended."""
    chunk_after: tuple[str, ...] = ()
    """Or when all that is left of these is the way back to rest."""


@dataclass(frozen=True)
class Plan:
    blocks: tuple[Block, ...]
    source: Path | None = field(default=None, compare=False)
    """The file it was read from."""
    problems: tuple[Problem, ...] = field(default=(), compare=False)
    """What the reader ignored."""
    allowed: tuple[Path, ...] | None = field(default=None, compare=False)
    """The folders that it may read from, besides its own and the working folder.

    `None`, for a plan that a program built itself, allows all. A plan that was read from text never has `None`.
    """

    @property
    def behaviors(self) -> list[Behavior]:
        """Those of all its blocks, in order."""
        return [behavior for block in self.blocks for behavior in block.behaviors]

    @property
    def files(self) -> list[Path]:
        """The plan's own file, and the files that it names, whether or not it may read them."""
        return [*filter(None, [self.source]), *(file_of(self.locate(name)) for name in self._hashes)]

    def allowing(self, folders: Iterable[Path | str]) -> "Plan":
        """The same plan, which may also read the files under these folders."""
        return self if self.allowed is None else replace(self, allowed=(*self.allowed, *map(Path, folders)))

    def resolve(self, path: str) -> Path:
        """Where to read a file that the plan names. One that the plan may not read raises an `InputError`."""
        if self.allowed is not None:
            check_readable(self.locate(path), (self._folder, Path(), *self.allowed), self._hashes.get(path, ()))
        return self.locate(path)

    def locate(self, path: str) -> Path:
        """Where a file that the plan names is. To open it, ask `resolve`."""
        return self._folder / os.path.expanduser(path)  # noqa: PTH111  # Path's own raises for "~draft.png".

    @property
    def _folder(self) -> Path:
        return self.source.parent if self.source else Path()

    @cached_property
    def _hashes(self) -> dict[str, set[str]]:
        """Each file that the plan names, with the hashes that it gives for it."""
        hashes: dict[str, set[str]] = {}
        for behavior in self.behaviors:
            for name, sha256 in named_files(behavior).items():
                hashes.setdefault(name, set()).update(filter(None, [sha256]))
        return hashes


def named_files(behavior: Behavior) -> dict[str, str | None]:
    """The paths of the files that a behaviour names, each with its hash if it gives one."""
    files: dict[str | None, str | None] = {}
    if isinstance(behavior, Speech):
        files = {behavior.voice_file: None, behavior.audio: behavior.audio_sha256}
        files[behavior.picture] = behavior.picture_sha256
    elif isinstance(behavior, Manual) and behavior.form:
        files = {behavior.form.picture: behavior.form.picture_sha256}
    return {name: sha256 for name, sha256 in files.items() if name}
