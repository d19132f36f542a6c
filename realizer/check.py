"""Every problem of a plan that can be found without a voice or a solver."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

from bml_support.errors import by_line
from realizer.lexicon import Lexicon
from realizer.schedule import imagined_timeline
from schemas import InputError, Plan, Problem, Speech, WarningType, read_plan
from schemas.limits import MAX_CHARACTERS_PER_SECOND, MAX_SECONDS
from schemas.plan import named_files

_SLOWEST_CHARACTERS_PER_SECOND = 6


def check_plan(
    plan: Plan | Path | str, lexicon: Lexicon | None = None, *, allow: Iterable[Path | str] = ()
) -> list[Problem]:
    """The reader's and the scheduler's problems, by line. A file that is not a plan at all raises an `InputError`.

    The plan is scheduled for a very quick and a very slow voice, and what goes wrong for both is reported.
    `allow` names further folders that the plan may read from.
    """
    document = (plan if isinstance(plan, Plan) else read_plan(plan)).allowing(allow)
    names = lexicon or Lexicon.from_files()
    scheduling = imagined_timeline(document, names, MAX_CHARACTERS_PER_SECOND, MAX_SECONDS).problems
    if scheduling:
        slow = set(imagined_timeline(document, names, _SLOWEST_CHARACTERS_PER_SECOND, math.inf).problems)
        scheduling = tuple(problem for problem in scheduling if problem in slow)
    problems = (*document.problems, *_unreadable_files(document), *scheduling)
    return by_line(problems)


def _unreadable_files(plan: Plan) -> Iterator[Problem]:
    """Each file that the plan may not read, and each missing recording, where it is first named."""
    seen = set()
    for block in plan.blocks:
        for behavior in block.behaviors:
            for name in named_files(behavior):
                if name in seen:
                    continue
                seen.add(name)
                try:
                    path = plan.resolve(name)
                    if isinstance(behavior, Speech) and name == behavior.audio and not path.is_file():
                        raise InputError("No such file or directory", path)
                except InputError as error:
                    kind, id = WarningType.CANNOT_CREATE_BEHAVIOR, f"{block.id}:{behavior.id}"
                    yield Problem(kind, str(error), id, plan.source, behavior.line)
