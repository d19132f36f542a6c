import pytest

from realizer.speech.speaker import Speaker


@pytest.fixture(scope="session")
def speaker():
    return Speaker()


@pytest.fixture(autouse=True)
def speech_cache(tmp_path, monkeypatch):
    """An empty cache, so that each test runs the real models."""
    monkeypatch.setenv("IMAGGEN_BML_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"
