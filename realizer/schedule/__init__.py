"""A plan's behaviours to events with times."""

from realizer.schedule.resolve import Known as History
from realizer.schedule.retime import Reference
from realizer.schedule.scheduler import schedule
from realizer.schedule.timeline import Event, Timeline

__all__ = ["Event", "History", "Reference", "Timeline", "schedule"]
