"""Times that are tied to each other by least distances."""

import heapq
import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import count, pairwise
from typing import Generic, TypeVar

Reason = TypeVar("Reason", bound=Hashable)
Point = Hashable

TICKS_PER_SECOND = 1_000_000
"""Times are whole microseconds, so that a chain of equalities adds up exactly."""
_TOLERANCE_TICKS = 1_000
_LOOSE_TICKS = 10**6 * TICKS_PER_SECOND
"""More than any plan lasts."""
_SEARCH_STEPS_PER_POINT = 30
"""Searches may do this much before the network is loosened, which costs less than they did."""


@dataclass(frozen=True)
class Conflict(Generic[Reason]):
    seconds: float
    """By how much the rule misses."""
    reasons: tuple[Reason, ...]
    """The earlier rules that it contradicts."""


class Network(Generic[Reason]):
    """A simple temporal network. A rule that contradicts the earlier ones changes nothing.

    It always holds one solution, as proof that the rules agree. A rule that this solution breaks is mended by pushing
    its second point later or pulling its first earlier, whichever moves less, so that a rule's cost does not grow
    with the plan. Which solution is held has no effect on any answer.
    """

    def __init__(self) -> None:
        self._ticks: dict[Point, int] = defaultdict(int)
        self._later: dict[Point, dict[Point, int]] = defaultdict(dict)
        """For each point, those that must follow it, and by how many ticks at least."""
        self._earlier: dict[Point, dict[Point, int]] = defaultdict(dict)
        self._reasons: dict[tuple[Point, Point], Reason | None] = {}
        self._search_steps = 0

    def guess(self, times: Mapping[Point, float]) -> None:
        """Say where points that have no rule yet are likely to lie. A good guess saves work."""
        self._ticks.update((point, round(seconds * TICKS_PER_SECOND)) for point, seconds in times.items())

    def at_least(
        self, first: Point, second: Point, seconds: float, reason: Reason | None = None
    ) -> Conflict[Reason] | None:
        """Make `second` come at least `seconds` after `first`."""
        ticks = round(seconds * TICKS_PER_SECOND)
        excess, path = self._make_room(first, second, ticks)
        if excess > _TOLERANCE_TICKS:
            return self._conflict(excess, path)
        self._add(first, second, ticks - excess, reason)
        return None

    def exactly(
        self, first: Point, second: Point, seconds: float, reason: Reason | None = None
    ) -> Conflict[Reason] | None:
        """Make `second` come `seconds` after `first`. A conflict is negative if `second` cannot be so early."""
        excess, path = self._make_room(second, first, -round(seconds * TICKS_PER_SECOND))
        if excess > _TOLERANCE_TICKS:
            return self._conflict(-excess, path)
        return self.at_least(first, second, seconds, reason) or self.at_least(second, first, -seconds, reason)

    def prefer_at_least(self, first: Point, second: Point, seconds: float) -> None:
        """`at_least`, or as near as the earlier rules allow."""
        ticks = round(seconds * TICKS_PER_SECOND)
        excess, _ = self._make_room(first, second, ticks)
        self._add(first, second, ticks - excess, None)

    def prefer(self, first: Point, second: Point, seconds: float) -> float:
        """`exactly`, or as near as the earlier rules allow. Returns the distance that is now fixed."""
        self.prefer_at_least(first, second, seconds)
        self.prefer_at_least(second, first, -min(seconds, self._distance(first, second)))
        return self._distance(first, second)

    def earliest(self) -> dict[Point, float]:
        """The solution in which each point is as early as it can be, and none is before zero."""
        search = _Search(self._later, self._ticks, direction=1, starts=self._ticks)
        while search.frontier < math.inf:
            search.expand()
        return {point: (ticks - search.distances[point]) / TICKS_PER_SECOND for point, ticks in self._ticks.items()}

    def _distance(self, first: Point, second: Point) -> float:
        return (self._ticks[second] - self._ticks[first]) / TICKS_PER_SECOND

    def _add(self, first: Point, second: Point, ticks: int, reason: Reason | None) -> None:
        if ticks > self._later[first].get(second, -math.inf):
            self._later[first][second] = self._earlier[second][first] = ticks
            self._reasons[first, second] = reason

    def _conflict(self, ticks: int, path: list[Point]) -> Conflict[Reason]:
        reasons = (self._reasons[early, late] for late, early in pairwise(path))
        return Conflict(ticks / TICKS_PER_SECOND, tuple(dict.fromkeys(filter(None, reasons))))

    def _make_room(self, first: Point, second: Point, ticks: int) -> tuple[int, list[Point]]:
        """Move the solution until `second` is `ticks` after `first`, or as near to that as the rules allow.

        Returns the ticks that are still missing, and the points from `first` back to `second` whose rules hold them.
        This is Dijkstra's search from both ends, in which a rule's length is how much it has to spare.
        """
        if self._reasons and self._search_steps > _SEARCH_STEPS_PER_POINT * len(self._ticks):
            self._loosen()
        needed = self._ticks[first] + ticks - self._ticks[second]
        if needed <= 0:
            return 0, []
        pushed = _Search(self._later, self._ticks, direction=1, starts={second: 0})
        pulled = _Search(self._earlier, self._ticks, direction=-1, starts={first: 0})
        room, meeting = (0, (first, first)) if first == second else (needed, None)
        while pushed.frontier + pulled.frontier < room:
            # A point with very many rules, such as a block's start, is looked past for as long as possible.
            early, late = pushed.next_point, pulled.next_point
            if late in self._later[early]:
                spare = self._ticks[late] - self._ticks[early] - self._later[early][late]
                if (length := pushed.distances[early] + spare + pulled.distances[late]) < room:
                    room, meeting = length, (early, late)
                    continue
            search, other = (pushed, pulled) if pushed.steps_after_next <= pulled.steps_after_next else (pulled, pushed)
            for point in search.expand():
                if (length := search.distances[point] + other.distances.get(point, room)) < room:
                    room, meeting = length, (point, point)
        push = int(min(pushed.frontier, room))
        pushed.move(push)
        pulled.move(room - push)
        self._search_steps += pushed.steps + pulled.steps
        if meeting is None:
            return 0, []
        return needed - room, list(dict.fromkeys([*reversed(list(pulled.path(meeting[1]))), *pushed.path(meeting[0])]))

    def _loosen(self) -> None:
        """Set far apart all points that the rules let drift apart, so that a move is not passed down a long chain."""
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        index = {point: number for number, point in enumerate(self._ticks)}
        rules = [(index[first], index[second]) for first, second in self._reasons]
        graph = coo_array(([1] * len(rules), tuple(zip(*rules, strict=True))), shape=(len(index), len(index)))
        groups = connected_components(graph, connection="strong")[1].tolist()
        before: dict[int, set[int]] = {group: set() for group in groups}
        for first, second in rules:
            before[groups[second]] |= {groups[first]} - {groups[second]}
        ranks = {group: rank for rank, group in enumerate(TopologicalSorter(before).static_order())}
        for point, group in zip(index, groups, strict=True):
            self._ticks[point] += ranks[group] * _LOOSE_TICKS
        self._search_steps = 0


