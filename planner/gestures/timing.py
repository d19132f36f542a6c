"""Fitting gestures to the words, so that none is lost to another."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from planner.gestures.intent import Intent, Need
from planner.language.tempo import Tempo
from schemas.pace import travel_seconds

MAX_WAIT_SECONDS = 1.0
"""For how long speech may wait for a gesture."""
MAX_LATE_SECONDS = 0.5
"""A stroke may trail its word by this much, as people's do."""
_NEGLIGIBLE_SECONDS = 0.15
"""A shortfall that the realizer's slack takes up."""
_APART_SECONDS = 0.4
"""Between the strokes of two hands that each hold a pose."""
_TOO_LATE_SECONDS = 3.0
"""A stroke this long after its word is left out, unless the words cannot do without it."""
_MOST_EARLY_SECONDS = 1.0
"""By how much a stroke may move from its word to its noun."""
_REVISED = 3
"""How many gestures back a new one may change."""


@dataclass(frozen=True)
class SpeechWait:
    clause: int
    """The offset of the word before which the speech waits."""
    seconds: float
    """By the rough tempo."""
    until: float
    """The clause starts no sooner than this after the previous gesture's stroke starts."""


@dataclass(frozen=True)
class Slot:
    intent: Intent
    time: float
    """Roughly when its stroke starts, waits included."""
    late: float = 0.0
    """After its word."""
    pause: SpeechWait | None = None
    waited: float = 0.0
    """All waits up to and including its own."""


@dataclass
class Layout:
    """The gestures of one utterance, which are added in the order of their words."""

    tempo: Tempo
    clauses: Sequence[int]
    """The offsets at which speech may wait, the best ones last. A recording has none."""
    slots: list[Slot] = field(default_factory=list)

    def add(self, intent: Intent) -> list[Intent]:
        """Returns the gestures, this or earlier ones, for which there is now no time."""
        latest = self.slots[-_REVISED:]
        self.slots[-_REVISED:] = kept = self._with_added(latest, intent)
        tried = [*(slot.intent for slot in latest), intent]
        return [one for one in tried if not any(slot.intent.idea is one.idea for slot in kept)]

    def _with_added(self, slots: list[Slot], intent: Intent) -> list[Slot]:
        tried = []
        for earlier, later in self._remedies(slots, intent):
            tried.append([*earlier, self._slot(earlier, later, MAX_WAIT_SECONDS if intent.holds_speech else 0)])
            if tried[-1][-1].late <= MAX_LATE_SECONDS:
                return tried[-1]
        if intent.need is Need.OPTIONAL:
            return slots
        if slots[-1].intent.need is Need.OPTIONAL:
            return self._with_added(slots[:-1], intent)
        # Rather a long pause than a gesture that seems to belong to the next thing.
        *earlier, last = min(tried, key=lambda attempt: round(attempt[-1].late, 1))
        slot = self._slot(earlier, last.intent, MAX_WAIT_SECONDS + max(last.late - 2 * MAX_LATE_SECONDS, 0))
        if slot.late > _TOO_LATE_SECONDS and (intent.need is not Need.ESSENTIAL or not self.clauses):
            return slots
        return [*earlier, slot]

    def _remedies(self, slots: list[Slot], intent: Intent) -> Iterator[tuple[list[Slot], Intent]]:
        """Ways to make room, the gentlest first. Each keeps those before it."""
        if not (late := self._slot(slots, intent, 0).late):
            yield slots, intent
            return
        *before, last = slots
        brisk = replace(last, intent=replace(last.intent, hurry=late))
        yield [*before, brisk], intent
        early = self._early(before, brisk)
        yield [*before, early], intent
        hands = last.intent.hands
        if len(hands) == 1 and (len(intent.hands) == 1 or intent.need is not Need.ESSENTIAL):
            intent = intent.in_manner(replace(intent.manner, hand="LEFT" if "RIGHT" in hands else "RIGHT"))
            yield [*before, early], intent
        if intent.need >= last.intent.need and last.intent.need is not Need.ESSENTIAL:
            yield (
                [*before, replace(early, intent=early.intent.in_manner(replace(early.intent.manner, quick=True)))],
                intent,
            )

    def _early(self, before: list[Slot], slot: Slot) -> Slot:
        """The same gesture on its noun, if that is close and free."""
        intent = replace(slot.intent, anchor=slot.intent.earliest)
        gain = self.tempo.onset(slot.intent.anchor) - self.tempo.onset(intent.anchor)
        if slot.pause or slot.late or gain > _MOST_EARLY_SECONDS or self._slot(before, intent, 0).late:
            return slot
        return replace(slot, intent=intent, time=slot.time - gain)

    def _slot(self, slots: list[Slot], intent: Intent, most_wait: float) -> Slot:
        waited = slots[-1].waited if slots else 0.0
        word = self.tempo.onset(intent.anchor) + waited
        late = max([0.0, *(_free(slot, intent) - word for slot in slots)])
        if late <= _NEGLIGIBLE_SECONDS:
            return Slot(intent, word, waited=waited)
        between = [offset for offset in self.clauses if slots[-1].intent.anchor < offset <= intent.anchor]
        if not between or not most_wait:
            return Slot(intent, word + late, late, waited=waited)
        seconds = min(late, most_wait)
        pause = SpeechWait(between[-1], seconds, self.tempo.onset(between[-1]) + waited + seconds - slots[-1].time)
        return Slot(intent, word + late, late - seconds, pause, waited + seconds)


def _free(slot: Slot, later: Intent) -> float:
    """The soonest that a later gesture's stroke can start."""
    phases = slot.intent.phases
    shared = slot.intent.hands.keys() & later.hands.keys()
    travels = [travel_seconds(slot.intent.hands[side][1], later.hands[side][0]) for side in shared]
    if travels:
        return slot.time + phases.stroke + phases.hold + max(travels)
    if bool(slot.intent.hands) != bool(later.hands):  # The head and the hands do not wait for each other.
        return -math.inf
    # The eye follows one drawing at a time.
    return slot.time + (phases.stroke if slot.intent.kind.draws or not later.hands else _APART_SECONDS)
