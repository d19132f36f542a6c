"""Greta: its dialect of BML, and the gestuary that the lexemes come from."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from lxml import etree

from bml_support.language import other_language
from realizer.export import holds
from realizer.export.bundle import Bundle
from realizer.export.gestuary import read_gestuary, rest_poses, with_gestures
from realizer.export.greta_character import Character
from realizer.export.holds import Look
from realizer.export.markup import Element, Words, child, document, number, offset_direction
from realizer.export.score import Act, Hold, Score, Tied, with_next
from realizer.schedule.timeline import Event
from realizer.speech.speaker import language_of_voice
from schemas import FacePart, Pause
from schemas.form import SIDES
from schemas.names import BML_NAMESPACE
from schemas.sync import HOLD_POINTS

_LEAST_GAP_SECONDS = 0.2
"""What Greta's hands need between one gesture and the next."""
_LEAST_STROKE_SECONDS = 0.05
"""Greta drops a keyframe that comes within 10 ms of the last."""
_EARLY_SECONDS = 0.3
"""Greta's chest turns with a preparation. A hand that is there this early lets it come back before the stroke."""
_OFF_THE_FRAME_SECONDS = 0.0003
_HEAD_ENTRIES = {"NOD": "Nod", "SHAKE": "Shake", "TILT_LEFT": "Aside_Left", "TILT_RIGHT": "Aside_Right"}
_MIDDLE_AMOUNT, _BIG_AMOUNT = 0.35, 0.7
_LEANS = {"LEANING_FORWARD": "BodyLean", "LEANING_BACKWARD": "BodyRecline"}
_REST_POSES = {"ARMS_AKIMBO": "Akimbo", "ARMS_CROSSED": "ArmsCrossed"}
_LANGUAGES = {"en": "english", "fr": "french"}
"""Greta's voices go by the first two letters, so any other language is given by its code."""

_STAND_IN_UNITS = {11: (10, 0.4), 13: (12, 0.6), 41: (43, 0.35), 42: (43, 0.7), 44: (7, 1), 45: (43, 2), 46: (43, 2)}
"""For action units that Greta's faces lack, the nearest that they have, and the factor for the amount."""
_MISSING_UNITS = {9: "wrinkled nose", 19: "tongue", 28: "sucked-in lips"}
_EYE_UNITS = {"LEFT": (61, 50), "RIGHT": (62, 50), "UP": (63, 60), "DOWN": (64, 30)}
"""The action unit that turns the eyes each way, and its degrees at full strength."""
_HEAD_TURNS = {
    "LEFT": ("Leftward", 8, 0), "RIGHT": ("Rightward", -8, 0), "UP": ("Up", 0, 7), "DOWN": ("Down", 0, -7),
    "UPLEFT": ("Up_Left", 11, 9), "UPRIGHT": ("Up_Right", -11, 9),
    "DOWNLEFT": ("Down_Left", 11, -9), "DOWNRIGHT": ("Down_Right", -11, -9),
}  # fmt: skip
"""The entry of Greta's head library for each direction, with its degrees to the left and up."""
_HEAD_TURNS_FROM_DEGREES = 10


def export(
    score: Score, character: Path | str | None = None, gestuary: Path | str | None = None, voice: str | None = None
) -> Bundle:
    body = Character.from_file(character) if character else Character.camille()
    gestuary = gestuary or body.gestuary
    library = read_gestuary(gestuary)
    acts = _one_at_a_time(score)
    gestures = {f"imaggen_{score.name}_{act.id}": act for act in acts}
    looks, faces = score.tied(holds.looks(score.timeline)), score.tied(holds.expressions(score.timeline))
    leans = score.tied(holds.leans(score.timeline))
    poses, losses = _rest_poses(score, rest_poses(library))

    root = etree.Element(f"{{{BML_NAMESPACE}}}bml", id=score.name, nsmap={None: BML_NAMESPACE})
    languages = _add_speeches(root, score, [*acts, *score.heads, *looks, *faces, *leans, *poses], voice)
    for lexeme, act in gestures.items():
        # With `ready` too, every waypoint would land on strokeStart. `stroke` is another name for strokeEnd.
        points = ("start", "strokeStart", "strokeEnd", "relax", "end")
        child(root, "gesture", id=act.id, lexeme=lexeme, **act.refs(*points))
    for act in score.heads:
        _add_head(root, act)
    for look, next_look in with_next(looks):
        _add_gaze(root, score, look, next_look)
    for face in faces:
        _add_face(root, face.id, face, face.value)
    for lean in leans:
        _add_lean(root, score, lean)
    for pose, following in with_next(poses):
        _add_rest_pose(root, score, pose, following)
    _move_off_the_frames(root)

    bml, entries = f"{score.name}.greta.xml", f"{score.name}.gestuary.xml"
    kept = "" if gestuary else " (it is for Camille's skeleton; --character reads another, and keeps its gestures)"
    steps = (
        f"Copy {entries} to Greta's bin/BehaviorRealizer/BehaviorLexicon/{kept}.",
        f"In the character's .ini, set GESTUARY = ./BehaviorRealizer/BehaviorLexicon/{entries}",
        *_voice_steps(body, languages),
        f"Start Greta, and send {bml} from its BML File Reader.",
    )
    joined = [
        score.problem(event, f"Greta plays one gesture at a time, so {event.behavior.id} becomes part of {act.id}")
        for act in acts
        for event in act.events[1:]
    ]
    return Bundle(
        files={bml: document(root), entries: with_gestures(library, gestures, score.sampler, body)},
        steps=steps,
        problems=(*joined, *score.left_out([*losses, *_losses(score)])),
        inputs=(*body.files, *([Path(gestuary)] if gestuary else [])),
    )


