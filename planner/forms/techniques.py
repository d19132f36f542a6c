"""The ways in which hands show a thing: drawing it, moulding it, holding it, or placing it."""

from dataclasses import replace

import numpy as np

from planner.forms.grips import Touch, on_surface
from planner.forms.manner import Depiction, Manner, hands_in
from planner.forms.pen import Run, densified
from planner.forms.prototypes import Prototype, ink
from planner.forms.sketch import SECONDS, Curve, Passage, Sketch, points_of
from planner.forms.stage import QUICK_SPAN, Stage, both_hands, for_both_hands, in_order
from schemas.form import Form, Grip, Hand, Stroke
from schemas.pace import natural_phases

LONGEST_SECONDS = 4.2
"""A prototype loses its last lines rather than take longer."""
BODY_SECONDS, LINE_SECONDS, MARK_SECONDS = 1.5, 1.1, 0.6
"""The time for a body that is taken from a mask, for each further line from it, and for each line of its class."""
QUICK_MOULD_SPAN = 34.0
"""Centimetres. Two palms need more room than two fingertips."""
HELD_SPAN = 20.0
"""Up to this many centimetres, a volume is held between the palms. They have no room to move round it."""
LEAST_HELD_GAP, SETTING_DOWN = 10.0, 10.0
"""Centimetres between two palms that hold a thing, and by which a hand comes down to place one."""
MEETING = 0.15
"""Two halves meet if their ends are within this share of the drawing's longer side."""
FLOWING_CURVES, FLOWING_EDGES = 0.6, 0.99
"""The cosine of the sharpest turn at which two curves, or two straight edges, become one stroke."""
_MEANS = {Touch.FINGER: "traced with {}", Touch.CUPPED: "moulded with {}, cupped", Touch.FLAT: "moulded with {}, flat"}


def is_brief(manner: Manner) -> bool:
    """Whether there is time and room for the main outline only."""
    return manner.quick or (manner.size is not None and manner.size <= QUICK_SPAN)


def sketched(what: str, sketch: Sketch, manner: Manner, seconds: float = SECONDS) -> Depiction:
    """Drawn or moulded, as its passages say; or held, if it is a volume too small to mould."""
    touch, two_handed = sketch.passages[0].touch, len(sketch.passages[0].curves) == 2
    if touch is not Touch.FINGER and manner.size is not None and manner.size <= HELD_SPAN and two_handed:
        return _held(what, touch, manner.size, manner)
    if touch is not Touch.FINGER and manner.quick and manner.size is None:
        manner = replace(manner, size=QUICK_MOULD_SPAN)
    form = replace(sketch, roomy=manner.parts).traced(manner, seconds)
    return Depiction("TRACE", form, f"{what}, {_MEANS[touch].format(hands_in(form))}")


def performed(prototype: Prototype, manner: Manner) -> Depiction:
    """With both hands where they are free, and in as many of its lines as there is time for."""
    passages = prototype.passages[:1] if is_brief(manner) else prototype.passages
    if len(passages[0].curves) == 2 and not both_hands(manner := for_both_hands(manner)):
        keeps_palm = prototype.mask == "skyline"
        passages = [line for passage in passages for line in _for_one_hand(passage, keeps_palm)]
    what = with_article(prototype.name)
    for count in range(len(passages), 0, -1):
        added = sum(LINE_SECONDS if _is_from_mask(line) else MARK_SECONDS for line in passages[1:count])
        depiction = sketched(what, Sketch(passages[:count]), manner, BODY_SECONDS + added)
        if natural_phases(depiction.form).stroke <= LONGEST_SECONDS:
            return depiction
    return sketched(what, Sketch.from_lines(densified(ink(passages[:1]))), manner)


def placed(manner: Manner) -> Depiction:
    """A cupped hand sets a thing down, where nothing is known of its shape."""
    path = np.array([[0.0, 0.0], [0.0, 1.0]])
    stage = Stage.fit([path], Grip(shape="CUP", palm="DOWN FORWARD"), replace(manner, size=SETTING_DOWN))
    form = Form((stage.hand(stage.sides[0], [Stroke(stage.points(path))]),))
    return Depiction("ARRANGEMENT", form, f"too small in the picture to have a shape, placed with {hands_in(form)}")


def with_article(name: str) -> str:
    return f"{'an' if name[0] in 'aeioLS' or name.startswith('um') else 'a'} {name}"


def _is_from_mask(passage: Passage) -> bool:
    return any(isinstance(curve, np.ndarray) for curve in passage.curves)


def _held(what: str, touch: Touch, width: float, manner: Manner) -> Depiction:
    ends = [np.array([[-1.0, 0.0]]), np.array([[1.0, 0.0]])]
    stage = Stage.fit(ends, Grip(shape=touch.value), replace(manner, size=max(width, LEAST_HELD_GAP)))
    hands = []
    for side, end in zip(stage.sides, ends, strict=True):
        grip = on_surface(touch, side, -end[0] * manner.rightwards)
        hands.append(Hand(side, (Stroke(stage.points(end)),), shape=grip.shape, palm=grip.palm))
    return Depiction("SIZE", Form(in_order(*hands), together=True), f"{what}, held between both hands")


def _for_one_hand(passage: Passage, keeps_palm: bool) -> list[Passage]:
    """Two halves that meet become one line."""
    touch = passage.touch if keeps_palm else Touch.FINGER
    curves = [curve for curve in passage.curves if curve is not None]
    if len(curves) == 2:
        left, right = curves
        near = MEETING * np.ptp(ink([passage]), axis=0).max()
        starts, ends = (np.linalg.norm(points_of(left)[end] - points_of(right)[end]) < near for end in (0, -1))
        if starts:
            curves = [_joined(_reversed(left), right)]
        elif ends:
            curves = [_joined(left, _reversed(right))]
    return [Passage((curve,), touch=touch) for curve in curves]


def _reversed(curve: Curve) -> Curve:
    return curve[::-1] if isinstance(curve, np.ndarray) else [Run(run.points[::-1], run.smooth) for run in curve[::-1]]


def _joined(first: Curve, second: Curve) -> Curve:
    """Where the two flow into each other, the hand does not stop."""
    if isinstance(first, np.ndarray) or isinstance(second, np.ndarray):
        return np.vstack([points_of(first), points_of(second)[1:]])[:, :2]
    before, after = first[-1].points, second[0].points
    arriving, leaving = (before[-1] - before[-2])[:2], (after[1] - after[0])[:2]
    cosine = arriving @ leaving / max(np.linalg.norm(arriving) * np.linalg.norm(leaving), 1e-9)
    if first[-1].smooth == second[0].smooth and cosine > (FLOWING_CURVES if second[0].smooth else FLOWING_EDGES):
        joint = Run(np.vstack([before if second[0].smooth else before[:-1], after[1:]]), second[0].smooth)
        return [*first[:-1], joint, *second[1:]]
    return [*first, Run(np.vstack([before[-1], after[1:]]), second[0].smooth), *second[1:]]
