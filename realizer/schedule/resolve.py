"""One block's sync references and constraints to seconds.

What the plan states goes into the network first, and may contradict itself. What it leaves open is then placed as
near to its natural length as the stated rules allow.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from realizer.schedule.binding import BEAT_SECONDS, Binding
from realizer.schedule.network import TICKS_PER_SECOND, Conflict, Network
from realizer.schedule.problems import BlockLog
from realizer.schedule.strokes import stroke_chains, stroke_starts
from schemas import Behavior, Block, Constraint, Head, Speech, SyncRef, Wait, WarningType
from schemas.plan import Manual

T = TypeVar("T")
History = Mapping[str, Mapping[str, Mapping[str, float]]]
"""The times of earlier blocks: by block, behaviour (`bml` for the block itself) and point."""
Point = tuple[str, str]
"""A behaviour's id and one of its sync points."""

_START, _END = ("", "start"), ("", "end")
_IMPOSSIBLE = WarningType.IMPOSSIBLE_TO_SCHEDULE
_MAX_BEAT_DELAY_SECONDS = 0.5
"""How long a beat may be drawn out to land on a stressed syllable."""
_MAX_STRETCH = 1.25
"""How much slower the hands may move before time to spare goes to a hold."""
_MAX_NAMED_RULES = 12


@dataclass(frozen=True)
class Timing:
    """What a block's rules make of one behaviour."""

    times: dict[str, float]
    """Its sync points, and the starts of the strokes that have their own."""
    referred: frozenset[str]
    """Its points that another behaviour or a constraint depends on."""


@dataclass(frozen=True)
class _Rule:
    text: str
    depends_on_voice: bool = False


class _UnknownReference(Exception):
    pass


