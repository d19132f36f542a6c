"""Times as references to words, so that an engine's own voice decides when things happen."""

from bisect import bisect, bisect_left
from collections.abc import Mapping
from dataclasses import dataclass

from realizer.schedule.timeline import Event
from schemas import SyncRef
from schemas.sync import TELLING_POINTS

QUICK_VOICE = 0.5
"""The quickest voice that exports allow for takes this share of the time for each word, and makes no pauses."""


@dataclass(frozen=True)
class Anchor:
    """A word's onset, a speech's end or, in a plan without speech, time zero."""

    time: float = 0.0
    speech: str | None = None
    point: str | None = None
    offset: int | None = None
    """Where in the speech's text a mark is needed."""
    sooner: float = 0.0
    """By how many seconds the quickest voice gets there first."""

    def ref(self, time: float) -> str:
        return str(SyncRef(self.speech, self.point, round(time - self.time, 3)))


class Anchors:
    def __init__(self, speeches: Mapping[str, Event]) -> None:
        """`speeches` are in order of time, under their exported ids."""
        self._anchors: list[Anchor] = []
        self._times = {(event.block, event.behavior.id): event.times for event in speeches.values()}
        gained = 0.0
        for name, event in speeches.items():
            assert event.utterance
            quick = 0.0
            for number, word in enumerate(event.utterance.words, start=1):
                sooner = gained + word.start - quick
                self._anchors.append(Anchor(event.start + word.start, name, f"w{number}", word.offset, sooner))
                quick += QUICK_VOICE * (word.end - word.start)
            gained += event.utterance.seconds - quick
            self._anchors.append(Anchor(event.end, name, "end", sooner=gained))

    def of(self, event: Event) -> Anchor:
        """The word that the plan ties the behaviour to, or else the one nearest its stroke."""
        for point in TELLING_POINTS:
            ref = event.behavior.sync.get(point)
            times = self._times.get((ref.block or event.block, ref.behavior or "")) if ref else None
            # Seconds counted from a speech's start say nothing about which word is meant.
            if ref and times and ref.point in times and ref.point != "start":
                return self.nearest(times[ref.point])
        return self.nearest(event.times["strokeStart"])

    def nearest(self, time: float) -> Anchor:
        index = bisect(self._anchors, time, key=_time)
        around = self._anchors[max(index - 1, 0) : index + 1]
        return min(around, key=lambda anchor: abs(anchor.time - time), default=Anchor())

    def between(self, first: Anchor, time: float) -> list[Anchor]:
        """`first`, and those that follow it up to that time."""
        low, high = bisect_left(self._anchors, first.time, key=_time), bisect(self._anchors, time, key=_time)
        return [first, *(anchor for anchor in self._anchors[low:high] if anchor.sooner > first.sooner)]


def _time(anchor: Anchor) -> float:
    return anchor.time
