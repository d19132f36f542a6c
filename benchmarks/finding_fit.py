"""Fit the weights by which the compact detector judges a box, on the tuning set of `finding.py`.

    python benchmarks/finding_fit.py DATA [--write]

It prints what weights fitted on three quarters of the photographs make of the rest, at several levels of certainty.
With --write, it then fits on them all, and replaces planner/scene/detectors/weights.npz. To try a new measure, add it
in evidence.py and run this again. Set IMAGGEN_BML_CACHE_MB=3000, so that each photograph is read only once.
"""

import math
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import click
import numpy as np
import torch
from finding import FOLDER, RIGHT_OVERLAP, Item, answers, nearest, photos
from numpy.typing import NDArray
from scipy.special import expit

from bml_support.command import Command
from planner.language.nouns import singular
from planner.scene import Picture, Query, SceneAnalyzer
from planner.scene.boxes import Floats
from planner.scene.detected import Detected
from planner.scene.detectors import evidence
from planner.scene.detectors.candidates import propose
from planner.scene.detectors.compact import UNDECIDED
from planner.scene.detectors.evidence import Evidence
from planner.scene.detectors.search import Search
from planner.scene.detectors.weighing import WEIGHTS, Scale, Scales

FOLDS = 4
NETWORKS, RECTIFIERS = 6, 16
"""So many networks of this width are fitted side by side, and their mean is taken."""
EPOCHS, BATCH, LEARNING_RATE, WEIGHT_DECAY = 20, 64, 0.01, 0.2
NOISE = 0.15
"""In standard deviations. Each measure of a noun is shifted so much at random, for all of its boxes alike."""
LABEL_SHARPNESS = 20
"""Labels are rough, so a box counts as right by degrees, as its intersection over union passes `RIGHT_OVERLAP`."""
LOSER_WEIGHT = 0.1
"""What the certainty of a box counts for that is not its noun's best."""
SECOND_LOOK_MARGIN = 0.75
"""Log odds beyond `UNDECIDED` from which boxes also teach the second look."""
CERTAINTIES = 0.5, 0.55, 0.6, 0.7, 0.8, 0.9
_NEVER = -30.0
"""The log odds of the padding that gives every noun as many boxes."""


class Asked(NamedTuple):
    """A noun in brackets, as the planner first asks the detector for it."""

    fold: int
    picture: Picture
    search: Search
    item: Item
    boxes: Floats
    evidence: Evidence


class Lesson(NamedTuple):
    fold: int
    evidence: Evidence
    overlaps: Floats
    """Of each box with the nearest label."""


def searches(data: Path) -> Iterator[tuple[int, Picture, Search, Item]]:
    """Absent nouns tend to come late in these talks. Rivals are drawn by lot, so their number tells nothing."""
    lots = random.Random(0)
    for number, (_, path, items) in enumerate(photos(data, "tuning")):
        picture = Picture.from_file(path)
        with patch.object(Detected, "look_for", autospec=True, side_effect=Detected.look_for) as spy:
            list(answers(SceneAnalyzer().open(picture), items))
        queries: list[Query] = [call.args[1] for call in spy.call_args_list]
        for item in items:
            own = [query for query in queries if f" {query.noun}".endswith(f" {singular(item.noun.lower())}")]
            if own:
                others = sorted({query.noun for query in queries} - {query.noun for query in own})
                rivals = tuple(lots.sample(others, lots.randint(0, len(others))))
                yield number % FOLDS, picture, Search.of(replace(own[0], rivals=rivals), picture), item


def with_evidence(fold: int, picture: Picture, search: Search, item: Item) -> Asked | None:
    found = propose(picture, search)
    return found and Asked(fold, picture, search, item, found.boxes, evidence.of_each(picture, found, search))


def fit(lessons: list[Lesson], picks_one: bool = False, rectifiers: int = RECTIFIERS) -> Scale:
    """If it `picks_one` box for each noun, the order of the boxes counts, and the best one's certainty counts most."""
    torch.manual_seed(0)
    tables = [np.column_stack(list(lesson.evidence.values())) for lesson in lessons]
    rows = np.vstack(tables)
    mean, deviation = rows.mean(axis=0), rows.std(axis=0) + 1e-6
    inputs = _padded([(table - mean) / deviation for table in tables])
    truths = _padded([expit(LABEL_SHARPNESS * (one.overlaps[:, None] - RIGHT_OVERLAP)) for one in lessons])
    is_padding = _padded([np.ones((len(table), 1)) for table in tables]) == 0

    hidden = (torch.randn(len(mean), NETWORKS * rectifiers) / (2 * math.sqrt(len(mean)))).requires_grad_()
    output = (torch.randn(NETWORKS, rectifiers) / 10).requires_grad_()
    direct = torch.zeros(len(mean), NETWORKS, requires_grad=True)
    hidden_biases = torch.zeros(NETWORKS * rectifiers, requires_grad=True)
    biases = torch.full((NETWORKS,), float(torch.logit(truths[~is_padding].mean())), requires_grad=True)
    groups = [{"params": [hidden, output, direct]}, {"params": [hidden_biases, biases], "weight_decay": 0}]
    optimizer = torch.optim.AdamW(groups, weight_decay=WEIGHT_DECAY)
    steps = EPOCHS * math.ceil(len(lessons) / BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, total_steps=steps)
    for batch in (batch for _ in range(EPOCHS) for batch in torch.randperm(len(lessons)).split(BATCH)):
        noisy = inputs[batch] + NOISE * torch.randn(len(batch), 1, len(mean))
        rectified = torch.relu(noisy @ hidden + hidden_biases).unflatten(-1, output.shape)
        odds = ((rectified * output).sum(-1) + noisy @ direct + biases).masked_fill(is_padding[batch], _NEVER)
        optimizer.zero_grad()
        _loss(odds, truths[batch].expand_as(odds), picks_one).backward()
        optimizer.step()
        schedule.step()

    # The networks become one, which takes its measures as they come.
    to_hidden, to_odds = hidden.numpy(force=True) / deviation[:, None], direct.mean(1).numpy(force=True) / deviation
    return Scale(
        measures=np.array(list(lessons[0].evidence)),
        limits=np.array([rows.min(axis=0), rows.max(axis=0)]),
        direct=to_odds,
        bias=biases.mean().item() - mean @ to_odds,
        hidden_weights=to_hidden,
        hidden_biases=hidden_biases.numpy(force=True) - mean @ to_hidden,
        output_weights=output.numpy(force=True).ravel() / NETWORKS,
    )


