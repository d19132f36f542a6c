"""A complex thing drawn as a person would: two to four parts, each a simple stroke, with a lift between."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from planner.gestures.forms.manner import Depiction, Manner, hands_in
from planner.gestures.forms.pen import densified
from planner.gestures.forms.sketch import Sketch
from planner.gestures.forms.stage import COMFORT, PALM_Z, in_order, rounded
from planner.scene.measure.axes import fold_scores
from planner.scene.measure.curves import Points, arc_lengths, as_complex, ccma, closed, resampled
from planner.scene.measure.parts import Part, centre_line, parts
from planner.scene.measure.silhouette import CONTOUR_POINTS, Silhouette
from schemas.form import Form, Hand, Stroke
from schemas.space import shortfall, sign

PARTS_SECONDS = 4.0
MAX_DRAWN = 4
THIN = 0.11
"""A part narrower than this share of the thing's longer side is one line, as a leg or a stem is."""
WORTH = 0.003
"""A part is drawn if it brings the drawing this much nearer the contour on average, as a share of the longer side."""
LANDMARK_GAP = 9.0
"""Centimetres from the drawing's edge to the palm that marks it."""
NUMBERS = {2: "two", 3: "three", 4: "four"}


@dataclass(frozen=True, eq=False)
class Mark:
    """One part as it is drawn."""

    curve: Points
    reversible: bool
    """A limb is drawn outwards from the body. An outline may go either way."""


def in_parts(silhouette: Silhouette, outline: Sketch, rivals: Sequence[Silhouette], manner: Manner) -> Depiction | None:
    """`None` for a thing that has but one part worth a stroke. `outline` says whether two hands share it."""
    if _is_radial(silhouette):
        return None
    halved = outline.tilt is not None
    contour = resampled(closed(outline.curves[0]), CONTOUR_POINTS + 1)[:-1] if halved else silhouette.contour
    pieces = parts(contour)
    marks = [_mark(piece, pieces[:rank], silhouette.span, halved) for rank, piece in enumerate(pieces)]
    seen = contour[contour[:, 0] > 1e-6] if halved else contour
    weights = _distinctness(outline.paths(seen)[-1] + halved * silhouette.centroid, silhouette, rivals)
    chosen = _salient(marks, seen / silhouette.span, weights, silhouette.span)
    if len(chosen) < 2:
        return None
    form = replace(outline, curves=_ordered(chosen, upwards=halved)).traced(manner, PARTS_SECONDS)
    note = f"in {NUMBERS[len(chosen)]} parts, traced with {hands_in(form)}"
    if not halved and manner.hand is None and len(chosen) > 2 and (landmark := _landmark(form)):
        return Depiction("TRACE", Form(in_order(*form.hands, landmark)), f"{note} while the other marks its edge")
    return Depiction("TRACE", form, note)


def _is_radial(silhouette: Silhouette) -> bool:
    """A star or a flower has several axes of symmetry, and is one shape however far its points stand out."""
    scores = fold_scores(silhouette)
    return bool(np.roll(scores, -int(scores.argmax()))[30:-30].max() > 0.85)


def _mark(part: Part, larger: Sequence[Part], span: float, halved: bool) -> Mark:
    """A thin part's middle, or else its outline, open where it joins a larger part or the axis."""
    polygon, count = part.polygon, len(part.polygon)
    drawn_already = {ends for other in larger for ends in other.cuts.values()}
    joints = [edge for edge, ends in part.cuts.items() if ends in drawn_already]
    on_axis = halved & (np.abs(polygon[:, 0]) < 1e-6)
    hidden = on_axis & np.roll(on_axis, -1)
    if not hidden.any():
        base = joints[0] if joints else None
        line, width = _middle(polygon, base)
        if width < THIN * span and arc_lengths(line)[-1] > 2 * width:
            return Mark(line, reversible=base is None)
    hidden[joints] = True
    if not hidden.any():
        return Mark(densified(closed(np.roll(polygon, -int(polygon[:, 1].argmin()), axis=0))), reversible=True)
    # The stroke runs from the end of the longest hidden stretch round to its start.
    lengths = np.diff(arc_lengths(closed(polygon)))
    starts = np.flatnonzero(hidden & ~np.roll(hidden, 1))
    stretches = [(int(start), int(np.roll(hidden, -start).argmin())) for start in starts] or [(0, 1)]
    start, steps = max(stretches, key=lambda s: np.roll(lengths, -s[0])[: s[1]].sum())
    return Mark(densified(np.roll(polygon, -start - steps, axis=0)[: count - steps + 1]), reversible=True)


