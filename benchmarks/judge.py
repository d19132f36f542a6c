"""Whether a judge can name a thing from the hands' trails alone.

    python benchmarks/judge.py ask FOLDER QUESTIONS KEY.tsv
    python benchmarks/judge.py score QUESTIONS/answers.tsv KEY.tsv

FOLDER holds COCO annotation files (.json) with polygons; no photos are needed. `ask` writes numbered contact sheets
and questions.md to QUESTIONS, which is all that the judge may see. The judge writes answers.tsv: number, tab, name.
"""

import json
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

import click
import numpy as np
from PIL import Image, ImageDraw
from scipy.ndimage import binary_dilation
from study.items import NO_DETECTION, ignore

from planner import Planner
from planner.scene import Annotation, Picture
from realizer import Realizer
from realizer.output.trails import Trails
from realizer.performance import Performance

EVERYDAY = {
    "vehicle",
    "outdoor",
    "accessory",
    "sports",
    "kitchen",
    "food",
    "furniture",
    "electronic",
    "appliance",
    "indoor",
    "animal",
}
"""COCO's supercategories: all but "person"."""
LEAST_AREA, EDGE_PIXELS = 2000, 3
MAX_TOUCHED = 0.15
"""A whole thing is one polygon, clear of the picture's edge, and other things touch at most this share of its rim."""
SURFACES = ("dining table", "bed", "couch")
"""What things stand on touches them without hiding them."""
CANDIDATES = 10
CELL, COLUMNS, ROWS = 320, 4, 2
METRES_A_CELL = 0.95
INSTRUCTIONS = """\
# What did the hands show?

Each numbered drawing in the sheets is the trail that a speaker's hands left in the air, seen from the listener's side.
For each number, pick the one name below that it most likely shows. Guess if unsure.
Write `answers.tsv` in this folder, with a line for each: the number, a tab, and the name.

"""


@dataclass(frozen=True, eq=False)
class Scene:
    """The things in one photograph. The first is the one that is asked about."""

    key: int
    """The id of that one's annotation."""
    nouns: list[str]
    masks: list[np.ndarray]


def read_coco(files: list[Path]) -> tuple[dict[int, dict], list[str]]:
    """Each annotation by its id, with its noun and its picture's size; and the everyday nouns."""
    annotations, nouns = {}, set()
    for file in files:
        coco = json.loads(file.read_text())
        names = {one["id"]: one["name"] for one in coco["categories"]}
        sizes = {one["id"]: (one["width"], one["height"]) for one in coco["images"]}
        nouns |= {one["name"] for one in coco["categories"] if one["supercategory"] in EVERYDAY}
        for one in coco["annotations"]:
            if not one["iscrowd"]:
                annotations[one["id"]] = one | {"noun": names[one["category_id"]], "size": sizes[one["image_id"]]}
    return annotations, sorted(nouns)


def mask_of(annotation: dict) -> np.ndarray:
    image = Image.new("L", annotation["size"])
    for polygon in annotation["segmentation"]:
        ImageDraw.Draw(image).polygon(polygon, 1)
    return np.array(image) > 0


def whole(annotation: dict, others: list[dict]) -> Scene | None:
    x, y, width, height = annotation["bbox"]
    margin = min(x, y, *(np.array(annotation["size"]) - (x + width, y + height)))
    if annotation["area"] < LEAST_AREA or len(annotation["segmentation"]) > 1 or margin < EDGE_PIXELS:
        return None
    masks = [mask_of(one) for one in (annotation, *others)]
    rim = binary_dilation(masks[0], iterations=EDGE_PIXELS) & ~masks[0]
    near = [mask[rim] for one, mask in zip(others, masks[1:], strict=True) if one["noun"] not in SURFACES]
    if near and np.any(near, axis=0).mean() > MAX_TOUCHED:
        return None
    kept = [index for index, one in enumerate(others, 1) if one["noun"] != annotation["noun"] and masks[index].any()]
    nouns = [annotation["noun"], *(others[i - 1]["noun"] for i in kept)]
    return Scene(annotation["id"], nouns, [masks[i] for i in (0, *kept)])


def chosen(annotations: dict[int, dict], nouns: list[str], count: int, seed: int, asked: set[int]) -> list[Scene]:
    """One whole thing of each noun, in random order, and then a second of each, until there are enough."""
    by_image, by_noun = defaultdict(list), defaultdict(list)
    for key in np.random.default_rng(seed).permutation(sorted(annotations)):
        by_image[annotations[key]["image_id"]].append(annotations[key])
        if key not in asked:
            by_noun[annotations[key]["noun"]].append(annotations[key])
    order = [nouns[index] for index in np.random.default_rng(seed).permutation(len(nouns))]
    wholes = [
        filter(None, (whole(one, [o for o in by_image[one["image_id"]] if o is not one]) for one in by_noun[noun]))
        for noun in order
    ]
    return list(islice((scene for turn in zip_longest(*wholes) for scene in turn if scene), count))


