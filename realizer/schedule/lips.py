"""Lips that were timed for a recording, moved to where the voice says their words."""

from dataclasses import replace

import numpy as np

from realizer.schedule.timeline import Event
from schemas import FaceLexeme, Speech


def lips_on_words(events: list[Event], block_start: float) -> list[Event]:
    """One block's events. This applies where a speech gives its marks' times in a recording, but not the recording."""
    knots = {
        mark.recorded: event.times[mark.id]
        for event in events
        if isinstance(event.behavior, Speech) and event.behavior.text and not event.behavior.audio
        for mark in event.behavior.marks
        if mark.recorded is not None
    }
    if len(knots) < 2:
        return events
    recorded = np.array(sorted(knots))
    # Between marks the lips keep their share of the word; outside them, their pace.
    delays = np.maximum.accumulate([knots[seconds] for seconds in recorded]) - recorded

    def moved(event: Event) -> Event:
        old = np.array(list(event.times.values())) - block_start
        new = np.maximum(old + np.interp(old, recorded, delays), block_start)
        return replace(event, times=dict(zip(event.times, new.tolist(), strict=True)))

    return [moved(event) if _is_timed_viseme(event) else event for event in events]


def _is_timed_viseme(event: Event) -> bool:
    behavior = event.behavior
    in_seconds = bool(behavior.sync) and not any(ref.behavior for ref in behavior.sync.values())
    return in_seconds and isinstance(behavior, FaceLexeme) and behavior.lexeme.startswith("VISEME_")