class Resolver:
    def __init__(self, block: Block, bindings: list[Binding], start: float, history: History, log: BlockLog) -> None:
        self._block, self._start, self._history, self._log = block, start, history, log
        self._bindings = {binding.id: binding for binding in bindings}
        self._marks = {(s.id, m.id): m.offset for s in block.behaviors if isinstance(s, Speech) for m in s.marks}
        self._natural = {binding.id: self._natural_times(binding) for binding in bindings}
        self._network: Network[_Rule] = Network()
        self._anchors: set[Point] = set()
        """The points that the plan's rules mention."""
        self._referred: dict[str, set[str]] = defaultdict(set)

    def resolve(self, speech_from: float) -> dict[str, Timing]:
        """Each behaviour's times. Speech that is free to wait does so until `speech_from`."""
        bindings, plays = list(self._bindings.values()), self._log.plays
        self._guess_one_after_another()
        for binding in bindings:
            self._keep_in_order(binding)
        for required in (True, False):
            for binding in sorted(bindings, key=lambda b: (not plays(b.behavior), b.utterance is None)):
                if binding.behavior.required == required:
                    self._pin(binding)
            for constraint in self._block.constraints:
                if constraint.required == required:
                    self._constrain(constraint)
        self._take_turns([binding for binding in bindings if plays(binding.behavior)], speech_from)
        for binding in sorted(bindings, key=lambda b: not plays(b.behavior)):
            if binding.utterance is None:
                self._place_open_points(binding)
        earliest = self._network.earliest()
        return {
            name: Timing(
                times={p: self._start + earliest[name, p] for p in (*binding.natural, *stroke_starts(binding))},
                referred=frozenset(self._referred[name]),
            )
            for name, binding in self._bindings.items()
        }

    def _guess_one_after_another(self) -> None:
        """Long chains of behaviours cost the most to move, so the network begins with them in place."""
        start = 0.0
        for name, natural in self._natural.items():
            self._network.guess({(name, point): start + seconds for point, seconds in natural.items()})
            start += natural["end"]
        self._network.guess({_END: start})

    # What the plan states

    def _keep_in_order(self, binding: Binding) -> None:
        name, network, natural = binding.id, self._network, self._natural[binding.id]
        network.at_least(_START, (name, "start"), 0, _Rule(f"{name} starting within its block"))
        network.at_least((name, "end"), _END, 0)
        if binding.utterance:
            rule = _Rule(f"the length of {name}'s words", depends_on_voice=True)
            for point, seconds in natural.items():
                network.exactly((name, "start"), (name, point), seconds, rule)
            return
        rule = _Rule(f"the order of {name}'s sync points")
        for chain in [list(natural), *(["strokeStart", *chain, "strokeEnd"] for chain in stroke_chains(binding))]:
            for first, second in pairwise(chain):
                network.at_least((name, first), (name, second), 0, rule)

    def _pin(self, binding: Binding) -> None:
        name, behavior = binding.id, binding.behavior
        for point, ref in (*behavior.sync.items(), *stroke_starts(binding).items()):
            pin = f'{point}="{ref}"'
            try:
                source, seconds = self._locate(ref, name)
            except _UnknownReference as error:
                self._log.leave_out(behavior, _IMPOSSIBLE, f"{pin}: {error}", ref.line)
                continue
            conflict = self._network.exactly(source, (name, point), seconds, _Rule(f"{name} {pin}"))
            stretches_speech = binding.utterance and point == "end" and "start" in behavior.sync
            if conflict is None:
                self._anchors.add((name, point))
            elif stretches_speech and conflict.seconds > -binding.natural["end"]:
                message = f"{name} {pin} is ignored: a speech takes as long as its words"
                self._log.warn(behavior, WarningType.INEXACT, message, ref.line)
            elif self._log.plays(behavior):
                self._log.leave_out(behavior, _IMPOSSIBLE, _contradiction(pin, conflict), ref.line)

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
                if (conflict := add(first, second, early - late, _Rule(rule))) is None:
                    continue
                cause = _contradiction(rule, conflict)
            self._log.leave_out_constraint(cause, constraint.line, required=constraint.required)

    def _locate(self, ref: SyncRef, owner: str | None = None) -> tuple[Point, float]:
        """A point of the network and the seconds after it."""
        name, point, block = ref.behavior, ref.point or "", ref.block or self._block.id
        if name is None:
            return _START, ref.offset
        if ref.block is None and name not in self._bindings and (name == block or name in self._history):
            block, name = name, "bml"
        if block != self._block.id:
            behaviors = self._look_up(self._history, block, "no earlier block")
            times = self._look_up(behaviors, name, f"{block} has no behaviour")
            return _START, self._look_up(times, point, f"{name} has no sync point") - self._start + ref.offset
        if name == "bml" and name not in self._bindings:
            return self._look_up({"start": _START, "end": _END}, point, "a block has no sync point"), ref.offset
        binding = self._look_up(self._bindings, name, "there is no behaviour")
        self._look_up(binding.natural, point, f"{name} has no {'mark' if binding.utterance else 'sync point'}")
        self._anchors.add((name, point))
        if name != owner:
            self._referred[name].add(point)
        return (name, point), ref.offset

    def _look_up(self, table: Mapping[str, T], name: str, complaint: str) -> T:
        if name not in table:
            raise _UnknownReference(f"{complaint} {name}{self._log.hint(name, table)}")
        return table[name]

    # What the plan leaves open

    def _take_turns(self, bindings: list[Binding], speech_from: float) -> None:
        """There is one mouth, and one pair of hands: what has no time of its own waits for the one before it."""
        speeches = [binding.id for binding in bindings if binding.utterance and binding.utterance.words]
        gestures = [binding.id for binding in bindings if binding.forms]
        tied = {name for name, _ in self._anchors}
        for earlier, later in pairwise(gestures):
            if earlier not in tied and later not in tied:
                self._network.prefer_at_least((earlier, "end"), (later, "start"), 0)
        for earlier, later in pairwise(speeches):
            self._network.at_least((earlier, "end"), (later, "start"), 0)
        for speech in speeches:
            self._network.at_least(_START, (speech, "start"), speech_from - self._start)

    def _place_open_points(self, binding: Binding) -> None:
        """Work outwards from the anchors."""
        name, natural, prefer = binding.id, self._natural[binding.id], self._network.prefer
        points = list(natural)
        self._make_room_for_strokes(binding)
        fixed = [index for index, point in enumerate(points) if (name, point) in self._anchors] or [0]
        for low, high in pairwise(fixed):
            span = points[low : high + 1]
            length = prefer((name, span[0]), (name, span[-1]), natural[span[-1]] - natural[span[0]])
            phases = _fitted_phases(binding.behavior, {point: natural[point] for point in span}, length)
            for (first, second), seconds in zip(pairwise(span[:-1]), phases, strict=False):
                prefer((name, first), (name, second), seconds)
        before, after = pairwise(points[: fixed[0] + 1]), pairwise(points[fixed[-1] :])
        for first, second in (*reversed(list(before)), *after):
            prefer((name, first), (name, second), natural[second] - natural[first])

    def _make_room_for_strokes(self, binding: Binding) -> None:
        name, natural, chains = binding.id, binding.natural, stroke_chains(binding)
        for chain in chains:
            times = {"strokeStart": 0.0, **chain, "strokeEnd": natural["strokeEnd"] - natural["strokeStart"]}
            first = next(iter(chain))
            if not any((name, point) in self._anchors for point in ("start", "ready", "strokeStart")):
                self._network.prefer((name, "strokeStart"), (name, first), times[first])
            for early, late in pairwise(times):
                self._network.prefer_at_least((name, early), (name, late), times[late] - times[early])
        if chains:
            self._anchors |= {(name, "strokeStart"), (name, "strokeEnd")}

    def _natural_times(self, binding: Binding) -> dict[str, float]:
        """In whole ticks, so that the network's rounding does not move points that are where they belong."""
        delay = self._delay_to_stress(binding.behavior)
        late = ("stroke", "strokeEnd", "relax", "end")
        return {
            point: round((seconds + delay * (point in late)) * TICKS_PER_SECOND) / TICKS_PER_SECOND
            for point, seconds in binding.natural.items()
        }

    def _delay_to_stress(self, behavior: Behavior) -> float:
        """A beat that starts at a word lands on its stressed syllable."""
        ref = behavior.sync.get("strokeStart")
        if not (behavior.is_beat and ref) or (mark := (ref.behavior or "", ref.point or "")) not in self._marks:
            return 0.0
        speech = self._bindings[mark[0]]
        if not speech.utterance or (word := speech.utterance.word_at(self._marks[mark])) is None:
            return 0.0
        delay = word.stress - speech.natural[mark[1]] - ref.offset - BEAT_SECONDS
        return min(max(delay, 0.0), _MAX_BEAT_DELAY_SECONDS)


