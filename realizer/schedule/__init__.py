"""A plan's behaviours to events with times."""

from realizer.schedule.resolve import History
from realizer.schedule.scheduler import imagined_timeline, schedule
from realizer.schedule.slack import Reference
from realizer.schedule.timeline import Event, Timeline, on_side

__all__ = ["Event", "History", "Reference", "Timeline", "imagined_timeline", "on_side", "schedule"]
