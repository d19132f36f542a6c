from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from realizer.speech.alignment import align, transcribe
from realizer.speech.listener import Hearing, _windows
from realizer.speech.phonemes import pair_up

SYMBOLS = ("", " ", *"abcdefgh")


def perfect_hearing(words, random):
    """Frames that spell the words, and the frame of each word's first letter."""
    frames, firsts = [], []
    for word in words:
        firsts.append(len(frames))
        for symbol in f"{word} ":
            frames += [SYMBOLS.index(symbol)] * random.integers(1, 3) + [0] * random.integers(1, 3)
    scores = np.where(np.arange(len(SYMBOLS)) == np.array(frames)[:, None], 0.0, -10.0)
    return Hearing(np.arange(len(frames)) * 0.02, scores, SYMBOLS), firsts


def test_a_long_talk_is_aligned_exactly_around_a_passage_that_the_transcript_lacks():
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("abcdefgh"), random.integers(3, 7))) for _ in range(3000)]
    hearing, firsts = perfect_hearing(words, random)
    placed = align(words[:1000] + words[1100:], hearing, transcribe(hearing))
    assert [word.first for word in placed] == firsts[:1000] + firsts[1100:]
    assert max(word.doubt for word in placed) == 0


def test_windows_are_short_and_cover_all_speech_once():
    voiced = [(0.1, 2.0), (2.3, 14.0), (14.3, 75.0), (200.0, 200.1)]
    windows = list(_windows(voiced))
    assert max(end - start for (start, end), _ in windows) < 18
    assert all(a[1][1] <= b[1][0] for a, b in pairwise(windows))
    for time in np.concatenate([np.linspace(*span, 200) for span in voiced]):
        assert sum(start <= time < end for _, (start, end) in windows) == 1


@pytest.mark.parametrize("seed", range(20))
def test_pairing_costs_the_edit_distance(seed):
    random = np.random.default_rng(seed)
    a, b = ("".join(random.choice(list("abc"), random.integers(0, 12))) for _ in range(2))

    @cache
    def distance(i, j):
        if not i or not j:
            return i + j
        return min(distance(i - 1, j) + 1, distance(i, j - 1) + 1, distance(i - 1, j - 1) + (a[i - 1] != b[j - 1]))

    pairs = pair_up(a, b)
    assert len(a) + len(b) - 2 * len(pairs) + sum(a[i] != b[j] for i, j in pairs) == distance(len(a), len(b))
