"""Shifts, which hold until another takes their place, and for how long each one matters.

A channel is a part of the pose that a behaviour sets outright, such as the legs or the direction of the eyes.
"""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from realizer.motion.curves import frames_within, plateau
from realizer.schedule.timeline import Event
from schemas import Gaze, HeadDirectionShift, Posture
from schemas.form import SIDES


def is_shift(event: Event) -> bool:
    return event.behavior.tag.endswith("Shift")


def channels(event: Event) -> set[str]:
    match behavior := event.behavior:
        case Gaze():
            return {"eyes"} if behavior.influence == "EYES" else {"eyes", "head", "spine"}
        case HeadDirectionShift():
            return {"head"}
        case Posture():
            found = {"legs", "lean"} if behavior.stance else set()
            for part, lexeme in behavior.poses:
                found |= {f"{side} arm" for side in sides_of_part(part)} if lexeme.startswith("ARMS") else {"lean"}
            return found
    return {behavior.tag}


def sides_of_part(part: str) -> tuple[str, ...]:
    """The sides that a pose's `part`, such as LEFT_ARM or ARMS, takes in."""
    return tuple(side for side in SIDES if part.startswith(side)) or SIDES


def in_force(shifts: Iterable[Event], seconds: float) -> list[Event]:
    """In their order, the shifts that later ones have not wholly replaced by then."""
    kept: list[Event] = []
    replaced: set[str] = set()
    for event in sorted(shifts, key=lambda event: event.start)[::-1]:
        if not channels(event) <= replaced:
            kept.append(event)
        if event.end <= seconds:
            replaced |= channels(event)
    return kept[::-1]


def influences(events: Iterable[Event], channel: str, times: np.ndarray) -> Iterator[tuple[Event, slice, np.ndarray]]:
    """Each event that sets a channel, with the frames in which it matters and its share of each.

    Blend towards each in turn: the shifts come in their order, and passing behaviours lie on top of them.
    """
    chosen = sorted((event for event in events if channel in channels(event)), key=lambda e: (not is_shift(e), e.start))
    ends, replaced_at = [], math.inf
    for event in reversed(chosen):
        ends.append(min(event.envelope[-1], replaced_at))
        if is_shift(event):
            replaced_at = min(replaced_at, event.end)
    for event, end in zip(chosen, reversed(ends), strict=True):
        frames = frames_within(times, event.envelope[0], end)
        if frames.start < frames.stop:
            yield event, frames, plateau(times[frames], *event.envelope)
