"""What the body needs to know of the voice."""

import numpy as np

from realizer.motion.curves import frames_within, plateau
from realizer.schedule.timeline import Timeline

_RISE_SECONDS = 0.6


def speaking(timeline: Timeline, times: np.ndarray, grace: float, fade: float) -> np.ndarray:
    """1 while the voice sounds and for `grace` seconds more, and then down to 0 over `fade` seconds."""
    silent = np.ones(len(times))
    for event in timeline.events:
        for start, end in np.add(event.utterance.voiced, event.start) if event.utterance else ():
            frames = frames_within(times, start - _RISE_SECONDS, end + grace + fade)
            silent[frames] *= 1 - plateau(times[frames], start - _RISE_SECONDS, start, end + grace, end + grace + fade)
    return 1 - silent
