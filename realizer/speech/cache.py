"""Utterances on disk, so that editing a gesture does not redo the speech."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from bml_support.files import cache_dir, replacing
from realizer.speech.utterance import Utterance, Word


def cached(key: object, make: Callable[[], Utterance], samples: np.ndarray | None = None) -> Utterance:
    """The utterance stored under `key`, or else a new one. A recording's `samples` join the key and are not stored."""
    digest = hashlib.sha256(_code_version() + ascii(key).encode())
    if samples is not None:
        digest.update(samples.data)
    name = f"{digest.hexdigest()[:32]}.npz"
    with suppress(OSError, ValueError, KeyError, TypeError, EOFError, NotImplementedError, BadZipFile):
        return _load(cache_dir("speech") / name, samples)
    utterance = make()
    with suppress(OSError):  # A full or read-only cache only costs time.
        _save(cache_dir("speech") / name, utterance, with_samples=samples is None)
    return utterance


@cache
def _code_version() -> bytes:
    """Any change to this package may change what it says, so its own source is part of every key."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))).digest()


def _save(path: Path, utterance: Utterance, with_samples: bool) -> None:
    facts = [utterance.rate, [astuple(word) for word in utterance.words], utterance.voiced, utterance.notices]
    samples = utterance.samples if with_samples else utterance.samples[:0]
    with replacing(path) as temporary:
        np.savez(temporary, facts=json.dumps(facts).encode(), mouth=utterance.mouth, samples=samples)


def _load(path: Path, samples: np.ndarray | None) -> Utterance:
    with path.open("rb") as file, np.load(file) as stored:
        rate, words, voiced, notices = json.loads(stored["facts"].item())
        return Utterance(
            stored["samples"] if samples is None else samples,
            rate,
            tuple(Word(*word) for word in words),
            stored["mouth"],
            tuple((start, end) for start, end in voiced),
            tuple(notices),
        )
