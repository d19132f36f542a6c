"""The torso takes part in what the voice and the hands do.

Turns are radians about x, y and z: a bow, a twist to the left, and a tilt to the right.
"""

import numpy as np

from realizer.body.clip import Clip
from realizer.motion.context import Context
from realizer.motion.curves import Move, Pulse, glide, plateau_frames, pulsed, smoothed
from realizer.motion.paths import hand_path, points_at_places
from schemas.space import sign

_SPINE_SHARES = np.array([0.4, 0.35, 0.25])
"""From the waist up."""
_NECK_UNDOES = 0.75
"""The face stays towards the listener."""

_TWIST, _TILT = (0.06, 0.12), 0.04
"""How far the chest turns for a phrase."""
_INHALED, _EXHALED = -0.025, 0.06
"""The bow at the start of a phrase, and at the end of one with full emphasis."""
_BEAT_BOW = 0.035
_TURN_SECONDS, _ANTICIPATION_SECONDS, _BOW_SECONDS = 1.1, 0.35, 0.3
_STEADY_SHARE = 0.3
"""What is left of all that while a hand is showing something."""

_TURN_PER_CM = np.array([[0.0, -0.0003, 0.0003], [0.0022, 0.0, -0.0022], [0.0, 0.0004, 0.0]])
"""A row for each axis of the turn, and a column for each of a left hand's x, y and z."""
_NEUTRAL_CM = np.array([0.0, -30.0, 0.0])
_FARTHEST_CM = 70.0
_FOLLOW_SECONDS = 0.2


def follow_voice(clip: Clip, context: Context) -> None:
    """The chest lifts and turns anew for each phrase, sinks forwards through it, and gives with each beat."""
    if context.settings.base is not None:
        return
    first = context.carried("torso", np.zeros(3))
    moves, way = [], -np.sign(first[1])
    for phrase in context.phrases:
        choices = phrase.choices("torso")
        way = way or choices.choice((-1, 1))
        twist, tilt = way * choices.uniform(*_TWIST), choices.uniform(-_TILT, _TILT)
        start = max(phrase.start - _ANTICIPATION_SECONDS, 0.0)
        middle = start + _TURN_SECONDS / 2
        bow = _INHALED if phrase.asks else _EXHALED * phrase.emphasis
        moves.append(Move(start, start + _TURN_SECONDS, (_INHALED, twist, tilt)))
        moves.append(Move(middle, max(phrase.end, middle + _TURN_SECONDS), (bow, twist, tilt)))
        way *= -1 if phrase.ends_sentence else choices.choice((-1, 1))
    context.signals["torso"] = turn = glide(context.times, first, context.settled(moves, _TURN_SECONDS))
    strokes = sorted(event.times["stroke"] for event in context.timeline.events if event.is_beat)
    bows = pulsed(context.times, [Pulse(time - _BOW_SECONDS, time, (_BEAT_BOW, 0, 0)) for time in strokes], width=3)
    share = context.liveliness * (1 - (1 - _STEADY_SHARE) * context.gesturing)
    _turn_chest(clip, context, (turn + bows) * share[:, None])


def follow_hands(clip: Clip, context: Context) -> None:
    """The shoulder of a working hand comes forward and rises, and the chest turns towards where that hand is."""
    if context.settings.base is not None:
        return
    times, turn = context.times, np.zeros((len(clip.poses), 3))
    for event in context.gestures:
        if points_at_places(event):  # The gaze layer turns the figure towards those.
            continue
        frames, share = plateau_frames(times, event.envelope)
        for side in event.sides:
            place = np.clip(hand_path(*event.hand(side), times[frames]), -_FARTHEST_CM, _FARTHEST_CM)
            wanted = (place * (sign(side), 1, 1) - _NEUTRAL_CM) @ _TURN_PER_CM.T
            turn[frames] += wanted * (1, sign(side), sign(side)) * share[:, None]
    _turn_chest(clip, context, smoothed(turn, _FOLLOW_SECONDS))


def _turn_chest(clip: Clip, context: Context, turn: np.ndarray) -> None:
    clip.poses[:, context.roles.spine] += turn[:, None] * _SPINE_SHARES[:, None]
    clip.poses[:, context.roles.neck] -= _NECK_UNDOES * turn / 2
    clip.poses[:, context.roles.head] -= _NECK_UNDOES * turn / 2
