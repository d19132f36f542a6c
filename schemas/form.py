"""A gesture's form: what the hands do. Lengths are centimetres in the plan's space (see `schemas.space`)."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from schemas.sync import SyncRef

Vector = tuple[float, float, float]
Direction = str | Vector
"""One or two words of `schemas.space.DIRECTIONS` ("UP", "FORWARD UP"), or three numbers."""

SIDES = ("LEFT", "RIGHT")
HAND_SHAPES = ("RELAXED", "POINT", "FLAT", "OPEN", "CUP", "FIST", "PINCH", "RING", "THUMB", "TWO", "THREE", "FOUR")


@dataclass(frozen=True, kw_only=True)
class Grip:
    """How a hand is held. `None` leaves it to the enclosing hand, and then to comfort."""

    shape: str | None = None
    palm: Direction | None = None
    fingers: Direction | None = None
    shoulder: float | None = None
    """How far that shoulder is lifted."""


@dataclass(frozen=True)
class Stroke(Grip):
    points: tuple[Vector, ...]
    """Where the index fingertip (for `POINT`) or the palm's centre goes. One point is a hold."""
    smooth: bool = False
    start: SyncRef | None = None
    line: int | None = field(default=None, compare=False)
    at: tuple[Vector, ...] = ()
    """For each point, the place that the fingers point at from there. It overrules `fingers`."""


@dataclass(frozen=True)
class Hand(Grip):
    side: str
    strokes: tuple[Stroke, ...]

    def grip(self, stroke: Stroke) -> Grip:
        """The hand's settings with that stroke's overrides."""
        return Grip(
            shape=stroke.shape or self.shape or "RELAXED",
            palm=stroke.palm or self.palm,
            fingers=stroke.fingers or self.fingers,
            shoulder=(self.shoulder or 0.0) if stroke.shoulder is None else stroke.shoulder,
        )

    def mapped(self, change: Callable[[Vector], Vector]) -> "Hand":
        """With each of its points changed."""
        return replace(self, strokes=tuple(replace(s, points=tuple(map(change, s.points))) for s in self.strokes))

    def mirrored(self) -> "Hand":
        """The same movement by the other hand."""
        strokes = tuple(
            replace(s, points=_mirrored(s.points), at=_mirrored(s.at), palm=_flip(s.palm), fingers=_flip(s.fingers))
            for s in self.strokes
        )
        side = "LEFT" if self.side == "RIGHT" else "RIGHT"
        return replace(self, side=side, strokes=strokes, palm=_flip(self.palm), fingers=_flip(self.fingers))


@dataclass(frozen=True)
class Form:
    hands: tuple[Hand, ...]
    together: bool = False
    """Both hands reach their matching points at once."""
    slack: float = 0.0
    """The fraction by which the realizer may stretch or shorten each phase."""
    importance: float | None = None
    """From 0 to 1. Of two gestures that need one hand, the more important plays."""
    picture: str | None = None
    """The picture's path, relative to the plan."""
    object: str | None = None
    box: tuple[float, float, float, float] | None = None
    """The thing depicted: x0, y0, x1, y1 in pixels of the upright picture."""
    picture_sha256: str | None = None
    """With its hash, the picture may be read wherever it lies."""


def _mirrored(points: tuple[Vector, ...]) -> tuple[Vector, ...]:
    return tuple((-x, y, z) for x, y, z in points)


def _flip(direction: Direction | None) -> Direction | None:
    if isinstance(direction, str):
        return " ".join({"LEFT": "RIGHT", "RIGHT": "LEFT"}.get(word, word) for word in direction.split())
    return direction and (-direction[0], direction[1], direction[2])
