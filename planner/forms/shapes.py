"""A thing's shape: as its class's prototype, an extent, a clean primitive, one outline, or part by part."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from planner.forms.bodies import PLAIN_OVERLAP
from planner.forms.contrast import Contrast
from planner.forms.extents import extent
from planner.forms.fitting import MAX_GUESSED, cut_axes, fitted
from planner.forms.grips import Touch
from planner.forms.manner import Depiction, Manner
from planner.forms.named import facing_the_listener, named_shape
from planner.forms.outlines import UPRIGHT, clean, faceted, half_of, loop, round_it, shared
from planner.forms.parts import mirrored_parts, one_handed_parts, salient_features, two_handed_parts
from planner.forms.places import corners, place_of
from planner.forms.prototypes import prototype_of
from planner.forms.sketch import QUICK_SECONDS, SECONDS, Passage, Sketch
from planner.forms.stage import both_hands, for_both_hands
from planner.forms.techniques import is_brief, performed, placed, sketched, with_article
from planner.language import nouns
from planner.scene.measure.axes import Elongation, elongation, is_radial
from planner.scene.measure.completion import Completed, completed
from planner.scene.measure.curves import (
    Points,
    arc_lengths,
    distance_to_segment,
    rectangle,
    rotated,
    simplified_polygon,
    turning,
)
from planner.scene.measure.parts import centre_line
from planner.scene.measure.perspective import rectangle_seen
from planner.scene.measure.primitives import POLYGONS, Primitive, primitive
from planner.scene.measure.profiles import profile
from planner.scene.measure.silhouette import Silhouette
from planner.scene.thing import Thing

MAX_NEIGHBOURS = 4
LEAST_LIMBS = 3
"""With this many thin limbs, a lopsided thing is drawn part by part."""
PART_SECONDS = 0.2
"""The extra time for each part after the first, if one hand draws them all."""
SHARED_SECONDS, PASSAGE_SECONDS = 1.6, 0.6
"""The time for what two hands draw first, and for each thing that they add."""
_PARTS = {1: "its outline", 2: "in two parts", 3: "in three parts", 4: "in four parts"}
_SLOPES = {"long": (0, 90), "level": (0, 20), "slant": (8, 82), "tall": (60, 90)}
"""Degrees from the level at which a bar agrees with each name."""
FEATURELESS = 7.0
"""Past this ratio of length to width, a hand can show nothing across a thing."""
BAR_OVERLAP = 0.9
"""Something long that overlaps a rectangle or an ellipse by this much has only its length to show."""
BLEMISH, CLOSE_FIT_BLEMISH = 0.06, 0.09
"""A primitive is drawn only if the contour keeps within this share of the thing's longer side of it."""
CORNER_TOLERANCE, MAX_CORNERS, POLYGON_GAIN = 0.018, 8, 0.6
"""Nor is a thing round if a polygon of so many corners, within this share of it, misses this share as much area."""
THIN_AREA, LINE_SLIMNESS, LINE_REACH = 0.04, 5.0, 1.2
"""A line's area is under this share of its squared perimeter, it is so many widths long, and no part of it is more
than so many widths from its middle."""
UNEVENNESS, LEAST_BEND = (0.3, 0.01), (0.9, 0.12)
"""In its widths and in its lengths: by how much a line's half width may vary, and how far a bent one bows."""
STRAIGHT_DEGREES, STRAIGHT_SHARE = 3.0, 0.55
"""An outline is moulded with flat hands if this share of it turns by less than this in a 25th of its length."""
ABOVE_THE_FOOT = 0.7
"""What stands out from one side of a building in this upper share of its height is a wing or a tower."""
LEAST_PIXELS = 10
"""A mask whose longer side is shorter has no shape to speak of."""
BULKY = 0.88
"""A volume whose outline fills this share of its convex hull is moulded. Any other has a telling outline to draw."""
SLIMMEST_MOULDED = 0.5
"""Width over height. Between two palms, the outline of something slimmer would be lost."""
HOLE_SECONDS, HOLE_ASIDE = 1.0, 0.1
"""The time for a hole, and the share of the longer side by which one may be off centre and get both hands."""
TIP, TIP_WIDTH = 0.12, 0.42
"""A thing is pointed if, this share of its length from an end, it has less than this share of its greatest width."""
_VOLUMES = (
    *("food", "container", "building", "tower", "furniture", "appliance", "vehicle", "animal", "padding"),
    *("geological formation", "rock", "stone", "boulder", "plant part", "headdress", "machine"),
)
"""WordNet's classes of things that have bulk."""
_OPEN_ENDED = ("curve", "long", "tall", "level", "slant", "bend", "wave", "zigzag")
"""Names that leave the rest to the picture."""