def _middle(polygon: Points, base: int | None) -> tuple[Points, float]:
    """The centre line, from the middle of the edge `base` if there is one."""
    if base is None:
        return centre_line(resampled(closed(polygon), 81)[:-1])
    rolled = np.roll(polygon, -base - 1, axis=0)
    loop = closed(np.vstack([(rolled[0] + rolled[-1]) / 2, rolled]))
    return centre_line(ccma(resampled(loop, 81)[:-1]), 0)


def _distinctness(points: Points, silhouette: Silhouette, rivals: Sequence[Silhouette]) -> np.ndarray:
    """A weight for each point of the contour, which grows with its distance from the neighbours' contours."""
    if not rivals:
        return np.ones(len(points))
    own = (points - silhouette.centroid) / np.sqrt(silhouette.area)
    apart = np.mean([_distances(own, (r.contour - r.centroid) / np.sqrt(r.area)) for r in rivals], axis=0)
    weights = 0.05 + apart
    return weights / weights.mean()


def _salient(marks: Sequence[Mark], contour: Points, weights: np.ndarray, span: float) -> list[Mark]:
    """The largest part, and then each time the one that brings the drawing nearest to the contour."""
    distances = {mark: _distances(contour, mark.curve / span) for mark in marks}
    chosen, missed = [marks[0]], distances.pop(marks[0])
    while distances and len(chosen) < MAX_DRAWN:
        gains = {mark: np.mean(weights * np.maximum(missed - own, 0)) for mark, own in distances.items()}
        best = max(gains, key=lambda mark: gains[mark])
        if gains[best] < WORTH * (3 if len(chosen) == 1 else 1):
            break
        chosen.append(best)
        missed = np.minimum(missed, distances.pop(best))
    return chosen


def _ordered(marks: list[Mark], upwards: bool) -> list[Points]:
    """An upright symmetric thing is built from the ground. Any other starts with its body, and goes on to what is near."""
    if upwards:
        marks = sorted(marks, key=lambda mark: -mark.curve[:, 1].mean())
    first, *rest = marks
    curves = [first.curve[::-1] if upwards and first.reversible else first.curve]
    while rest:
        ways = [(m, m.curve[::way]) for m in (rest[:1] if upwards else rest) for way in (1, -1)[: 1 + m.reversible]]
        mark, curve = min(ways, key=lambda way: float(np.linalg.norm(way[1][0] - curves[-1][-1])))
        rest.remove(mark)
        curves.append(curve)
    return curves


def _landmark(form: Form) -> Hand | None:
    """The idle hand, held flat beside the drawing on its own side, where the other arm never passes."""
    side = "LEFT" if form.hands[0].side == "RIGHT" else "RIGHT"
    x, y, _ = max((p for stroke in form.hands[0].strokes for p in stroke.points), key=lambda p: sign(side) * p[0])
    place = rounded((x + sign(side) * LANDMARK_GAP, min(max(y, -28), -8), PALM_Z), 1.0)
    hand = Hand(side, (Stroke((place,)),), shape="FLAT", palm="IN", fingers="FORWARD")
    return hand if sign(side) * place[0] > 4 and shortfall(place, side, hand) <= -COMFORT else None


def _distances(points: Points, curve: Points) -> np.ndarray:
    return np.abs(as_complex(points)[:, None] - as_complex(curve)).min(axis=1)
