"""XML in any dialect to a `Plan`."""

from pathlib import Path

from bml_support.errors import InputError, WarningType
from schemas.limits import MAX_BEHAVIORS, MAX_PLAN_BYTES
from schemas.plan import Plan
from schemas.reader.attributes import Log
from schemas.reader.blocks import read_block, unique_ids
from schemas.reader.dialects import standardize
from schemas.reader.source import decoded, find_blocks


def read_plan(path: Path | str, *, lenient: bool = False) -> Plan:
    """Read a file; see `parse_plan`."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_PLAN_BYTES + 1)
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from error
    return parse_plan(data, Path(path), lenient=lenient)


def parse_plan(data: bytes | str, source: Path | None = None, *, lenient: bool = False) -> Plan:
    """Read a document, or a saved stream of them.

    A malformed value raises an `InputError`. With `lenient` it is left out and listed in `Plan.problems` instead,
    and only broken XML raises.
    """
    elements = find_blocks(data, source)
    log = Log(source, decoded(data).split("\n"))
    if sum(map(len, elements)) + len(elements) > 2 * MAX_BEHAVIORS:  # Each may have a comment.
        raise InputError(f"a plan may have at most {MAX_BEHAVIORS} behaviours; split it", source)
    blocks = []
    for element, name in zip(elements, unique_ids(elements, log), strict=True):
        log.id = name
        standardize(element, log)
        blocks.append(read_block(element, name, log))
    problems = sorted(log.problems, key=lambda problem: problem.line or 0)
    failures = [problem for problem in problems if problem.type is WarningType.PARSING_FAILURE]
    if failures and not lenient:
        others = f" (bml-check lists {len(problems) - 1} more)" if len(problems) > 1 else ""
        raise InputError(failures[0].message + others, source, failures[0].line)
    return Plan(tuple(blocks), source, tuple(problems))
