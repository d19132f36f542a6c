"""Choosing as a person would: a sentence's one or two main ideas get a gesture, and a mere mention gets none."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import takewhile

from planner.gestures.choice import Chooser
from planner.gestures.intent import Intent, Need
from planner.ideas import PATH, POSITION, PRESENT, Idea, Phrase, Told
from planner.kinds import KINDS

_LEAST_STRENGTHS = (0.5, 0.6, 0.85)
"""What an idea needs to get its sentence's first, second and third gesture."""
_WORDS_A_GESTURE = 6
"""A sentence depicts one thing for so many words. Gestures of conversation are counted apart."""
_RECENT_SENTENCES = 3
_IMPORTANCE = {Need.OPTIONAL: 0.4, Need.STATED: 0.6, Need.ESSENTIAL: 0.9}


class SparingChooser(Chooser):
    def choose(self, described_later: Collection[Phrase]) -> list[Intent]:
        chosen = list(self._demanded())
        room = max(round(len(self.said.words) / _WORDS_A_GESTURE), 1)
        stated = [idea for idea in self.ideas if idea.told is Told.STATED]
        stated.sort(key=lambda idea: -idea.strength * KINDS[idea.kind].priority)
        for idea in (*stated, *filter(self._points_nowhere, self.ideas)):
            alike = sum(intent.kind.conversational == KINDS[idea.kind].conversational for intent in chosen)
            fits = alike < room or self._goes_on(idea, chosen)
            if fits and len(chosen) < len(_LEAST_STRENGTHS) and idea.strength >= _LEAST_STRENGTHS[len(chosen)]:
                chosen += self._stated(idea, chosen)
        if not chosen:
            chosen += self._topic(described_later)
        kept = (
            one for index, one in enumerate(chosen) if not any(_point_alike(one, other) for other in chosen[:index])
        )
        return [replace(intent, importance=_IMPORTANCE[intent.need]) for intent in kept]

    def _demanded(self) -> Iterator[Intent]:
        """Where the words leave something to the hands. That gesture takes the size and the place that they state."""
        for idea in self.ideas:
            if idea.told is Told.STATED or (idea.told is Told.NAMED and idea.strength < _LEAST_STRENGTHS[0]):
                continue
            if not self._points_nowhere(idea) and (intent := self.intent(idea, self.manner, Need.ESSENTIAL)):
                yield self._carrying(intent)

    def _points_nowhere(self, idea: Idea) -> bool:
        """Without a picture, a spoken "there" is only an open hand, which gives way to "turn left"."""
        is_spoken = idea.end > idea.start
        return is_spoken and not self.grounder and (idea.kind, idea.told, idea.value) == (POSITION, Told.WITHHELD, None)

    def _stated(self, idea: Idea, chosen: list[Intent]) -> list[Intent]:
        if any(_covers(intent, idea) for intent in chosen) or self._is_repeat(idea) or self._is_placed_next(idea):
            return []
        need = Need.OPTIONAL if chosen else Need.STATED
        intent = self.intent(idea, replace(self.manner, quick=True), need)
        return [replace(intent, holds_speech=not chosen)] if intent else []

    def _goes_on(self, idea: Idea, chosen: list[Intent]) -> bool:
        """ "It drops and then climbs" and "here's the cup, and here's the plate" are not cut off halfway."""
        if idea.kind not in (PATH, PRESENT) or idea.strength < _LEAST_STRENGTHS[-1]:
            return False
        for other in (intent.idea for intent in chosen if intent.idea.kind == idea.kind):
            between = self.sentence.text[min(idea.end, other.end) : max(idea.start, other.start)].split()
            if "then" in between or (idea.kind == PRESENT and "and" in between and self.things(idea)):
                return True
        return False

    def _is_placed_next(self, idea: Idea) -> bool:
        """In "Can you see the train? It's over here", the one pointing falls on "here"."""
        if idea.kind != PRESENT or idea.subject is None or idea.start == idea.end or not self.things(idea):
            return False
        thing = idea.subject.antecedent or idea.subject
        places = (one for one in self.following if one.kind == POSITION and one.strength >= _LEAST_STRENGTHS[0])
        return any(one.subject and one.subject.antecedent is thing for one in places)

    def _topic(self, described_later: Collection[Phrase]) -> list[Intent]:
        """A new topic is presented, and one that comes back is pointed to where it was. Otherwise it gets a beat."""
        phrase = self.sentence.topic
        if phrase is None or phrase in described_later or self._presented_lately():
            return []
        idea = Idea(PRESENT, Told.STATED, anchor=phrase.focus, subject=phrase)
        things = self.things(idea)
        earlier = [intent for intent in self._shown() if things and things[0] in intent.things]
        placed = any(intent.manner.place or intent.kind.in_paper == POSITION for intent in earlier)
        if not things or (earlier and (not placed or earlier[-1] is self._shown()[-1])):
            return []
        intent = self.intent(idea, replace(self.manner, quick=True), Need.OPTIONAL)
        return [replace(intent, holds_speech=False)] if intent else []

    def _carrying(self, intent: Intent) -> Intent:
        manner, subject = intent.manner, intent.idea.subject
        for other in subject.ideas if subject else ():
            carry = KINDS[other.kind].carry
            if carry and other.told is Told.STATED and other.kind in intent.kind.carries and not other.negated:
                manner = carry(other, intent.idea, intent.things, manner)
        return intent.in_manner(manner)

    def _is_repeat(self, idea: Idea) -> bool:
        if KINDS[idea.kind].conversational or idea.kind == PRESENT:
            recent = [intent for said in self.earlier[-_RECENT_SENTENCES:] for intent in said.shown]
            since_other = takewhile(lambda one: one.kind.conversational or one.kind.name == PRESENT, reversed(recent))
            last = next(
                (one for one in since_other if one.kind.conversational == KINDS[idea.kind].conversational), None
            )
            return last is not None and _is_same(last.idea, idea) and list(last.things) == self.things(idea)
        # "Huge" is news after "tiny", but "big" is none after "this big".
        things = self.things(idea)
        earlier = (intent.idea for intent in self._shown() if things and things[0] in intent.things)
        return any(
            _is_same(one, idea) or _is_same(one, replace(idea, value=None)) for one in earlier if one.kind != POSITION
        )

    def _presented_lately(self) -> bool:
        return any(intent.kind.name == PRESENT for said in self.earlier[-1:] for intent in said.shown)

    def _shown(self) -> list[Intent]:
        return [intent for said in self.earlier for intent in said.shown]


def _covers(intent: Intent, idea: Idea) -> bool:
    """Whether a gesture of the same sentence leaves the idea nothing to add."""
    other, kind = intent.idea, KINDS[idea.kind]
    if kind.conversational:
        return intent.kind.conversational and (idea.count is None or idea.count == other.count)
    if _is_same(other, idea) and (idea.value is not None or idea.subject is other.subject):
        return True
    if idea.kind == PRESENT and other.kind == POSITION:
        return True
    carried = other.told is not Told.STATED or idea.kind == PRESENT or intent.kind.priority > 1
    return idea.subject is other.subject and carried and idea.kind in (*intent.kind.carries, other.kind)


def _point_alike(first: Intent, second: Intent) -> bool:
    """As for "the cat is over here, right by the door"."""
    both_point = {first.kind.name, second.kind.name} <= {POSITION, PRESENT}
    is_directed = first.idea.start == first.idea.end
    return both_point and not is_directed and bool(first.things) and first.things == second.things


def _is_same(first: Idea, second: Idea) -> bool:
    return (first.kind, first.value, first.axis, first.count) == (second.kind, second.value, second.axis, second.count)
