"""Lay one hand's gestures over a clip."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from realizer.body.clip import Clip
from realizer.body.rotations import compose
from realizer.body.skeleton import JOINT, Skeleton, joint
from realizer.motion.arm import Arm, Bones
from realizer.motion.curves import RATE, frames_within, plateau
from realizer.motion.goals import Goals, blended, first_guess, grips, run_goals
from realizer.motion.hand_shapes import HandShape, finger_joints, hand_shape
from realizer.motion.space import transformed, world_from_plan
from realizer.schedule.overlaps import on_side
from realizer.schedule.timeline import Event, Timeline
from schemas.form import Grip

Solver = Callable[[np.ndarray, Goals, Bones], np.ndarray]

_MARGIN = 3 / RATE
"""Frames at rest on each side of a run, so that it begins and ends with the rest's speed and acceleration."""


@cache
def arm_of(skeleton: Skeleton, side: str) -> Arm:
    return Arm.from_skeleton(skeleton, side)


@cache
def shape_of(skeleton: Skeleton, side: str, name: str) -> HandShape:
    return hand_shape(name, skeleton, arm_of(skeleton, side))


def add_gestures(clip: Clip, skeleton: Skeleton, timeline: Timeline, solve: Solver) -> None:
    """Overwrite the arms and fingers wherever the timeline needs them."""
    plan_space = world_from_plan(skeleton, clip)
    for side, other in (("RIGHT", "LEFT"), ("LEFT", "RIGHT")):
        if runs := list(_runs(on_side(timeline.events, side), side)):
            arm = arm_of(skeleton, side)
            rotations, positions = skeleton.forward(clip.poses, clip.trans)
            to_chest = _chest_from_world(skeleton, arm, rotations, positions)
            palm = positions[:, [joint(other, "wrist"), joint(other, "middle1")]].mean(axis=1)
            other_palm = transformed(to_chest, palm)
            if side == "RIGHT":  # The left arm is solved next, and keeps away by itself where it gestures.
                for run in _runs(on_side(timeline.events, other), other):
                    other_palm[frames_within(clip.times, run[0].start, run[-1].end)] = 10.0
            chest_from_plan = to_chest @ plan_space
            for run in runs:
                _add_run(clip, skeleton, arm, run, chest_from_plan, other_palm, solve)


def _runs(events: list[Event], side: str) -> Iterator[list[Event]]:
    """Gestures between which the hand does not return to rest."""
    run = []
    for event in events:
        run.append(event)
        if side not in event.flows:
            yield run
            run = []


def _chest_from_world(skeleton: Skeleton, arm: Arm, rotations: np.ndarray, positions: np.ndarray) -> np.ndarray:
    chest = JOINT["spine3"]
    origin = positions[:, chest] + rotations[:, chest] @ (skeleton.shoulder_midpoint - skeleton.rest[chest])
    transforms = np.tile(np.eye(4), (len(origin), 1, 1))
    transforms[:, :3, :3] = rotations[:, chest].swapaxes(1, 2) * arm.mirror[:, None]
    transforms[:, :3, 3] = -(transforms[:, :3, :3] @ origin[..., None])[..., 0]
    return transforms


def _add_run(
    clip: Clip,
    skeleton: Skeleton,
    arm: Arm,
    run: list[Event],
    chest_from_plan: np.ndarray,
    other_palm: np.ndarray,
    solve: Solver,
) -> None:
    def shapes(grip: Grip) -> HandShape:
        return shape_of(skeleton, arm.side, grip.shape or "RELAXED")

    (start, ready, _, _), (_, _, relax, end) = run[0].envelope, run[-1].envelope
    # The margins may lie outside the clip, where its first and last frames stand in.
    numbers = np.arange(np.floor((start - _MARGIN) * RATE), np.ceil((end + _MARGIN) * RATE) + 1)
    times, rows = numbers / RATE, np.clip(numbers.astype(int), 0, len(clip.poses) - 1)
    before = clip.poses[rows]
    rest = arm.from_rotvecs(before[:, arm.joints])
    goals = run_goals(run, arm, shapes, times, chest_from_plan[rows], rest, other_palm[rows])
    rotvecs = arm.as_rotvecs(solve(first_guess(goals), goals, arm.bones))

    share = plateau(times, start, ready, relax, end)[:, None, None]
    # Nine angles cannot hold all of a captured arm's pose. What they miss fades out as the gesture takes over.
    remainder = compose(-arm.as_rotvecs(rest), before[:, arm.joints])
    before[:, arm.joints] = compose(rotvecs, remainder * (1 - share))
    spans = [held for event in run for held in grips(event, arm.side)]
    fingers = blended(spans, times, lambda grip: shapes(grip).rotvecs.ravel()).reshape(-1, 15, 3)
    before[:, finger_joints(arm.side)] += (fingers - before[:, finger_joints(arm.side)]) * share
    inside = (times > start) & (times < end) & (numbers == rows)
    clip.poses[rows[inside]] = before[inside]
