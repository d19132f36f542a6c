"""The face."""

import numpy as np

from realizer.body.clip import Clip
from realizer.motion.context import Context
from realizer.motion.curves import frames_within, plateau
from realizer.speech.utterance import MOUTH_RATE
from schemas.plan import FaceLexeme

_JAW_RADIANS = 0.22
_OPEN_LIPS_SHARE = 0.3


def add_jaw(clip: Clip, context: Context) -> None:
    """A base clip that moves its own jaw keeps it."""
    if clip.poses[:, context.roles.jaw].any():
        return
    times, opening = clip.times, np.zeros(len(clip.poses))
    for event in context.events:
        frames = frames_within(times, event.start, event.end)
        if event.utterance and len(mouth := event.utterance.mouth):
            opening[frames] += np.interp(times[frames] - event.start, np.arange(len(mouth)) / MOUTH_RATE, mouth)
        elif isinstance(face := event.behavior, FaceLexeme):
            amount = face.amount * (1.0 if face.lexeme == "OPEN_MOUTH" else _OPEN_LIPS_SHARE)
            opening[frames] += amount * plateau(times[frames], *event.times.values())
    clip.poses[:, context.roles.jaw] = np.outer(np.minimum(opening, 1), (_JAW_RADIANS, 0, 0))
