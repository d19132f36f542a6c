"""Greta: its dialect of BML, and the gestuary that the lexemes come from."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lxml import etree

from realizer.export.bundle import Bundle
from realizer.export.gestuary import read_gestuary, with_gestures
from realizer.export.markup import Element, add_words, child, document
from realizer.export.score import Act, Score, kept_apart
from schemas.names import BML_NAMESPACE

_LEAST_GAP = 0.2
"""Seconds that Greta's hands need between one gesture and the next."""
_LEAST_STROKE = 0.05
"""Greta drops a keyframe that comes within 10 ms of the last."""
_HEAD_ENTRIES = {"NOD": "Nod", "SHAKE": "Shake", "TILT_LEFT": "Aside_Left", "TILT_RIGHT": "Aside_Right"}


def export(score: Score, gestuary: Path | str | None = None) -> Bundle:
    acts = kept_apart(_one_at_a_time(score.gestures))
    gestures = {f"imaggen_{score.name}_{act.id}": act for act in acts}
    root = etree.Element(f"{{{BML_NAMESPACE}}}bml", id=score.name, nsmap={None: BML_NAMESPACE})
    # Speech comes first and in order: what refers to a time that is not yet known starts at zero.
    for name, start in score.speech_starts().items():
        speech = child(root, "speech", id=name, start=start, language="english")
        add_words(speech, score, name, [*acts, *score.heads], "tm", "id")
    for lexeme, act in gestures.items():
        # With `ready` too, every waypoint would land on strokeStart. `stroke` is another name for strokeEnd.
        child(
            root, "gesture", id=act.id, lexeme=lexeme, **act.refs("start", "strokeStart", "strokeEnd", "relax", "end")
        )
    for act in score.heads:
        _add_head(root, act)

    bml, library = f"{score.name}.greta.xml", f"{score.name}.gestuary.xml"
    files = {bml: document(root), library: with_gestures(read_gestuary(gestuary), gestures, score.sampler)}
    kept = "" if gestuary else " (to keep the character's own gestures too, export with --gestuary ITS_FILE)"
    steps = (
        f"Copy {library} to Greta's bin/BehaviorRealizer/BehaviorLexicon/{kept}.",
        f"In the character's .ini, set GESTUARY = ./BehaviorRealizer/BehaviorLexicon/{library}",
        f"Start Greta, and send {bml} from its BML File Reader.",
    )
    joined = [
        score.problem(event, f"Greta plays one gesture at a time, so {event.behavior.id} becomes part of {act.id}")
        for act in acts
        for event in act.events[1:]
    ]
    return Bundle(files, steps, (*joined, *score.left_out()))


def _one_at_a_time(gestures: Sequence[Act]) -> list[Act]:
    """Join gestures that overlap. Greta would silently drop the later stroke, even if it is the other hand's."""
    acts: list[Act] = []
    for act in gestures:
        last = acts[-1] if acts else None
        if last and act.times["strokeStart"] < _busy_until(last, act) + _LEAST_GAP:
            times = {point: max(time, act.times[point]) for point, time in last.times.items()}
            times |= {"start": min(last.times["start"], act.times["start"]), "strokeStart": last.times["strokeStart"]}
            acts[-1] = replace(last, events=last.events + act.events, times=times)
        else:
            acts.append(act)
    return [_with_stroke(act) for act in acts]


def _with_stroke(act: Act) -> Act:
    """No stroke is empty, and a still pose has the shortest: Greta cuts a hold short where it would drop a stroke."""
    earliest = act.times["strokeStart"] + _LEAST_STROKE
    times = act.times | {point: max(act.times[point], earliest) for point in ("strokeEnd", "relax", "end")}
    hands = [event.hand(side)[0] for event in act.events for side in event.sides]
    still = len(act.events) == 1 and all([len(stroke.points) for stroke in hand.strokes] == [1] for hand in hands)
    return replace(act, times=times | {"strokeEnd": earliest} if still else times)


def _busy_until(act: Act, following: Act) -> float:
    """A hand that the next gesture does not use goes back to rest, so its hold must be over by then."""
    return act.times["strokeEnd" if set(act.sides) <= set(following.sides) else "relax"]


def _add_head(root: Element, act: Act) -> None:
    head, entry = act.head, _HEAD_ENTRIES[act.head.lexeme]
    if head.lexeme in ("NOD", "SHAKE"):
        entry += "_Small" if head.amount < 0.35 else "_Middle" if head.amount < 0.7 else "_Big"
    element = child(root, "head", id=act.id, lexeme=head.lexeme, repetition=head.repetition, **act.refs("start", "end"))
    # By its lexeme alone, Greta would pick an entry at random.
    child(child(element, "description", priority=1, type="gretabml"), "reference").text = f"head={entry}"
