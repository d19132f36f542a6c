"""Where a timeline starts and ends: in a flowing conversation, and in the stimuli of a study."""

from dataclasses import replace

import numpy as np

from realizer.body.skeleton import Skeleton
from realizer.motion.context import Handover
from realizer.motion.space import transformed, world_from_plan
from realizer.motion.timing import moved_timeline
from realizer.schedule import Event, Timeline
from schemas import InputError, Plan, Wait
from schemas.form import Vector
from schemas.pace import travel_seconds

_PAUSE_SECONDS = 0.35
"""From the end of a sentence's sound to the end of its clip. The next one's breath adds a little."""
_HURRY = 0.8
"""The share of its natural time that a hand gets for its way to a gesture, while the voice waits."""
_LEAST_TURN_SECONDS = 0.25
"""What a nod, a look or a change of face gets for its preparation."""
_TOLERANCE_SECONDS = 1e-3


def sentence_end(timeline: Timeline) -> float | None:
    """When a speaker would go on to the next sentence; `None` if nothing is said.

    The plan's own waits are kept, and every gesture at least begins its stroke.
    """
    ends = [
        event.start + event.utterance.voiced[-1][1] + _PAUSE_SECONDS
        for event in timeline.events
        if event.utterance and event.utterance.voiced
    ]
    if not ends:
        return None
    ends += [event.end for event in timeline.events if isinstance(event.behavior, Wait)]
    ends += [event.times["strokeStart"] for event in timeline.events if event.form]
    return max(ends)


def following_on(timeline: Timeline, handover: Handover, skeleton: Skeleton) -> Timeline:
    """The timeline, moved so that it starts as soon as the hands can manage from where the last clip left them."""
    palms = _palms(handover, skeleton)
    free = {side: (0.0, place) for side, place in palms.items()}
    for event in sorted((e for e in handover.events if e.form and not e.is_beat), key=lambda e: e.times["relax"]):
        free |= {side: (event.times["relax"], event.hand(side)[0].strokes[-1].points[-1]) for side in event.sides}

    def delay_needed(event: Event) -> float:
        """Negative where the event could come earlier."""
        if any(ref.behavior is None for ref in event.behavior.sync.values()) and not event.form:
            return 0.0  # The plan gives it a time of its own.
        if "ready" not in event.times:
            return -event.start
        if not event.form:
            return min(_LEAST_TURN_SECONDS - event.times["ready"], 0.0)
        arrivals = [
            free[side][0] + _HURRY * travel_seconds(free[side][1], event.hand(side)[0].strokes[0].points[0])
            for side in event.sides
        ]
        delay = max(arrivals) - event.times["ready"]
        return min(delay, 0.0) if event.is_beat else delay  # The voice never waits for a beat.

    moved = moved_timeline(timeline, max(map(delay_needed, timeline.events), default=0.0))
    events = tuple(
        replace(event, form=None, point_times=None)
        if event.is_beat and any(0 < free[side][0] > event.start for side in event.sides)
        else event
        for event in moved.events
    )
    return replace(moved, events=events)


def as_stimulus(timeline: Timeline, plan: Plan, speech_at: float | None, length: float | None) -> Timeline:
    """The timeline with its first speech at `speech_at`, and its end at `length`. What does not fit is an error."""
    if speech_at is not None:
        starts = [event.start for event in timeline.events if event.utterance]
        if not starts:
            raise InputError("--speech-at needs a plan with a speech", plan.source)
        first = min(timeline.events, key=lambda event: event.start)
        if (lead := min(starts) - first.start) > speech_at + _TOLERANCE_SECONDS:
            cause = f"{first.behavior.id} starts {lead:.2f} s before the speech"
            raise InputError(f"{cause}; --speech-at must be {_up(lead)} or more", plan.source, first.behavior.line)
        timeline = moved_timeline(timeline, speech_at - min(starts))
    if length is not None:
        last = max(timeline.events, key=_last_moment, default=None)
        if last and (end := _last_moment(last)) > length + _TOLERANCE_SECONDS:
            cause = f"{last.behavior.id} ends at {end:.2f} s"
            raise InputError(f"{cause}; --length must be {_up(end)} or more", plan.source, last.behavior.line)
        name = max(timeline.blocks, key=lambda name: timeline.blocks[name][1], default="length")
        start = timeline.blocks.get(name, (0.0, 0.0))[0]
        timeline = replace(timeline, blocks={**timeline.blocks, name: (start, length)})
    return timeline


def _palms(handover: Handover, skeleton: Skeleton) -> dict[str, Vector]:
    """Where each palm is, in the plan's space."""
    assert handover.frames
    frame = handover.frames.part(slice(1, 2))
    positions = skeleton.forward(frame.poses, frame.trans)[1]
    plan_from_world = np.linalg.inv(world_from_plan(skeleton, frame))
    return {
        side: tuple(transformed(plan_from_world, positions[:, [joints.wrist, joints.knuckle]].mean(axis=1))[0])
        for side, joints in skeleton.roles.sides.items()
    }


def _last_moment(event: Event) -> float:
    return event.envelope[-1] if event.form else event.end


def _up(seconds: float) -> str:
    """Rounded up to a hundredth."""
    return f"{np.ceil(100 * (seconds - _TOLERANCE_SECONDS)) / 100:g}"
