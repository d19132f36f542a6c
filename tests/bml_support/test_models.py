import pytest
import transformers
from huggingface_hub import constants, hf_hub_download

from bml_support.models import MODELS, load_tokenizer
from schemas import InputError

VOCABULARY = ("vocab.json", "merges.txt")


@pytest.fixture
def half_fetched(tmp_path, monkeypatch):
    """As the hub's cache is after a model has been loaded, and before its tokenizer has."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    hf_hub_download(MODELS["owl"].name, "config.json", revision=MODELS["owl"].revision)
    assert [path.name for path in tmp_path.glob("*/snapshots/*/*")] == ["config.json"]


def test_a_tokenizer_is_fetched_whole_when_only_its_model_is_on_disk(half_fetched):
    tokenizer = load_tokenizer("owl", transformers.AutoTokenizer, VOCABULARY)
    assert tokenizer.tokenize("a tower") == ["a</w>", "tower</w>"]


def test_offline_it_is_named_as_missing(half_fetched, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="is not on this computer"):
        load_tokenizer("owl", transformers.AutoTokenizer, VOCABULARY)