def performed(scene: Scene, planner: Planner, realizer: Realizer) -> Performance:
    """The picture is blank: the planner has the polygons, as the user's own annotations."""
    picture = Picture.from_image(Image.new("RGB", scene.masks[0].shape[::-1], "white"))
    boxes = [Annotation(noun, picture.box_of(mask), mask) for noun, mask in zip(scene.nouns, scene.masks, strict=True)]
    text = f"The {scene.nouns[0]} is shaped like this."
    return realizer.realize(planner.plan(picture, text, objects=NO_DETECTION, boxes=boxes))


def trails_of(performance: Performance) -> Image.Image:
    """What the video shows in the air as the last stroke ends, dark on white and from straight ahead."""
    side = 3 * CELL
    image = Image.new("L", (side, side), 255)
    if performance.trails:
        lines = Trails(performance.trails).at(max(trail.times[-1] for trail in performance.trails))
        everything = np.vstack([points for points, _ in lines])
        middle = (everything.min(axis=0) + everything.max(axis=0)) / 2
        for points, strength in sorted(lines, key=lambda line: line[1].mean()):
            pixels = ((points - middle)[:, :2] * (1, -1) / METRES_A_CELL + 0.5) * side
            shade = round(255 * (1 - min(strength.mean() / 0.7, 1) ** 2))
            ImageDraw.Draw(image).line(pixels.ravel().tolist(), shade, width=9, joint="curve")
    return image.resize((CELL, CELL), Image.Resampling.LANCZOS)


def write_sheets(drawings: list[Image.Image], folder: Path) -> None:
    for first in range(0, len(drawings), COLUMNS * ROWS):
        sheet = Image.new("L", (COLUMNS * CELL, ROWS * CELL), 255)
        for index, drawing in enumerate(drawings[first : first + COLUMNS * ROWS]):
            x, y = index % COLUMNS * CELL, index // COLUMNS * CELL
            sheet.paste(drawing, (x, y))
            ImageDraw.Draw(sheet).rectangle((x, y, x + CELL, y + CELL), outline=180)
            ImageDraw.Draw(sheet).text((x + 8, y + 4), str(first + index + 1), 0, font_size=26)
        sheet.save(folder / f"sheet-{first // (COLUMNS * ROWS) + 1}.png")


def read_answers(file: Path) -> dict[int, str]:
    rows = (line.partition("\t") for line in file.read_text("utf-8-sig").splitlines())
    return {int(number): name.strip().lower() for number, _, name in rows if number.strip().isdigit()}


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("questions", type=click.Path(file_okay=False, path_type=Path))
@click.argument("key", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--count", default=40, show_default=True)
@click.option(
    "--round", "seed", type=click.IntRange(1), default=1, help="Each asks about things that no earlier one did."
)
@click.option(
    "--without", type=click.Path(exists=True, path_type=Path), help="A COCO file whose pictures are left out."
)
def ask(folder: Path, questions: Path, key: Path, count: int, seed: int, without: Path | None) -> None:
    """Draw the trails, and write the questions and their key."""
    annotations, nouns = read_coco(sorted(folder.glob("*.json")))
    used = {image["id"] for image in json.loads(without.read_text())["images"]} if without else set()
    annotations = {key: one for key, one in annotations.items() if one["image_id"] not in used}
    asked: set[int] = set()
    for turn in range(1, seed + 1):
        scenes = chosen(annotations, nouns, count, turn, asked)
        asked |= {scene.key for scene in scenes}
    if len(scenes) < count:
        raise click.UsageError(f"{folder} has only {len(scenes)} whole things")
    random, planner, realizer = np.random.default_rng(seed), Planner(notify=ignore), Realizer()
    scenes = [scenes[index] for index in random.permutation(count)]
    questions.mkdir(parents=True, exist_ok=True)
    write_sheets([trails_of(performed(scene, planner, realizer)) for scene in scenes], questions)
    lines = []
    for number, scene in enumerate(scenes, 1):
        wrong = random.choice([noun for noun in nouns if noun != scene.nouns[0]], CANDIDATES - 1, replace=False)
        lines.append(f"{number}. {', '.join(sorted([scene.nouns[0], *wrong]))}\n")
    (questions / "questions.md").write_text(INSTRUCTIONS + "".join(lines))
    key.write_text("".join(f"{number}\t{scene.nouns[0]}\n" for number, scene in enumerate(scenes, 1)))


@main.command()
@click.argument("answers", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("key", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def score(answers: Path, key: Path) -> None:
    """Count the errors. A missing answer is one."""
    given, right = read_answers(answers), read_answers(key)
    errors = [number for number, name in right.items() if given.get(number) != name]
    for number in errors:
        print(f"{number:3} {right[number]}: {given.get(number, 'no answer')}")
    print(f"{len(errors)} errors in {len(right)}; guessing would make {len(right) * (1 - 1 / CANDIDATES):.0f}.")


if __name__ == "__main__":
    main()
