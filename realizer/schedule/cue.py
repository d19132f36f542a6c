"""A behaviour on its way through the scheduler."""

from collections.abc import Callable
from dataclasses import dataclass, field

from realizer.speech.utterance import Utterance
from schemas import Behavior, Form, WarningType
from schemas.form import Vector

Point = tuple[str, str]
"""A behaviour's id and one of its sync points."""
Report = Callable[[WarningType, str, int | None, str | None], None]
"""Takes a problem's type, message and line, and the id of its behaviour."""


@dataclass(eq=False)
class Cue:
    behavior: Behavior
    report: Report
    natural: dict[str, float] = field(default_factory=dict)
    """Each sync point's time since the start, if nothing were pinned."""
    utterance: Utterance | None = None
    forms: list[Form] = field(default_factory=list)
    """The ways to perform it, best first."""
    target: Vector | None = None
    plays: bool = True
    """One that does not play still has its times, so that others may refer to it."""
    referred: set[str] = field(default_factory=set)
    """Its points that another behaviour or a constraint depends on."""

    def warn(self, kind: WarningType, message: str, line: int | None = None) -> None:
        self.report(kind, message, line or self.behavior.line, self.behavior.id)

    def drop(self, kind: WarningType, cause: str, line: int | None = None) -> None:
        self.plays = False
        self.warn(kind, f"{self.behavior.id} is left out: {cause}", line)