def shape(
    thing: Thing,
    manner: Manner,
    neighbours: Sequence[Thing] = (),
    *,
    in_front: Sequence[Thing] = (),
    said: str | None = None,
) -> Depiction:
    """What a thing in the picture is like.

    `neighbours` are the things that it could be taken for: what tells it from them is kept. What is `in_front` hides
    some of it, which is completed. `said` is the one of `SHAPES` that the words give: it beats a mask that disagrees.
    """
    if not manner.parts:
        return _as_in_the_paper(thing, manner, said).of([thing])
    seen = completed(thing.mask, [other.mask for other in in_front])
    if said and not _bears_out(seen, said, thing.noun):
        return named_shape(said, manner, thing.noun, seen.silhouette.aspect).of([thing])
    prototype = prototype_of(thing.noun)
    is_speck = np.ptp(corners(thing), axis=0).max() < LEAST_PIXELS
    if prototype and (not said or prototype.mask in ("line", "graph", "skyline")):
        if shown := prototype if is_speck else fitted(prototype, seen, cut_axes(thing.mask)):
            return performed(shown, facing_the_listener(manner) if shown.mask == "graph" else manner).of([thing])
    elif is_speck:
        return placed(replace(manner, place=manner.place or place_of([thing]))).of([thing])
    is_volume = any(nouns.is_a(thing.noun, kind) for kind in _VOLUMES)
    others = [other for other in neighbours if other is not thing][:MAX_NEIGHBOURS]
    return _from_mask(_as_built(seen, thing.noun), manner, others, seen.holes, is_volume).of([thing])


def _as_built(seen: Completed, noun: str) -> Silhouette:
    """A building that is symmetric above its foot is made so throughout: bushes and neighbours spoilt the rest."""
    is_built = any(nouns.is_a(noun, kind) for kind in ("building", "tower"))
    if seen.holes or not is_built or half_of(seen.silhouette, seen.silhouette.contour):
        return seen.silhouette
    turned, (top, bottom) = profile(seen.mask), np.sort(seen.silhouette.polygon[:, 1])[[0, -1]]
    if not turned or any(one.line[:, 1].min() < ABOVE_THE_FOOT * (bottom - top) for one in turned.attachments):
        return seen.silhouette
    return Silhouette(np.vstack([turned.half, turned.half[-2:0:-1] * (-1, 1)]))


def _as_in_the_paper(thing: Thing, manner: Manner, said: str | None) -> Depiction:
    silhouette = Silhouette.from_mask(thing.mask)
    if said and (said not in _OPEN_ENDED or _contradicts(silhouette, said)):
        return named_shape(said, manner)
    return _from_mask(silhouette, manner)


def _bears_out(seen: Completed, name: str, noun: str) -> bool:
    """Whether the mask shows what the words say, and more of it than they do."""
    silhouette, kind = seen.silhouette, prototype_of(noun)
    if seen.guessed > MAX_GUESSED or (name == "pointed" and kind and kind.name in ("arch", "window", "door")):
        return False
    if name == "pointed":
        return _is_pointed(silhouette)
    if name not in _OPEN_ENDED or _contradicts(silhouette, name):
        return False
    if name in ("level", "slant"):
        return elongation(silhouette).elongated or (name == "slant" and kind is not None and kind.mask == "skyline")
    return name in _SLOPES or rectangle_seen(silhouette) is None  # A bare box does not curve.


def _is_pointed(silhouette: Silhouette) -> bool:
    """At its top, or at either end of something long."""
    axis = elongation(silhouette)
    along = axis.ends[1] - axis.ends[0]
    for heading in (along, -along) if axis.elongated else (np.array([0.0, -1.0]),):
        forward, across = silhouette.contour @ heading, silhouette.contour @ (heading[1], -heading[0])
        if np.ptp(across[forward >= forward.max() - TIP * np.ptp(forward)]) < TIP_WIDTH * np.ptp(across):
            return True
    return False


