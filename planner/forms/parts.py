"""A complex thing drawn as a person would: two to four parts, each a simple stroke, with a lift between."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from planner.forms.outlines import Half, loop, shared
from planner.forms.pen import densified
from planner.forms.sketch import Passage, Sketch
from planner.scene.measure.curves import Points, arc_lengths, closed, distances, resampled
from planner.scene.measure.parts import Part, centre_line, parts
from planner.scene.measure.silhouette import CONTOUR_POINTS

MAX_DRAWN = 4
THIN = 0.12
"""A part narrower than this share of the thing's longer side is one line, as a leg or a stem is."""
LIMB = 0.28
"""A part shorter than this share of the longer side is a bump on its neighbour."""
STOREY = 0.1
"""The same, for a part of a symmetric thing."""
LIMB_SLIMNESS = 2.3
"""A limb is so many times as long as wide."""
NECK = 0.6
"""A bulk is a part if it joins by less than this many times the side of a square of its area."""
WORTH = 0.002
"""A part is drawn if it brings the drawing this much nearer the contour on average, as a share of the longer side."""
SIDE_BY_SIDE = 0.08
"""Two limbs with this share of the longer side clear between them are drawn at once."""

Weigh = Callable[[Points], np.ndarray]


@dataclass(frozen=True, eq=False)
class Feature:
    """A part, and the curve that stands for it."""

    part: Part
    curve: Points
    limb: bool
    """The curve is its middle, from where it joins. Otherwise it is its outline."""


def salient_features(contour: Points, span: float, weigh: Weigh, *, halved: bool = False) -> list[Feature]:
    """The largest part, and then each time the one that brings the drawing nearest to the contour.

    A limb that is left out is not drawn. Any other part that is left out stays on its neighbour.
    """
    pieces = parts(contour, halved=halved)
    while len(pieces) > 1 and (
        minor := [one.part for one in _features(pieces, span, halved)[1:] if _is_minor(one, span, halved)]
    ):
        pieces = _absorbed(pieces, minor[-1])
    features = _features(pieces, span, halved)
    seen = contour[contour[:, 0] > 0] if halved else contour
    weights, away = weigh(seen), {feature: distances(seen, feature.curve) / span for feature in features}
    missed = away.pop(features[0])
    while away and len(features) - len(away) < MAX_DRAWN:
        gains = {feature: float(np.mean(weights * np.maximum(missed - own, 0))) for feature, own in away.items()}
        best = max(gains, key=lambda feature: gains[feature])
        if gains[best] < WORTH:
            break
        missed = np.minimum(missed, away.pop(best))
    pieces = [feature.part for feature in features if not (feature.limb and feature in away)]
    for feature in away:
        if feature.part in pieces:
            pieces = _absorbed(pieces, feature.part)
    return _features(pieces, span, halved)[:MAX_DRAWN]


def _is_minor(feature: Feature, span: float, halved: bool) -> bool:
    """A stub, or a bulk that no neck sets off. The storeys of a symmetric thing need no neck: walls, then roof."""
    if feature.limb:
        return bool(arc_lengths(feature.curve)[-1] < LIMB * span)
    opening = np.linalg.norm(feature.curve[-1] - feature.curve[0])
    small = np.ptp(feature.curve, axis=0).max() < (STOREY if halved else LIMB) * span
    return bool(small or (not halved and opening > NECK * np.sqrt(feature.part.area)))


def _absorbed(pieces: list[Part], piece: Part) -> list[Part]:
    """With that piece joined to the largest that it touches, or dropped if it touches none."""
    rest = [other for other in pieces if other is not piece]
    host = next((other for other in rest if other.touches(piece)), None)
    return sorted((other.joined(piece) if other is host else other for other in rest), key=lambda part: -part.area)


