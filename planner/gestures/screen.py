"""Choosing for an audience that sees the picture: what is named is pointed at, and little is drawn in the air."""

from collections.abc import Iterator
from dataclasses import replace

from planner.forms import PLACES
from planner.forms.screen import point_at_place, point_out
from planner.gestures.charts import each_place_once
from planner.gestures.choice import Chooser
from planner.gestures.intent import Intent, Need
from planner.ideas import POSITION, PRESENT, SHAPE, SIZE, Idea, Phrase, Told
from planner.kinds import KINDS
from planner.scene import Thing
from schemas import Screen

_POINTING = replace(KINDS[POSITION], quick_hold=1.0, draws=True)
"""The hold lets the audience find the place. It is cut short when the next thing is named."""
_TRACING = replace(_POINTING, quick_stroke=1.8, quick_hold=0.5)
"""The finger moves little for a long way on the screen, so it goes slower than a hand that draws."""
_IMPORTANCE = {Need.OPTIONAL: 0.5, Need.STATED: 0.7, Need.ESSENTIAL: 0.9}
_WORDS_TO_FOLLOW = 7
"""If the next thing is named sooner than this, there is no time to follow a line or to circle a region."""


def at_screen(chooser: Chooser, intents: list[Intent], screen: Screen) -> list[Intent]:
    """What becomes of a chooser's `intents`.

    A size that is left to the hands stays with them, since a screen does not show it. So does a gesture to the
    listener. Any other gesture in the air stays only in a sentence that has nothing to point at.
    """
    demanded = [one for one in intents if one.need is Need.ESSENTIAL]
    others = [one for one in intents if one.need is not Need.ESSENTIAL]
    pointed = [one for one in demanded if _is_on_screen(one)]
    kept = [one for one in demanded if not _is_on_screen(one)]
    for phrase, things in _named(chooser):
        if all(set(things) != set(intent.things) for intent in (*pointed, *kept)):
            idea = Idea(POSITION, Told.STATED, anchor=phrase.focus, subject=phrase)
            if intent := chooser.intent(idea, chooser.manner, Need.OPTIONAL):
                pointed.append(replace(intent, things=tuple(things), need=Need.OPTIONAL if pointed else Need.STATED))
    if pointed:
        kept += [replace(one, need=Need.OPTIONAL, holds_speech=False) for one in others if one.kind.conversational]
    else:
        others = [one for one in others if not (one.things and one.idea.kind in (POSITION, PRESENT))]
        pointed = [one for one in others if _is_on_screen(one)]
        kept += [one for one in others if not _is_on_screen(one)]
    return kept + [_pointing(one, screen, brief=_is_hurried(one, pointed, chooser.said.words)) for one in pointed]


def _is_on_screen(intent: Intent) -> bool:
    """It shows a thing in the picture, or a place such as "at the top". "On your left" is in the room."""
    idea = intent.idea
    if intent.things:
        return idea.kind in (POSITION, PRESENT) or (idea.kind != SIZE and idea.told is not Told.STATED)
    return idea.kind == POSITION and idea.value in PLACES and not idea.landmark and not idea.frame


def _named(chooser: Chooser) -> Iterator[tuple[Phrase, list[Thing]]]:
    """The sentence's things on the screen, but for the one that the finger has only just left."""
    sentence, grounder = chooser.sentence, chooser.grounder
    before = [intent for said in chooser.earlier[-1:] for intent in said.shown if intent.kind in (_POINTING, _TRACING)]
    subjects = [idea.subject for idea in sentence.ideas if idea.subject and idea.told is Told.STATED]
    named = {}
    for phrase in sorted(dict.fromkeys([*sentence.mentions, *subjects]), key=lambda phrase: phrase.focus):
        is_named = phrase.nouns and not phrase.antecedent and not phrase.negated
        if grounder and is_named and (things := grounder.things(phrase)):
            named[phrase] = things[: None if phrase.plural else 1]
    for phrase, things in each_place_once(named, sentence, grounder).items() if grounder else ():
        if not (len(before) == 1 and set(things) == set(before[0].things)):
            yield phrase, things


def _is_hurried(intent: Intent, pointed: list[Intent], words: list[int]) -> bool:
    following = min((one.anchor for one in pointed if one.anchor > intent.anchor), default=None)
    return following is not None and sum(intent.anchor < word <= following for word in words) < _WORDS_TO_FOLLOW


def _pointing(intent: Intent, screen: Screen, brief: bool) -> Intent:
    if intent.things:
        depiction = point_out(intent.things, screen, outline=intent.idea.kind == SHAPE, brief=brief)
    else:
        depiction = point_at_place(PLACES[str(intent.idea.value)], screen)
    return replace(
        intent,
        kind=_TRACING if len(depiction.form.hands[0].strokes[0].points) > 1 else _POINTING,
        depict=lambda manner: depiction,
        manner=replace(intent.manner, quick=True),
        importance=_IMPORTANCE[intent.need],
    )