def _move_off_the_frames(root: Element) -> None:
    """In a frame that falls exactly on a keyframe, Greta's arm snaps down. Round times make that likely.

    Frames are counted from time zero or, without speech, from the first behaviour's start.
    """
    timed = root.findall("{*}speech")[:1] or [element for element in root if element.get("start")]
    if timed:
        first = min(timed, key=lambda element: float(element.attrib["start"]))
        first.set("start", number(float(first.attrib["start"]) + _OFF_THE_FRAME_SECONDS))


def _losses(score: Score) -> Iterator[tuple[Event, str]]:
    for name, event in score.speeches.items():
        if score.speech(name).audio:
            yield event, "Greta plays no recordings, so its own voice says"
    for span in holds.stances(score.timeline):
        yield span.event, f"Greta has no stance {span.value}"
    yield from score.shoulder_lifts()  # Greta's own <shoulder> lifts Camille's by under a centimetre.
    for face in holds.expressions(score.timeline):
        for au in _MISSING_UNITS.keys() & {unit.au for unit in face.value}:
            yield face.event, f"Greta's faces have no action unit {au} ({_MISSING_UNITS[au]})"


# Speech


def _add_speeches(root: Element, score: Score, tied: Sequence[Tied], voice: str | None) -> set[str]:
    """Returns their languages. Speech comes first and in order: what refers to an unknown time starts at zero."""
    words, languages = Words(score, tied), set()
    for name, start in score.speech_starts().items():
        language = language_of_voice(voice or _own_voice(score, name))
        language = other_language(score.speech(name).text.split(), language) or language
        languages.add(language)
        speech = child(root, "speech", id=name, start=start, language=_LANGUAGES.get(language, language))
        words.fill(speech, name, "tm", "id", _add_boundary)
    return languages


def _own_voice(score: Score, name: str) -> str | None:
    """The voice that said this speech, with a file's path as the plan means it."""
    speech = score.speech(name)
    if speech.audio:
        return None
    return str(score.performance.plan.resolve(speech.voice_file)) if speech.voice_file else speech.voice


def _add_boundary(speech: Element, pause: Pause) -> Element:
    """Greta makes the pause after the mark that it starts at."""
    mark = f"p{pause.offset}"
    child(speech, "tm", id=mark)
    name, milliseconds = speech.get("id"), round(1000 * pause.seconds)
    return child(speech, "boundary", id=f"{name}_{mark}", type="LL", start=f"{name}:{mark}", duration=milliseconds)


def _voice_steps(character: Character, languages: set[str]) -> list[str]:
    """Only MaryTTS chooses its voice by a speech's language."""
    own = character.settings.get("CEREPROC_LANG", "fr")[:2].lower()
    if languages <= {own}:
        return []
    return [f"Unless you use MaryTTS, give the character a voice for {' and '.join(sorted(languages))} in its .ini."]


# Hands


def _one_at_a_time(score: Score) -> list[Act]:
    """Join gestures that any voice could make overlap. Greta would silently drop the later, even the other hand's."""
    acts: list[Act] = []
    for act in score.gestures:
        if acts and not _stay_apart(score, acts[-1], act):
            last = acts.pop()
            times = {point: max(time, act.times[point]) for point, time in last.times.items()}
            times |= {"start": min(last.times["start"], act.times["start"]), "strokeStart": last.times["strokeStart"]}
            act = replace(last, events=last.events + act.events, times=times)
        acts.append(act)
    return score.kept_apart([_for_greta(act) for act in acts])


def _stay_apart(score: Score, act: Act, following: Act) -> bool:
    # A hand that the next gesture does not use goes back to rest, so its hold must be over by then.
    busy_until = act.times["strokeEnd" if set(act.sides) <= set(following.sides) else "relax"]
    in_time = busy_until + _LEAST_GAP_SECONDS <= following.times["strokeStart"]
    return in_time and score.tail_before(_for_greta(act), following) is not None


def _for_greta(act: Act) -> Act:
    """No stroke is empty, and a still pose has the shortest: Greta cuts a hold short where it would drop a stroke."""
    earliest = act.times["strokeStart"] + _LEAST_STROKE_SECONDS
    times = act.times | {point: max(act.times[point], earliest) for point in ("strokeEnd", "relax", "end")}
    times["start"] -= _EARLY_SECONDS
    hands = [event.hand(side)[0] for event in act.events for side in event.sides]
    still = len(act.events) == 1 and all([len(stroke.points) for stroke in hand.strokes] == [1] for hand in hands)
    if not act.anchor.speech:
        times["start"] = max(times["start"], 0.0)
    return replace(act, times=times | {"strokeEnd": earliest} if still else times)


