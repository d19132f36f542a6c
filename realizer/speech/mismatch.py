"""Where a transcript and its recording disagree."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from realizer.speech.alignment import Heard
from realizer.speech.text import Token

# The model mishears a word now and then, and people mumble: only plain disagreement is reported.
_DOUBTFUL = 2.0
"""Log-probability lost per letter."""
_MISSING = 40.0
"""Log-probability lost over a run of doubtful words."""
_STRAY_LETTERS = 9
_MAX_NOTICES = 5


def mismatches(
    owners: Sequence[Token], placed: Sequence[Heard], heard: Sequence[Heard], times: np.ndarray
) -> list[str]:
    """Notices in order of time. `owners` has the typed word behind each placed one."""
    if 2 * sum(word.doubt > _DOUBTFUL for word in placed) > len(placed):
        return [f"the transcript does not match the recording, which sounds like {_quote(w.letters for w in heard)}"]
    found = sorted(_unsaid(owners, placed) + _unwritten(placed, heard, len(times)))
    notices = [f"the transcript does not match the recording at {times[frame]:.1f} s: {what}" for frame, what in found]
    if len(notices) > _MAX_NOTICES:
        notices[_MAX_NOTICES - 1 :] = [
            f"the transcript does not match in {len(notices) - _MAX_NOTICES + 1} more places"
        ]
    return notices


def _unsaid(owners: Sequence[Token], placed: Sequence[Heard]) -> list[tuple[int, str]]:
    found = []
    for doubtful, group in groupby(zip(owners, placed, strict=True), lambda pair: pair[1].doubt > _DOUBTFUL):
        run = list(group)
        if doubtful and sum(word.doubt * len(word.letters) for _, word in run) > _MISSING:
            typed = dict.fromkeys(token for token, _ in run)
            found.append((run[0][1].first, f"{_quote(token.text for token in typed)} is not heard"))
    return found


def _unwritten(placed: Sequence[Heard], heard: Sequence[Heard], frames: int) -> list[tuple[int, str]]:
    covered = np.zeros(frames, dtype=bool)
    for word in placed:
        covered[word.first : word.last + 1] = True
    found = []
    for stray, group in groupby(heard, lambda word: not covered[word.first : word.last + 1].any()):
        run = list(group)
        if stray and sum(len(word.letters) for word in run) >= _STRAY_LETTERS:
            found.append((run[0].first, f"{_quote(word.letters for word in run)} is heard but not written"))
    return found


def _quote(words: Iterable[str]) -> str:
    listed = list(words)
    return f'"{" ".join(listed[:10])}{" ..." if len(listed) > 10 else ""}"'
