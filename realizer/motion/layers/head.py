"""The head: what the voice does to it, and its nods, shakes and tilts."""

import numpy as np

from realizer.body.clip import Clip
from realizer.motion.context import Context
from realizer.motion.curves import drift, frames_within, plateau
from realizer.motion.voice import speaking
from realizer.schedule.timeline import Event
from schemas import Head

_HEAD_AXES = {"NOD": (0.36, 0, 0), "SHAKE": (0, 0.45, 0), "TILT_LEFT": (0, 0, -0.45), "TILT_RIGHT": (0, 0, 0.45)}
"""Radians at an `amount` of 1."""
_BACK_SWINGS = {"NOD": -0.25, "SHAKE": -0.8}
"""How far the head goes the other way between two swings, as a share of one."""
_LEAST_SWING_SECONDS = 0.12
_NECK_SHARE = 0.4


def follow_voice(clip: Clip, context: Context) -> None:
    """The head wanders while the figure speaks, and dips with the chest on stressed words and on beats."""
    if context.settings.base is not None:
        return
    timeline, clock = context.timeline, context.clock
    talking = speaking(timeline, context.times, grace=0.1, fade=0.8)
    times, dips = clip.times, np.zeros(len(clip.poses))
    accents = [(word.stress + 0.05, max(word.prominence - 0.4, 0.0)) for word in timeline.words]
    accents += [(event.times["stroke"], 0.35 if event.form else 0.6) for event in timeline.events if event.is_beat]
    for time, strength in accents:
        frames = frames_within(times, time - 0.3, time + 0.45)
        dips[frames] += strength * plateau(times[frames], time - 0.3, time, time, time + 0.45)
    wander = np.stack([drift(clock, 0.31, 12), 1.5 * drift(clock, 0.19, 13), drift(clock, 0.23, 14)], axis=1)
    _turn_head(clip, context, wander * (0.012 + 0.03 * talking[:, None]) + np.outer(np.tanh(dips), (0.085, 0, 0)))
    clip.poses[:, context.roles.spine[1], 0] += 0.012 * np.tanh(dips)


def add_head_gestures(clip: Clip, context: Context) -> None:
    times, turn = context.times, np.zeros((len(clip.poses), 3))
    for event in context.events:
        if not isinstance(head := event.behavior, Head):
            continue
        if head.lexeme in _BACK_SWINGS:
            frames, swing = _swings(event, head, times)
        else:
            frames = frames_within(times, event.envelope[0], event.envelope[-1])
            swing = plateau(times[frames], *event.envelope)
        turn[frames] += np.outer(swing * head.amount, _HEAD_AXES[head.lexeme])
    _turn_head(clip, context, turn)


def _swings(event: Event, head: Head, times: np.ndarray) -> tuple[slice, np.ndarray]:
    """The frames of a nod or a shake, and how far out the head is in each. The first swing peaks at `stroke`."""
    back, stroke, swings = _BACK_SWINGS[head.lexeme], event.times["stroke"], 2 * head.repetition - 1
    peaks = np.linspace(stroke, max(event.times["strokeEnd"], stroke + swings * _LEAST_SWING_SECONDS), swings + 1)
    ready = min(event.times["ready"], stroke - _LEAST_SWING_SECONDS)
    start, end = min(event.start, ready - _LEAST_SWING_SECONDS), max(event.end, peaks[-1] + _LEAST_SWING_SECONDS)
    knots, levels = [start, ready, *peaks, end], [0, back / 2, *[1, back] * head.repetition, 0]
    frames = frames_within(times, start, end)
    position = np.interp(times[frames], knots, np.arange(len(knots)))
    eased = np.floor(position) + (1 - np.cos(np.pi * (position % 1))) / 2
    return frames, np.interp(eased, np.arange(len(knots)), levels)


def _turn_head(clip: Clip, context: Context, rotvecs: np.ndarray) -> None:
    clip.poses[:, context.roles.neck] += _NECK_SHARE * rotvecs
    clip.poses[:, context.roles.head] += (1 - _NECK_SHARE) * rotvecs
