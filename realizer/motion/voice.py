"""What the body needs to know of the voice."""

import numpy as np

from realizer.motion.curves import any_plateau
from realizer.schedule.timeline import Timeline

_RISE_SECONDS = 0.6


def speaking(timeline: Timeline, times: np.ndarray, grace: float, fade: float) -> np.ndarray:
    """1 while the voice sounds and for `grace` seconds more, and then down to 0 over `fade` seconds."""
    spans = (
        span for event in timeline.events if event.utterance for span in np.add(event.utterance.voiced, event.start)
    )
    return any_plateau(times, ((start - _RISE_SECONDS, start, end + grace, end + grace + fade) for start, end in spans))
