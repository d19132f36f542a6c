"""The kinds of gesture. To add one, write a module that defines a `Kind`, and name it in `KINDS`."""

from planner.kinds import arrangement, position, shape, size
from planner.kinds.kind import Depict, Kind, Referents

KINDS: dict[str | None, Kind] = {
    kind.name: kind
    for kind in (
        shape.KIND,
        size.KIND,
        position.KIND,
        arrangement.KIND,
    )
}

__all__ = ["KINDS", "Depict", "Kind", "Referents"]
