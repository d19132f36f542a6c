"""What the user says is in the picture: a box typed by hand, or a COCO annotation file."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from bml_support.errors import InputError
from bml_support.picture import Picture
from planner.language import nouns
from planner.scene.boxes import share_inside
from planner.scene.classes import coco_classes
from planner.scene.source import Finding, Query
from planner.scene.thing import Box, Mask, Thing


@dataclass(frozen=True, eq=False)
class Annotation:
    noun: str
    box: Box
    mask: Mask | None = field(default=None, repr=False)
    """Over the working picture. Without one, the thing is cut out of its box."""


class Annotated:
    """The user's annotations, as a `Source`. They are never in doubt."""

    def __init__(self, given: list[Annotation], cut_out: Callable[[list[Box]], list[Mask]], complete: bool) -> None:
        """`complete` says that the picture holds nothing else, so a noun may mean a kind of what is labelled."""
        self.labels = frozenset(one.noun for one in given)
        self._given, self._cut_out, self._complete = given, cut_out, complete
        self._things: dict[tuple[str, Annotation], Thing] = {}

    def prepare(self) -> None:
        """Masks are cut when they are asked for, since a file may hold hundreds of boxes."""

    def look_for(self, query: Query) -> Finding:
        """The largest first, since the user gave no scores. Those in the whole, if any are."""
        given = named(self._given, query.noun, loosely=self._complete)
        parts = [one for one in given if query.whole and share_inside(one.box, query.whole.box) > 0.5]
        things = self._outlined([(query.noun, one) for one in parts or given])
        return Finding(sorted(things, key=lambda thing: -np.count_nonzero(thing.mask)))

    def things_at(self, box: Box) -> list[Thing]:
        return self._outlined([(one.noun, one) for one in self._given if share_inside(one.box, box) > 0])

    def _outlined(self, wanted: list[tuple[str, Annotation]]) -> list[Thing]:
        new = [pair for pair in wanted if pair not in self._things]
        masks = iter(self._cut_out([one.box for _, one in new if one.mask is None]))
        for noun, one in new:
            self._things[noun, one] = Thing(noun, one.box, 1.0, next(masks) if one.mask is None else one.mask)
        return [self._things[pair] for pair in wanted]


def as_noun(label: str) -> str:
    """`Traffic_Lights`, `trafficLight` and `traffic-light` are the same noun. A `T-shirt` keeps its hyphen."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|[_./:()\x00-\x1f]", " ", label)
    words = [
        word if nouns.is_visible(nouns.singular(word)) else word.replace("-", " ") for word in spaced.lower().split()
    ]
    return nouns.singular(" ".join(" ".join(words).split()))


def named(annotations: list[Annotation], noun: str, loosely: bool) -> list[Annotation]:
    """Those labelled with the noun, or else with a synonym.

    `loosely` goes on to kinds of it ("animal" for a dog), and then to what it is a kind of ("poodle" for a dog).
    """
    tests: list[Callable[[str], bool]] = [
        lambda label: label == noun,
        lambda label: re.sub("[- ]", "", _unqualified(label)) == re.sub("[- ]", "", noun),
        lambda label: label in nouns.synonyms(noun) or noun in nouns.synonyms(label),
        lambda label: label in coco_classes(noun) or noun.endswith(f" {label}"),
        lambda label: _unqualified(label).endswith(f" {noun}"),
    ]
    if loosely:
        tests += [lambda label: nouns.is_a(label, noun), lambda label: nouns.is_a(noun, label)]
    labels = {one.noun for one in annotations}
    matching = next(filter(None, (set(filter(test, labels)) for test in tests)), set())
    return [one for one in annotations if one.noun in matching]


def _unqualified(label: str) -> str:
    """Without what tells instances apart at a label's end: "window 2", "tower left", "tent b"."""
    return re.sub(r"( (left|right|[a-z])| ?\d+)+$", "", label)


def parse_box(text: str) -> Annotation:
    """Read `NOUN=X0,Y0,X1,Y1`: two opposite corners, in pixels of the upright picture."""
    label, _, corners = text.rpartition("=")
    try:
        x0, y0, x1, y1 = (float(number) for number in re.split(r"[,\s]+", corners.strip(" ()[]")))
    except ValueError:
        x0 = y0 = x1 = y1 = math.nan
    if not as_noun(label) or not math.isfinite(x0 + y0 + x1 + y1):
        raise InputError(f'the box "{text}" is not of the form NOUN=X0,Y0,X1,Y1, such as roof=112,40,388,190')
    if x1 <= x0 or y1 <= y0:
        raise InputError(
            f'the box "{text}" needs its top left corner, then its bottom right one (not width and height)'
        )
    return Annotation(as_noun(label), (x0, y0, x1, y1))


def fit_to(picture: Picture, annotation: Annotation) -> Annotation:
    """Trim a box that passes the picture's edge, and refuse one that cannot have been meant for this picture."""
    (width, height), (x0, y0, x1, y1) = picture.size, annotation.box
    box = max(x0, 0.0), max(y0, 0.0), min(x1, float(width)), min(y1, float(height))
    told = f"the box {annotation.noun}={x0:g},{y0:g},{x1:g},{y1:g}"
    if max(x1, y1) <= 1:
        raise InputError(f"{told} needs pixels, not fractions; the picture is {width} by {height}")
    if not (box[2] > box[0] and (box[2] - box[0]) * (box[3] - box[1]) >= (x1 - x0) * (y1 - y0) / 2 > 0):
        raise InputError(f"{told} lies mostly outside the picture, which is {width} by {height} pixels")
    return replace(annotation, box=box)
