"""Lay each hand's gestures over the clip."""

from collections.abc import Iterator

import numpy as np

from realizer.body.clip import Clip
from realizer.body.rotations import compose
from realizer.motion.arm import Arm, arm_of
from realizer.motion.context import Context
from realizer.motion.curves import RATE, frames_within, plateau
from realizer.motion.goals import Surroundings, blended, first_guess, grips, run_goals
from realizer.motion.hand_shapes import HandShape, hand_shape
from realizer.motion.surroundings import FAR_AWAY_METRES, surroundings
from realizer.schedule import on_side
from realizer.schedule.timeline import Event
from schemas.form import Grip

_MARGIN_SECONDS = 3 / RATE
"""Frames at rest on each side of a run, so that it begins and ends with the rest's speed and acceleration."""


def add_gestures(clip: Clip, context: Context) -> None:
    """Overwrite the arms and fingers wherever a gesture needs them."""
    runs = {side: list(_runs(on_side(context.events, side), side)) for side in ("RIGHT", "LEFT")}
    for side, own_runs in runs.items():
        if not own_runs:
            continue
        arm = arm_of(context.skeleton, side)
        around = surroundings(clip, context.rig, arm)
        if side == "RIGHT":  # The left arm is solved next, and keeps away by itself where it gestures.
            for run in runs["LEFT"]:
                around.other_palm[frames_within(context.times, run[0].start, run[-1].end)] = FAR_AWAY_METRES
        for run in own_runs:
            _add_run(clip, context, arm, run, around)


def _runs(events: list[Event], side: str) -> Iterator[list[Event]]:
    """Gestures between which the hand does not return to rest."""
    run: list[Event] = []
    for event in events:
        if run and side not in run[-1].flows and run[-1].envelope[-1] <= event.envelope[0] + 1e-3:
            yield run
            run = []
        run.append(event)
    if run:
        yield run


def _add_run(clip: Clip, context: Context, arm: Arm, run: list[Event], around: Surroundings) -> None:
    def shapes(grip: Grip) -> HandShape:
        return hand_shape(context.skeleton, arm.side, grip.shape or "RELAXED")

    (start, ready, _, _), (_, _, relax, end) = run[0].envelope, run[-1].envelope
    if context.handover.frames is not None and run[0] not in context.handover.events:
        start = max(start, 0.0)  # The hand sets off from where the last clip left it.
    # The margins may lie outside the clip, where its first and last frames stand in.
    numbers = np.arange(np.floor((start - _MARGIN_SECONDS) * RATE), np.ceil((end + _MARGIN_SECONDS) * RATE) + 1)
    times, rows = numbers / RATE, np.clip(numbers.astype(int), 0, len(clip.poses) - 1)
    poses = clip.poses[rows]
    rest = arm.from_rotvecs(poses[:, arm.joints])
    at_rest = (times <= start) | (times >= end)
    goals = run_goals(run, arm, shapes, times, around=around.at(rows), rest=rest, at_rest=at_rest)
    rotvecs = arm.as_rotvecs(context.settings.solve(first_guess(goals), goals, arm.bones))

    share = plateau(times, start, ready, relax, end)[:, None, None]
    # Nine angles cannot hold all of a captured arm's pose. What they miss fades out as the gesture takes over.
    remainder = compose(-arm.as_rotvecs(rest), poses[:, arm.joints])
    poses[:, arm.joints] = compose(rotvecs, remainder * (1 - share))
    spans = [held for event in run for held in grips(event, arm.side)]
    hand = context.roles.sides[arm.side].hand
    fingers = blended(spans, times, lambda grip: shapes(grip).rotvecs.ravel()).reshape(-1, len(hand), 3)
    poses[:, hand] += (fingers - poses[:, hand]) * share
    inside = ~at_rest & (numbers == rows)
    clip.poses[rows[inside]] = poses[inside]
