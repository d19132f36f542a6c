"""A `<bml>` block of standard BML."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from bml_support.errors import WarningType
from schemas.names import ASAP_NAMESPACE
from schemas.plan import COMPOSITIONS, Block, Constraint
from schemas.reader.attributes import Attributes, Log, choice, reference
from schemas.reader.behaviors import read_behavior
from schemas.reader.source import Element, children, name_of


def read_block(element: Element, id: str, log: Log) -> Block:
    log.id = id
    with Attributes(element, log) as attributes:
        attributes.get("id", str)
        composition, character = attributes.get("composition", choice(COMPOSITIONS)), attributes.get("characterId", str)
        append_after = attributes.get(f"{{{ASAP_NAMESPACE}}}appendAfter", _block_ids)
        chunk_after = attributes.get(f"{{{ASAP_NAMESPACE}}}chunkAfter", _block_ids)
    if stray := " ".join("".join(element.xpath("text()")).split()):
        log.warn(WarningType.INEXACT, element, f"text outside a <speech> is ignored: {stray[:30]}")
    members = list(_members(element, required=False))
    constraints = [c for e, required in members if name_of(e) == "constraint" for c in _constraints(e, required, log)]
    members = [member for member in members if name_of(member[0]) != "constraint"]
    behaviors = []
    for (member, required), name in zip(members, unique_ids([e for e, _ in members], log), strict=True):
        log.id = f"{id}:{name}"
        member.set("id", name)
        behaviors.append(read_behavior(member, log, id=name, required=required))
    return Block(
        id=id,
        behaviors=tuple(behaviors),
        constraints=tuple(constraints),
        composition=composition or "MERGE",
        character=character,
        line=element.sourceline,
        append_after=append_after or (),
        chunk_after=chunk_after or (),
    )


def count_behaviors(block: Element) -> int:
    return sum(name_of(member) != "constraint" for member, _ in _members(block, required=False))


def unique_ids(elements: list[Element], log: Log) -> list[str]:
    """Each element's id. One that has none, or that repeats an earlier one, is given a new one."""
    given = [element.get("id", "").strip() for element in elements]
    taken, numbers = set(given), count(1)
    lines: dict[str, int | None] = {}
    for element, name in zip(elements, given, strict=True):
        if not name or name in lines:
            stem = f"{name}_" if name else name_of(element)
            fresh = next(f"{stem}{n}" for n in numbers if f"{stem}{n}" not in taken)
            if name:
                message = f"duplicate id {name}: references go to the one on line {lines[name]}, and this is {fresh}"
                log.warn(WarningType.INEXACT, element, message)
            name = fresh
            taken.add(name)
        lines[name] = element.sourceline
    return list(lines)


def _block_ids(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


def _members(element: Element, *, required: bool) -> Iterator[tuple[Element, bool]]:
    for child in children(element):
        if name_of(child) == "required":
            yield from _members(child, required=True)
        else:
            yield child, required


def _constraints(element: Element, required: bool, log: Log) -> Iterator[Constraint]:
    for child in log.expect(element, "synchronize", "before", "after"):
        kind: Any = name_of(child)
        with Attributes(child, log) as attributes:
            anchor = None if kind == "synchronize" else attributes.need("ref", reference)
        refs = []
        for sync in log.expect(child, "sync"):
            with Attributes(sync, log) as attributes:
                refs.append(attributes.need("ref", reference))
        if refs and all(refs) and (anchor or kind == "synchronize"):
            yield Constraint(kind, tuple(filter(None, refs)), anchor, required, child.sourceline)
