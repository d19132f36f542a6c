"""Lay each hand's gestures over the clip."""

from dataclasses import dataclass

import numpy as np

from realizer.body.clip import Clip
from realizer.body.rotations import compose
from realizer.motion.arm import Arm, arm_of
from realizer.motion.context import Context
from realizer.motion.curves import RATE, frames_within, plateau
from realizer.motion.goals import FAR_AWAY_METRES, Surroundings, blended, first_guess, grips, run_goals
from realizer.motion.hand_shapes import HandShape, hand_points, hand_shape
from realizer.motion.surroundings import surroundings
from realizer.schedule import on_side
from realizer.schedule.timeline import Event
from schemas.form import Grip

_MARGIN_SECONDS = 3 / RATE
"""Frames at rest on each side of a run, so that it begins and ends with the rest's speed and acceleration."""
_PASSAGE_SECONDS = 0.9
"""The longest that a hand takes between a beat and a gesture."""


@dataclass
class _Run:
    """Gestures between which the hand does not come back to the speaker's own movement."""

    events: list[Event]
    start: float
    end: float


def add_gestures(clip: Clip, context: Context) -> None:
    """Overwrite the arms and fingers wherever a gesture needs them."""
    runs = {side: _runs(context, side) for side in ("RIGHT", "LEFT")}
    for side, own_runs in runs.items():
        if not own_runs:
            continue
        arm = arm_of(context.skeleton, side)
        around = surroundings(clip, context.rig, arm)
        if side == "RIGHT":  # The left arm is solved next, and keeps away by itself where it gestures.
            for run in runs["LEFT"]:
                around.other_palm[frames_within(context.times, run.start, run.end)] = FAR_AWAY_METRES
        for run in own_runs:
            context.settings.checkpoint()
            _add_run(clip, context, arm, run, around)


def _runs(context: Context, side: str) -> list[_Run]:
    runs: list[_Run] = []
    events = on_side(context.events, side)
    for last, event, following in zip([None, *events], events, [*events[1:], None], strict=False):
        if not context.is_solved(event):
            continue
        start, ready, relax, end = event.envelope
        flows_in = last is not None and side in last.flows
        if last and flows_in and not context.is_solved(last):
            start = min(start, max(last.times["stroke"], ready - _PASSAGE_SECONDS))
        if following and side in event.flows and not context.is_solved(following):
            end = max(end, min(following.times["strokeStart"], relax + _PASSAGE_SECONDS))
        if context.handover.frames is not None and event not in context.handover.events:
            start = max(start, 0.0)  # The hand sets off from where the last clip left it.
        if runs and (start < runs[-1].end + _MARGIN_SECONDS or (flows_in and last is runs[-1].events[-1])):
            runs[-1].events.append(event)
            runs[-1].end = max(runs[-1].end, end)
        else:
            runs.append(_Run([event], start, end))
    return runs


def _add_run(clip: Clip, context: Context, arm: Arm, run: _Run, around: Surroundings) -> None:
    def shapes(grip: Grip) -> HandShape:
        return hand_shape(context.skeleton, arm.side, grip.shape or "RELAXED")

    # The margins may lie outside the clip, where its first and last frames stand in.
    numbers = np.arange(np.floor((run.start - _MARGIN_SECONDS) * RATE), np.ceil((run.end + _MARGIN_SECONDS) * RATE) + 1)
    times, rows = numbers / RATE, np.clip(numbers.astype(int), 0, len(clip.poses) - 1)
    poses, at_rest = clip.poses[rows], (times <= run.start) | (times >= run.end)
    ready, relax = run.events[0].times["ready"], run.events[-1].times["relax"]
    share = plateau(times, run.start, ready, relax, run.end)[:, None, None]

    spans = [held for event in run.events for held in grips(event, arm.side)]
    hand = context.roles.sides[arm.side].hand
    fingers = blended(spans, times, lambda grip: shapes(grip).rotvecs.ravel()).reshape(-1, len(hand), 3)
    poses[:, hand] += (fingers - poses[:, hand]) * share

    rest = arm.from_rotvecs(poses[:, arm.joints])
    goals = run_goals(
        run.events,
        arm,
        shapes,
        times,
        around=around.at(rows),
        rest=rest,
        at_rest=at_rest,
        hand_points=hand_points(poses[:, hand], context.skeleton, arm.side),
    )
    rotvecs = arm.as_rotvecs(context.settings.solve(first_guess(goals), goals, arm.bones))
    # Nine angles cannot hold all of a captured arm's pose. What they miss fades out as the gesture takes over.
    remainder = compose(-arm.as_rotvecs(rest), poses[:, arm.joints])
    poses[:, arm.joints] = compose(rotvecs, remainder * (1 - share))
    inside = ~at_rest & (numbers == rows)
    clip.poses[rows[inside]] = poses[inside]
