"""The head: what the voice does to it, and its nods, shakes and tilts.

Turns are radians about x, y and z: down, to the left, and a tilt to the right.
"""

import numpy as np

from realizer.body.clip import Clip
from realizer.motion.context import Context
from realizer.motion.curves import (
    Move,
    Pulse,
    any_plateau,
    drift,
    frames_within,
    glide,
    plateau_frames,
    pulsed,
    smoothed,
    through,
)
from realizer.schedule.timeline import Event
from schemas import Gesture, Head

_HEAD_AXES = {"NOD": (0.36, 0, 0), "SHAKE": (0, 0.45, 0), "TILT_LEFT": (0, 0, -0.45), "TILT_RIGHT": (0, 0, 0.45)}
"""Radians at an `amount` of 1."""
_BACK_SWINGS = {"NOD": -0.25, "SHAKE": -0.8}
"""How far the head goes the other way between two swings, as a share of one."""
_LEAST_SWING_SECONDS = 0.12
_NECK_SHARE = 0.45

_YAW, _TILT = (0.07, 0.16), (0.03, 0.09)
"""The least and the most by which the head turns for a phrase."""
_RISE, _FALL, _QUESTION_TILT = -0.06, 0.04, 0.12
_ATTITUDE_SECONDS, _ANTICIPATION_SECONDS, _SETTLING_SECONDS = 0.7, 0.25, 0.8
_NOD = (0.05, 0.14)
"""On the least and on the most prominent word."""
_BEAT_NOD = 0.06
_NOD_SLANT = (0.9, 0.5)
"""How much of a nod may go into a turn, and into a tilt."""
_NOD_SECONDS, _NOD_LAG_SECONDS, _ROUNDING_SECONDS = 0.24, 0.06, 0.03
_WANDER, _WANDER_HERTZ = np.array([0.014, 0.024, 0.016]), (0.21, 0.13, 0.17)
_STEADY_SHARE = 0.45

_ACCOMPANIMENTS = {
    "SHRUG": (-0.04, 0.0, 0.15),
    "WAVE": (-0.03, 0.0, -0.07),
    "WELCOME": (-0.06, 0.0, 0.05),
    "OFFER": (0.06, 0.0, 0.07),
    "YOU": (0.07, 0.0, 0.0),
    "ME": (0.04, 0.0, -0.07),
    "THINK": (-0.04, 0.08, -0.09),
    "CALM": (0.08, 0.0, 0.0),
    "STOP": (0.05, 0.08, 0.0),
    "DISMISS": (-0.03, 0.14, 0.05),
    "WEIGH": (0.0, 0.0, 0.09),
    "PRECISE": (0.06, 0.0, 0.04),
}
"""How the head goes with a gesture of the right hand, or of both."""


def follow_voice(clip: Clip, context: Context) -> None:
    """The head takes a new attitude for each phrase, falls or rises with its tune, and nods on its accents.

    It does less of that while the plan itself directs the head, or a hand is showing something.
    """
    if context.settings.base is not None:
        return
    moves = context.settled(_attitudes(context), _SETTLING_SECONDS)
    context.signals["head"] = attitude = glide(context.times, context.carried("head", np.zeros(3)), moves)
    wander = _WANDER * np.stack([drift(context.clock, hertz, seed) for seed, hertz in enumerate(_WANDER_HERTZ, 12)], 1)
    directed = any_plateau(context.times, (e.envelope for e in context.events if isinstance(e.behavior, Head)))
    share = context.liveliness * (1 - directed) * (1 - (1 - _STEADY_SHARE) * context.gesturing)
    nods = smoothed(pulsed(context.times, _nods(context), width=3), _ROUNDING_SECONDS)
    # A beat that no hand is free for is the head's to show, however still the figure is.
    unhanded = sorted(event.times["stroke"] for event in context.timeline.events if event.is_beat and not event.form)
    beats = pulsed(context.times, [Pulse(time - _NOD_SECONDS, time, (_BEAT_NOD, 0, 0)) for time in unhanded], width=3)
    _turn_head(clip, context, (attitude + wander + nods) * share[:, None] + beats * (1 - directed[:, None]))


def follow_gestures(clip: Clip, context: Context) -> None:
    """A shrug is made with the head too, and so are some other gestures."""
    turn = np.zeros((len(clip.poses), 3))
    for event in context.gestures:
        if isinstance(event.behavior, Gesture) and event.behavior.lexeme in _ACCOMPANIMENTS:
            frames, share = plateau_frames(context.times, event.envelope)
            mirror = (1, 1, 1) if "RIGHT" in event.sides else (1, -1, -1)
            attitude = np.multiply(_ACCOMPANIMENTS[event.behavior.lexeme], mirror)
            turn[frames] += np.outer(share, attitude)
    if context.settings.base is None:
        _turn_head(clip, context, min(context.liveliness, 1) * turn)


def _attitudes(context: Context) -> list[Move]:
    moves = []
    for phrase in context.phrases:
        choices = phrase.choices("head")
        yaw, tilt = (choices.choice((-1, 1)) * choices.uniform(*limits) for limits in (_YAW, _TILT))
        start = max(phrase.start - _ANTICIPATION_SECONDS, 0.0)
        if phrase.asks:
            closing = (_RISE, 0.0, np.copysign(_QUESTION_TILT, tilt))
        elif phrase.ends_sentence:  # The speaker turns to the listener.
            closing = (_FALL, 0.0, 0.0)
        else:
            closing = (0.0, -yaw / 2, -tilt)
        middle = start + _ATTITUDE_SECONDS
        moves.append(Move(start, middle, (_RISE, yaw, tilt)))
        moves.append(Move(middle - _ANTICIPATION_SECONDS, max(phrase.end, middle + _ATTITUDE_SECONDS), closing))
    return moves


def _nods(context: Context) -> list[Pulse]:
    pulses = []
    for phrase in context.phrases:
        choices = phrase.choices("nods")
        for word in phrase.accents:
            direction = np.array([1.0, *(choices.uniform(-limit, limit) for limit in _NOD_SLANT)])
            peak = word.stress + _NOD_LAG_SECONDS
            pulses.append(Pulse(peak - _NOD_SECONDS, peak, direction * np.interp(word.prominence, (0, 1), _NOD)))
    return pulses


def add_head_gestures(clip: Clip, context: Context) -> None:
    times, turn = context.times, np.zeros((len(clip.poses), 3))
    for event in context.events:
        if not isinstance(head := event.behavior, Head):
            continue
        if head.lexeme in _BACK_SWINGS:
            frames, swing = _swings(event, head, times)
        else:
            frames, swing = plateau_frames(times, event.envelope)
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
    return frames, through(times[frames], knots, np.array(levels)[:, None])[:, 0]


def _turn_head(clip: Clip, context: Context, rotvecs: np.ndarray) -> None:
    clip.poses[:, context.roles.neck] += _NECK_SHARE * rotvecs
    clip.poses[:, context.roles.head] += (1 - _NECK_SHARE) * rotvecs
