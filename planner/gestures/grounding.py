"""From a phrase to the things in the picture that it means."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from planner.forms import PLACES, place_of
from planner.gestures.colours import with_colour
from planner.gestures.instances import by_landmark, by_order, by_place, by_scale, has_scale
from planner.language.phrase import INSIDE, Aspect, Cue, Phrase, Told
from planner.language.vocabulary import ENDS
from planner.scene import Scene, Thing

_DEPTHS = {"foreground": "nearest", "background": "farthest"}


class Grounder:
    """Remembers which instance each noun meant last."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._found: dict[str, list[Thing]] = {}
        self._last: dict[str, Thing] = {}
        self._meant: WeakKeyDictionary[Phrase, list[Thing]] = WeakKeyDictionary()

    def things(self, phrase: Phrase) -> list[Thing]:
        """The best first; none if it is not in the picture."""
        if phrase not in self._meant:
            self._meant[phrase] = []  # A pronoun in its own landmark must not start this again.
            self._meant[phrase] = meant = self._select(phrase)
            if meant and not phrase.plural and meant[0] in self.instances(meant[0].noun):
                self._last[meant[0].noun] = meant[0]
        return self._meant[phrase]

    def instances(self, noun: str) -> list[Thing]:
        if noun not in self._found:
            self._found[noun] = self._scene.find(noun)
        return self._found[noun]

    def _select(self, phrase: Phrase) -> list[Thing]:
        if phrase.abstract:
            return []
        if phrase.antecedent:
            members = [phrase.antecedent, *(phrase.antecedent.partners if phrase.plural else ())]
            if len(members) > 1:
                return [thing for member in members for thing in self.things(member)[: None if member.plural else 1]]
            return self.things(phrase.antecedent)
        if end := next((noun for noun in phrase.nouns if noun in ENDS and noun not in self._scene.labels), None):
            owners = [cue.landmark for cue in phrase.cues if cue.value == INSIDE and cue.landmark]
            return [self._end_of(whole, end) for owner in owners[:1] for whole in self.things(owner)[:1]]
        things = next(filter(None, map(self.instances, phrase.nouns or self._main_nouns(phrase))), [])
        return things and self._narrowed(things, phrase)

    def _narrowed(self, things: list[Thing], phrase: Phrase) -> list[Thing]:
        last = self._last.get(things[0].noun)
        if {"other", "another", "next"} & {*phrase.modifiers, phrase.text.lower().split()[-1]} or phrase.text == "one":
            things = [thing for thing in things if thing is not last] or things[: phrase.text == "one"]
        elif last in things and not phrase.plural:
            things = [last, *(thing for thing in things if thing is not last)]
        words = [*phrase.modifiers, *(_DEPTHS[cue.value] for cue in phrase.cues if cue.value in _DEPTHS)]
        things = with_colour(things, words, phrase.plural, self._scene.picture)
        # "The cars are at the top" is about all of them. "The biggest window on the left" is one of those there.
        several = phrase.plural or has_scale(words)
        for cue in phrase.cues:
            placing = cue.aspect is Aspect.POSITION and cue.value not in (None, *_DEPTHS) and not cue.negated
            if things and placing and (cue.attributive or not phrase.plural or phrase.modifiers[:1] != ("the",)):
                things = self._placed(things, cue, phrase.modifiers, several)
        return by_order(by_scale(things, words, phrase.plural), phrase.modifiers)

    def _end_of(self, whole: Thing, end: str) -> Thing:
        """Its top or bottom third."""
        rows = np.flatnonzero(whole.mask.any(axis=1))
        third = np.array_split(rows if end == "top" else rows[::-1], 3)[0]
        mask = np.zeros_like(whole.mask)
        mask[third] = whole.mask[third]
        return Thing(whole.noun, self._scene.picture.box_of(mask), whole.score, mask)

    def _placed(self, things: list[Thing], cue: Cue, words: Sequence[str], several: bool) -> list[Thing]:
        if cue.landmark is None:
            # "The right tower" is not the only one found, if that stands far on the left.
            said, seen = PLACES[str(cue.value)], place_of(things)
            opposed = any((word - 0.5) * (at - 0.5) < -0.08 for word, at in zip(said, seen, strict=True))
            if len(things) == 1 and opposed and cue.attributive:
                return []
            return by_place(things, str(cue.value), words, several)
        if len(things) == 1 and cue.value in (INSIDE, "near"):
            return things  # Nothing to choose between, so the landmark need not be looked for.
        landmarks = self.things(cue.landmark) if cue.landmark.nouns or cue.landmark.antecedent else []
        if len(landmarks) > 1 and cue.landmark.antecedent:
            landmarks = landmarks[:1]
        return by_landmark(things, str(cue.value), landmarks, several) if landmarks else things

    def _main_nouns(self, phrase: Phrase) -> list[str]:
        """ "It looks like this", with nothing named before, is about what stands out in the picture."""
        if not any(cue.told is not Told.STATED and not cue.negated for cue in phrase.cues):
            return []
        nouns = self._scene.inventory()
        several = [noun for noun in nouns if len(self.instances(noun)) > 1] if phrase.plural else []
        return (several or nouns)[:1]
