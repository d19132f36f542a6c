"""What each behaviour needs in order to play, and how long it would take if left alone."""

from collections.abc import Callable, Collection, Mapping
from itertools import accumulate

from bml_support.errors import suggest
from realizer import lexicon as names
from realizer.lexicon import Lexicon, pointing_forms, sides_of
from realizer.lexicon.targets import HANDS, target_key
from realizer.schedule.cue import Cue
from realizer.schedule.reach import check_reach
from realizer.speech.utterance import Utterance
from schemas import WarningType, plan
from schemas.form import Vector
from schemas.pace import default_phases
from schemas.reader.behaviors import KINDS

Say = Callable[[plan.Speech], Utterance]

BEAT_SECONDS = 0.24
"""The shortest downstroke."""


def cast(cue: Cue, say: Say, lexicon: Lexicon, targets: Mapping[str, Vector]) -> None:
    """Fill in the cue, or drop it."""
    behavior = cue.behavior
    match behavior:
        case plan.Speech():
            cue.utterance = utterance = say(behavior)
            for notice in utterance.notices:
                cue.warn(WarningType.INEXACT, notice)
            marks = {mark.id: utterance.time_at(mark.offset) for mark in behavior.marks}
            cue.natural = {"start": 0.0, **marks, "end": utterance.seconds}
            return
        case plan.Manual():
            _hands(cue, behavior, lexicon, targets)
        case plan.Head():
            _known(cue, "head lexeme", behavior.lexeme, names.HEAD_LEXEMES)
        case plan.Gaze() | plan.HeadDirectionShift() if target_key(behavior.target) != HANDS:
            cue.target = _target(cue, behavior.target, targets)
        case plan.Posture():
            _known(cue, "stance", behavior.stance or "STANDING", names.STANCES)
            for _, lexeme in behavior.poses:
                _known(cue, "pose", lexeme, names.POSES)
        case plan.Facial():
            _face(cue, behavior)
        case plan.Unsupported(core=True):
            cue.drop(WarningType.BEHAVIOR_TYPE_NOT_SUPPORTED, f"this body cannot do <{behavior.name}>")
        case plan.Unsupported():
            cause = f"<{behavior.name}> is not a BML 1.0 behaviour; {suggest(behavior.name, [*KINDS, 'constraint'])}"
            cue.drop(WarningType.CUSTOM_BEHAVIOUR_NOT_SUPPORTED, cause)
    cue.natural = dict(zip(behavior.points, accumulate(_phases(cue), initial=0.0), strict=True))


def _known(cue: Cue, what: str, name: str, valid: Collection[str]) -> bool:
    if name not in valid:
        cue.drop(WarningType.CANNOT_CREATE_BEHAVIOR, f"unknown {what} {name}; {suggest(name, valid)}")
    return name in valid


def _face(cue: Cue, behavior: plan.Facial) -> None:
    """The parts that the face knows play."""
    causes = [
        f"unknown face lexeme {part.lexeme}; {suggest(part.lexeme, names.FACE_LEXEMES)}"
        if part.lexeme
        else f"the face has no action unit {part.au}"
        for part in behavior.expression
        if part.lexeme not in names.FACE_LEXEMES and part.au not in names.ACTION_UNITS
    ]
    if causes and len(causes) == len(behavior.expression):
        cue.drop(WarningType.BEHAVIOR_TYPE_NOT_SUPPORTED, causes[0])
    else:
        for cause in causes:
            cue.warn(WarningType.INEXACT, f"a part of {behavior.id} is left out: {cause}")


def _target(cue: Cue, name: str, targets: Mapping[str, Vector]) -> Vector | None:
    if (place := targets.get(target_key(name))) is None:
        valid = targets if isinstance(cue.behavior, plan.Pointing) else [*targets, HANDS]
        hint = f"{suggest(target_key(name), valid)} (--target {name}=X,Y,Z names a new one)"
        cue.drop(WarningType.NO_SUCH_TARGET, f"unknown target {name}; {hint}")
    return place


def _hands(cue: Cue, behavior: plan.Manual, lexicon: Lexicon, targets: Mapping[str, Vector]) -> None:
    if behavior.form:
        cue.forms = [behavior.form]
        sides = sorted(hand.side for hand in behavior.form.hands)
        if behavior.mode and sides != sorted(sides_of(behavior.mode)):
            message = f"{behavior.id} has mode {behavior.mode}, but its form moves {' and '.join(sides)}, and plays"
            cue.warn(WarningType.INEXACT, message)
        if isinstance(behavior, plan.Gesture) and behavior.lexeme not in lexicon.forms:
            # A form may have any name, so only a near miss is worth a word.
            hint = suggest(behavior.lexeme, lexicon.forms)
            if hint.endswith("?"):
                cue.warn(WarningType.INEXACT, f"unknown lexeme {behavior.lexeme}, but its form plays; {hint}")
    elif isinstance(behavior, plan.Gesture) and _known(cue, "lexeme", behavior.lexeme, lexicon.forms):
        mode = behavior.mode or ("BOTH_HANDS" if behavior.lexeme == "BEAT" else None)
        cue.forms = lexicon.gesture_forms(behavior.lexeme, mode)
    elif isinstance(behavior, plan.Pointing) and (place := _target(cue, behavior.target, targets)):
        cue.forms = pointing_forms(place, behavior.mode)
    if cue.forms:
        check_reach(cue, cue.forms[0])


def _phases(cue: Cue) -> tuple[float, ...]:
    """The seconds between each sync point and the next."""
    behavior = cue.behavior
    match behavior:
        case plan.Manual() if cue.forms:
            lexeme = behavior.lexeme if isinstance(behavior, plan.Gesture) else None
            preparation, stroke, hold, retraction = default_phases(cue.forms[0], lexeme)
            if behavior.is_beat:
                return (preparation, 0.0, BEAT_SECONDS, 0.0, 0.0, retraction + hold)
            return (preparation, 0.0, stroke / 2, stroke / 2, hold, retraction)
        case plan.Head() if behavior.lexeme.startswith("TILT"):
            return (0.4, 0.0, 0.2, 0.2, 0.0, 0.5)
        case plan.Head():
            return (0.15, 0.0, 0.25, 0.5 * behavior.repetition - 0.25, 0.0, 0.15)
        case plan.GazeShift() | plan.HeadDirectionShift() | plan.FaceShift():
            return (0.6,)
        case plan.Gaze():
            return (0.5, 1.0, 0.6)
        case plan.PostureShift():
            return (1.4,)
        case plan.Posture():
            return (1.4, 1.5, 1.4)
        case plan.Wait():
            return (behavior.duration or 0.0,)
    spans = len(behavior.points) - 1
    return (1.0 / spans,) * spans
