"""How often a noun gets the right box, how often an absent noun gets one, and how long both take.

    python benchmarks/finding.py DATA [--timing]

DATA holds clones of github.com/zzowenzz/COCO_Tiny and github.com/EliSchwartz/imagenet-sample-images.
`finding_labels.json` names the photos, none of which was used for tuning.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np

from bml_support.command import Command
from planner.scene import DETECTORS, SceneAnalyzer
from planner.scene.boxes import overlaps

LABELS = json.loads(Path(__file__).with_name("finding_labels.json").read_text())
MIN_AREA = 0.01
"""A COCO class is asked for if one of its boxes covers this share of the photo."""
TIMED_PHOTOS = 8


@dataclass(frozen=True)
class Photo:
    path: Path
    kind: str
    objects: dict[str, list[list[float]]]
    absent: list[str]
    """The first would fit the scene, and the second is unrelated."""


def coco_photos(folder: Path) -> Iterator[Photo]:
    document = json.loads((folder / "annotations/instances_val2017.json").read_text())
    names = {category["id"]: category["name"] for category in document["categories"]}
    family = {category["name"]: category["supercategory"] for category in document["categories"]}
    for image in (image for image in document["images"] if image["id"] in LABELS["coco"]):
        boxes, asked = defaultdict(list), set()
        for entry in (entry for entry in document["annotations"] if entry["image_id"] == image["id"]):
            noun, (x, y, width, height) = names[entry["category_id"]], entry["bbox"]
            boxes[noun].append([x, y, x + width, y + height])
            if width * height >= MIN_AREA * image["width"] * image["height"] and not entry["iscrowd"]:
                asked.add(noun)
        absent = [noun for noun in family if noun not in boxes]
        related = [noun for noun in absent if family[noun] in map(family.get, boxes)]
        choose = random.Random(image["id"]).choice
        negatives = [choose(related or absent), choose([noun for noun in absent if noun not in related])]
        yield Photo(folder / "val2017" / image["file_name"], "COCO", {n: boxes[n] for n in sorted(asked)}, negatives)


def score(analyzer: SceneAnalyzer, photos: list[Photo]) -> None:
    counts = defaultdict(list)
    for photo in photos:
        scene = analyzer.open(photo.path)
        for noun, truth in photo.objects.items():
            things = scene.find(noun)
            right = bool(things) and overlaps(np.array([things[0].box]), np.array(truth)).max() >= 0.5
            counts[f"{photo.kind} nouns: right box"].append(right)
            counts[f"{photo.kind} nouns: wrong box"].append(bool(things) and not right)
            counts[f"{photo.kind} nouns: not found"].append(not things)
        for noun, kind in zip(photo.absent, ("that fit the scene", "that are unrelated"), strict=True):
            for row in ("absent nouns: found", f"absent nouns {kind}: found"):
                counts[row].append(bool(scene.find(noun)))
    for row, outcomes in sorted(counts.items()):
        click.echo(f"{row:44}{sum(outcomes):4} / {len(outcomes):<4}{np.mean(outcomes):7.1%}")


def clock(analyzer: SceneAnalyzer, photos: list[Photo]) -> tuple[list[float], list[float]]:
    """Seconds for a new picture (reading it, every model's pass, one noun), and for each further noun."""
    pictures, further = [], []
    with tempfile.TemporaryDirectory() as cache:
        os.environ["IMAGGEN_BML_CACHE"] = cache
        for photo in photos:
            first, *others = [*photo.objects, *photo.absent]
            start = time.perf_counter()
            scene = analyzer.open(photo.path)
            scene.prepare()
            scene.find(first)
            pictures.append(time.perf_counter() - start)
            for noun in others:
                start = time.perf_counter()
                scene.find(noun)
                further.append(time.perf_counter() - start)
    return pictures, further


def report_times(analyzer: SceneAnalyzer, photos: list[Photo]) -> None:
    clock(analyzer, photos[:2])
    sample = photos[2 :: len(photos) // TIMED_PHOTOS]
    pictures, further = clock(analyzer, sample)
    click.echo(f"new picture:  median {np.median(pictures):.2f} s, worst {max(pictures):.2f} s")
    click.echo(f"further noun: median {np.median(further) * 1e3:.0f} ms, worst {max(further) * 1e3:.0f} ms")
    neighbour = subprocess.Popen([sys.executable, "-c", "while True: pass"])
    try:
        crowded, _ = clock(analyzer, sample)
    finally:
        neighbour.kill()
        neighbour.wait()
    click.echo(f"new picture beside a busy process: {sum(crowded) / sum(pictures):.1f} times as long")


@click.command(cls=Command, help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--timing", is_flag=True, help="Measure times instead of accuracy.")
@click.option("--detector", type=click.Choice(DETECTORS), default="compact", show_default=True)
def main(data: Path, timing: bool, detector: str) -> None:
    photos = list(coco_photos(data / "COCO_Tiny"))
    photos += [
        Photo(data / "imagenet-sample-images" / entry["file"], "other", entry["objects"], entry["absent"])
        for entry in LABELS["imagenet"]
    ]
    with tempfile.TemporaryDirectory() as cache:
        os.environ["IMAGGEN_BML_CACHE"] = cache
        (report_times if timing else score)(SceneAnalyzer(detector), photos)


if __name__ == "__main__":
    main()