def _padded(tables: list[Floats]) -> torch.Tensor:
    return torch.nn.utils.rnn.pad_sequence([torch.tensor(one, dtype=torch.float32) for one in tables], batch_first=True)


def _loss(odds: torch.Tensor, truths: torch.Tensor, picks_one: bool) -> torch.Tensor:
    """Both are by noun, box and network."""
    each = torch.nn.functional.binary_cross_entropy_with_logits(odds, truths, reduction="none")
    if not picks_one:
        return each.sum(1).mean()
    missed = torch.logsumexp(odds, 1) - torch.logsumexp(odds + torch.log(truths + 1e-6), 1)
    return ((each * (odds.detach().softmax(1) + LOSER_WEIGHT)).sum(1) + missed * (truths.amax(1) > 0.5)).mean()


def unseen(lessons: list[Lesson], picks_one: bool = False, rectifiers: int = RECTIFIERS) -> list[Floats]:
    """The log odds of each lesson's boxes, by weights that were fitted without its photograph."""
    scales = [fit([one for one in lessons if one.fold != fold], picks_one, rectifiers) for fold in range(FOLDS)]
    return [scales[lesson.fold].log_odds(lesson.evidence) for lesson in lessons]


def fit_all(asked: list[Asked]) -> Scales:
    first = [Lesson(one.fold, one.evidence, nearest(one.boxes, one.item.boxes)) for one in asked]
    odds = unseen(first, picks_one=True)
    best, top = [int(one.argmax()) for one in odds], np.array([one.max() for one in odds])
    is_right = np.array([one.overlaps[box] >= RIGHT_OVERLAP for one, box in zip(first, best, strict=True)])

    second, instance = {}, []
    for number, (one, box) in enumerate(zip(asked, best, strict=True)):
        if UNDECIDED[0] - SECOND_LOOK_MARGIN < top[number] < UNDECIDED[1] + SECOND_LOOK_MARGIN:
            near = evidence.from_near(one.picture, one.boxes[box], top[number], one.search)
            second[number] = Lesson(one.fold, near, first[number].overlaps[[box]])
        # Where the words single one instance out, the others have no label.
        if is_right[number] and (one.search.plural or not one.search.wording or len(one.item.instances) > 1):
            found = propose(one.picture, one.search)  # Keeping each noun's regions would take gigabytes.
            beside = evidence.beside_best(one.picture, found, one.evidence, box)
            instance.append(Lesson(one.fold, beside, nearest(one.boxes, one.item.instances)))

    for number, [odds_from_near] in zip(second, unseen(list(second.values()), rectifiers=0), strict=True):
        if UNDECIDED[0] < top[number] < UNDECIDED[1]:
            top[number] = odds_from_near
    print_figures(expit(top), is_right, np.array([len(one.item.boxes) > 0 for one in asked]))
    return Scales(fit(first, picks_one=True), fit(list(second.values()), rectifiers=0), fit(instance))


def print_figures(certainties: Floats, is_right: NDArray[np.bool_], is_present: NDArray[np.bool_]) -> None:
    click.echo(f"{is_present.sum()} present nouns, and {(~is_present).sum()} absent ones")
    click.echo(f"the best box is right for {is_right[is_present].mean():.1%} of the present ones")
    for least in CERTAINTIES:
        shown = certainties >= least
        click.echo(
            f"shown from {least:.2f}: right box {(shown & is_right)[is_present].mean():.1%}, "
            f"wrong of those shown {(~is_right)[shown].mean():.1%}, absent found {shown[~is_present].mean():.1%}"
        )


@click.command(cls=Command, help=__doc__)
@click.argument("data", type=FOLDER)
@click.option("--write", is_flag=True, help="Replace the detector's weights.")
def main(data: Path, write: bool) -> None:
    scales = fit_all([one for search in searches(data) if (one := with_evidence(*search))])
    if write:
        scales.save(WEIGHTS)
        click.echo("raise VERSION in planner/scene/detected.py, or the cache will give the old weights' answers")


if __name__ == "__main__":
    main()
