"""Binding: what each behaviour's names mean, whether this body can do it, and how long it takes if left alone."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from itertools import accumulate

from bml_support.errors import nearest, suggest
from realizer import lexicon as names
from realizer.lexicon import Lexicon, pointed_at, pointing_forms, sides_of
from realizer.lexicon.faces import ACTION_UNITS, FACE_LEXEMES
from realizer.lexicon.targets import HANDS, target_key
from realizer.schedule.problems import BlockLog
from realizer.speech.utterance import Utterance
from schemas import Block, Form, WarningType, plan, synonyms
from schemas.form import Vector
from schemas.pace import default_phases
from schemas.reader.behaviors import KINDS
from schemas.space import intrusion, shortfall

Say = Callable[[plan.Speech], Utterance]
_Durations = tuple[float, ...]
"""The seconds between each sync point and the next."""

BEAT_SECONDS = 0.24
"""The shortest downstroke."""
_TILT_PHASES = (0.4, 0.0, 0.2, 0.2, 0.0, 0.5)
_NOD_SECONDS = 0.5
"""Down and up again, or to one side and back."""
_NOD_EASE_SECONDS = 0.15
_PHASES: dict[type[plan.Behavior], _Durations] = {
    plan.Gaze: (0.5, 1.0, 0.6),
    plan.GazeShift: (0.6,),
    plan.HeadDirectionShift: (0.6,),
    plan.FaceShift: (0.6,),
    plan.Posture: (1.4, 1.5, 1.4),
    plan.PostureShift: (1.4,),
}
_OTHER_SECONDS = 1.0

_COLLAR_BONE_REACH_CM = 2.0
"""What the collar bone adds to the arm's reach."""
_NOTICEABLE_CM = 0.5
_METRES_IF_WITHIN_CM = 2.0
"""A form that lies wholly this near the origin was written in metres."""


@dataclass(frozen=True, eq=False)
class Binding:
    """A behaviour with all that it needs in order to play, except its times."""

    behavior: plan.Behavior
    natural: Mapping[str, float]
    """Each sync point's seconds since the start, if nothing were pinned."""
    utterance: Utterance | None = None
    forms: tuple[Form, ...] = ()
    """The ways to perform it, best first."""
    target: Vector | None = None

    @property
    def id(self) -> str:
        return self.behavior.id


