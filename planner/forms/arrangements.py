"""How things are laid out: a sweep along each line, a circuit of a ring, or a dab on each of a scatter."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from planner.forms.manner import Depiction, Manner, hands_in
from planner.forms.movements import INWARDS, mirrored_pair, one_hand, pair, right
from planner.forms.pen import densified
from planner.forms.places import corners
from planner.forms.sketch import FINGER, Sketch
from planner.forms.stage import MOULDING_Z, Stage, both_hands, in_order
from planner.scene.measure.curves import CIRCLE, Points, closed
from planner.scene.measure.layout import layout
from planner.scene.thing import Thing
from schemas.form import Form, Grip, Stroke

MAX_THINGS = 80
"""Of more, the most certain are enough to show the pattern."""
MAX_LINES, QUICK_LINES = 4, 2
MAX_COUNTED = 8
"""Where the words count the lines, up to this many are each swept."""
DABS_A_HAND = 3
_GATHERING = right("CUP", (-30, -14, 33), (-10, -18, 36), palm=INWARDS, fingers="FORWARD UP")
HAND_GAP = 16.0
"""Centimetres that the two hands' dabs keep between them."""

_LINES = {
    "row": [[(0, 0), (1, 0)]],
    "column": [[(0, 0), (0, 1)]],
    "diagonal": [[(0, 1), (1.2, 0)]],
    "grid": [[(0, y), (3, y)] for y in range(3)],
}
_SCATTER = np.array([(0, 1), (3, 6), (4, 0), (7, 4), (10, 0.5), (11, 6.5)], float)
_MOUND = np.array([(x, x * x / (0.45 + 0.55 * abs(x))) for x in np.linspace(-1, 1, 41)])
_BASE = right("FLAT", (-3, -32, 34), palm="UP", fingers="FORWARD IN")
_LAYERS = right(
    "FLAT", (-3, -22, 34), (-15, -14, 35), (-3, -11, 35), (-15, -3, 35), (-3, 0, 35), palm="DOWN", fingers="FORWARD IN"
)

ARRANGEMENTS = (*_LINES, "ring", "arc", "scatter", "pile", "stack", "cluster")


def arrangement(things: Sequence[Thing], manner: Manner) -> Depiction:
    """Of two or more things."""
    centres = centres_of(things)
    found = layout(centres)
    if found.kind == "line":
        depiction = _lines([group.path for group in found.groups], manner)
    elif found.kind == "scatter":
        depiction = _scatter(centres, manner)
    else:
        depiction = _round(found.groups[0].path, found.kind, manner)
    return depiction.of(things)


def centres_of(things: Sequence[Thing]) -> Points:
    certain = sorted(things, key=lambda thing: -thing.score)[:MAX_THINGS]
    return np.array([corners(thing).mean(axis=0) for thing in certain])


def named_arrangement(name: str, manner: Manner) -> Depiction:
    """One of `ARRANGEMENTS`."""
    if name in _LINES:
        return _lines(list(np.array(_LINES[name], float)), manner)
    if name == "scatter":
        return _scatter(_SCATTER, manner)
    if name == "pile":
        form = Sketch.from_lines(densified(_MOUND)).traced(manner)
        return Depiction("ARRANGEMENT", form, f"in a pile, its mound traced with {hands_in(form)}")
    if name == "stack":
        form = one_hand(_LAYERS, manner) if manner.hand else pair(_LAYERS, _BASE)
        return Depiction("ARRANGEMENT", form, "in layers, one on another")
    if name == "cluster":
        form = one_hand(_GATHERING, manner) if manner.hand else mirrored_pair(_GATHERING)
        return Depiction("ARRANGEMENT", form, f"in a cluster, gathered with {hands_in(form)}")
    return _round(CIRCLE if name == "ring" else CIRCLE[38:71], name, manner)


def ranks(things: Sequence[Thing], upright: bool, count: int | None, manner: Manner) -> Depiction:
    """Rows, or columns if `upright`: as many as the words count, or else as the things form."""
    groups = layout(centres_of(things)).groups if len(things) > 1 else ()
    if len(groups) > 1:
        across, down = np.abs(groups[0].path[1] - groups[0].path[0])
        found = len(groups) if (down > across) == upright else len(groups[0].members)
        if count in (None, found) and (down > across) == upright:
            return _lines([group.path for group in groups], manner, counted=count is not None)
    else:
        found = 3
    total = count or found
    length = max(0.8 * total, 3) if upright else max(1.2 * total, 3)
    lines = np.array([[(0, step), (length, step)] for step in range(total)], float)
    return _lines(list(lines[..., ::-1] if upright else lines), manner, counted=count is not None)


