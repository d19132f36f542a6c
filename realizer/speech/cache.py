"""Utterances in the cache, so that editing a gesture or a sentence does not redo the other speech."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import astuple
from functools import cache
from pathlib import Path

import numpy as np

from bml_support.cache import Arrays, cached
from realizer.speech.utterance import Phoneme, Utterance, Word


def cached_utterance(key: object, make: Callable[[], Utterance], samples: np.ndarray | None = None) -> Utterance:
    """The utterance stored under `key`, or else a new one. A recording's `samples` join the key and are not stored."""
    recording = None if samples is None else hashlib.sha256(samples.data).hexdigest()
    stored = cached(("speech", _code_version(), key, recording), lambda: _as_arrays(make(), samples is None))
    facts = json.loads(stored["facts"].item())
    return Utterance(
        samples=stored["samples"] if samples is None else samples,
        rate=facts["rate"],
        words=tuple(Word(*word) for word in facts["words"]),
        mouth=stored["mouth"],
        voiced=tuple((start, end) for start, end in facts["voiced"]),
        notices=tuple(facts["notices"]),
        phonemes=tuple(Phoneme(*phoneme) for phoneme in facts["phonemes"]),
    )


def _as_arrays(utterance: Utterance, with_samples: bool) -> Arrays:
    facts = {
        "rate": utterance.rate,
        "words": [astuple(word) for word in utterance.words],
        "voiced": utterance.voiced,
        "notices": utterance.notices,
        "phonemes": [astuple(phoneme) for phoneme in utterance.phonemes],
    }
    samples = utterance.samples if with_samples else utterance.samples[:0]
    return {"facts": json.dumps(facts).encode(), "mouth": utterance.mouth, "samples": samples}


@cache
def _code_version() -> str:
    """Any change to this package may change what it says, so its own source is part of every key."""
    source = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(source).hexdigest()
