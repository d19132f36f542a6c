"""XML in any dialect to a `Plan`."""

from pathlib import Path

from bml_support.errors import InputError, by_line
from schemas.limits import MAX_BEHAVIORS, MAX_PLAN_BYTES
from schemas.plan import Plan
from schemas.reader.attributes import Log
from schemas.reader.blocks import count_behaviors, read_block, unique_ids
from schemas.reader.dialects import standardize
from schemas.reader.source import decoded, find_blocks


def read_plan(path: Path | str) -> Plan:
    """Read a file; see `parse_plan`."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_PLAN_BYTES + 1)
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from error
    return parse_plan(data, Path(path))


def parse_plan(data: bytes | str, source: Path | None = None) -> Plan:
    """Read a document, or a saved stream of them.

    Broken XML, and a plan past a limit, raise an `InputError`. A malformed value costs only itself, or the behaviour
    that cannot play without it, and is listed in `Plan.problems`.
    """
    text = decoded(data, source)
    elements = find_blocks(text, source)
    if max(len(elements), sum(map(count_behaviors, elements))) > MAX_BEHAVIORS:
        raise InputError(f"a plan may have at most {MAX_BEHAVIORS} behaviours; split it", source)
    log = Log(source, [line.rstrip() for line in text.split("\n")])
    blocks = []
    for element, name in zip(elements, unique_ids(elements, log), strict=True):
        log.id = name
        standardize(element, log)
        blocks.append(read_block(element, name, log))
    problems = by_line(log.problems)
    return Plan(tuple(blocks), source, tuple(problems), allowed=())