def _fitted_phases(behavior: Behavior, natural: dict[str, float], length: float) -> list[float]:
    """Divide the time between two pinned points among the phases. Time to spare goes to a hold, if there is one."""
    phases = {second: natural[second] - natural[first] for first, second in pairwise(natural)}
    total = sum(phases.values())
    holds = [end for end in ("relax", "strokeStart") if end in phases and not isinstance(behavior, Head | Wait)]
    if length > total and holds:
        stretch = min(length / total, _MAX_STRETCH) if total and isinstance(behavior, Manual) else 1.0
        return [seconds * stretch + (length - total * stretch) * (end == holds[0]) for end, seconds in phases.items()]
    return [length * (seconds / total if total else 1 / len(phases)) for seconds in phases.values()]


def _contradiction(rule: str, conflict: Conflict[_Rule]) -> str:
    named = [reason.text for reason in conflict.reasons[:_MAX_NAMED_RULES]]
    if unnamed := len(conflict.reasons) - len(named):
        named.append(f"{unnamed} more")
    # An amount that depends on the voice is left out, so that bml-check can give the same message without one.
    by_voice = any(reason.depends_on_voice for reason in conflict.reasons)
    amount = "" if by_voice else f" by {abs(conflict.seconds):.2f} s"
    return f"{rule} contradicts {' and '.join(named) or 'itself'}{amount}"
