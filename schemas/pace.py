"""How long a form takes at a human pace. The planner, the scheduler and the checker all ask here."""

import math
from itertools import accumulate, pairwise
from typing import NamedTuple

from schemas.form import Form, Hand, Stroke, Vector
from schemas.space import hanging

MIN_EDGE_SECONDS = 0.25
MAX_MEAN_SPEED = 100.0
"""Centimetres a second."""
HOLD_SECONDS = 0.4
"""A stroke of one point."""
SAME_POINT = 0.05
"""A stroke that begins within this many centimetres of the last one's end carries on without a lift."""

TRAJECTORY_LEXEMES = ("TRACE", "EXTENT", "ARRANGEMENT")


class Phases(NamedTuple):
    """Seconds."""

    preparation: float
    stroke: float
    hold: float
    retraction: float


def edge_seconds(length: float) -> float:
    """A straight move from rest to rest. The cube root keeps its jerk that of a speaker's hand."""
    return max(MIN_EDGE_SECONDS, 0.58 * (length / 100) ** (1 / 3), length / MAX_MEAN_SPEED)


def travel_seconds(start: Vector, end: Vector) -> float:
    """A move between strokes or gestures, in which the hand also turns and changes shape."""
    return max(0.3, 0.25 + 0.0085 * math.dist(start, end))


def natural_phases(form: Form) -> Phases:
    """The shortest phases that look unhurried, from and to the hanging arm."""
    return Phases(
        preparation=max(travel_seconds(hanging(hand.side), hand.strokes[0].points[0]) for hand in form.hands),
        stroke=max(strokes[-1][-1] for strokes in timetable(form)),
        hold=0.0,
        retraction=max(travel_seconds(hand.strokes[-1].points[-1], hanging(hand.side)) for hand in form.hands),
    )


def default_phases(form: Form, lexeme: str | None) -> Phases:
    """The natural phases, lengthened to the paper's minimum durations. `lexeme` is `None` for pointing."""
    if lexeme in TRAJECTORY_LEXEMES:
        least = Phases(0.6, 1.65, 0.15, 0.6)  # 20, 55, 5 and 20% of three seconds
    elif lexeme in ("SIZE", None):
        least = Phases(0.8, 0.4, 0.4, 0.4)  # 40, 40 and 20% of two seconds
    else:
        least = Phases(0.0, 0.0, 0.15, 0.0)
    return Phases(*map(max, natural_phases(form), least))


def timetable(form: Form) -> list[list[list[float]]]:
    """For each hand and stroke, the natural time of each point since `strokeStart`. A hold has two: from and to."""
    steps = [_steps(hand) for hand in form.hands]
    if form.together and len({tuple(map(len, hand)) for hand in steps}) == 1:
        steps = [[list(map(max, *strokes, strokes[0])) for strokes in zip(*steps, strict=True)]] * len(steps)
    elif form.together:
        _keep_in_step([_passages(hand, own) for hand, own in zip(form.hands, steps, strict=True)])
    tables = []
    for hand in steps:
        clock = accumulate(step for stroke in hand for step in stroke)
        tables.append([[next(clock) for _ in stroke] for stroke in hand])
    return tables


def _passages(hand: Hand, steps: list[list[float]]) -> list[list[list[float]]]:
    """The strokes' steps in groups, of which each begins with a lift or a hold."""
    passages = [[steps[0]]]
    for stroke, own in zip(hand.strokes[1:], steps[1:], strict=True):
        if own[0] or len(stroke.points) == 1:
            passages.append([])
        passages[-1].append(own)
    return passages


def _keep_in_step(hands: list[list[list[list[float]]]]) -> None:
    """Slow the quicker hand, so that both begin and end each passage at once; or the whole, if those do not match."""
    if len(set(map(len, hands))) > 1:
        hands = [[[stroke for passage in hand for stroke in passage]] for hand in hands]
    for passages in zip(*hands, strict=True):
        lift = max(passage[0][0] for passage in passages)
        totals = [sum(map(sum, passage)) - passage[0][0] for passage in passages]
        for passage, total in zip(passages, totals, strict=True):
            for stroke in passage:
                stroke[:] = [step * max(totals) / total for step in stroke]
            passage[0][0] = lift


def _steps(hand: Hand) -> list[list[float]]:
    """For each stroke, the time to get to its first point, and then along each edge."""
    lifts = [0.0]
    for last, stroke in pairwise(hand.strokes):
        carries_on = math.dist(last.points[-1], stroke.points[0]) < SAME_POINT
        lifts.append(0.0 if carries_on else travel_seconds(last.points[-1], stroke.points[0]))
    return [[lift, *_edges(stroke)] for lift, stroke in zip(lifts, hand.strokes, strict=True)]


def _edges(stroke: Stroke) -> list[float]:
    lengths = [math.dist(a, b) for a, b in pairwise(stroke.points)]
    if not lengths:
        return [HOLD_SECONDS]
    if not stroke.smooth or not any(lengths):
        return [edge_seconds(length) for length in lengths]
    # A curve costs one edge for each quarter turn. Within it, hands follow the two-thirds power law: slow in bends.
    turns = [0.0, *map(_turn, stroke.points, stroke.points[1:], stroke.points[2:]), 0.0]
    pieces = 1 + sum(turns) / (math.pi / 2)
    seconds = pieces * edge_seconds(sum(lengths) / pieces)
    shares = [
        (length + SAME_POINT) ** (2 / 3) * ((before + after) / 2 + length / 40 + 1e-3) ** (1 / 3)
        for length, (before, after) in zip(lengths, pairwise(turns), strict=True)
    ]
    scale = seconds / sum(shares)
    return [share * scale for share in shares]


def _turn(a: Vector, b: Vector, c: Vector) -> float:
    """The change of heading at `b`, in radians."""
    ab, bc, ac = math.dist(a, b), math.dist(b, c), math.dist(a, c)
    if not (ab and bc):
        return 0.0
    return math.acos(max(-1.0, min(1.0, (ac**2 - ab**2 - bc**2) / (2 * ab * bc))))
