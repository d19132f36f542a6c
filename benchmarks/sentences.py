"""How often a sentence gets the right gesture on the right thing, and how long a further sentence takes.

    python benchmarks/sentences.py DATA [--detect] [--timing-only]

DATA holds images/coco (val2017 photos and instances.json) and speech/beat. Things come from COCO's annotations, so
that the score is the language's alone; with --detect they come from the detector.

A line of sentence_sets/*.tsv is an image id, a text, and the gestures that it should get, in any order. A gesture is
KIND:TARGET, where the target is an annotation id, several joined by "+", a class for any of its instances, or "none"
for a gesture that follows the words alone. A "?" before it means that it may be there or not. A sentence is right if it
gets just these, apart from beats and the gestures of conversation.
"""

import json
import os
import re
import statistics
import tempfile
import time
from itertools import permutations
from pathlib import Path
from unittest import mock

import click

from planner import Planner
from planner.language.parser import load_parser
from schemas import Gesture, Pointing

KINDS = {
    "TRACE": "shape",
    "TAPER": "shape",
    "PATH": "shape",
    "SERIES": "arrangement",
    "RELATION": "relation",
    "EXTENT": "shape",
    "SIZE": "size",
    "ARRANGEMENT": "arrangement",
    None: "point",
}
FURTHER = [
    "The refrigerator is shaped like this, and it stands on the right.",
    "The oranges on the table are arranged a bit like this.",
    "Over here you can see the oven that we bought.",
    "The dining table in the front is about this wide.",
    "The chair on the left looks something like this, I think.",
    "Nobody has had the time to cook anything this week.",
]


def gestures(block):
    manual = [one for one in block.behaviors if isinstance(one, Gesture | Pointing) and one.form]
    manual = [one for one in manual if getattr(one, "lexeme", None) in KINDS]
    return [(KINDS[getattr(one, "lexeme", None)], one.form.box) for one in manual]


def union(boxes):
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def area(box):
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def common(a, b):
    return area((max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])))


def fits(gesture, wanted, things):
    """At an IoU of 0.5. A group of a class need only lie within the class's extent and be more than one of them."""
    (kind, box), (wanted_kind, target) = gesture, wanted.lstrip("?").split(":")
    if kind != wanted_kind or box is None or target == "none":
        return kind == wanted_kind and box is None and target == "none"
    boxes = [known for id, noun, known in things if noun == target.replace("_", " ") or str(id) in target.split("+")]
    whole = union(boxes)
    if kind == "arrangement" and not target[0].isdigit():
        return common(box, whole) > 0.7 * area(box) and area(box) > 1.2 * min(map(area, boxes))
    candidates = [whole, *(boxes if not target[0].isdigit() else ())]
    return any(common(box, one) >= 0.5 * (area(box) + area(one) - common(box, one)) for one in candidates)


def is_right(got, wanted, things):
    return any(
        all(fits(gesture, wanted[index], things) for gesture, index in zip(got, chosen, strict=True))
        and all(one.startswith("?") or index in chosen for index, one in enumerate(wanted))
        for chosen in permutations(range(len(wanted)), len(got))
    )


def score(planner, folder, cases, detect):
    coco = json.loads((folder / "instances.json").read_text())
    nouns = {category["id"]: category["name"] for category in coco["categories"]}
    lines = [line.split("\t") for line in cases.read_text().splitlines() if not line.startswith("#")]
    right = 0
    for image, text, *wanted in lines:
        things = [
            (one["id"], nouns[one["category_id"]], (x, y, x + width, y + height))
            for one in coco["annotations"]
            for x, y, width, height in [one["bbox"]]
            if one["image_id"] == int(image)
        ]
        objects = None if detect else folder / "instances.json"
        got = gestures(planner.plan(folder / f"{int(image):012}.jpg", text, objects=objects).blocks[0])
        if is_right(got, " ".join(wanted).split(), things):
            right += 1
        else:
            print(f"  wrong: {text}  wanted {wanted}, got {got}")
    print(f"{cases.stem}: {right} of {len(lines)} sentences right")


def unrelated(planner, data, detect):
    """Gestures that a monologue about something else draws from each picture."""
    grid = next((data / "speech/beat").glob("*.TextGrid")).read_text().split("item [2]")[0]
    words = " ".join(re.findall(r'text = "(.*)"', grid)).split()
    folder = data / "images/coco"
    pictures = sorted(folder.glob("*.jpg"))[: 4 if detect else None]
    objects = None if detect else folder / "instances.json"
    count = sum(len(gestures(planner.plan(path, " ".join(words), objects=objects).blocks[0])) for path in pictures)
    print(
        f"unrelated speech: {count} depicting gestures in {len(words)} words against each of {len(pictures)} pictures"
    )


def timing(planner, picture):
    """After one sentence about the picture. Each further sentence is new, and most name a new thing."""
    talk = planner.conversation(picture)
    talk.warm_up()
    talk.say("The sink is over here.")
    times = []
    for text in FURTHER:
        start = time.perf_counter()
        talk.say(text)
        times.append(1000 * (time.perf_counter() - start))
    print(f"a further sentence: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--detect", is_flag=True)
@click.option("--timing-only", is_flag=True)
def main(data, detect, timing_only):
    planner = Planner(notify=lambda _: None)
    with tempfile.TemporaryDirectory() as empty:
        load_parser()
        with mock.patch.dict(os.environ, IMAGGEN_BML_CACHE=empty):
            timing(planner, data / "images/coco/000000037777.jpg")
    if not timing_only:
        for cases in sorted(Path(__file__).with_name("sentence_sets").glob("*.tsv")):
            score(planner, data / "images/coco", cases, detect)
        unrelated(planner, data, detect)


if __name__ == "__main__":
    main()