class Binder:
    """Binds the behaviours of one block, and leaves out those that cannot play."""

    def __init__(self, block: Block, say: Say, lexicon: Lexicon, log: BlockLog) -> None:
        self._say, self._lexicon, self._log = say, lexicon, log
        self._targets = {**lexicon.targets, **pointed_at(block.behaviors)}
        self._gaze_targets = [*self._targets, HANDS]
        self._lexemes: dict[tuple[str, str | None] | None, Binding] = {}
        """The bindings of lexemes that gave no problem, by lexeme and mode."""

    def bind(self, behavior: plan.Behavior) -> Binding:
        behavior, target = self._in_our_names(behavior), None
        match behavior:
            case plan.Speech():
                return self._speech(behavior)
            case plan.Manual():
                return self._hands(behavior)
            case plan.Head():
                self._is_known(behavior, "head lexeme", behavior.lexeme, names.HEAD_LEXEMES)
            case plan.Gaze() | plan.HeadDirectionShift() if target_key(behavior.target) != HANDS:
                target = self._target(behavior, behavior.target)
            case plan.Posture():
                behavior = self._posture(behavior)
            case plan.Facial():
                self._face(behavior)
            case plan.Unsupported(unreadable=True):
                self._log.leave_out(behavior, WarningType.PARSING_FAILURE, None)
            case plan.Unsupported(core=True):
                cause = f"this body cannot do <{behavior.name}>"
                self._log.leave_out(behavior, WarningType.BEHAVIOR_TYPE_NOT_SUPPORTED, cause)
            case plan.Unsupported():
                hint = suggest(behavior.name, [*KINDS, "constraint"])
                cause = f"<{behavior.name}> is not a BML 1.0 behaviour; {hint}"
                self._log.leave_out(behavior, WarningType.CUSTOM_BEHAVIOUR_NOT_SUPPORTED, cause)
        return Binding(behavior, _natural_times(behavior), target=target)

    def _in_our_names(self, behavior: plan.Behavior) -> plan.Behavior:
        """A name that neither the user nor the lexicon defines may be another engine's for something known."""
        match behavior:
            case plan.Gesture(form=None) if behavior.lexeme not in self._lexicon.forms:
                if lexeme := self._accepted(behavior, synonyms.gesture_synonym(behavior.lexeme, self._lexicon.forms)):
                    return replace(behavior, lexeme=lexeme, mode=behavior.mode or synonyms.mode_in(behavior.lexeme))
            case plan.Head() if behavior.lexeme not in names.HEAD_LEXEMES:
                if lexeme := self._accepted(behavior, synonyms.head_synonym(behavior.lexeme)):
                    return replace(behavior, lexeme=lexeme)
            case plan.Gaze() | plan.HeadDirectionShift() | plan.Pointing():
                if target_key(behavior.target) not in self._targets and synonyms.names_the_listener(behavior.target):
                    return replace(behavior, target="LISTENER")
            case plan.FaceLexeme():
                return replace(behavior, lexeme=_our_face_lexeme(behavior.lexeme))
            case plan.Face():
                parts = (replace(p, lexeme=_our_face_lexeme(p.lexeme)) if p.lexeme else p for p in behavior.parts)
                return replace(behavior, parts=tuple(parts))
        return behavior

    def _accepted(self, behavior: plan.Gesture | plan.Head, synonym: synonyms.Synonym | None) -> str | None:
        if synonym and not synonym.certain:
            message = f"unknown lexeme {behavior.lexeme}; by a word in its name, {behavior.id} plays as {synonym.name}"
            self._log.warn(behavior, WarningType.INEXACT, message)
        return synonym.name if synonym else None

    def _speech(self, speech: plan.Speech) -> Binding:
        utterance = self._say(speech)
        for notice in utterance.notices:
            self._log.warn(speech, WarningType.INEXACT, notice)
        marks = {mark.id: utterance.time_at(mark.offset) for mark in speech.marks}
        return Binding(speech, {"start": 0.0, **marks, "end": utterance.seconds}, utterance=utterance)

    def _hands(self, behavior: plan.Manual) -> Binding:
        key = (behavior.lexeme, behavior.mode) if isinstance(behavior, plan.Gesture) and not behavior.form else None
        if key in self._lexemes:
            return replace(self._lexemes[key], behavior=behavior)
        forms = self._forms(behavior)
        binding = Binding(behavior, _natural_times(behavior, forms[0] if forms else None), forms=tuple(forms))
        if forms and self._check_reach(behavior, forms[0]) and key:
            self._lexemes[key] = binding
        return binding

    def _forms(self, behavior: plan.Manual) -> list[Form]:
        if behavior.form:
            self._check_own_form(behavior, behavior.form)
            return [behavior.form]
        if isinstance(behavior, plan.Pointing):
            place = self._target(behavior, behavior.target)
            return pointing_forms(place, behavior.mode) if place else []
        assert isinstance(behavior, plan.Gesture)
        if not self._is_known(behavior, "lexeme", behavior.lexeme, self._lexicon.forms):
            return []
        mode = behavior.mode or ("BOTH_HANDS" if behavior.is_beat else None)
        return self._lexicon.gesture_forms(behavior.lexeme, mode)

    def _check_own_form(self, behavior: plan.Manual, form: Form) -> None:
        sides = sorted(hand.side for hand in form.hands)
        if behavior.mode and sides != sorted(sides_of(behavior.mode)):
            message = f"{behavior.id} has mode {behavior.mode}, but its form moves {' and '.join(sides)}, and plays"
            self._log.warn(behavior, WarningType.INEXACT, message)
        # A form may have any name, so only a near miss is worth a word.
        unknown = isinstance(behavior, plan.Gesture) and behavior.lexeme not in self._lexicon.forms and behavior.lexeme
        if unknown and (meant := nearest(unknown, self._lexicon.forms)):
            message = f"unknown lexeme {unknown}, but its form plays; did you mean {meant}?"
            self._log.warn(behavior, WarningType.INEXACT, message)

    def _check_reach(self, behavior: plan.Manual, form: Form) -> bool:
        """Whether the hands can get to every point. Each stroke that they cannot gets one warning, for its worst."""
        points = [point for hand in form.hands for stroke in hand.strokes for point in stroke.points]
        if max(math.hypot(*point) for point in points) < _METRES_IF_WITHIN_CM:
            x, y, z = points[0]
            example = f"write {_point_text((x * 100, y * 100, z * 100))} for {_point_text(points[0])}"
            cause = f"its points look like metres, not centimetres; {example}"
            self._log.leave_out(behavior, WarningType.CANNOT_CREATE_BEHAVIOR, cause, form.hands[0].strokes[0].line)
            return False
        reaches = True
        for hand in form.hands:
            for stroke in hand.strokes:
                grip = hand.grip(stroke)
                beyond, farthest = max((shortfall(point, hand.side, grip), point) for point in stroke.points)
                depth, deepest = max((intrusion(point), point) for point in stroke.points)
                if (beyond := beyond - _COLLAR_BONE_REACH_CM) >= _NOTICEABLE_CM:
                    fault = f"{_point_text(farthest)} is {beyond:.0f} cm beyond the {hand.side.lower()} hand's reach"
                elif depth >= _NOTICEABLE_CM:
                    fault = f"{_point_text(deepest)} is {depth:.0f} cm inside the body"
                else:
                    continue
                message = f"{fault}; the hand goes as near as it can"
                self._log.warn(behavior, WarningType.OUT_OF_REACH, message, stroke.line)
                reaches = False
        return reaches

    def _posture(self, posture: plan.Posture) -> plan.Posture:
        """With only the stance and the poses that the body knows."""
        parts: list[tuple[str, str, Collection[str]]] = []
        parts += [("stance", posture.stance, names.STANCES)] if posture.stance else []
        parts += [("pose", lexeme, names.POSES) for _, lexeme in posture.poses]
        causes = [f"unknown {what} {name}; {suggest(name, valid)}" for what, name, valid in parts if name not in valid]
        self._leave_out_parts(posture, WarningType.CANNOT_CREATE_BEHAVIOR, causes, len(parts))
        return replace(
            posture,
            stance=posture.stance if posture.stance in names.STANCES else None,
            poses=tuple((part, lexeme) for part, lexeme in posture.poses if lexeme in names.POSES),
        )

    def _face(self, face: plan.Facial) -> None:
        causes = [
            f"unknown face lexeme {part.lexeme}; {suggest(part.lexeme, FACE_LEXEMES)}"
            if part.lexeme
            else f"the face has no action unit {part.au}"
            for part in face.expression
            if part.lexeme not in FACE_LEXEMES and part.au not in ACTION_UNITS
        ]
        self._leave_out_parts(face, WarningType.BEHAVIOR_TYPE_NOT_SUPPORTED, causes, len(face.expression))

    def _leave_out_parts(self, behavior: plan.Behavior, kind: WarningType, causes: list[str], parts: int) -> None:
        """A behaviour plays as long as one of its parts does."""
        if causes and len(causes) == parts:
            self._log.leave_out(behavior, kind, causes[0])
            return
        for cause in causes:
            self._log.warn(behavior, WarningType.INEXACT, f"a part of {behavior.id} is left out: {cause}")

    def _target(self, behavior: plan.Behavior, name: str) -> Vector | None:
        if (place := self._targets.get(target_key(name))) is None:
            valid = self._targets if isinstance(behavior, plan.Pointing) else self._gaze_targets
            hint = f"{self._log.hint(target_key(name), valid)} (--target {name}=X,Y,Z names a new one)"
            self._log.leave_out(behavior, WarningType.NO_SUCH_TARGET, f"unknown target {name}{hint}")
        return place

    def _is_known(self, behavior: plan.Behavior, what: str, name: str, valid: Collection[str]) -> bool:
        if name not in valid:
            cause = f"unknown {what} {name}; {suggest(name, valid)}"
            self._log.leave_out(behavior, WarningType.CANNOT_CREATE_BEHAVIOR, cause)
        return name in valid


