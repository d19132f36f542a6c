"""Events and timelines, moved in time."""

from dataclasses import replace

from realizer.schedule.timeline import Event, Timeline


def moved_event(event: Event, seconds: float) -> Event:
    """The same event, that much later."""
    times = {point: time + seconds for point, time in event.times.items()}
    point_times = event.point_times and [
        [[time + seconds for time in stroke] for stroke in hand] for hand in event.point_times
    ]
    return replace(event, times=times, point_times=point_times)


def moved_timeline(timeline: Timeline, seconds: float) -> Timeline:
    """The same timeline, that much later. Nothing in it starts before zero."""
    if not seconds:
        return timeline
    blocks = {name: (max(start + seconds, 0.0), end + seconds) for name, (start, end) in timeline.blocks.items()}
    moved = (moved_event(event, seconds) for event in timeline.events)
    events = tuple(replace(event, times=event.times | {"start": max(event.start, 0.0)}) for event in moved)
    return replace(timeline, events=events, blocks=blocks)