class _Search:
    """How far the starting points can move, later (1) or earlier (-1), before each other point has to move too."""

    def __init__(
        self,
        rules: Mapping[Point, Mapping[Point, int]],
        ticks: dict[Point, int],
        *,
        direction: int,
        starts: Mapping[Point, int],
    ) -> None:
        self._rules, self._ticks, self._direction = rules, ticks, direction
        self.distances = dict(starts)
        self.steps = 0
        self._parents: dict[Point, Point] = {}
        self._order = count()
        self._queue = sorted((distance, 0, next(self._order), point) for point, distance in starts.items())

    @property
    def frontier(self) -> float:
        """Every point that is nearer than this has been expanded."""
        return self._queue[0][0] if self._queue else math.inf

    @property
    def next_point(self) -> Point:
        return self._queue[0][-1]

    @property
    def steps_after_next(self) -> int:
        return self.steps + len(self._rules[self._queue[0][-1]])

    def expand(self) -> list[Point]:
        """Follow the rules of the next point. Returns the points to which that found a shorter way."""
        queue, distances, ticks = self._queue, self.distances, self._ticks
        distance, _, _, point = heapq.heappop(queue)
        nearer = []
        for other, least in self._rules[point].items():
            length = distance + self._direction * (ticks[other] - ticks[point]) - least
            if length < distances.get(other, math.inf):
                distances[other], self._parents[other] = length, point
                heapq.heappush(queue, (length, len(self._rules[other]), next(self._order), other))
                nearer.append(other)
        self.steps += 1 + len(self._rules[point])
        while queue and queue[0][0] > distances[queue[0][-1]]:
            heapq.heappop(queue)
        return nearer

    def move(self, ticks: int) -> None:
        """Move the starting points by that much, which must be within the frontier, and the others as they must."""
        for point, distance in self.distances.items():
            if distance < ticks:
                self._ticks[point] += self._direction * (ticks - distance)

    def path(self, point: Point) -> Iterator[Point]:
        """From that point back to the start."""
        yield point
        while point in self._parents:
            point = self._parents[point]
            yield point
