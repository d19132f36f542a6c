"""What names mean: the form of each lexeme, and the place of each target."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from realizer.lexicon.targets import TARGETS, indicated, pointing_hand, target_key
from schemas import Form, Gesture, InputError, Plan, Pointing, Problem, read_plan
from schemas.form import SIDES, Vector

HEAD_LEXEMES = ("NOD", "SHAKE", "TILT_LEFT", "TILT_RIGHT")
STANCES = ("STANDING", "SITTING", "CROUCHING")
POSES = ("ARMS_DOWN", "ARMS_AKIMBO", "ARMS_CROSSED", "ARMS_OPEN", "UPRIGHT", "LEANING_FORWARD", "LEANING_BACKWARD")


@dataclass(frozen=True)
class Lexicon:
    forms: Mapping[str, Form]
    targets: Mapping[str, Vector]
    problems: tuple[Problem, ...] = ()
    """What the reader ignored in the user's files."""

    @classmethod
    def from_files(cls, paths: Iterable[Path | str] = (), targets: Mapping[str, Vector] | None = None) -> "Lexicon":
        """The built-in names, extended or overridden by each file's gestures and pointings, and then by `targets`."""
        lexicon = _built_in()
        for path in paths:
            lexicon = lexicon._extended(read_plan(path))
        named = {target_key(name): place for name, place in (targets or {}).items()}
        return replace(lexicon, targets={**lexicon.targets, **named})

    def _extended(self, plan: Plan) -> "Lexicon":
        forms = {b.lexeme: _untimed(b.form) for b in plan.behaviors if isinstance(b, Gesture) and b.form}
        targets = pointed_at(plan.behaviors)
        if not forms and not targets:
            raise InputError("a lexicon needs a <gesture> or a <pointing> with a <form>", plan.source)
        return Lexicon({**self.forms, **forms}, {**self.targets, **targets}, self.problems + plan.problems)

    def gesture_forms(self, lexeme: str, mode: str | None) -> list[Form]:
        """The ways to perform a lexeme, best first. Without a mode, a one-handed gesture may use either hand."""
        form = self.forms[lexeme]
        hands = {hand.mirrored().side: hand.mirrored() for hand in form.hands} | {h.side: h for h in form.hands}
        if mode:
            options = [sides_of(mode)]
        elif len(form.hands) == 2:
            options = [SIDES]
        else:
            options = [(form.hands[0].side,), (form.hands[0].mirrored().side,)]
        return [replace(form, hands=tuple(hands[side] for side in sides)) for sides in options]


def pointing_forms(target: Vector, mode: str | None) -> list[Form]:
    """The ways to point at a place, best first: with the nearer hand, or else the other if it can."""
    near, far = SIDES if target[0] > 0 else reversed(SIDES)
    options = [sides_of(mode)] if mode else [(near,), (far,)] if abs(target[0]) < target[2] else [(near,)]
    return [Form(tuple(pointing_hand(target, side) for side in sides)) for sides in options]


def pointed_at(behaviors: Iterable[object]) -> dict[str, Vector]:
    """The targets that pointings with a form define."""
    return {target_key(b.target): indicated(b.form) for b in behaviors if isinstance(b, Pointing) and b.form}


def sides_of(mode: str) -> tuple[str, ...]:
    return SIDES if mode == "BOTH_HANDS" else (mode.removesuffix("_HAND"),)


def _untimed(form: Form) -> Form:
    """A form without the references and the picture of the plan that it came from."""
    hands = (replace(h, strokes=tuple(replace(s, start=None, line=None) for s in h.strokes)) for h in form.hands)
    return Form(tuple(hands), form.together, form.slack, form.importance)


@cache
def _built_in() -> Lexicon:
    return Lexicon({}, TARGETS)._extended(read_plan(Path(__file__).with_name("gestures.xml")))
