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

TRAJECTORY_LEXEMES = ("TRACE", "EXTENT", "ARRANGEMENT", "PATH", "TAPER")

_METRE_SECONDS = 0.58
"""A straight move of one metre, if only its jerk limited it."""
_LEAST_TRAVEL_SECONDS = 0.3
_TRAVEL_ONSET_SECONDS = 0.25
_TRAVEL_SECONDS_PER_CM = 0.0085
_WIDEST_BEND_CM = 40
"""A straight part of a curve is drawn as quickly as a bend of this radius."""
_LEAST_TURN_RADIANS = 1e-3


class Phases(NamedTuple):
    """Seconds."""

    preparation: float
    stroke: float
    hold: float
    retraction: float


_LEAST_DRAWING = Phases(preparation=0.6, stroke=1.65, hold=0.15, retraction=0.6)
"""The paper's 20, 55, 5 and 20% of three seconds."""
_LEAST_HELD = Phases(preparation=0.8, stroke=0.4, hold=0.4, retraction=0.4)
"""The paper's 40, 40 and 20% of two seconds."""
_LEAST_OTHER = Phases(preparation=0.0, stroke=0.0, hold=0.15, retraction=0.0)


class _Pace(NamedTuple):
    """The seconds that one stroke takes."""

    lift: float
    """To get to its first point."""
    edges: list[float]
    """From each point to the next. A hold has one."""
    is_hold: bool

    def scaled(self, factor: float) -> "_Pace":
        return self._replace(lift=self.lift * factor, edges=[seconds * factor for seconds in self.edges])


_Passage = list[_Pace]
"""Strokes that follow each other without a lift or a hold."""


def edge_seconds(length: float) -> float:
    """A straight move from rest to rest. The cube root keeps its jerk that of a speaker's hand."""
    return max(MIN_EDGE_SECONDS, _METRE_SECONDS * (length / 100) ** (1 / 3), length / MAX_MEAN_SPEED)


def travel_seconds(start: Vector, end: Vector) -> float:
    """A move between strokes or gestures, in which the hand also turns and changes shape."""
    return max(_LEAST_TRAVEL_SECONDS, _TRAVEL_ONSET_SECONDS + _TRAVEL_SECONDS_PER_CM * math.dist(start, end))


def preparation_seconds(form: Form) -> float:
    return max(travel_seconds(hanging(hand.side), hand.strokes[0].points[0]) for hand in form.hands)


def retraction_seconds(form: Form) -> float:
    return max(travel_seconds(hand.strokes[-1].points[-1], hanging(hand.side)) for hand in form.hands)


def natural_phases(form: Form) -> Phases:
    """The shortest phases that look unhurried, from and to the hanging arm."""
    return Phases(
        preparation=preparation_seconds(form),
        stroke=max(strokes[-1][-1] for strokes in timetable(form)),
        hold=0.0,
        retraction=retraction_seconds(form),
    )


def default_phases(form: Form, lexeme: str | None) -> Phases:
    """The natural phases, lengthened to the paper's minimum durations. `lexeme` is `None` for pointing."""
    if lexeme in TRAJECTORY_LEXEMES:
        least = _LEAST_DRAWING
    elif lexeme in ("SIZE", None):
        least = _LEAST_HELD
    else:
        least = _LEAST_OTHER
    return Phases(*map(max, natural_phases(form), least))


def timetable(form: Form) -> list[list[list[float]]]:
    """For each hand and stroke, the natural time of each point since `strokeStart`. A hold has two: from and to."""
    hands = [_paces(hand) for hand in form.hands]
    if form.together:
        points_match = len({tuple(len(pace.edges) for pace in hand) for hand in hands}) == 1
        hands = _point_for_point(hands) if points_match else _passage_for_passage(hands)
    tables = []
    for hand in hands:
        clock = accumulate(seconds for pace in hand for seconds in (pace.lift, *pace.edges))
        tables.append([[next(clock) for _ in range(1 + len(pace.edges))] for pace in hand])
    return tables


def _paces(hand: Hand) -> list[_Pace]:
    lifts = [0.0]
    for last, stroke in pairwise(hand.strokes):
        carries_on = math.dist(last.points[-1], stroke.points[0]) < SAME_POINT
        lifts.append(0.0 if carries_on else travel_seconds(last.points[-1], stroke.points[0]))
    return [
        _Pace(lift=lift, edges=_edges(stroke), is_hold=len(stroke.points) == 1)
        for lift, stroke in zip(lifts, hand.strokes, strict=True)
    ]


def _point_for_point(hands: list[list[_Pace]]) -> list[list[_Pace]]:
    """Each lift and edge takes as long as the slower hand needs."""
    shared = [
        _Pace(
            lift=max(pace.lift for pace in paces),
            edges=[max(edges) for edges in zip(*(pace.edges for pace in paces), strict=True)],
            is_hold=paces[0].is_hold,
        )
        for paces in zip(*hands, strict=True)
    ]
    return [shared] * len(hands)


def _passage_for_passage(hands: list[list[_Pace]]) -> list[list[_Pace]]:
    """Slow the quicker hand, so that both begin and end each passage at once; or the whole, if those do not match."""
    passages = [_passages(hand) for hand in hands]
    if len(set(map(len, passages))) > 1:
        passages = [[hand] for hand in hands]
    slowed: list[list[_Pace]] = [[] for _ in hands]
    for matching in zip(*passages, strict=True):
        lift, seconds = max(passage[0].lift for passage in matching), max(map(_seconds, matching))
        for hand, passage in zip(slowed, matching, strict=True):
            first, *rest = (pace.scaled(seconds / _seconds(passage)) for pace in passage)
            hand += [first._replace(lift=lift), *rest]
    return slowed


def _passages(hand: list[_Pace]) -> list[_Passage]:
    passages = [[hand[0]]]
    for pace in hand[1:]:
        if pace.lift or pace.is_hold:
            passages.append([])
        passages[-1].append(pace)
    return passages


def _seconds(passage: _Passage) -> float:
    """From its first point to its last."""
    return sum(pace.lift + sum(pace.edges) for pace in passage) - passage[0].lift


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
    shares = []
    for length, (before, after) in zip(lengths, pairwise(turns), strict=True):
        radians = (before + after) / 2 + length / _WIDEST_BEND_CM + _LEAST_TURN_RADIANS
        shares.append((length + SAME_POINT) ** (2 / 3) * radians ** (1 / 3))
    scale = seconds / sum(shares)
    return [share * scale for share in shares]


def _turn(a: Vector, b: Vector, c: Vector) -> float:
    """The change of heading at `b`, in radians."""
    ab, bc, ac = math.dist(a, b), math.dist(b, c), math.dist(a, c)
    if not (ab and bc):
        return 0.0
    return math.acos(max(-1.0, min(1.0, (ac**2 - ab**2 - bc**2) / (2 * ab * bc))))