def _contradicts(silhouette: Silhouette, name: str) -> bool:
    """Whether it is a straight bar, which the named shape is not, or is at another angle."""
    axis = elongation(silhouette)
    if not axis.elongated or _bent_line(silhouette) is not None:
        return False
    if name not in _SLOPES:
        return _is_bar(axis, primitive(silhouette), Manner())
    across, up = np.abs(axis.ends[1] - axis.ends[0])
    least, most = _SLOPES[name]
    return not least <= math.degrees(math.atan2(up, across)) <= most


def _from_mask(
    silhouette: Silhouette,
    manner: Manner,
    neighbours: Sequence[Thing] = (),
    holes: Sequence[Silhouette] = (),
    is_volume: bool = False,
) -> Depiction:
    axis, fit = elongation(silhouette), primitive(silhouette)
    if manner.parts and (line := _bent_line(silhouette)) is not None:
        return sketched("its curve", Sketch.from_lines(line), manner)
    if _is_bar(axis, fit, manner):
        return extent(axis.ends, axis.width, manner)
    if holes and not is_brief(manner):
        return _with_hole(silhouette, holes[0], for_both_hands(manner))
    what, polygon, is_faceted = "its outline", None, False
    if manner.parts and (aspect := rectangle_seen(silhouette)):
        what, polygon = "a rectangle", rectangle(aspect * silhouette.span, silhouette.span)
    elif fit and _is_clean(fit, silhouette):
        what, polygon, is_faceted = with_article(fit.name), _levelled(fit), fit.name in POLYGONS.values()
    if is_volume and not is_faceted and silhouette.solidity > BULKY:
        bulk = silhouette if polygon is None else Silhouette(polygon)
        if moulded := _moulded(what, bulk, for_both_hands(manner)):
            return moulded
    if polygon is not None:
        return sketched(what, faceted(polygon, manner) if is_faceted else clean(polygon, manner), manner, math.inf)
    return _irregular(silhouette, manner, neighbours)


def _moulded(what: str, silhouette: Silhouette, manner: Manner) -> Depiction | None:
    """With flat hands if most of its outline is straight, and otherwise cupped. `None` if two palms have no room."""
    sketch = round_it(silhouette, manner)
    if len(sketch.passages[0].curves) < 2 or silhouette.aspect < SLIMMEST_MOULDED:
        return None
    straight = np.abs(turning(silhouette.contour, 4, loop=True)) < STRAIGHT_DEGREES
    touch = Touch.FLAT if straight.mean() > STRAIGHT_SHARE else Touch.CUPPED
    return sketched(what, sketch.touched(touch), manner, QUICK_SECONDS if is_brief(manner) else SHARED_SECONDS)


def _with_hole(silhouette: Silhouette, hole: Silhouette, manner: Manner) -> Depiction:
    """The outline, and then the hole: by both hands if it lies between them, or else by the nearer."""
    line = loop(hole.contour)
    if not both_hands(manner):
        return sketched(
            "with a hole", Sketch.from_lines(loop(silhouette.contour), line), manner, SECONDS + HOLE_SECONDS
        )
    outline, inner = shared(loop(silhouette.contour)), shared(line)
    offset = (hole.centroid - silhouette.centroid)[0] / silhouette.span
    if inner is None or abs(offset) > HOLE_ASIDE:
        inner = Passage((line, None) if offset < 0 else (None, line))
    sketch = Sketch([outline, inner]) if outline else Sketch.from_lines(loop(silhouette.contour), line)
    return sketched("with a hole", sketch, manner, SHARED_SECONDS + HOLE_SECONDS)


