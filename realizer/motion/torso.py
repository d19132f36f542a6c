"""The torso and the head take part in what the hands and the voice do."""

import numpy as np

from realizer.body.clip import Clip
from realizer.body.skeleton import JOINT, SPINE
from realizer.motion.curves import drift, frames_within, plateau, smoothed
from realizer.motion.paths import hand_path
from realizer.schedule.timeline import Timeline
from schemas import Head
from schemas.space import sign

_HEAD_AXES = {"NOD": (0.36, 0, 0), "SHAKE": (0, 0.45, 0), "TILT_LEFT": (0, 0, -0.45), "TILT_RIGHT": (0, 0, 0.45)}
"""Radians at an `amount` of 1."""
_LEAST_SWING = 0.12
"""Seconds."""


def follow_hands(clip: Clip, timeline: Timeline) -> None:
    """The shoulder of a working hand comes forward and rises, and the chest turns towards where that hand is."""
    times, turn = clip.times, np.zeros((len(clip.poses), 3))
    for event in timeline.events:
        frames = frames_within(times, event.start, event.end)
        for side in event.sides:
            x, y, z = np.clip(hand_path(*event.hand(side), times[frames]), -70, 70).T
            share = plateau(times[frames], *event.envelope)
            wanted = np.stack([0.0003 * (z - 30 - y), 0.0022 * (x - sign(side) * z), 0.0004 * sign(side) * (y + 30)], 1)
            turn[frames] += wanted * share[:, None] * (0.4 if event.is_beat else 1.0)
    turn = smoothed(turn, 0.2)
    clip.poses[:, SPINE] += turn[:, None] / len(SPINE)
    clip.poses[:, JOINT["neck"]] -= 0.8 * turn


def follow_voice(clip: Clip, timeline: Timeline, clock: np.ndarray, speaking: np.ndarray) -> None:
    """The head wanders while the figure speaks, and dips with the chest on stressed words and on beats."""
    times, dips = clip.times, np.zeros(len(clip.poses))
    accents = [(word.stress + 0.05, max(word.prominence - 0.4, 0.0)) for word in timeline.words]
    accents += [(event.times["stroke"], 0.35 if event.form else 0.6) for event in timeline.events if event.is_beat]
    for time, strength in accents:
        frames = frames_within(times, time - 0.3, time + 0.45)
        dips[frames] += strength * plateau(times[frames], time - 0.3, time, time, time + 0.45)
    wander = np.stack([drift(clock, 0.31, 12), 1.5 * drift(clock, 0.19, 13), drift(clock, 0.23, 14)], axis=1)
    _turn_head(clip, wander * (0.012 + 0.03 * speaking[:, None]) + np.outer(np.tanh(dips), (0.085, 0, 0)))
    clip.poses[:, SPINE[1], 0] += 0.012 * np.tanh(dips)


def add_head_gestures(clip: Clip, timeline: Timeline) -> None:
    """The first swing of a nod or a shake is farthest out at `stroke`."""
    times, turn = clip.times, np.zeros((len(clip.poses), 3))
    for event in timeline.events:
        if not isinstance(head := event.behavior, Head):
            continue
        start, ready, relax, end = event.envelope
        frames = frames_within(times, start, end)
        if head.lexeme.startswith("TILT"):
            swing = plateau(times[frames], start, ready, relax, end)
        else:
            back = -0.25 if head.lexeme == "NOD" else -0.8
            stroke, swings = event.times["stroke"], 2 * head.repetition - 1
            peaks = np.linspace(stroke, max(event.times["strokeEnd"], stroke + swings * _LEAST_SWING), swings + 1)
            ready = min(ready, stroke - _LEAST_SWING)
            start, end = min(event.start, ready - _LEAST_SWING), max(event.end, peaks[-1] + _LEAST_SWING)
            frames = frames_within(times, start, end)
            knots, levels = [start, ready, *peaks, end], [0, back / 2, *[1, back] * head.repetition, 0]
            position = np.interp(times[frames], knots, np.arange(len(knots)))
            eased = np.floor(position) + (1 - np.cos(np.pi * (position % 1))) / 2
            swing = np.interp(eased, np.arange(len(knots)), levels)
        turn[frames] += np.outer(swing * head.amount, _HEAD_AXES[head.lexeme])
    _turn_head(clip, turn)


def _turn_head(clip: Clip, rotvecs: np.ndarray) -> None:
    clip.poses[:, JOINT["neck"]] += 0.4 * rotvecs
    clip.poses[:, JOINT["head"]] += 0.6 * rotvecs
