"""spaCy's English pipeline: an installed copy, or else a pinned download into the cache."""

import asyncio
import hashlib
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bml_support.errors import InputError, require
from bml_support.files import cache_dir, replacing

if TYPE_CHECKING:
    from spacy.language import Language

NAME = "en_core_web_sm"
VERSION = "3.8.0"
ARCHIVE = f"spacy-model-{NAME}-{VERSION}-pyhd8ed1ab_0.conda"
SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


@cache
def load_parser() -> "Language":
    spacy = require("spacy", "planner")
    if find_spec(NAME):
        return spacy.load(NAME, exclude=["ner"])
    # Only the archive is cached: unpacking takes 80 ms, and one checksum then vouches for every file.
    with tempfile.TemporaryDirectory() as folder:
        _unpack(_archive(), Path(folder))
        return spacy.load(Path(folder, "site-packages", NAME, f"{NAME}-{VERSION}"), exclude=["ner"])


@cache
def dictionary(part: str) -> frozenset[str]:
    """Every "noun", "verb", "adj" or "adv" that the lemmatizer knows."""
    lemmatizer: Any = load_parser().get_pipe("lemmatizer")
    return frozenset(lemmatizer.lookups.get_table("lemma_index")[part])


def _unpack(archive: Path, folder: Path) -> None:
    try:
        require("rattler.package_streaming", "planner").extract(archive, folder)
    except OSError as error:  # The archive is intact, so the folder is at fault. rattler does not name it.
        raise InputError(
            f"spaCy's {NAME} could not be unpacked here ({error}); make room, or set TMPDIR", folder.parent
        ) from error


def _archive() -> Path:
    path = cache_dir("spacy") / ARCHIVE
    if not (path.is_file() and _is_intact(path.read_bytes())):
        archive = _download()
        with replacing(path) as partial:
            partial.write_bytes(archive)
    return path


def _is_intact(archive: bytes) -> bool:
    return hashlib.sha256(archive).hexdigest() == SHA256


def _download() -> bytes:
    """Into memory, so that a disk that takes no more is not mistaken for a network that gives nothing."""
    from rattler import Channel, Client
    from rattler.package_streaming import download_bytes

    missing = f"spaCy's {NAME} is not on this computer and"
    instead = f"or run python -m spacy download {NAME}"
    url = f"{Channel('conda-forge').base_url}noarch/{ARCHIVE}"
    try:
        with ThreadPoolExecutor(1) as thread:  # A notebook's own thread already runs an event loop.
            archive = thread.submit(asyncio.run, download_bytes(Client(), url)).result()
    except Exception as error:  # rattler's network errors share no other base class.
        raise InputError(f"{missing} could not be downloaded; connect to conda-forge once, {instead}") from error
    if not _is_intact(archive):
        raise InputError(f"{missing} its download has the wrong checksum; try again, {instead}")
    return archive
