"""One block's sync references and constraints to seconds.

What the plan states goes into the network first, and may contradict itself. What it leaves open is then placed as
near to its natural length as the stated rules allow.
"""

from collections.abc import Mapping
from itertools import pairwise
from typing import TypeVar

from bml_support.errors import suggest
from realizer.schedule.cue import Cue, Point, Report
from realizer.schedule.network import Conflict, Network
from realizer.schedule.open_points import place_open_points
from realizer.schedule.strokes import stroke_chains, stroke_starts
from schemas import Block, Constraint, SyncRef, WarningType

T = TypeVar("T")
Known = Mapping[str, Mapping[str, Mapping[str, float]]]
"""The times of earlier blocks: by block, behaviour (`bml` for the block itself) and point."""

_START, _END = ("", "start"), ("", "end")
_IMPOSSIBLE = WarningType.IMPOSSIBLE_TO_SCHEDULE


class _UnknownReference(Exception):
    pass


class Resolver:
    def __init__(self, block: Block, cues: list[Cue], start: float, known: Known, report: Report) -> None:
        self._block, self._start, self._known, self._report = block, start, known, report
        self._cues = {cue.behavior.id: cue for cue in cues}
        self._network = Network()
        self._anchors: set[Point] = set()
        self.required_failed = False
        """Whether a required constraint could not be met."""

    def resolve(self, speech_from: float) -> dict[str, dict[str, float]]:
        """Each behaviour's times. Speech that is free to wait does so until `speech_from`."""
        cues = list(self._cues.values())
        for cue in cues:
            self._order(cue)
        for required in (True, False):
            for cue in sorted(cues, key=lambda cue: (not cue.plays, cue.utterance is None)):
                if cue.behavior.required == required:
                    self._pin(cue)
            for constraint in self._block.constraints:
                if constraint.required == required:
                    self._constrain(constraint)
        self._take_turns(cues, speech_from)
        for cue in sorted(cues, key=lambda cue: not cue.plays):
            if cue.utterance is None:
                place_open_points(cue, self._cues, self._network, self._anchors)
        return {
            name: {p: self._start + self._network[name, p] for p in (*cue.natural, *dict(stroke_starts(cue)))}
            for name, cue in self._cues.items()
        }

    def _order(self, cue: Cue) -> None:
        name, network = cue.behavior.id, self._network
        network.at_least(_START, (name, "start"), 0, f"{name} starting within its block")
        network.at_least((name, "end"), _END, 0)
        if cue.utterance:
            for point, seconds in cue.natural.items():
                network.exactly((name, "start"), (name, point), seconds, f"the length of {name}'s words")
            return
        chains = [list(cue.natural)] + [["strokeStart", *chain, "strokeEnd"] for chain in stroke_chains(cue)]
        for chain in chains:
            for first, second in pairwise(chain):
                network.at_least((name, first), (name, second), 0, f"the order of {name}'s sync points")

    def _pin(self, cue: Cue) -> None:
        name = cue.behavior.id
        for point, ref in (*cue.behavior.sync.items(), *stroke_starts(cue)):
            rule = f'{name} {point}="{ref}"'
            try:
                source, seconds = self._locate(ref, name)
            except _UnknownReference as error:
                cue.drop(_IMPOSSIBLE, f'{point}="{ref}": {error}', ref.line)
                continue
            conflict = self._network.exactly(source, (name, point), seconds, rule)
            if conflict is None:
                self._anchors.add((name, point))
            elif (
                cue.utterance
                and point == "end"
                and "start" in cue.behavior.sync
                and (conflict.seconds > -cue.natural["end"])
            ):
                cue.warn(WarningType.INEXACT, f"{rule} is ignored: a speech takes as long as its words", ref.line)
            elif cue.plays:
                cue.drop(_IMPOSSIBLE, _contradiction(f'{point}="{ref}"', conflict), ref.line)

    def _constrain(self, constraint: Constraint) -> None:
        anchor, *refs = filter(None, (constraint.anchor, *constraint.refs))
        for ref in refs:
            rule = f"{ref} {'at' if constraint.kind == 'synchronize' else constraint.kind} {anchor}"
            try:
                (first, early), (second, late) = self._locate(anchor), self._locate(ref)
            except _UnknownReference as error:
                cause = f"{rule}: {error}"
            else:
                if constraint.kind == "before":
                    first, early, second, late = second, late, first, early
                add = self._network.exactly if constraint.kind == "synchronize" else self._network.at_least
                if (conflict := add(first, second, early - late, rule)) is None:
                    continue
                cause = _contradiction(rule, conflict)
            self._report(_IMPOSSIBLE, f"a constraint is left out: {cause}", constraint.line, None)
            self.required_failed |= constraint.required

    def _locate(self, ref: SyncRef, owner: str | None = None) -> tuple[Point, float]:
        """A point of the network and the seconds after it."""
        name, point, block = ref.behavior, ref.point or "", ref.block or self._block.id
        if name is None:
            return _START, ref.offset
        if ref.block is None and name not in self._cues and name in (self._block.id, *self._known):
            block, name = name, "bml"
        if block != self._block.id:
            times = _lookup(_lookup(self._known, block, "no earlier block"), name, f"{block} has no behaviour")
            return _START, _lookup(times, point, f"{name} has no sync point") - self._start + ref.offset
        if name == "bml" and name not in self._cues:
            return _lookup({"start": _START, "end": _END}, point, "a block has no sync point"), ref.offset
        cue = _lookup(self._cues, name, "there is no behaviour")
        _lookup(cue.natural, point, f"{name} has no {'mark' if cue.utterance else 'sync point'}")
        self._anchors.add((name, point))
        if name != owner:
            cue.referred.add(point)
        return (name, point), ref.offset

    def _take_turns(self, cues: list[Cue], speech_from: float) -> None:
        """There is one mouth, and one pair of hands: what has no time of its own waits for the one before it."""
        speeches = [cue for cue in cues if cue.plays and cue.utterance and cue.utterance.words]
        gestures = [cue for cue in cues if cue.plays and cue.forms]
        tied = {name for name, _ in self._anchors}
        for earlier, later in pairwise(gestures):
            if not {earlier.behavior.id, later.behavior.id} & tied:
                self._network.prefer_at_least((earlier.behavior.id, "end"), (later.behavior.id, "start"), 0)
        for earlier, later in pairwise(speeches):
            self._network.at_least((earlier.behavior.id, "end"), (later.behavior.id, "start"), 0)
        for cue in speeches:
            self._network.at_least(_START, (cue.behavior.id, "start"), speech_from - self._start)


def _lookup(table: Mapping[str, T], name: str, complaint: str) -> T:
    if name not in table:
        raise _UnknownReference(f"{complaint} {name}; {suggest(name, table)}")
    return table[name]


def _contradiction(rule: str, conflict: Conflict) -> str:
    # An amount that depends on the voice is left out, so that bml-check can give the same message without one.
    amount = "" if any(r.endswith("'s words") for r in conflict.reasons) else f" by {abs(conflict.seconds):.2f} s"
    return f"{rule} contradicts {' and '.join(conflict.reasons) or 'itself'}{amount}"