def mirrored_parts(half: Half, span: float) -> Sketch:
    """A symmetric thing, built from the ground up with both hands: trunk, then crown."""
    contour = resampled(closed(half.curve), CONTOUR_POINTS + 1)[:-1]
    features = salient_features(contour, span, lambda points: np.ones(len(points)), halved=True)
    *lower, top = sorted(features, key=lambda feature: -feature.curve[:, 1].mean())
    # Outlines run from the top down, except that a trunk or a stem grows towards what it carries.
    grows = [not feature.limb and np.ptp(feature.curve[:, 1]) > 3 * feature.curve[:, 0].max() for feature in lower]
    curves = [
        *(feature.curve[::-1] if up else feature.curve for feature, up in zip(lower, grows, strict=True)),
        top.curve,
    ]
    return Sketch.from_halves(curves, half.tilt)


def one_handed_parts(features: list[Feature]) -> Sketch:
    """The body, and then each time the part that is nearest."""
    curves, rest = [features[0].curve], features[1:]
    while rest:
        ways = {feature: _onwards(feature, curves[-1][-1]) for feature in rest}
        nearest = min(rest, key=lambda feature: float(np.linalg.norm(ways[feature][0] - curves[-1][-1])))
        rest.remove(nearest)
        curves.append(ways[nearest])
    return Sketch.from_lines(*curves)


def two_handed_parts(features: list[Feature], span: float) -> Sketch | None:
    """Both hands round the body and each other bulk. Then limbs, in pairs or with the other hand as a landmark.

    `None` if there is work for only one hand.
    """
    both = {feature: None if feature.limb else shared(feature.curve) for feature in features}
    passages = [passage for passage in both.values() if passage]
    middle = features[0].curve[:, 0].mean()
    if not passages and len(features) > 1:
        first, features = features[0], features[1:]
        rightwards = np.mean([feature.curve[:, 0].mean() for feature in features]) > middle
        passages.append(Passage((first.curve, None) if rightwards else (None, first.curve)))
    single = sorted((feature.curve for feature in features if not both[feature]), key=lambda curve: curve[:, 0].mean())
    while single:
        if single[-1][:, 0].min() - single[0][:, 0].max() > SIDE_BY_SIDE * span:
            passages.append(Passage((single.pop(0), single.pop())))
        else:
            curve = single.pop()
            passages.append(Passage((None, curve) if curve[:, 0].mean() > middle else (curve, None)))
    busy = all(any(passage.curves[hand] is not None for passage in passages) for hand in (0, 1))
    return Sketch(passages) if busy else None


def _onwards(feature: Feature, pen: Points) -> Points:
    """A limb is drawn outwards. An outline starts at whichever end is nearer."""
    nearer = np.linalg.norm(feature.curve[[0, -1]] - pen, axis=1).argmin()
    return feature.curve[::-1] if nearer and not feature.limb else feature.curve


def _features(pieces: Sequence[Part], span: float, halved: bool) -> list[Feature]:
    return [_feature(piece, pieces[:rank], span, halved) for rank, piece in enumerate(pieces)]


def _feature(part: Part, larger: Sequence[Part], span: float, halved: bool) -> Feature:
    """A thin part's middle, or else its outline, open where it joins a larger part or the axis."""
    polygon = part.polygon
    joints = [edge for edge, ends in part.cuts.items() if any(ends in other.cuts.values() for other in larger)]
    on_axis = halved & (polygon[:, 0] <= 0)
    hidden = on_axis & np.roll(on_axis, -1)
    if not hidden.any():
        line, width = centre_line(polygon, joints[0] if joints else None)
        if width < THIN * span and arc_lengths(line)[-1] > LIMB_SLIMNESS * width:
            return Feature(part, line, limb=True)
    hidden[joints] = True
    if not hidden.any() or hidden.all():
        return Feature(part, loop(densified(closed(polygon))[:-1]), limb=False)
    # The stroke runs from the end of the longest hidden stretch round to its start.
    lengths = np.diff(arc_lengths(closed(polygon)))
    starts = np.flatnonzero(hidden & ~np.roll(hidden, 1))
    stretches = [(int(start), int(np.roll(hidden, -start).argmin())) for start in starts]
    start, steps = max(stretches, key=lambda s: np.roll(lengths, -s[0])[: s[1]].sum())
    return Feature(part, densified(np.roll(polygon, -start - steps, axis=0)[: len(polygon) - steps + 1]), limb=False)
