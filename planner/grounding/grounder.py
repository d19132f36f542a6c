"""The things in a picture that each phrase means."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from planner.forms import PLACES, place_of
from planner.grounding.colours import with_colour
from planner.grounding.elements import pick_elements
from planner.grounding.instances import by_landmark, by_measure, by_place, by_rank
from planner.ideas import INSIDE, Idea, Phrase, Sentence
from planner.scene import Finding, Scene, Thing
from planner.scene.boxes import overlaps, share_inside
from planner.scene.classes import CLASSES
from planner.scene.graphics import Element

_OPPOSED = 0.08
"""A place contradicts the words if the product of their offsets from the picture's middle is this far below zero."""
_SENTENCES_AHEAD = 3
"""The nouns of so many later sentences compete with a sentence's own."""
_TOPICS = 3
"""A part that is named without its whole may belong to one of so many things that were meant last."""
_HELD_SHARE = 0.8
"""A thing holds another if so much of the other's box lies in its own."""
_SAME_REGION = 0.7
"""The intersection over union of two boxes that hold the same thing."""


class Grounder:
    """Finds the things of one sentence. Nothing is looked for until it is asked for."""

    def __init__(
        self,
        scene: Scene,
        viewpoint: str,
        earlier: Mapping[Phrase, list[Thing]],
        sentence: Sentence,
        later: Sequence[Sentence] = (),
    ) -> None:
        """`earlier` has what earlier phrases meant in this picture, the latest last. `later` go on about it."""
        self.scene, self._viewpoint, self._earlier = scene, viewpoint, earlier
        self.meant: dict[Phrase, list[Thing]] = {}
        """What has been found since, the latest last."""
        self._doubts: dict[Phrase, str] = {}
        self._instances: dict[Thing, list[Thing]] = {}
        phrases = [phrase for one in (*reversed(later[:_SENTENCES_AHEAD]), sentence) for phrase in one.phrases]
        scene.expect(phrase.nouns[-1] for phrase in phrases if phrase.nouns and not phrase.doubtful)

    def doubt(self, phrase: Phrase) -> str:
        """A notice, if something like it was seen but is too uncertain to show."""
        phrase = phrase.antecedent or phrase
        whole = phrase.selection.whole if phrase.selection.end else None
        return self.doubt(whole) if whole else self._doubts.get(phrase, "")

    def rivals(self, thing: Thing) -> list[Thing]:
        """The instances among which it was picked."""
        return self._instances.get(thing) or self.scene.find(thing.noun)

    def things(self, phrase: Phrase) -> list[Thing]:
        """The best first; none if it is not in the picture."""
        if phrase in self._earlier:
            return self._earlier[phrase]
        if phrase not in self.meant:
            self.meant[phrase] = []  # A pronoun in its own landmark must not start this again.
            things = self._select(phrase)
            del self.meant[phrase]
            self.meant[phrase] = things
        return self.meant[phrase]

    def _select(self, phrase: Phrase) -> list[Thing]:
        selection = phrase.selection
        if phrase.abstract:
            return []
        if phrase.antecedent:
            members = [phrase.antecedent, *(phrase.antecedent.partners if phrase.plural else ())]
            if len(members) > 1:
                return [thing for member in members for thing in self.things(member)[: None if member.plural else 1]]
            return self.things(phrase.antecedent)
        if selection.end:
            wholes = self.things(selection.whole)[:1] if selection.whole else []
            return [self._end_of(whole, selection.end) for whole in wholes]
        for noun in phrase.nouns or self._salient_nouns(phrase):
            finding = self._look_for(noun, phrase)
            if things := list(finding.things):
                self._instances.update(dict.fromkeys(things, things))
                if self.scene.graphic and (elements := [one for one in things if isinstance(one, Element)]):
                    return pick_elements(self.scene.graphic, noun, elements, phrase, self.things, self._lately())
                return self._narrowed(things, phrase)
            self._doubts[phrase] = self.doubt(phrase) or finding.doubt
            if noun in CLASSES and not finding.doubt:
                break  # Without a traffic light, "the traffic light" is no other light.
        return []

    def _look_for(self, noun: str, phrase: Phrase) -> Finding:
        description, wording = phrase.selection.description, phrase.selection.wording
        look = partial(self.scene.look_for, noun, plural=phrase.plural, description=description, wording=wording)
        findings = []
        for whole in self._wholes(phrase) or (None,):
            finding = look(whole=whole)
            neighbour = self._mistaken_neighbour(phrase, finding.things)
            findings.append(look(whole=whole, beside=neighbour) if neighbour else finding)
        return max(findings, key=lambda one: (one.things[0].score if one.things else 0, bool(one.doubt)))

    def _wholes(self, phrase: Phrase) -> list[Thing]:
        """What it may be a part of.

        In "The doll is old. The nose is small. Its eyes are blue", the pronoun seems to mean the nose. So the largest
        thing of the talk that holds what a pronoun means is tried too.
        """
        owner = phrase.selection.whole
        wholes = self.things(owner)[:1] if owner and phrase.nouns else []
        if not (owner and owner.antecedent and wholes):
            return wholes
        spoken_of = [things[0] for things in (*self._earlier.values(), *self.meant.values()) if things]
        around = [thing for thing in spoken_of if share_inside(wholes[0].box, thing.box) > _HELD_SHARE]
        return list(dict.fromkeys([*wholes, *sorted(around, key=lambda thing: thing.mask.sum())[-1:]]))

    def _mistaken_neighbour(self, phrase: Phrase, found: Sequence[Thing]) -> Thing | None:
        """The teapot, if all that was found for "the jug beside the teapot" is the teapot itself."""
        for place in phrase.selection.places if len(found) == 1 else ():
            landmark = place.landmark if place.value in ("near", "left", "right") else None
            if landmark and (landmark.nouns or landmark.antecedent):
                for neighbour in self.things(landmark)[:1]:
                    if overlaps(np.array([neighbour.box]), np.array([found[0].box])).item() > _SAME_REGION:
                        return neighbour
        return None

    def _narrowed(self, things: list[Thing], phrase: Phrase) -> list[Thing]:
        selection, last = phrase.selection, self._last_meant(things)
        others = [thing for thing in things if thing is not last]
        if selection.other:
            things = others or (things if selection.other == "preferred" else [])
        elif last and not phrase.plural:
            things = [last, *others]
        elif len(things) > 1 and not (phrase.plural or selection.whole or selection.wording):
            things = self._near_topic(things)
        things = with_colour(things, selection.colours, phrase.plural, self.scene.picture)
        # "The biggest window on the left" is one of all those that are there.
        several = phrase.plural or bool(selection.extremes)
        for place in selection.places:
            things = things and self._placed(things, place.seen_by(self._viewpoint), selection.rank, several)
        return by_rank(by_measure(things, selection, phrase.plural), selection.rank)

    def _near_topic(self, instances: list[Thing]) -> list[Thing]:
        """After "the jug is slim", "the handle" is the jug's. The latest thing that holds any of them decides."""
        for topic in self._lately()[:_TOPICS]:
            if held := [one for one in instances if share_inside(one.box, topic.box) > _HELD_SHARE]:
                return list(dict.fromkeys([*held, *instances]))
        return instances

    def _last_meant(self, instances: list[Thing]) -> Thing | None:
        return next((thing for thing in self._lately() if thing in instances), None)

    def _lately(self) -> list[Thing]:
        """The single things that phrases have meant, the latest first."""
        meant = (*reversed(self.meant.items()), *reversed(list(self._earlier.items())))
        return [things[0] for phrase, things in meant if things and not phrase.plural]

    def _end_of(self, whole: Thing, end: str) -> Thing:
        """Its top or bottom third."""
        rows = np.flatnonzero(whole.mask.any(axis=1))
        third = np.array_split(rows if end == "top" else rows[::-1], 3)[0]
        mask = np.zeros_like(whole.mask)
        mask[third] = whole.mask[third]
        return Thing(whole.noun, self.scene.picture.box_of(mask), whole.score, mask)

    def _placed(self, things: list[Thing], place: Idea, rank: int | None, several: bool) -> list[Thing]:
        if place.landmark is None:
            # "The right tower" is not the only one found, if that stands far on the left.
            said, seen = PLACES[str(place.value)], place_of(things)
            opposed = any((word - 0.5) * (at - 0.5) < -_OPPOSED for word, at in zip(said, seen, strict=True))
            if len(things) == 1 and opposed and place.attributive:
                return []
            return by_place(things, str(place.value), rank, several)
        if len(things) == 1 and place.value in (INSIDE, "near"):
            return things  # Nothing to choose between.
        landmarks = self.things(place.landmark) if place.landmark.nouns or place.landmark.antecedent else []
        if len(landmarks) > 1 and place.landmark.antecedent:
            landmarks = landmarks[:1]
        return by_landmark(things, str(place.value), landmarks, several) if landmarks else things

    def _salient_nouns(self, phrase: Phrase) -> list[str]:
        """ "It looks like this", with nothing named before, is about what stands out in the picture."""
        if not phrase.selection.salient:
            return []
        nouns = self.scene.inventory()
        several = [noun for noun in nouns if len(self.scene.find(noun)) > 1] if phrase.plural else []
        return (several or nouns)[:1]
