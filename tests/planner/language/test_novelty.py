import numpy as np
import pytest

from planner.ideas import Phrase
from planner.language import novelty


def phrase(**facts):
    return Phrase("", 0, 0, **facts)


def test_the_first_phrase_is_wholly_new_and_loads_no_model(monkeypatch):
    monkeypatch.setattr(novelty, "load_encoder", None)
    assert novelty.importance("the cup", phrase(lateness=0.4, is_object=True), []) == 0.65 + 0.1 + 0.1


@pytest.mark.model
def test_a_repeat_scores_below_a_synonym_and_that_below_a_new_thing():
    def after_sofa(words):
        return novelty.importance(words, phrase(lateness=0.5), ["the sofa"])

    assert after_sofa("the sofa") < after_sofa("the couch") < novelty.THRESHOLD < after_sofa("a tall lighthouse")


@pytest.mark.model
def test_embeddings_are_minilms_own():
    """The cosine that all-MiniLM-L6-v2 gives for this pair, with mean pooling."""
    first, second = map(novelty.embed, ("The weather is lovely today.", "It's so sunny outside!"))
    assert np.dot(first, second) == pytest.approx(0.6660, abs=1e-3)
