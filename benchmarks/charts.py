"""How often a reference to a chart or slide gets the right element: python benchmarks/charts.py [FOLDER]

A folder's references.tsv has a picture, a sentence with each reference in brackets, and a box for each reference, in
percent of the picture. A box without area is a point on a line, and "absent" is something that is not shown.
"""

import csv
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

from planner import Planner
from planner.scene import Picture
from planner.scene.boxes import overlaps
from schemas import Pointing, Speech

LEAST_OVERLAP = 0.5
"""Intersection over union, of the box that is pointed at and the reference's."""
MARGIN, NEAR = 1.5, 4.0
"""In percent of the picture: what is added round both boxes, so that thin ones match; and how far off a point is."""


def pointed_at(planner: Planner, picture: Picture, text: str) -> dict[int, np.ndarray]:
    """The box of each pointing, by the offset of its word."""
    block = planner.plan(picture, text).blocks[0]
    marks, start = {}, 0
    for speech in (one for one in block.behaviors if isinstance(one, Speech)):
        marks |= {mark.id: start + mark.offset for mark in speech.marks}
        start += len(speech.text) + 1
    return {
        marks[one.sync["strokeStart"].point]: 100 * np.array(one.form.box) / np.tile(picture.size, 2)
        for one in block.behaviors
        if isinstance(one, Pointing) and one.form and one.form.box
    }


def is_right(box: np.ndarray, wanted: str) -> bool:
    if wanted == "absent":
        return False
    known, margin = np.array(wanted.split(","), float), MARGIN * np.array([-1, -1, 1, 1])
    if (known[:2] == known[2:]).all():
        return bool(np.abs(box.reshape(2, 2).mean(axis=0) - known[:2]).max() <= NEAR and np.ptp(box[::2]) < 3 * NEAR)
    return bool(overlaps((box + margin)[None], (known + margin)[None]).item() >= LEAST_OVERLAP)


def outcomes(planner: Planner, picture: Picture, sentence: str, boxes: list[str]) -> Iterator[tuple[str, str]]:
    """For each reference, and for each pointing on other words, its outcome and what to print about it."""
    found = pointed_at(planner, picture, re.sub(r"[\[\]]", "", sentence))
    for number, (words, wanted) in enumerate(zip(re.finditer(r"\[(.*?)\]", sentence), boxes, strict=True)):
        start = words.start() - 2 * number
        own = [found.pop(offset) for offset in list(found) if start <= offset < start + len(words[1])]
        if not own:
            yield "left alone" if wanted == "absent" else "missed", words[1]
        else:
            is_hit = all(is_right(box, wanted) for box in own)
            yield "right" if is_hit else "wrong", f"{words[1]}: {np.round(own).tolist()}, for {wanted}"
    yield from (("other", f"at offset {offset}: {box.round().tolist()}") for offset, box in found.items())


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path), default=Path(__file__).parent / "chart_set")
@click.option("--pictures", type=click.Path(exists=True, path_type=Path), help="Where they are.  [default: FOLDER]")
@click.option("--only", default="", help="Only the pictures whose names hold this.")
def main(folder: Path, pictures: Path | None, only: str) -> None:
    planner, counts = Planner(screen="right", notify=lambda notice: None), Counter[str]()
    with (folder / "references.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if only in row["picture"]]
    opened = {name: Picture.from_file((pictures or folder) / name) for name in {row["picture"] for row in rows}}
    started = time.perf_counter()
    for row in rows:
        for outcome, note in outcomes(planner, opened[row["picture"]], row["sentence"], row["boxes"].split()):
            counts[outcome] += 1
            if outcome not in ("right", "left alone"):
                print(f"{outcome:7}{row['picture']}  {row['sentence']}  {note}", flush=True)
    absent = sum(row["boxes"].split().count("absent") for row in rows)
    present = counts.total() - counts["other"] - absent
    print(f"{len(opened)} pictures, {present} references, in {time.perf_counter() - started:.0f} s")
    print(", ".join(f"{name} {counts[name]} ({counts[name] / present:.1%})" for name in ("right", "wrong", "missed")))
    print(f"{counts['left alone']} of {absent} absent things left alone; {counts['other']} pointings on other words")


if __name__ == "__main__":
    main()
