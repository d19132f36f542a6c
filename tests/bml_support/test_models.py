import socket
import time

import pytest
import transformers
from huggingface_hub import constants, hf_hub_download

from bml_support.models import MODELS, check_available, load_model, load_tokenizer, model_identity
from schemas import InputError

VOCABULARY = ("vocab.json", "merges.txt")


@pytest.fixture
def half_fetched(tmp_path, monkeypatch):
    """As the hub's cache is after a model has been loaded, and before its tokenizer has."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    hf_hub_download(MODELS["owl"].name, "config.json", revision=MODELS["owl"].revision)
    assert [path.name for path in tmp_path.glob("*/snapshots/*/*")] == ["config.json"]


@pytest.mark.model
def test_a_tokenizer_is_fetched_whole_when_only_its_model_is_on_disk(half_fetched):
    tokenizer = load_tokenizer("owl", transformers.AutoTokenizer, VOCABULARY)
    assert tokenizer.tokenize("a tower") == ["a</w>", "tower</w>"]


@pytest.mark.model
def test_offline_it_is_named_as_missing(half_fetched, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="is not on this computer"):
        load_tokenizer("owl", transformers.AutoTokenizer, VOCABULARY)


def test_the_pinned_revision_is_loaded_unless_the_user_names_another(monkeypatch):
    def loaded():
        return load_model("whisper", lambda name, revision, local_files_only: f"{name}@{revision}")

    assert loaded() == model_identity("whisper") == f"openai/whisper-base@{MODELS['whisper'].revision}"
    monkeypatch.setenv("IMAGGEN_BML_MODEL_WHISPER", "me/mine@v2")
    assert loaded() == model_identity("whisper") == "me/mine@v2"


def test_a_models_identity_follows_its_branch_or_its_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    (branch := tmp_path / "models--me--mine/refs/main").parent.mkdir(parents=True)
    identities = set()
    for name in ("me/mine", str(tmp_path)):
        monkeypatch.setenv("IMAGGEN_BML_MODEL_WHISPER", name)
        for content in ("one", "another"):
            branch.write_text(content)
            identities.add(model_identity("whisper"))
    assert len(identities) == 4


def test_without_a_network_no_download_is_begun(tmp_path, monkeypatch):
    def load(name, revision, local_files_only):
        assert local_files_only
        raise OSError

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        for attempt in (lambda: load_model("whisper", load), lambda: check_available("whisper")):
            with pytest.raises(InputError, match="openai/whisper-base is not on this computer"):
                attempt()


def test_a_long_download_is_announced(monkeypatch, capsys):
    def load(name, revision, local_files_only):
        if local_files_only:
            raise OSError
        time.sleep(0.3)

    monkeypatch.setattr("bml_support.models._check_hub_answers", lambda job: None)
    monkeypatch.setattr("bml_support.models._SILENT_SECONDS", 0)
    load_model("whisper", load)
    assert capsys.readouterr().err.startswith("downloading openai/whisper-base")
