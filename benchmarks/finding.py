"""How often a noun in a sentence gets the right box, and how often an absent noun gets one.

    python benchmarks/finding.py DATA [--details]

DATA holds clones of github.com/zzowenzz/COCO_Tiny, github.com/lizhogn/tiny_coco_dataset and
github.com/EliSchwartz/imagenet-sample-images. No photograph below was used for tuning.

`finding_coco.txt` names COCO photographs, whose boxes are by COCO's annotators. `finding_sentences.tsv` has sentences
about ImageNet photographs, each with one noun in brackets. Its boxes are in percent of the photograph, any of them
counts, and an absent noun has none. A model wrote those sentences and estimated those boxes before any detector was
run on the photographs, and no person has checked them.
"""

import csv
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np

from bml_support.command import Command
from planner.grounding import Grounder
from planner.ideas import Phrase, Sentence
from planner.readers import BuiltinReader, Context
from planner.scene import DETECTORS, Scene, SceneAnalyzer, Thing
from planner.scene.boxes import Floats, overlaps

HERE = Path(__file__).parent
MIN_AREA = 0.01
"""A COCO class is asked for if one of its boxes covers this share of the photograph."""
RIGHT_OVERLAP = 0.5
CARRIERS = (
    "Have a look at the [{}] in this photo.",
    "What caught my eye was the [{}].",
    "You can also see the [{}] over there.",
    "The [{}] is shaped like this.",
    "Notice how big the [{}] is.",
)


class Item(NamedTuple):
    sentence: str
    boxes: Floats
    """As fractions of the photograph."""


def other_photos(data: Path) -> dict[Path, list[Item]]:
    photos = defaultdict(list)
    with (HERE / "finding_sentences.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            boxes = np.array(row["boxes"].replace(",", " ").split(), float).reshape(-1, 4) / 100
            photos[data / "imagenet-sample-images" / row["photo"]].append(Item(row["sentence"], boxes))
    return photos


def coco_photos(data: Path) -> dict[Path, list[Item]]:
    paths = [data / name for name in (HERE / "finding_coco.txt").read_text().split()]
    return {path: list(_coco_items(path)) for path in paths}


def _coco_items(path: Path) -> Iterator[Item]:
    """One for each class that shows, and one for an absent class of the same family as one that is there."""
    document = _annotations(path.parents[1])
    image = next(image for image in document["images"] if image["file_name"] == path.name)
    names = {category["id"]: category["name"] for category in document["categories"]}
    family = {category["name"]: category["supercategory"] for category in document["categories"]}
    boxes, asked = defaultdict(list), set()
    for entry in (entry for entry in document["annotations"] if entry["image_id"] == image["id"]):
        x, y, width, height = np.divide(entry["bbox"], [image["width"], image["height"]] * 2)
        boxes[names[entry["category_id"]]].append([x, y, x + width, y + height])
        if width * height >= MIN_AREA and not entry["iscrowd"]:
            asked.add(names[entry["category_id"]])
    absent = [noun for noun in family if noun not in boxes]
    choose = random.Random(image["id"]).choice
    plausible = choose([noun for noun in absent if family[noun] in map(family.get, boxes)] or absent)
    for noun in (*sorted(asked), plausible):
        yield Item(choose(CARRIERS).format(noun), np.array(boxes[noun]).reshape(-1, 4))


@cache
def _annotations(folder: Path) -> Any:
    return json.loads((folder / "annotations/instances_val2017.json").read_text())


def outcomes(scene: Scene, items: list[Item]) -> Iterator[str]:
    """The sentences are one talk. They go through the planner's reader, and its choice among instances."""
    reader = BuiltinReader()
    earlier: list[Sentence] = []
    meant: dict[Phrase, list[Thing]] = {}
    for item in items:
        start, end = item.sentence.index("["), item.sentence.index("]") - 1
        sentence = reader.read(item.sentence.replace("[", "").replace("]", ""), Context(earlier))[0]
        grounder = Grounder(scene, "listener", meant, sentence)
        phrase = next((one for one in sentence.phrases if start <= one.focus < end), None)
        things = grounder.things(phrase) if phrase else []
        earlier.append(sentence)
        meant = meant | grounder.meant
        if not things:
            yield "not read as a thing" if not phrase else "uncertain" if grounder.doubt(phrase) else "not found"
        else:
            box = np.array([things[0].box]) / np.tile(scene.picture.size, 2)
            yield "right box" if overlaps(box, item.boxes).max(initial=0) >= RIGHT_OVERLAP else "wrong box"


@click.command(cls=Command, help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--detector", type=click.Choice(DETECTORS), default="compact", show_default=True)
@click.option("--details", is_flag=True, help="Print the outcome of every sentence.")
def main(data: Path, detector: str, details: bool) -> None:
    analyzer, results = SceneAnalyzer(detector), defaultdict(list)
    for kind, photos in (("COCO", coco_photos(data)), ("other", other_photos(data))):
        for path, items in photos.items():
            for item, outcome in zip(items, outcomes(analyzer.open(path), items), strict=True):
                group = f"{kind} nouns, {'present' if len(item.boxes) else 'absent'}"
                results[group].append(outcome)
                if details:
                    click.echo(f"{path.name}\t{item.sentence}\t{group}\t{outcome}")
    for group, found in sorted(results.items()):
        for outcome in sorted(set(found)):
            count = found.count(outcome)
            click.echo(f"{group:24}{outcome:22}{count:4} / {len(found):<4}{count / len(found):7.1%}")


if __name__ == "__main__":
    main()
