"""The kinds of gesture. To add one, write a module that defines a `Kind`, and name it in `KINDS`."""

from planner.kinds import arrangement, count, emblem, path, position, present, relation, series, shape, size, taper
from planner.kinds.kind import Depict, Emblem, Kind, Referents

KINDS: dict[str | None, Kind] = {
    module.KIND.name: module.KIND
    for module in (shape, size, position, arrangement, path, taper, series, relation, present, count, emblem)
}

__all__ = ["KINDS", "Depict", "Emblem", "Kind", "Referents"]
