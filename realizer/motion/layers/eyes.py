"""Blinks, and the small jumps of eyes that rest on a face.

Chance is seeded by the conversation's clock, so a plan gives the same motion every time.
"""

from bisect import bisect_left

import numpy as np

from realizer.body.clip import Clip
from realizer.motion.context import Context
from realizer.motion.curves import RATE, frames_within, plateau, ramp
from schemas import Gaze

_CLOSING_SECONDS, _SHUT_SECONDS, _OPENING_SECONDS = 0.09, 0.02, 0.2
_LEAST_GAP_SECONDS = 1.8
_UNPROMPTED_GAP_SECONDS = (2.8, 5.5)
_FIRST_GAP_SECONDS = 1.2
"""A conversation begins this long after a blink."""
_GAZE_LEAD_SECONDS = 0.1
_SINCE_BLINK = "seconds since blink"

_FIXATION_SECONDS = 0.9
"""On average."""
_SACCADE_SECONDS = 0.05
_FIXATIONS = np.radians([(0, 0), (-0.3, 1.3), (-0.3, -1.3), (-0.3, 1.3), (-0.3, -1.3), (1.4, 0)])
"""Pitch and yaw, of equal chance: the middle of a listener's face, either eye, and the mouth."""


def blinks(context: Context) -> np.ndarray:
    """(T,) how far the lids are shut. People blink at the end of a clause, as they look away, and else now and then."""
    times, prompts = context.times, _prompts(context)
    # A clip that nothing follows ends with open eyes.
    latest = times[-1] - (0 if context.continues else _SHUT_SECONDS + _OPENING_SECONDS)
    moments = [-float(context.handover.signals.get(_SINCE_BLINK, _FIRST_GAP_SECONDS))]
    while True:
        last = moments[-1]
        chance = np.random.default_rng(abs(round((context.handover.clock + last) * RATE)))
        due = max(last + chance.uniform(*_UNPROMPTED_GAP_SECONDS), _CLOSING_SECONDS)
        prompt = prompts[bisect_left(prompts, max(last + _LEAST_GAP_SECONDS, _CLOSING_SECONDS))]
        moment = np.ceil(min(due, prompt) * RATE) / RATE  # On a frame, so that the eyes are seen shut.
        if moment > latest:
            break
        moments.append(moment)

    shut = np.zeros(len(times))
    for moment in moments:
        phases = moment - _CLOSING_SECONDS, moment, moment + _SHUT_SECONDS, moment + _SHUT_SECONDS + _OPENING_SECONDS
        frames = frames_within(times, phases[0], phases[-1])
        shut[frames] = plateau(times[frames], *phases)
    context.signals[_SINCE_BLINK] = times - np.array(moments)[np.searchsorted(moments, times + 1e-6) - 1]
    return shut


def _prompts(context: Context) -> list[float]:
    prompts = [np.inf]
    for event in context.events:
        if event.utterance:
            prompts += [event.start + word.end for word in event.utterance.words if word.pause]
        elif isinstance(event.behavior, Gaze):
            prompts.append(event.start + _GAZE_LEAD_SECONDS)
    return sorted(prompts)


def add_saccades(clip: Clip, context: Context) -> None:
    """A base clip's eyes are left as they are."""
    if context.settings.base is not None:
        return
    clock = context.clock
    offsets = np.zeros((len(clock), 2))
    for slot in range(max(int(clock[0] / _FIXATION_SECONDS) - 1, 0), int(clock[-1] / _FIXATION_SECONDS) + 1):
        chance = np.random.default_rng(slot)
        start = (slot + chance.uniform(0.2, 0.9)) * _FIXATION_SECONDS
        frames = frames_within(clock, start, (slot + 2) * _FIXATION_SECONDS)
        share = ramp(clock[frames], start, start + _SACCADE_SECONDS)[:, None]
        offsets[frames] += (chance.choice(_FIXATIONS) - offsets[frames]) * share
    for side in context.roles.sides.values():
        clip.poses[:, side.eye, :2] += offsets