# Head, face and posture


def _add_head(root: Element, act: Act) -> None:
    head, entry = act.head, _HEAD_ENTRIES[act.head.lexeme]
    if head.lexeme in ("NOD", "SHAKE"):
        entry += "_Small" if head.amount < _MIDDLE_AMOUNT else "_Middle" if head.amount < _BIG_AMOUNT else "_Big"
    element = child(root, "head", id=act.id, lexeme=head.lexeme, repetition=head.repetition, **act.refs("start", "end"))
    _name_entry(element, f"head={entry}")  # By its lexeme alone, Greta would pick an entry at random.


def _name_entry(element: Element, entry: str) -> None:
    child(child(element, "description", priority=1, type="gretabml"), "reference").text = entry


def _add_gaze(root: Element, score: Score, hold: Hold[Look], following: Hold[Look] | None) -> None:
    """The head turns a little, and action units turn the eyes the rest of the way.

    Greta's own `<gaze>` turns the head to the left for most targets on the right, and beside any expression it leaves
    the eyes stuck.
    """
    left, up, _ = hold.value
    if _turns_head(hold):
        entry, head_left, head_up = _HEAD_TURNS[offset_direction(hold.value)]
        left, up = left - head_left, up - head_up
        start, ready, relax, end = hold.refs(*HOLD_POINTS).values()
        _turn_head(root, score.new_id(hold.id), entry, start, ready)
        if hold.returns_before(following if following and _turns_head(following) else None):
            _turn_head(root, score.new_id(hold.id), "Neutral", relax, end)
    turns = {"LEFT" if left > 0 else "RIGHT": abs(left), "UP" if up > 0 else "DOWN": abs(up)}
    units = [FacePart(au=_EYE_UNITS[way][0], amount=min(turn / _EYE_UNITS[way][1], 1)) for way, turn in turns.items()]
    _add_face(root, hold.id, hold, [unit for unit in units if round(unit.amount, 2)])


def _turns_head(hold: Hold[Look]) -> bool:
    return hold.value.influence != "EYES" and math.hypot(hold.value.left, hold.value.up) >= _HEAD_TURNS_FROM_DEGREES


def _turn_head(root: Element, name: str, entry: str, start: str, end: str) -> None:
    shift = child(root, "headDirectionShift", id=name, target=entry, start=start, end=end)
    _name_entry(shift, f"head={entry}")
    child(shift[0], "SPC.value").text = "1"  # As far as the entry goes.


def _add_face(root: Element, name: str, hold: Tied, units: Sequence[FacePart]) -> None:
    start, peak, relax, end = hold.refs(*HOLD_POINTS).values()
    face = child(root, "face", id=name, amount=1, start=start, attackPeak=peak, relax=relax, end=end)
    for unit in units:
        if unit.au and unit.au not in _MISSING_UNITS:
            au, factor = _STAND_IN_UNITS.get(unit.au, (unit.au, 1))
            child(face, "facs", au=au, side=unit.side, amount=min(factor * unit.amount, 1))


def _add_lean(root: Element, score: Score, hold: Hold[str]) -> None:
    """A torso behaviour is upright at its `start` and leans at its `end`, so the way back is one in reverse."""
    start, ready, relax, end = hold.refs(*HOLD_POINTS).values()
    child(root, "torso", id=hold.id, lexeme=_LEANS[hold.value], start=start, end=ready)
    if not hold.lasts:
        child(root, "torso", id=score.new_id(hold.id), lexeme=_LEANS[hold.value], start=end, end=relax)


def _rest_poses(score: Score, known: Collection[str]) -> tuple[list[Hold[str]], list[tuple[Event, str]]]:
    """The arm poses that the gestuary has, and why each other one is lost."""
    left, right = (holds.arm_poses(score.timeline, side) for side in SIDES)
    spans, losses = [], []
    for span in [*left, *(span for span in right if span not in left)]:
        if span not in left or span not in right:
            losses.append((span.event, "Greta has no rest pose for one arm"))
        elif span.value not in _REST_POSES:
            losses.append((span.event, f"Greta has no rest pose {span.value}"))
        elif not {_REST_POSES[span.value].lower(), "along"} <= set(known):
            losses.append((span.event, f"{span.value} needs a character's own gestuary (--character)"))
        else:
            spans.append(span)
    return score.tied(spans), losses


def _add_rest_pose(root: Element, score: Score, hold: Hold[str], following: Hold[str] | None) -> None:
    start, ready, relax, end = hold.refs(*HOLD_POINTS).values()
    changes = [(hold.id, _REST_POSES[hold.value], start, ready)]
    if hold.returns_before(following):
        changes.append((score.new_id(hold.id), "Along", relax, end))
    for name, pose, begins, ends in changes:
        _name_entry(child(root, "gesture", id=name, lexeme=pose, start=begins, end=ends), f"rest={pose}")
