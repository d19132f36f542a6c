"""Pointing at places on a screen."""

import numpy as np
import pytest

from schemas import Block, Gaze, Plan, Pointing, SyncRef
from schemas.pointing import pointing_form


def pointing(paths, smooth=False, **seconds):
    sync = {point: SyncRef(offset=time) for point, time in seconds.items()}
    return Plan((Block("b", (Pointing(id="p", target="it", sync=sync, form=pointing_form(paths, smooth=smooth)),)),))


def line_of_finger(seen, side, seconds):
    tip = seen.fingertip(side)[seen.frame(seconds)]
    line = tip - seen.joint(f"{side}_Index1")[seen.frame(seconds)]
    return tip, line / np.linalg.norm(line)


def degrees_off(seen, side, seconds, place):
    tip, line = line_of_finger(seen, side, seconds)
    return np.degrees(np.arccos(min(line @ (place - tip) / np.linalg.norm(place - tip), 1)))


@pytest.mark.parametrize("seed", range(10))
def test_the_nearer_finger_aims_at_any_place(see, seed):
    place = np.random.default_rng(seed).uniform((45, -50, -25), (200, 70, 50)) * ((-1) ** seed, 1, 1)
    seen = see(pointing([[tuple(place)]], ready=1, relax=2))
    assert not seen.problems
    assert max(degrees_off(seen, "LR"[seed % 2], seconds, place) for seconds in (1, 1.5, 2)) < 2


def test_the_figure_turns_and_looks_and_then_turns_back(see):
    seen = see(pointing([[(120, 10, 10)]], ready=1, relax=4))
    head, chest = (seen.axis(joint, (0, 0, 1))[:, 0] for joint in ("Head", "Spine3"))
    assert head[30] > 0.75 > chest[30] > 0.35
    assert abs(head[100]) < 0.2 < 0.35 < chest[100]  # Back at the listener, while the arm still points.
    assert max(abs(head[-1]), abs(chest[-1])) < 0.07
    assert np.ptp(seen.joint("L_Ankle"), axis=0).max() < 0.01


def test_the_finger_circles_a_region_and_steps_along_a_row(see):
    ring = [(-110 + 20 * np.cos(a), 10 + 20 * np.sin(a), 0.0) for a in np.linspace(0, 2 * np.pi, 9)]
    seen = see(pointing([ring], smooth=True, strokeStart=1, strokeEnd=3))
    for tip, line in (line_of_finger(seen, "R", seconds) for seconds in np.linspace(1, 3, 9)):
        assert np.linalg.norm(tip - line * tip[2] / line[2] - (-110, 10, 0)) == pytest.approx(20, abs=3)
    row = [(70.0, 0.0, 5.0), (110.0, 20.0, 15.0), (150.0, 0.0, 25.0)]
    seen = see(pointing([[place] for place in row]))
    holds = seen.performance.timeline.events[0].point_times[0]
    assert max(degrees_off(seen, "L", np.mean(hold), np.array(at)) for hold, at in zip(holds, row, strict=True)) < 2


def test_a_gaze_at_the_same_target_does_not_undo_the_turn(see):
    plan = pointing([[(120, 10, 10)]], ready=1, relax=3)
    gaze = Gaze(id="look", target="it", sync={"ready": SyncRef(offset=1), "relax": SyncRef(offset=2)})
    seen = see(Plan((Block("b", (*plan.blocks[0].behaviors, gaze)),)))
    assert seen.axis("Spine3", (0, 0, 1))[45, 0] > 0.35