def _our_face_lexeme(name: str) -> str:
    return name if name in FACE_LEXEMES else synonyms.face_synonym(name, FACE_LEXEMES) or name


def _natural_times(behavior: plan.Behavior, form: Form | None = None) -> dict[str, float]:
    return dict(zip(behavior.points, accumulate(_phases(behavior, form), initial=0.0), strict=True))


def _phases(behavior: plan.Behavior, form: Form | None) -> _Durations:
    match behavior:
        case plan.Manual() if form:
            lexeme = behavior.lexeme if isinstance(behavior, plan.Gesture) else None
            preparation, stroke, hold, retraction = default_phases(form, lexeme)
            if behavior.is_beat:
                return (preparation, 0.0, BEAT_SECONDS, 0.0, 0.0, retraction + hold)
            return (preparation, 0.0, stroke / 2, stroke / 2, hold, retraction)
        case plan.Head() if behavior.lexeme.startswith("TILT"):
            return _TILT_PHASES
        case plan.Head():
            to_peak, nodding = _NOD_SECONDS / 2, _NOD_SECONDS * behavior.repetition
            return (_NOD_EASE_SECONDS, 0.0, to_peak, nodding - to_peak, 0.0, _NOD_EASE_SECONDS)
        case plan.Wait():
            return (behavior.duration or 0.0,)
    spans = len(behavior.points) - 1
    return _PHASES.get(type(behavior), (_OTHER_SECONDS / spans,) * spans)


def _point_text(point: Vector) -> str:
    return ",".join(f"{round(value, 2):g}" for value in point)
