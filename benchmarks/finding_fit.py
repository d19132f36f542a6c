"""Fit the weights by which the compact detector judges a box, on the tuning set of `finding.py`.

    python benchmarks/finding_fit.py DATA

It prints weights for `ANY_NOUN` and `COCO_NOUN` in planner/scene/detectors/compact.py. Each is a logistic regression of
"this box is right" on the evidence for a noun's best few boxes. The set is small, so the fit is drawn towards the
present weights. To try a new kind of evidence, add it in evidence.py and give it the weight 0. Take new weights only if
their cross-validated loss is lower than the present ones'; that favours the present ones, which have seen the set.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import click
import numpy as np
from finding import FOLDER, answers, is_right, photos
from scipy.special import expit

from bml_support.command import Command, import_without_torch
from planner.language.nouns import singular
from planner.scene import Picture, Query, SceneAnalyzer
from planner.scene.boxes import Floats
from planner.scene.classes import coco_classes
from planner.scene.detected import Detected
from planner.scene.detectors import compact
from planner.scene.detectors.evidence import Evidence, candidates
from planner.scene.detectors.search import Search

BOXES_A_NOUN = 6
PULL = 8.0
"""The penalty on a weight's squared change, with its evidence in standard deviations."""
LEAST_DEVIATION = 0.4
"""Evidence that hardly varies would otherwise get any weight for free."""
FOLDS = 5
NEWTON_STEPS = 8


class Example(NamedTuple):
    photo: int
    is_coco: bool
    evidence: Evidence
    right: Floats
    """1 or 0 for each box."""


def examples(data: Path, limit: int | None) -> Iterator[Example]:
    """Each noun in brackets, as the planner first asks the detector for it."""
    for number, (_, path, items) in enumerate(list(photos(data, "tuning"))[:limit]):
        picture = Picture.from_file(path)
        with patch.object(Detected, "look_for", autospec=True, side_effect=Detected.look_for) as asked:
            list(answers(SceneAnalyzer().open(picture), items))
        queries: list[Query] = [call.args[1] for call in asked.call_args_list]
        for item in items:
            noun = singular(re.split(r"[][]", item.sentence)[1])
            query = next((query for query in queries if query.noun == noun), None)
            if query and (found := candidates(picture, Search.of(query, picture))):
                evidence = found.evidence | {"bias": np.ones(len(found.boxes))}
                yield Example(number, bool(coco_classes(noun)), evidence, is_right(found.boxes, item).astype(float))


def best_boxes(example: Example, weights: dict[str, float], count: int) -> tuple[Floats, Floats]:
    """Their evidence, with a column for each weight, and whether they are right."""
    table = np.column_stack([example.evidence[name] for name in weights])
    best = np.argsort(-table @ list(weights.values()))[:count]
    return table[best], example.right[best]


def fit(training: list[Example], start: dict[str, float]) -> dict[str, float]:
    tables, rights = zip(*(best_boxes(example, start, BOXES_A_NOUN) for example in training), strict=True)
    table, right, bias = np.vstack(tables), np.concatenate(rights), np.array(list(start)) == "bias"
    mean, deviation = table.mean(axis=0) * ~bias, np.maximum(table.std(axis=0), LEAST_DEVIATION)
    standard, weights, change = (table - mean) / deviation, np.array(list(start.values())), np.zeros(len(start))
    for _ in range(NEWTON_STEPS):
        chance = expit(table @ weights + standard @ change)
        curvature = standard.T * (chance * (1 - chance)) @ standard + PULL * np.eye(len(start))
        change -= np.linalg.solve(curvature, standard.T @ (chance - right) + PULL * change)
    weights += change / deviation - bias * (change / deviation @ mean)
    return dict(zip(start, weights.round(2).tolist(), strict=True))


def loss(example: Example, weights: dict[str, float]) -> float:
    """The log loss of the best box's certainty."""
    [evidence], [right] = best_boxes(example, weights, 1)
    odds = evidence @ list(weights.values())
    return float(np.logaddexp(0, odds) - right * odds)


@click.command(cls=Command, help=__doc__)
@click.argument("data", type=FOLDER)
@click.option("--limit", type=click.IntRange(min=FOLDS), help="Use only the first so many photographs.")
def main(data: Path, limit: int | None) -> None:
    import_without_torch("spacy", "planner")
    everything = list(examples(data, limit))
    for name, is_coco in (("ANY_NOUN", False), ("COCO_NOUN", True)):
        present, own = getattr(compact, name), [one for one in everything if one.is_coco == is_coco]
        if len({one.photo % FOLDS for one in own}) < FOLDS:
            continue
        folds = [fit([one for one in own if one.photo % FOLDS != fold], present) for fold in range(FOLDS)]
        before = np.mean([loss(one, present) for one in own])
        after = np.mean([loss(one, folds[one.photo % FOLDS]) for one in own])
        click.echo(f"{name} = {fit(own, present)}\n{len(own)} nouns; loss {before:.3f} now, {after:.3f} refitted")


if __name__ == "__main__":
    main()
