"""The sync points that a plan leaves open, placed as near to their natural times as its rules allow."""

from collections.abc import Mapping
from itertools import pairwise

from realizer.schedule.casting import BEAT_SECONDS
from realizer.schedule.cue import Cue, Point
from realizer.schedule.network import Network
from realizer.schedule.strokes import stroke_chains
from schemas.plan import Head, Manual, Speech, Wait


def place_open_points(cue: Cue, cues: Mapping[str, Cue], network: Network, anchors: set[Point]) -> None:
    """Work outwards from the `anchors`, the points that the plan's rules mention."""
    name, natural = cue.behavior.id, _natural(cue, cues)
    points = list(natural)
    _make_room_for_strokes(cue, network, anchors)
    fixed = [index for index, point in enumerate(points) if (name, point) in anchors] or [0]
    for low, high in pairwise(fixed):
        span = points[low : high + 1]
        length = network.prefer((name, span[0]), (name, span[-1]), natural[span[-1]] - natural[span[0]])
        for (first, second), seconds in zip(pairwise(span[:-1]), _share(cue, span, natural, length), strict=False):
            network.prefer((name, first), (name, second), seconds)
    before, after = pairwise(points[: fixed[0] + 1]), pairwise(points[fixed[-1] :])
    for first, second in (*reversed(list(before)), *after):
        network.prefer((name, first), (name, second), natural[second] - natural[first])


def _natural(cue: Cue, cues: Mapping[str, Cue]) -> dict[str, float]:
    """A beat that starts at a word lands on its stressed syllable."""
    behavior = cue.behavior
    ref = behavior.sync.get("strokeStart")
    if not (behavior.is_beat and ref):
        return cue.natural
    source = cues.get(ref.behavior or "")
    if not (source and source.utterance and isinstance(source.behavior, Speech)):
        return cue.natural
    offset = next((mark.offset for mark in source.behavior.marks if mark.id == ref.point), None)
    if offset is None or (word := source.utterance.word_at(offset)) is None:
        return cue.natural
    delay = min(max(word.stress - source.natural[ref.point or ""] - ref.offset - BEAT_SECONDS, 0.0), 0.5)
    late = ("stroke", "strokeEnd", "relax", "end")
    return {point: seconds + delay * (point in late) for point, seconds in cue.natural.items()}


def _make_room_for_strokes(cue: Cue, network: Network, anchors: set[Point]) -> None:
    name, chains = cue.behavior.id, stroke_chains(cue)
    for chain in chains:
        times = {"strokeStart": 0.0, **chain, "strokeEnd": cue.natural["strokeEnd"] - cue.natural["strokeStart"]}
        first = next(iter(chain))
        if not any((name, point) in anchors for point in ("start", "ready", "strokeStart")):
            network.prefer((name, "strokeStart"), (name, first), times[first])
        for early, late in pairwise(times):
            network.prefer_at_least((name, early), (name, late), times[late] - times[early])
    if chains:
        anchors |= {(name, "strokeStart"), (name, "strokeEnd")}


def _share(cue: Cue, span: list[str], natural: dict[str, float], length: float) -> list[float]:
    """Divide the time between two pinned points among the phases. Time to spare goes to a hold, if there is one."""
    phases = {second: natural[second] - natural[first] for first, second in pairwise(span)}
    total = sum(phases.values())
    holds = [end for end in ("relax", "strokeStart") if end in phases and not isinstance(cue.behavior, Head | Wait)]
    if length > total and holds:
        stretch = min(length / total, 1.25) if total and isinstance(cue.behavior, Manual) else 1.0
        return [seconds * stretch + (length - total * stretch) * (end == holds[0]) for end, seconds in phases.items()]
    return [length * (seconds / total if total else 1 / len(phases)) for seconds in phases.values()]
