"""What deserves a gesture, and how large a one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from planner.forms import Manner
from planner.gestures.depicting import stated_place, stated_size
from planner.language.mentions import PRONOUNS
from planner.language.phrase import INSIDE, Aspect, Cue, Phrase, Told
from planner.scene import Thing

_CARRIES: dict[Aspect | None, tuple[Aspect, ...]] = {
    Aspect.SHAPE: (Aspect.SIZE, Aspect.POSITION),
    Aspect.ARRANGEMENT: (Aspect.POSITION,),
    Aspect.SIZE: (Aspect.POSITION,),
}
"""What a gesture for one property can show as well."""


class Shown:
    """What the listener has seen so far."""

    def __init__(self) -> None:
        self._properties: dict[Thing, set[tuple[object, ...]]] = {}
        self._placed: set[Thing] = set()
        self._latest: Sequence[Thing] = ()

    def add(self, things: Sequence[Thing], cue: Cue, manner: Manner) -> None:
        self._latest = things
        for thing in things:
            self._properties.setdefault(thing, set()).add((cue.aspect, cue.axis, cue.value))
        if manner.place or cue.aspect is Aspect.POSITION:
            self._placed.update(things)

    def __contains__(self, thing: Thing) -> bool:
        return thing in self._properties

    def repeats(self, thing: Thing, cue: Cue) -> bool:
        """Whether the property was shown from the picture, or for the same words. "Huge" is news after "tiny"."""
        return any((cue.aspect, cue.axis, value) in self._properties.get(thing, ()) for value in (None, cue.value))

    def can_point_back(self, thing: Thing) -> bool:
        """It was given a place, and something else has been shown since."""
        return thing in self._placed and thing not in self._latest


def asked_for(phrase: Phrase) -> list[Cue]:
    """The cues that ask for a gesture. "The left" does so only if nothing else is said of the tower."""
    if phrase.negated:
        return []
    # "High up, near the middle" is one place.
    places = [
        cue for cue in phrase.cues if cue.aspect is Aspect.POSITION and cue.told is Told.STATED and not cue.negated
    ]
    place = max(places, key=lambda cue: (not cue.attributive, cue.value != INSIDE), default=None)
    cues = [cue for cue in phrase.cues if not cue.negated and (cue not in places or cue is place)]
    if any(not cue.attributive for cue in phrase.cues) or phrase.background or phrase.doubtful:
        return [cue for cue in cues if not cue.attributive]
    cues = [cue for cue in cues if cue.value != INSIDE]
    if not cues and phrase.nouns and phrase.modifiers[:1] in (("that",), ("those",)):
        return [Cue(Aspect.POSITION, Told.STATED, anchor=phrase.start, attributive=True)]
    return cues


def is_plain_mention(phrase: Phrase) -> bool:
    """It names a thing of the picture in its own right, and denies nothing of it."""
    unnamed = phrase.antecedent or not phrase.nouns or phrase.text.lower() in PRONOUNS
    denied = phrase.negated or any(cue.negated for cue in phrase.cues)
    return not (unnamed or denied or phrase.background or phrase.doubtful or phrase.generic)


def holds_unseen(cue: Cue, phrase: Phrase) -> bool:
    """Whether the words alone justify a gesture. "The dog is huge" does; "a big mess" may be a figure of speech."""
    return not (cue.value is None or cue.attributive or cue.landmark or phrase.doubtful)


def is_carried(cue: Cue, others: Iterable[Cue]) -> bool:
    """Whether another of the thing's gestures shows this stated property too."""
    return cue.told is Told.STATED and any(cue.aspect in _CARRIES.get(other.aspect, ()) for other in others)


def manner_for(cue: Cue, phrase: Phrase, things: Sequence[Thing], manner: Manner) -> Manner:
    """Small and quick if the words have told it, and at the size and the place that they give."""
    manner = replace(manner, quick=cue.told is Told.STATED)
    for other in phrase.cues:
        if other.negated or not is_carried(other, [cue]):
            continue
        if other.aspect is Aspect.POSITION and (other.value != INSIDE or not other.attributive):
            manner = replace(manner, place=stated_place(other, things))
        elif other.aspect is Aspect.SIZE and (not other.attributive or cue.told is Told.STATED):
            manner = replace(manner, size=stated_size(other))
    return manner
