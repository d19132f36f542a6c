"""Choosing for an audience that sees the picture: what is named is pointed at, and little is drawn in the air."""

from collections.abc import Iterator
from dataclasses import replace

from planner.forms.screen import point_out
from planner.gestures.choice import Chooser
from planner.gestures.intent import Intent, Need
from planner.ideas import POSITION, SHAPE, SIZE, Idea, Phrase, Told
from planner.kinds import KINDS
from planner.scene import Thing
from schemas import Screen

_POINTING = replace(KINDS[POSITION], quick_hold=1.0, draws=True)
"""The hold lets the audience find the place. It is cut short when the next thing is named."""
_IMPORTANCE = {Need.OPTIONAL: 0.5, Need.STATED: 0.7, Need.ESSENTIAL: 0.9}


def at_screen(chooser: Chooser, intents: list[Intent], screen: Screen) -> list[Intent]:
    """What becomes of a chooser's `intents`.

    A size that is left to the hands stays with them, since a screen does not show it. So does a gesture to the
    listener. Any other gesture in the air stays only in a sentence that has nothing to point at.
    """
    demanded = [one for one in intents if one.need is Need.ESSENTIAL]
    chosen = [_pointing(one, screen) if one.things and one.idea.kind != SIZE else one for one in demanded]
    for phrase, things in _named(chooser):
        if all(set(things) != set(intent.things) for intent in chosen):
            idea = Idea(POSITION, Told.STATED, anchor=phrase.focus, subject=phrase)
            if intent := chooser.intent(idea, chooser.manner, Need.OPTIONAL):
                need = Need.OPTIONAL if any(one.kind is _POINTING for one in chosen) else Need.STATED
                chosen.append(_pointing(replace(intent, things=tuple(things), need=need), screen))
    points = any(intent.kind is _POINTING for intent in chosen)
    others = [one for one in intents if one.need is not Need.ESSENTIAL]
    if not points:
        return chosen + [_pointing(one, screen) if one.things and one.kind.draws else one for one in others]
    return chosen + [replace(one, need=Need.OPTIONAL, holds_speech=False) for one in others if one.kind.conversational]


def _named(chooser: Chooser) -> Iterator[tuple[Phrase, list[Thing]]]:
    """The sentence's things on the screen, but for the one that the finger has only just left."""
    sentence, grounder = chooser.sentence, chooser.grounder
    before = [intent for said in chooser.earlier[-1:] for intent in said.shown if intent.kind is _POINTING]
    subjects = [idea.subject for idea in sentence.ideas if idea.subject and idea.told is Told.STATED]
    for phrase in sorted({*sentence.mentions, *subjects}, key=lambda phrase: phrase.focus):
        if grounder and phrase.nouns and not phrase.antecedent and not phrase.negated:
            things = grounder.things(phrase)[: None if phrase.plural else 1]
            if things and not (len(before) == 1 and set(things) == set(before[0].things)):
                yield phrase, things


def _pointing(intent: Intent, screen: Screen) -> Intent:
    depiction = point_out(intent.things, screen, outline=intent.idea.kind == SHAPE)
    return replace(
        intent,
        kind=_POINTING,
        depict=lambda manner: depiction,
        manner=replace(intent.manner, quick=True),
        importance=_IMPORTANCE[intent.need],
    )
