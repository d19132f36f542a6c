"""The study's questions, made from COCO polygons: what the planner is given, and the three candidates."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from scipy.spatial import ConvexHull

PICTURE = np.array([640, 480])
NO_DETECTION = Path(__file__).with_name("nothing.json")
"""An empty COCO file. As `objects`, it keeps the detector from searching a painted picture for what is in front."""
LEAST_AREA = 3000
"""Pixels. Smaller polygons are too rough to have a shape."""
CONVEX, CONCAVE = 0.95, 0.88
"""Shares of the convex hull: a simple shape fills more than the first, and a complex one less than the second."""
ELONGATED = 3.0
"""The paper gives longer things an extent and no outline, so they would make its score on shapes look worse."""

_STEPS = np.linspace(-1, 1, 6)
_ANGLES = np.arange(8) * np.pi / 4
LAYOUTS = (
    *(np.outer(_STEPS, direction) for direction in ((1, 0), (0, 1), (1, 1), (1, -1))),
    np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]),
)
PLACES = [(x, y) for x in (-0.33, 0, 0.33) for y in (-0.33, 0, 0.33)]
SIZES = (0.18, 0.36, 0.7)
"""Shares of the picture's height."""

Figure = list[np.ndarray]
"""Polygons in pixels of the picture."""


@dataclass(frozen=True, eq=False)
class Outline:
    noun: str
    polygon: np.ndarray
    """About the origin, with a longer side of 1."""
    solidity: float


@dataclass(frozen=True, eq=False)
class Item:
    category: str
    noun: str
    text: str
    """It withholds the property."""
    meant: Figure
    rivals: tuple[Figure, Figure]


def ignore(notice: str) -> None:
    """The planner would say for each item that `NO_DETECTION` is empty."""


def outlines(files: Sequence[Path]) -> list[Outline]:
    """Every large thing that is in one piece, once."""
    found = {}
    for file in files:
        coco = json.loads(file.read_text())
        names = {category["id"]: category["name"] for category in coco["categories"]}
        for one in coco["annotations"]:
            if not one["iscrowd"] and one["area"] >= LEAST_AREA and len(one["segmentation"]) == 1:
                polygon = np.reshape(one["segmentation"][0], (-1, 2))
                span = np.ptp(polygon, axis=0).max()
                centred = (polygon - (polygon.min(axis=0) + polygon.max(axis=0)) / 2) / span
                solidity = one["area"] / ConvexHull(polygon).volume
                found[one["id"]] = Outline(names[one["category_id"]], centred, solidity)
    return [found[key] for key in sorted(found) if _elongation(found[key].polygon) < ELONGATED]


def items(pool: list[Outline], complex_count: int, other_count: int) -> Iterator[Item]:
    random = np.random.default_rng(0)
    pool = [pool[index] for index in random.permutation(len(pool))]
    simple, concave = [o for o in pool if o.solidity > CONVEX], [o for o in pool if o.solidity < CONCAVE]
    yield from islice(_shapes("simple shape", simple, same_class=False), other_count)
    yield from islice(_shapes("complex shape", concave, same_class=True), complex_count)
    for make in (_alignment, _size, _position):
        yield from (make(outline, index, random) for index, outline in enumerate(pool[:other_count]))


def _shapes(category: str, pool: list[Outline], same_class: bool) -> Iterator[Item]:
    random = np.random.default_rng(1)
    for outline in pool:
        others = [other for other in pool if other is not outline and (other.noun == outline.noun) == same_class]
        if len(others) >= 2:
            trio = [outline, *(others[index] for index in random.choice(len(others), 2, replace=False))]
            places = random.permutation([-210, 0, 210])
            meant, *rivals = ([one.polygon * 200 + PICTURE / 2 + (x, 0)] for one, x in zip(trio, places, strict=True))
            yield Item(
                category, outline.noun, f"The {outline.noun} is shaped like this.", meant, (rivals[0], rivals[1])
            )


def _alignment(outline: Outline, _: int, random: np.random.Generator) -> Item:
    meant, *rivals = (
        [outline.polygon * 55 + PICTURE / 2 + 190 * spot + random.normal(0, 3, 2) for spot in LAYOUTS[index]]
        for index in random.choice(len(LAYOUTS), 3, replace=False)
    )
    return Item("alignment", "item", "The items are arranged like this.", meant, (rivals[0], rivals[1]))


def _size(outline: Outline, index: int, random: np.random.Generator) -> Item:
    shares = np.roll(SIZES, index) * random.uniform(0.85, 1.15)
    meant, *rivals = ([outline.polygon * share * PICTURE[1] + PICTURE / 2] for share in shares)
    return Item("size", outline.noun, f"The {outline.noun} is this big.", meant, (rivals[0], rivals[1]))


def _position(outline: Outline, _: int, random: np.random.Generator) -> Item:
    meant, *rivals = (
        [outline.polygon * 110 + PICTURE * (0.5 + np.array(PLACES[index]))]
        for index in random.choice(len(PLACES), 3, replace=False)
    )
    return Item("position", outline.noun, f"The {outline.noun} is over here.", meant, (rivals[0], rivals[1]))


def _elongation(polygon: np.ndarray) -> float:
    canvas = Image.new("1", (128, 128))
    ImageDraw.Draw(canvas).polygon((polygon * 126 + 64).ravel().tolist(), 1)
    least, most = np.linalg.eigvalsh(np.cov(np.nonzero(np.asarray(canvas))))
    return float(np.sqrt(most / max(least, 1e-9)))
