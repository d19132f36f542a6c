"""Makes the tagger's head from the examples: `python -m planner.readers.tagger.train`.

An example is a sentence on a line, with `/tag` after each word that carries an idea. The encoder's vectors are cached
by sentence, so only new lines take time.
"""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from bml_support.cache import cached
from bml_support.command import Command
from bml_support.errors import InputError, suggest
from bml_support.text import read_text
from planner.readers.tagger.encoder import Vectors, encode, encoder_identity
from planner.readers.tagger.tagger import HEAD, Head, word_spans
from planner.readers.tags import TAGS

EXAMPLES = Path(__file__).with_name("examples")
_MAX_FILE_BYTES = 10_000_000
_HIDDEN_UNITS = 192
_EPOCHS, _BATCH_WORDS = 24, 256
_LEARNING_RATE, _WEIGHT_DECAY = 2e-3, 0.05
_INPUT_DROPOUT, _HIDDEN_DROPOUT = 0.35, 0.2
_UNTAGGED_SHARE = 0.4
"""Of the words without a tag, an epoch sees this share. They are seven in eight."""
_HELD_OUT = 5
"""A check holds out one sentence in so many."""
_CHECKED_CERTAINTY = 0.6


class Example(NamedTuple):
    sentence: str
    tags: list[str]
    """One for each word; empty for none."""


def read_examples(folder: Path = EXAMPLES) -> Iterator[Example]:
    for path in sorted(folder.glob("*.txt")):
        for number, line in enumerate(read_text(path, _MAX_FILE_BYTES).split("\n"), 1):
            if line.strip() and not line.startswith("#"):
                try:
                    yield _example(line.strip())
                except InputError as error:
                    raise InputError(error.message, path, number) from error


def _example(line: str) -> Example:
    pieces = re.split(r"/([a-z]+)\b", line)
    sentence, tags = pieces[0], {}
    for tag, following in zip(pieces[1::2], pieces[2::2], strict=True):
        if tag not in TAGS:
            raise InputError(f'there is no tag "{tag}"; {suggest(tag, TAGS)}')
        tags[len(sentence)] = tag
        sentence += following
    example = Example(sentence, [tags.pop(end, "") for _, end in word_spans(sentence)])
    if tags:
        raise InputError("a tag must follow a whole word directly")
    return example


def _vectors(sentence: str) -> Vectors:
    def compute() -> dict[str, np.ndarray]:
        return {"words": encode(sentence, word_spans(sentence)).astype(np.float16)}

    return cached(("tagger", encoder_identity(), sentence), compute)["words"].astype(np.float32)


def train(examples: list[Example]) -> Head:
    import torch

    torch.manual_seed(0)
    names = ["", *TAGS]
    vectors = np.vstack([_vectors(example.sentence) for example in examples])
    mean, spread = vectors.mean(axis=0), vectors.std(axis=0)
    words = torch.from_numpy((vectors - mean) / spread)
    tags = torch.tensor([names.index(tag) for example in examples for tag in example.tags])
    tagged, untagged = torch.where(tags > 0)[0], torch.where(tags == 0)[0]
    sampled = round(_UNTAGGED_SHARE * len(untagged))

    hidden, output = torch.nn.Linear(words.shape[1], _HIDDEN_UNITS), torch.nn.Linear(_HIDDEN_UNITS, len(names))
    network = torch.nn.Sequential(
        torch.nn.Dropout(_INPUT_DROPOUT), hidden, torch.nn.ReLU(), torch.nn.Dropout(_HIDDEN_DROPOUT), output
    )
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY)
    steps = _EPOCHS * -(-(len(tagged) + sampled) // _BATCH_WORDS)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, total_steps=steps)
    for _ in range(_EPOCHS):
        seen = torch.cat([tagged, untagged[torch.randperm(len(untagged))[:sampled]]])
        for batch in seen[torch.randperm(len(seen))].split(_BATCH_WORDS):
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(network(words[batch]), tags[batch]).backward()
            optimiser.step()
            schedule.step()

    # The standardising is folded into the first layer.
    weights = hidden.weight.detach().numpy().T / spread[:, None]
    return Head(
        tags=names,
        hidden_weights=weights,
        hidden_biases=hidden.bias.detach().numpy() - mean @ weights,
        output_weights=output.weight.detach().numpy().T,
        output_biases=output.bias.detach().numpy(),
    )


def check(examples: list[Example]) -> str:
    """Trains without some of the sentences, and counts the tags that are found in those."""
    held_out = [example for example in examples if zlib.crc32(example.sentence.encode()) % _HELD_OUT == 0]
    head = train([example for example in examples if example not in held_out])
    right = found = wanted = 0
    for sentence, tags in held_out:
        words = head.tagged(_vectors(sentence), word_spans(sentence))
        got = {word.tag for word in words if word.certainty >= _CHECKED_CERTAINTY}
        right, found, wanted = right + len(got & set(tags)), found + len(got), wanted + len(set(tags) - {""})
    return f"{len(held_out)} held-out sentences: precision {right / found:.0%}, recall {right / wanted:.0%}"


@click.command(cls=Command, help=__doc__)
@click.option("--check", "checks", is_flag=True, help="Measure on held-out examples, and write nothing.")
def main(checks: bool) -> None:
    examples = list(read_examples())
    if checks:
        click.echo(check(examples))
    else:
        train(examples).save(HEAD)
        click.echo(f"{HEAD}: {HEAD.stat().st_size // 1000} kB from {len(examples)} sentences")


if __name__ == "__main__":
    main()
