"""When each point of a form is reached."""

from collections.abc import Mapping
from itertools import pairwise

from realizer.schedule.resolve import stroke_point
from realizer.schedule.timeline import Event
from schemas import Form
from schemas.pace import timetable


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
