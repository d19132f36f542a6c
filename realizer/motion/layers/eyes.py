"""Blinks, the small jumps of eyes that rest on a face, and a speaker's looks aside.

Chance is seeded by the conversation's clock, so a plan gives the same motion every time.
"""

from bisect import bisect_left
from itertools import groupby

import numpy as np

from realizer.body.clip import Clip
from realizer.motion.context import Context
from realizer.motion.curves import RATE, any_plateau, frames_within, plateau, plateau_frames, ramp
from schemas import Gaze, HeadDirectionShift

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

_ASIDE_CHANCE, _ASIDE_SECONDS, _ASIDE_LEAD_SECONDS, _ASIDE_JUMP_SECONDS = 0.45, (0.7, 1.1), 0.15, 0.1
_ASIDE_PITCH, _ASIDE_YAW = (-0.1, 0.12), (0.2, 0.28)
"""Radians."""
_ASIDE_SENTENCE_SECONDS = 2.5
"""A shorter sentence is said to the listener's face."""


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
        frames, share = plateau_frames(times, phases)
        shut[frames] = share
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
    offsets += _looks_aside(context)
    clip.poses[:, context.roles.eyes, :2] += offsets[:, None]


def _looks_aside(context: Context) -> np.ndarray:
    """(T, 2) some statements begin with a look to where the head is turning, as if to find the words.

    A talk does not open with one, and they give way to the plan's own gaze and to a hand that shows something.
    """
    times, turn = context.times, np.zeros((len(context.times), 2))
    sentences = [list(phrases) for _, phrases in groupby(context.phrases, key=lambda phrase: phrase.sentence)]
    looks = (event for event in context.events if isinstance(event.behavior, Gaze | HeadDirectionShift))
    taken = context.gesturing + any_plateau(times, (event.envelope for event in looks))
    for phrases in sentences[0 if context.flows_in else 1 :]:
        choices, start = phrases[0].choices("aside"), max(phrases[0].start - _ASIDE_LEAD_SECONDS, 0.0)
        if phrases[-1].asks or phrases[-1].end - start < _ASIDE_SENTENCE_SECONDS or choices.random() > _ASIDE_CHANCE:
            continue
        end = start + choices.uniform(*_ASIDE_SECONDS)
        frames = frames_within(times, start, end + _ASIDE_JUMP_SECONDS)
        if not taken[frames].any():
            yaw = np.copysign(choices.uniform(*_ASIDE_YAW), context.signals["head"][frames, 1].mean())
            share = plateau(times[frames], start, start + _ASIDE_JUMP_SECONDS, end, end + _ASIDE_JUMP_SECONDS)
            turn[frames] = np.outer(share, (choices.uniform(*_ASIDE_PITCH), yaw))
    return min(context.liveliness, 1) * turn
