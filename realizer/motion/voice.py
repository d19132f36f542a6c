"""What the voice does to the body: the jaw, and how lively the rest is."""

import numpy as np

from realizer.body.clip import Clip
from realizer.body.skeleton import JOINT
from realizer.motion.curves import frames_within, plateau
from realizer.schedule.timeline import Timeline
from realizer.speech.utterance import MOUTH_RATE
from schemas.plan import FaceLexeme

_JAW_RADIANS = 0.22
_RISE_SECONDS = 0.6


def speaking(timeline: Timeline, times: np.ndarray, grace: float, fade: float) -> np.ndarray:
    """1 while the voice sounds and for `grace` seconds more, and then down to 0 over `fade` seconds."""
    silent = np.ones(len(times))
    for event in timeline.events:
        for start, end in np.add(event.utterance.voiced, event.start) if event.utterance else ():
            frames = frames_within(times, start - _RISE_SECONDS, end + grace + fade)
            silent[frames] *= 1 - plateau(times[frames], start - _RISE_SECONDS, start, end + grace, end + grace + fade)
    return 1 - silent


def add_jaw(clip: Clip, timeline: Timeline) -> None:
    times, opening = clip.times, np.zeros(len(clip.poses))
    for event in timeline.events:
        frames = frames_within(times, event.start, event.end)
        if event.utterance and len(mouth := event.utterance.mouth):
            opening[frames] += np.interp(times[frames] - event.start, np.arange(len(mouth)) / MOUTH_RATE, mouth)
        elif isinstance(face := event.behavior, FaceLexeme):
            amount = face.amount * (1.0 if face.lexeme == "OPEN_MOUTH" else 0.3)
            opening[frames] += amount * plateau(times[frames], *event.times.values())
    if opening.any():
        clip.poses[:, JOINT["jaw"]] = np.outer(np.minimum(opening, 1), (_JAW_RADIANS, 0, 0))
