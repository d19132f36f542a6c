"""The paper's study with a simulated viewer, who picks one of three candidates from the hands' motion alone.

    python benchmarks/viewer.py FOLDER

The folder holds COCO annotation files (.json) with polygons; no photos are needed. Score on val2017. The viewer and
the planner were tuned on train2017. This is not a human study, and cannot be compared with the paper's percentages.
"""

from collections import defaultdict
from pathlib import Path

import click
import numpy as np
from PIL import Image, ImageDraw
from study.items import NO_DETECTION, PICTURE, Item, ignore, items, outlines
from study.sight import DRIFT, answers, watch

from planner import Planner
from planner.options import GESTURES
from planner.scene import Annotation, Picture
from realizer import Realizer
from realizer.performance import Performance

VIEWERS = 40


def staged(item: Item) -> tuple[Picture, list[Annotation]]:
    """The polygons that are meant, painted on white and given as the user's own annotations. No rival is shown."""
    image, masks = Image.new("RGB", tuple(PICTURE), "white"), []
    for polygon in item.meant:
        mask = Image.new("1", image.size)
        ImageDraw.Draw(mask).polygon(polygon.ravel().tolist(), 1)
        image.paste("red", mask=mask)
        masks.append(np.array(mask.convert("L")) > 0)
    picture = Picture.from_image(image)
    return picture, [Annotation(item.noun, picture.box_of(mask), mask) for mask in masks]


def main_stroke(performance: Performance) -> tuple[float, float]:
    """When the utterance's last gesture that is no beat has its stroke; failing that, its last beat."""
    gestures = sorted(
        (event for event in performance.timeline.events if event.form), key=lambda event: not event.is_beat
    )
    return (gestures[-1].times["strokeStart"], gestures[-1].times["strokeEnd"]) if gestures else (0.0, 0.0)


def report(scores: dict[str, dict[str, list[float]]]) -> None:
    """Percentages with their standard errors over items. Chance is 33."""
    modes = list(next(iter(scores.values())))
    print(f"{'':14}{'items':>6}", *(f"{mode:>11}" for mode in modes))
    for category, by_mode in scores.items():
        cells = (f"{100 * np.mean(s):5.1f} ± {100 * np.std(s) / np.sqrt(len(s)):3.1f}" for s in by_mode.values())
        print(f"{category:14}{len(by_mode[modes[0]]):6}", *cells)
    if {"auto", "all"} <= {*modes} and (shapes := scores.get("complex shape")):
        share = (1 - np.mean(shapes["auto"])) / (1 - np.mean(shapes["all"]))
        print(f"On complex shapes, auto makes {share:.2f} times the errors of all.")


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--complex", "complex_count", default=200, show_default=True, help="The most complex shapes to ask.")
@click.option("--others", "other_count", default=45, show_default=True, help="The most items in each other category.")
@click.option("--gestures", "modes", type=click.Choice(GESTURES), multiple=True, default=GESTURES)
@click.option("--drift", default=DRIFT, show_default=True, help="Only to see how much the scores depend on it.")
def main(folder: Path, complex_count: int, other_count: int, modes: tuple[str, ...], drift: float) -> None:
    questions = list(items(outlines(sorted(folder.glob("*.json"))), complex_count, other_count))
    if not questions:
        raise click.UsageError(f"{folder} has no COCO file with large polygons")
    planners, realizer = {mode: Planner(gestures=mode, notify=ignore) for mode in modes}, Realizer()
    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for seed, item in enumerate(questions):
        picture, annotations = staged(item)
        for mode, planner in planners.items():
            performance = realizer.realize(planner.plan(picture, item.text, objects=NO_DETECTION, boxes=annotations))
            tracks = watch(performance.clip, performance.figure.skeleton, *main_stroke(performance))
            scores[item.category][mode].append(answers(item, tracks, performance.clip.fps, VIEWERS, seed, drift).mean())
    report(scores)


if __name__ == "__main__":
    main()
