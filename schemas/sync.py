"""Sync points and references to them."""

import re
from dataclasses import dataclass, field

GESTURE_POINTS = ("start", "ready", "strokeStart", "stroke", "strokeEnd", "relax", "end")
HOLD_POINTS = ("start", "ready", "relax", "end")
FACE_POINTS = ("start", "attackPeak", "relax", "end")
SPAN_POINTS = ("start", "end")
TELLING_POINTS = ("strokeStart", "stroke", "ready", "start", "strokeEnd", "relax", "end")
"""A gesture's points, by how well each says which word it is on."""

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_REFERENCE = re.compile(rf"(?:([^\s:+]+):)?([^\s:+]+):([^\s:+]+?)\s*(?:([-+])\s*({_NUMBER}))?")


def format_number(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")


@dataclass(frozen=True)
class SyncRef:
    """`[block:]behavior:point[+offset]`, or without a behaviour, seconds from the block's start."""

    behavior: str | None = None
    point: str | None = None
    offset: float = 0.0
    block: str | None = None
    line: int | None = field(default=None, compare=False, kw_only=True)

    @classmethod
    def from_text(cls, text: str) -> "SyncRef":
        text = text.strip()
        if re.fullmatch(rf"[-+]?{_NUMBER}", text):
            return cls(offset=float(text))
        if not (match := _REFERENCE.fullmatch(text)) or "," in text:
            raise ValueError("write seconds (1.5) or a reference (s1:mark, s1:mark+0.2)")
        block, behavior, point, sign, seconds = match.groups()
        return cls(behavior, point, float(sign + seconds) if sign else 0.0, block)

    def __str__(self) -> str:
        if self.behavior is None:
            return format_number(self.offset)
        name = ":".join(part for part in (self.block, self.behavior, self.point) if part)
        return f"{name}{'+' if self.offset > 0 else ''}{format_number(self.offset)}" if self.offset else name
