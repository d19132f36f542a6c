"""What the scheduler has to report about a plan."""

from collections.abc import Collection
from pathlib import Path

from bml_support.errors import Problem, WarningType, suggest
from schemas import Behavior, Block

_MAX_HINTS = 10
_FEW_NAMES = 60


class ProblemLog:
    def __init__(self, source: Path | None) -> None:
        self.problems: list[Problem] = []
        self._source = source
        self._hints = 0

    def report(self, kind: WarningType, message: str, id: str, line: int | None) -> None:
        self.problems.append(Problem(kind, message, id, self._source, line))

    def hint(self, name: str, valid: Collection[str]) -> str:
        """The tail of a message about an unknown name. Searching very many names is slow, so only a few get that."""
        self._hints += len(valid) > _FEW_NAMES
        return f"; {suggest(name, valid)}" if len(valid) <= _FEW_NAMES or self._hints <= _MAX_HINTS else ""


class BlockLog:
    """One block's problems, and what they leave out."""

    def __init__(self, log: ProblemLog, block: Block) -> None:
        self.hint = log.hint
        self.required_failure: WarningType | None = None
        """The last failure of something `<required>`, for which the whole block is left out."""
        self._log, self._block = log, block
        self._left_out: set[str] = set()

    def plays(self, behavior: Behavior) -> bool:
        """One that does not play still has its times, so that others may refer to it."""
        return behavior.id not in self._left_out

    def warn(self, behavior: Behavior, kind: WarningType, message: str, line: int | None = None) -> None:
        self._log.report(kind, message, f"{self._block.id}:{behavior.id}", line or behavior.line)

    def leave_out(self, behavior: Behavior, kind: WarningType, cause: str | None, line: int | None = None) -> None:
        """Without a `cause`, the reader has reported it already."""
        self._left_out.add(behavior.id)
        if cause:
            self.warn(behavior, kind, f"{behavior.id} is left out: {cause}", line)
        if behavior.required:
            self.required_failure = kind

    def leave_out_constraint(self, cause: str, line: int | None, *, required: bool) -> None:
        kind = WarningType.IMPOSSIBLE_TO_SCHEDULE
        self._log.report(kind, f"a constraint is left out: {cause}", self._block.id, line)
        if required:
            self.required_failure = kind
