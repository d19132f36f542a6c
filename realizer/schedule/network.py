"""Times that are tied to each other by least distances, each kept as early as it can be."""

import heapq
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import count

_TICKS = 1_000_000  # Whole microseconds, so that a chain of equalities adds up exactly.
_TOLERANCE = 1_000


@dataclass(frozen=True)
class Conflict:
    seconds: float
    """By how much the rule misses."""
    reasons: tuple[str, ...]
    """The earlier rules that it contradicts."""


class Network:
    """A simple temporal network. A rule that contradicts the earlier ones changes nothing."""

    def __init__(self) -> None:
        self._ticks: dict[Hashable, int] = defaultdict(int)
        self._edges: dict[Hashable, list[tuple[Hashable, int, str]]] = defaultdict(list)

    def __getitem__(self, point: Hashable) -> float:
        return self._ticks[point] / _TICKS

    def at_least(self, first: Hashable, second: Hashable, seconds: float, reason: str = "") -> Conflict | None:
        """Make `second` come at least `seconds` after `first`."""
        ticks = round(seconds * _TICKS)
        delays, reasons = self._delays(first, second, ticks)
        if (excess := delays.get(first, 0)) > _TOLERANCE:
            return Conflict(excess / _TICKS, reasons)
        if excess:
            return self.at_least(first, second, (ticks - excess) / _TICKS, reason)
        for point, delay in delays.items():
            self._ticks[point] += delay
        self._edges[first].append((second, ticks, reason))
        return None

    def exactly(self, first: Hashable, second: Hashable, seconds: float, reason: str = "") -> Conflict | None:
        """Make `second` come `seconds` after `first`. A conflict is negative if `second` cannot be so early."""
        delays, reasons = self._delays(second, first, -round(seconds * _TICKS))
        if (excess := delays.get(second, 0)) > _TOLERANCE:
            return Conflict(-excess / _TICKS, reasons)
        return self.at_least(first, second, seconds, reason) or self.at_least(second, first, -seconds, reason)

    def prefer_at_least(self, first: Hashable, second: Hashable, seconds: float) -> None:
        """`at_least`, or as near as the earlier rules allow."""
        if conflict := self.at_least(first, second, seconds):
            self.at_least(first, second, seconds - conflict.seconds)

    def prefer(self, first: Hashable, second: Hashable, seconds: float) -> float:
        """`exactly`, or as near as the earlier rules allow. Returns the distance that is now fixed."""
        self.prefer_at_least(first, second, seconds)
        self.prefer_at_least(second, first, -min(seconds, self[second] - self[first]))
        return self[second] - self[first]

    def _delays(self, first: Hashable, second: Hashable, ticks: int) -> tuple[dict[Hashable, int], tuple[str, ...]]:
        """How far a new rule would push each point, largest first. If it pushes `first` itself, along which rules."""
        delays: dict[Hashable, int] = {}
        order = count()
        queue: list[tuple[int, int, Hashable, tuple]] = [
            (self._ticks[second] - self._ticks[first] - ticks, next(order), second, ())
        ]
        while queue and queue[0][0] < 0:
            negated, _, point, trail = heapq.heappop(queue)
            if point in delays:
                continue
            delays[point] = -negated
            if point == first:
                reasons = []
                while trail:
                    trail, reason = trail
                    reasons.append(reason)
                return delays, tuple(dict.fromkeys(filter(None, reasons)))
            for follower, distance, reason in self._edges[point]:
                delay = self._ticks[point] - negated + distance - self._ticks[follower]
                if delay > 0 and follower not in delays:
                    heapq.heappush(queue, (-delay, next(order), follower, (trail, reason)))
        return delays, ()
