"""The tagger's encoder, examples and head."""

from collections import Counter

import numpy as np
import pytest

from bml_support.models import load_model
from planner.kinds import KINDS
from planner.readers.tagger import load_tagger
from planner.readers.tagger.encoder import encode
from planner.readers.tagger.tagger import HEAD, Head, word_spans
from planner.readers.tagger.train import read_examples
from planner.readers.tags import TAGS
from planner.scene.networks.sessions import TAGGER_LAYERS
from schemas import InputError


@pytest.mark.model
def test_the_graph_of_8_bits_gives_nearly_the_vectors_that_transformers_gives():
    import torch
    import transformers

    tokenizer, model = (
        load_model("tagger", kind.from_pretrained) for kind in (transformers.AutoTokenizer, transformers.AutoModel)
    )
    text = "The tower leans precariously"
    with torch.inference_mode():
        states = model(**tokenizer(f" {text}", return_tensors="pt"), output_hidden_states=True).hidden_states
    pieces = np.hstack([states[layer][0].numpy() for layer in TAGGER_LAYERS])[1:-1]
    assert len(pieces) > 4, "the last word has several pieces"
    expected = np.vstack([pieces[:3], pieces[3:].mean(axis=0)])
    error = np.linalg.norm(encode(text, word_spans(text)) - expected)
    assert error < 0.15 * np.linalg.norm(expected - expected.mean(axis=0)), "much less than the words differ"


@pytest.mark.model
def test_a_sentence_past_the_encoders_reach_is_tagged_as_far_as_that_goes():
    assert all(word.start < 1600 for word in load_tagger().tag("zqx9" * 400 + " is huge"))


def test_the_head_is_small_and_has_the_tags_which_the_examples_teach_and_the_kinds_know():
    assert HEAD.stat().st_size < 1_000_000
    assert Head.from_file(HEAD).tags == ["", *TAGS]
    uses = Counter(tag for example in read_examples() for tag in example.tags)
    assert min(uses[tag] for tag in TAGS) >= 10
    assert all(tag.value in (None, "number", "list", *KINDS[tag.kind].values) for tag in TAGS.values())


@pytest.mark.parametrize(
    ("line", "message"), [("A tall/tal tree.", "did you mean tall"), ("A tall /tall tree.", "whole word")]
)
def test_a_faulty_example_is_named_by_its_line(tmp_path, line, message):
    (tmp_path / "mine.txt").write_text(f"# Trees\n{line}\n")
    with pytest.raises(InputError, match=f"mine.txt:2: .*{message}"):
        list(read_examples(tmp_path))
