import numpy as np
import pytest

from realizer.motion.curves import Move, Pulse, glide, pulsed, ramp, spans_where

TIMES = np.arange(300) / 30


@pytest.mark.parametrize("seed", range(5))
def test_a_glide_is_each_move_blended_over_all_earlier_ones(seed):
    rng = np.random.default_rng(seed)
    moves = [Move(start, start + rng.uniform(0.1, 2), rng.normal(size=2)) for start in rng.uniform(-1, 9, 12)]
    expected = np.ones((len(TIMES), 2))
    for move in moves:
        expected += (move.value - expected) * ramp(TIMES, move.start, move.end)[:, None]
    assert glide(TIMES, np.ones(2), moves) == pytest.approx(expected)


def test_each_pulse_swings_its_whole_size_and_the_curve_rests_between_far_ones():
    values = pulsed(TIMES, [Pulse(1, 1.2, [2]), Pulse(1.6, 1.8, [1]), Pulse(6, 6.2, [3])], width=1)[:, 0]
    assert values[[36, 54, 186]] - values[[30, 48, 180]] == pytest.approx([2, 1, 3])
    assert not values[[0, 120, -1]].any()


def test_spans_are_widened_joined_and_kept_within_the_clip():
    assert spans_where(np.isin(np.arange(20), (0, 8, 11)), margin=2) == [slice(0, 3), slice(6, 14)]
    assert spans_where(np.array([False, True]), margin=9) == [slice(0, 2)]