def _irregular(silhouette: Silhouette, manner: Manner, neighbours: Sequence[Thing]) -> Depiction:
    brief = is_brief(manner)
    if not brief:
        manner = for_both_hands(manner)
    half = half_of(silhouette, silhouette.contour) if both_hands(manner) else None
    outline = Sketch.from_halves([half.curve], half.tilt) if half else Sketch.from_lines(loop(silhouette.contour))
    if brief or not manner.parts or is_radial(silhouette):
        return sketched("its outline", outline, manner, QUICK_SECONDS if brief else SECONDS)
    if half:
        sketch = mirrored_parts(half, silhouette.span)
        count = len(sketch.passages)
        return sketched(_PARTS[count], sketch if count > 1 else outline, manner, SECONDS)
    others = [Silhouette.from_mask(other.mask) for other in neighbours]
    return _lopsided(Contrast(silhouette, others).stressed(), manner)


def _lopsided(contrast: Contrast, manner: Manner) -> Depiction:
    """One outline with a hand on each side, unless it has thin limbs, which are quicker as lines."""
    span = contrast.own.span
    features = salient_features(contrast.own.contour, span, contrast.weigh)
    if (
        both_hands(manner)
        and sum(one.limb for one in features) < LEAST_LIMBS
        and (sides := shared(loop(contrast.own.contour)))
    ):
        return sketched("its outline", Sketch([sides], weigh=contrast.weigh), manner, SHARED_SECONDS)
    if both_hands(manner) and (sketch := two_handed_parts(features, span)):
        seconds = SHARED_SECONDS + PASSAGE_SECONDS * (len(sketch.passages) - 1)
    else:
        sketch, seconds = one_handed_parts(features), SECONDS + PART_SECONDS * (len(features) - 1)
    return sketched(_PARTS[len(features)], replace(sketch, weigh=contrast.weigh), manner, seconds)


def _is_bar(axis: Elongation, fit: Primitive | None, manner: Manner) -> bool:
    """Long and thin. A spire or a spoon has more to show than its length, unless the paper's rule is asked for."""
    plain = fit is not None and fit.name != "triangle" and fit.overlap > BAR_OVERLAP
    return axis.ratio > FEATURELESS or (axis.elongated and (plain or not manner.parts))


def _bent_line(silhouette: Silhouette) -> Points | None:
    """The middle of a thing that is thin all along and not straight: a banana, an arch, a river."""
    if silhouette.area > THIN_AREA * arc_lengths(silhouette.contour)[-1] ** 2:
        return None
    line, width = centre_line(silhouette.contour)
    length = arc_lengths(line)[-1]
    radii = np.array([_inside(silhouette.contour, point) for point in line[4:-4]])
    even = np.abs(radii - width / 2).max() < UNEVENNESS[0] * width + UNEVENNESS[1] * length
    farthest = max(-_inside(np.vstack([line, line[::-1]]), point) for point in silhouette.contour)
    bent = distance_to_segment(line, line[0], line[-1]).max() > max(LEAST_BEND[0] * width, LEAST_BEND[1] * length)
    return line if length > LINE_SLIMNESS * width and even and farthest < LINE_REACH * width and bent else None


def _is_clean(fit: Primitive, silhouette: Silhouette) -> bool:
    """Overlap alone would pass a mug as a rectangle, and an octagon as a circle."""
    stray = max(abs(_inside(fit.polygon, point)) for point in silhouette.contour[::2])
    if stray > (CLOSE_FIT_BLEMISH if fit.overlap > PLAIN_OVERLAP else BLEMISH) * silhouette.span:
        return False
    corners = simplified_polygon(silhouette.polygon, CORNER_TOLERANCE * silhouette.span)
    missed = 1 - silhouette.overlap(corners)
    return not (fit.round and len(corners) <= MAX_CORNERS and missed < POLYGON_GAIN * (1 - fit.overlap))


def _levelled(fit: Primitive) -> Points:
    """A polygon with a side that is within a few degrees of level is set level."""
    if fit.round:
        return fit.polygon
    dx, dy = (np.roll(fit.polygon, -1, axis=0) - fit.polygon).T
    tilt = min((np.degrees(np.arctan2(dy, dx)) + 90) % 180 - 90, key=abs)
    return rotated(fit.polygon, -tilt) if abs(tilt) <= UPRIGHT else fit.polygon


def _inside(polygon: Points, point: Points) -> float:
    """The distance to a polygon's boundary, negative outside it."""
    return float(cv2.pointPolygonTest(polygon.astype(np.float32), tuple(point), True))
