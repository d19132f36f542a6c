"""A clip from elsewhere, such as EMAGE's, in place of the built-in stance and beats."""

from dataclasses import replace

import numpy as np

from realizer.body.clip import Clip
from realizer.body.rotations import blend
from realizer.motion.base import fitted, on_skeleton
from realizer.motion.context import Context
from realizer.motion.curves import plateau_frames, smoothed
from realizer.motion.space import between_feet, root_standpoint
from realizer.motion.voice import speaking

_BEAT_SHARE = 0.75
"""One part idle to three parts beat."""
_GRACE_SECONDS, _FADE_SECONDS = 0.5, 2.0
_SWAY_RANGE = np.array([0.16, 0.12, 0.16, 0.5])
"""Metres along each axis, and radians of heading, that an arm can make up for."""
_FOLLOW_SECONDS = 0.15


def blank_like(base: Clip, blank: Clip) -> Clip:
    """The blank clip, with room for what only a base clip has."""
    expressions = None if base.expressions is None else np.zeros((len(blank.poses), base.expressions.shape[1]))
    return replace(blank, expressions=expressions, gender=base.gender)


def lay_base_clip(clip: Clip, context: Context) -> None:
    """With the paper's idle blend and voice gate on the arms and the fingers. Without speech the gate stays open."""
    if context.settings.base is None:
        return
    skeleton, timeline = context.skeleton, context.timeline
    base = on_skeleton(fitted(context.settings.base, timeline, context.clock), skeleton)
    gate = np.ones(len(clip.poses))
    if any(event.utterance for event in timeline.events):
        gate = speaking(timeline, context.times, _GRACE_SECONDS, _FADE_SECONDS)
    arms = [index for side in context.roles.sides.values() for index in (*side.arm, *side.hand)]
    base.poses[:, arms] = blend(clip.poses[:, arms], base.poses[:, arms], _BEAT_SHARE * gate[:, None, None])
    clip.poses[:], clip.trans[:] = base.poses, base.trans
    if clip.expressions is not None:
        clip.expressions[:] = base.expressions
    if context.settings.pin_root:
        ankles = skeleton.rest[[side.ankle for side in context.roles.sides.values()]].mean(axis=0)
        clip.trans[:] += ankles - (0, skeleton.floor, 0) - between_feet(clip, skeleton)
    assert clip.standpoint is not None
    clip.standpoint[:] = root_standpoint(clip, skeleton)
    _hold_plan_space(clip.standpoint, context)


def _hold_plan_space(standpoint: np.ndarray, context: Context) -> None:
    """While the hands show something, the plan's space stands still. It follows only a figure that walks or turns."""
    spans: list[list[float]] = []
    for start, ready, relax, end in sorted(event.envelope for event in context.gestures):
        if spans and start < spans[-1][-1]:
            spans[-1][1:] = min(ready, spans[-1][1]), max(relax, spans[-1][2]), max(end, spans[-1][3])
        else:
            spans.append([start, ready, relax, end])
    for envelope in spans:
        frames, share = plateau_frames(context.times, envelope)
        if share.any():
            sway = standpoint[frames] - np.average(standpoint[frames], axis=0, weights=share)
            walk = smoothed(sway - np.clip(sway, -_SWAY_RANGE, _SWAY_RANGE), _FOLLOW_SECONDS)
            standpoint[frames] -= (sway - walk) * share[:, None]
