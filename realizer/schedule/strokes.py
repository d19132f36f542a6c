"""Time within a gesture's stroke phase: when each stroke of its form begins, and each point is reached."""

from collections.abc import Mapping
from itertools import pairwise

from realizer.schedule.binding import Binding
from realizer.schedule.timeline import Event
from schemas import Form, SyncRef
from schemas.pace import timetable


def stroke_point(side: str, index: int) -> str:
    """The name under which a stroke's own `start` is scheduled."""
    return f"{side} stroke {index + 1}"


def stroke_starts(binding: Binding) -> dict[str, SyncRef]:
    """The strokes that have a `start` of their own."""
    hands = binding.forms[0].hands if binding.forms else ()
    return {stroke_point(hand.side, i): s.start for hand in hands for i, s in enumerate(hand.strokes) if s.start}


def stroke_chains(binding: Binding) -> list[dict[str, float]]:
    """For each hand with strokes that have their own `start`, their natural times since `strokeStart`."""
    if not stroke_starts(binding):
        return []
    chains = (
        {stroke_point(hand.side, i): table[i][0] for i, stroke in enumerate(hand.strokes) if stroke.start}
        for hand, table in zip(binding.forms[0].hands, timetable(binding.forms[0]), strict=True)
    )
    return [chain for chain in chains if chain]


def point_times(event: Event, form: Form, pinned: Mapping[str, float]) -> list[list[list[float]]]:
    """Fit the natural timetable between `strokeStart`, the strokes' own starts in `pinned`, and `strokeEnd`."""
    tables = timetable(form)
    natural_end = max(table[-1][-1] for table in tables)
    begin, end = event.times["strokeStart"], event.times["stroke" if event.is_beat else "strokeEnd"]
    result = []
    for hand, table in zip(form.hands, tables, strict=True):
        sides = (*event.sides, hand.side) if form.together else (hand.side,)
        knots = {0: begin} | {
            index: pinned[stroke_point(side, index)]
            for side in sides
            for index in range(len(table))
            if stroke_point(side, index) in pinned
        }
        times = []
        for first, last in pairwise([*sorted(knots), len(table)]):
            origin, final = table[first][0], last == len(table)
            natural = (natural_end if final else table[last][0]) - origin
            scale = max((end if final else knots[last]) - knots[first], 0.0) / natural
            # Before a stroke with a start of its own, the hand keeps its pace and then waits.
            scale = scale if final else min(scale, 1.0)
            times += [[knots[first] + (time - origin) * scale for time in stroke] for stroke in table[first:last]]
        result.append(times)
    return result
