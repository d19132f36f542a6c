"""From a noun to boxes. Each detector is a module with `detect(picture, noun)`, and imports torch."""

import contextlib
import hashlib
import time
from collections.abc import Callable
from pathlib import Path

from bml_support.errors import InputError, suggest
from bml_support.files import cache_dir
from bml_support.models import load_model, model_name

DETECTORS = ("grounding-dino", "compact")
RETRY_SECONDS = 24 * 3600


def check_name(name: str) -> str:
    spelling = name.strip().lower().replace("_", "-").replace(" ", "-")
    if spelling not in DETECTORS:
        raise InputError(f'there is no detector "{name}"; {suggest(name, DETECTORS)}')
    return spelling


def first_available(notify: Callable[[str], None], retry: bool = False) -> str:
    """Grounding DINO if its weights are here or can be fetched. A failure is told once, and stands for a day."""
    name = model_name("grounding_dino")
    if Path(name).is_dir():
        return "grounding-dino"
    failure = cache_dir("scenes") / f"unavailable-{hashlib.sha256(name.encode()).hexdigest()[:16]}"
    known = not retry and failure.exists() and time.time() - failure.stat().st_mtime < RETRY_SECONDS

    def fetch(name: str, revision: str, local_files_only: bool) -> None:
        from huggingface_hub import hf_hub_download

        hf_hub_download(name, "model.safetensors", revision=revision, local_files_only=local_files_only or known)

    try:
        load_model("grounding_dino", fetch)
    except InputError:
        if not known:
            notify(f"{name} could not be downloaded, so the compact detector is used")
            with contextlib.suppress(OSError):
                failure.touch()
        return "compact"
    return "grounding-dino"
