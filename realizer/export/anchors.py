"""Times as references to words, so that an engine's own voice decides when things happen."""

from bisect import bisect
from collections.abc import Mapping
from dataclasses import dataclass

from realizer.schedule.timeline import Event
from schemas import SyncRef
from schemas.sync import TELLING_POINTS


@dataclass(frozen=True)
class Anchor:
    """A word's onset, a speech's end or, in a plan without speech, time zero."""

    time: float = 0.0
    speech: str | None = None
    point: str | None = None
    offset: int | None = None
    """Where in the speech's text a mark is needed."""

    def ref(self, time: float) -> str:
        return str(SyncRef(self.speech, self.point, round(time - self.time, 3)))


class Anchors:
    def __init__(self, speeches: Mapping[str, Event]) -> None:
        """`speeches` are in order of time, under their exported ids."""
        self._anchors: list[Anchor] = []
        self._times = {(event.block, event.behavior.id): event.times for event in speeches.values()}
        for name, event in speeches.items():
            assert event.utterance
            for number, word in enumerate(event.utterance.words, start=1):
                self._anchors.append(Anchor(event.start + word.start, name, f"w{number}", word.offset))
            self._anchors.append(Anchor(event.end, name, "end"))

    def of(self, event: Event) -> Anchor:
        """The word that the plan ties the behaviour to, or else the one nearest its stroke."""
        for point in TELLING_POINTS:
            ref = event.behavior.sync.get(point)
            times = self._times.get((ref.block or event.block, ref.behavior or "")) if ref else None
            # Seconds counted from a speech's start say nothing about which word is meant.
            if ref and times and ref.point in times and ref.point != "start":
                return self._nearest(times[ref.point])
        return self._nearest(event.times["strokeStart"])

    def _nearest(self, time: float) -> Anchor:
        index = bisect(self._anchors, time, key=lambda anchor: anchor.time)
        around = self._anchors[max(index - 1, 0) : index + 1]
        return min(around, key=lambda anchor: abs(anchor.time - time), default=Anchor())