def _lines(lines: list[Points], manner: Manner, counted: bool = False) -> Depiction:
    """A flat hand cuts along each, in reading order. Of many, a few even ones from first to last stand for all."""
    dx, dy = np.abs(lines[0][1] - lines[0][0])
    steep = dy > dx
    lines = sorted(
        (line[line[:, int(steep)].argsort()] for line in lines), key=lambda line: line[:, int(not steep)].sum()
    )
    if counted and len(lines) > QUICK_LINES:  # They need the room to be told apart.
        manner = replace(manner, quick=False)
    most = MAX_COUNTED if counted else QUICK_LINES if manner.quick else MAX_LINES
    shown = lines if len(lines) <= most else list(np.linspace(lines[0], lines[-1], min(most, 3)))
    grip = Grip(shape="FLAT", palm="IN" if steep else "DOWN")
    is_alone = len(lines) == 1  # It takes as long as a drawing does, and over a short way the hand would creep.
    stage = Stage.fit([np.vstack(lines)], grip, manner, roomy=is_alone)
    strokes = tuple(Stroke(stage.points(line, 1.0, plane=MOULDING_Z if is_alone else None)) for line in shown)
    form = Form((stage.hand(stage.sides[0], strokes),))
    what = "a line" if len(lines) == 1 else f"{len(lines)} lines"
    return Depiction("ARRANGEMENT", form, f"in {what}, swept with {hands_in(form)}")


def _round(path: Points, kind: str, manner: Manner) -> Depiction:
    """One finger goes along it, where two would mean one round thing."""
    if kind != "arc":
        path = closed(np.roll(path, -int(path[:, 1].argmin()), axis=0))
    form = Sketch.from_lines(densified(path)).traced(manner)
    what = "an arc" if kind == "arc" else f"a {kind}"
    return Depiction("ARRANGEMENT", form, f"in {what}, traced with {hands_in(form)}")


def _scatter(centres: Points, manner: Manner) -> Depiction:
    """Each hand dabs on its own side, at things that lie far apart. A few get a finger, and a crowd an open hand."""
    grip = FINGER if len(centres) <= 4 else Grip(shape="OPEN", palm="FORWARD DOWN")
    spots = _spread(centres, 4 if manner.quick or not both_hands(manner) else 2 * DABS_A_HAND)
    spots = spots[: 4 if len(spots) == 5 else None]  # as many for each hand
    spots = spots[spots[:, 0].argsort()]
    groups = np.array_split(spots, 2)
    if not (len(spots) > 3 and both_hands(manner) and _keep_apart(groups, stage := Stage.fit(groups, grip, manner))):
        groups = [spots[np.linspace(0, len(spots) - 1, min(len(spots), 4)).round().astype(int)]]
        stage = Stage.fit(groups, grip, manner)
    hands = [
        stage.hand(side, (Stroke((spot,)) for spot in stage.points(group, 1.0)))
        for side, group in zip(stage.sides, groups, strict=True)
    ]
    form = Form(in_order(*hands), together=len(hands) == 2)
    return Depiction("ARRANGEMENT", form, f"here and there, dabbed with {hands_in(form)}")


def _keep_apart(groups: list[Points], stage: Stage) -> bool:
    """Both hands work from left to right, dab for dab, so neither may get near where the other is at that turn."""
    on_left, on_right = (group[:, 0] for group in groups)
    return bool((on_right - on_left).min() * stage.scale >= HAND_GAP)


def _spread(centres: Points, count: int) -> Points:
    """Up to `count` of them, each as far as possible from those before."""
    chosen = [centres[np.linalg.norm(centres - centres.mean(axis=0), axis=1).argmax()]]
    while len(chosen) < count:
        distances = np.linalg.norm(centres[:, None] - np.array(chosen), axis=2).min(axis=1)
        if distances.max() == 0:
            break
        chosen.append(centres[distances.argmax()])
    return np.array(chosen)
