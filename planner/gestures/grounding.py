"""From a phrase to the things in the picture that it means."""

from weakref import WeakKeyDictionary

from planner.gestures.forms import PLACES, place_of
from planner.gestures.instances import by_landmark, by_modifiers, by_order, by_place
from planner.language.phrase import INSIDE, Aspect, Cue, Phrase, Told
from planner.scene import Scene, Thing

_DEPTHS = {"foreground": "nearest", "background": "farthest"}


class Grounder:
    """Remembers which instance each noun meant last."""

    def __init__(self, scene: Scene, viewpoint: str) -> None:
        self._scene, self._viewpoint = scene, viewpoint
        self._found: dict[str, list[Thing]] = {}
        self._last: dict[str, Thing] = {}
        self._meant: WeakKeyDictionary[Phrase, list[Thing]] = WeakKeyDictionary()

    def things(self, phrase: Phrase) -> list[Thing]:
        """The best first; none if it is not in the picture."""
        if phrase not in self._meant:
            self._meant[phrase] = []  # A pronoun in its own landmark must not start this again.
            self._meant[phrase] = meant = self._select(phrase)
            if meant and not phrase.plural:
                self._last[meant[0].noun] = meant[0]
        return self._meant[phrase]

    def instances(self, noun: str) -> list[Thing]:
        if noun not in self._found:
            self._found[noun] = self._scene.find(noun)
        return self._found[noun]

    def side(self, cue: Cue) -> str:
        """A stated position in the picture's terms: "my left" is the listener's right."""
        swap = {"left": "right", "right": "left"} if cue.frame not in (None, self._viewpoint) else {}
        return " ".join(swap.get(word, word) for word in str(cue.value).split())

    def _select(self, phrase: Phrase) -> list[Thing]:
        if phrase.abstract:
            return []
        if phrase.antecedent:
            members = [phrase.antecedent, *(phrase.antecedent.partners if phrase.plural else ())]
            if len(members) > 1:
                return [thing for member in members for thing in self.things(member)[: None if member.plural else 1]]
            return self.things(phrase.antecedent)
        things = next(filter(None, map(self.instances, phrase.nouns or self._main_nouns(phrase))), [])
        if not things:
            return []
        last = self._last.get(things[0].noun)
        if {"other", "another", "next"} & {*phrase.modifiers, phrase.text.lower().split()[-1]}:
            things = [thing for thing in things if thing is not last]
        elif last in things and not phrase.plural:
            things = [last, *(thing for thing in things if thing is not last)]
        words = [*phrase.modifiers, *(_DEPTHS[cue.value] for cue in phrase.cues if cue.value in _DEPTHS)]
        things = by_modifiers(things, words, phrase.plural, self._scene.picture)
        for cue in phrase.cues:
            if things and cue.aspect is Aspect.POSITION and cue.value not in (None, *_DEPTHS) and not cue.negated:
                things = self._placed(things, phrase, cue)
        return by_order(things, phrase.modifiers)

    def _placed(self, things: list[Thing], phrase: Phrase, cue: Cue) -> list[Thing]:
        if cue.landmark is None:
            # "The right tower" is not the only one found, if that stands far on the left.
            said, seen = PLACES[self.side(cue)], place_of(things)
            opposed = any((word - 0.5) * (at - 0.5) < -0.08 for word, at in zip(said, seen, strict=True))
            if len(things) == 1 and opposed and cue.attributive:
                return []
            return by_place(things, self.side(cue), phrase.modifiers, phrase.plural)
        if len(things) == 1 and cue.value in (INSIDE, "near"):
            return things  # Nothing to choose between, so the landmark need not be looked for.
        landmarks = self.things(cue.landmark) if cue.landmark.nouns or cue.landmark.antecedent else []
        if len(landmarks) > 1 and cue.landmark.antecedent:
            landmarks = landmarks[:1]
        return by_landmark(things, self.side(cue), landmarks, phrase.plural) if landmarks else things

    def _main_nouns(self, phrase: Phrase) -> list[str]:
        """ "It looks like this", with nothing named before, is about what stands out in the picture."""
        if not any(cue.told is not Told.STATED and not cue.negated for cue in phrase.cues):
            return []
        nouns = self._scene.inventory()
        several = [noun for noun in nouns if len(self.instances(noun)) > 1] if phrase.plural else []
        return (several or nouns)[:1]
