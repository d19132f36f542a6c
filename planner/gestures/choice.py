"""What both ways of choosing a sentence's gestures share, and the paper's way."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache

from planner.forms import Manner
from planner.gestures.intent import Intent, Need
from planner.gestures.memory import Said
from planner.grounding import Grounder
from planner.ideas import ARRANGEMENT, PRESENT, SHAPE, Idea, Phrase, Told
from planner.kinds import KINDS, Referents
from planner.language.novelty import THRESHOLD, importance
from planner.scene import Thing


class Chooser(ABC):
    """Chooses for one sentence."""

    def __init__(
        self,
        said: Said,
        earlier: Sequence[Said],
        grounder: Grounder | None,
        manner: Manner,
        notify: Callable[[str], None],
        following: Sequence[Idea] = (),
    ) -> None:
        """There is no `grounder` without a picture. `following` are the next sentence's ideas, if it is known."""
        self.following = following
        self.said, self.sentence, self.earlier = said, said.sentence, earlier
        self.grounder, self.manner, self.notify = grounder, manner, notify
        own = (idea for idea in said.sentence.ideas if not self._is_shared(idea) and not self._is_only_announced(idea))
        self.ideas = [idea.seen_by(manner.viewpoint) for idea in own]

    @abstractmethod
    def choose(self, described_later: Collection[Phrase]) -> list[Intent]:
        """`described_later` are the things that a pronoun in the same utterance goes on to describe."""

    def things(self, idea: Idea) -> list[Thing]:
        """Those that it shows."""
        kind, phrase = KINDS[idea.kind], idea.subject
        if phrase is None or self.grounder is None:
            return []
        members = [phrase, *phrase.partners] if kind.collective else [phrase]
        return kind.pick(idea, [thing for member in members for thing in self.grounder.things(member)])

    def intent(self, idea: Idea, manner: Manner, need: Need) -> Intent | None:
        """`None` if neither the picture nor the words say what to show."""
        kind, phrase, things = KINDS[idea.kind], idea.subject, self.things(idea)
        found = Referents(pictured=False)
        if self.grounder:
            rivals = self.grounder.rivals(things[0]) if things else ()
            found = Referents(things, rivals, self.grounder.scene.in_front_of)
        depict = kind.depict(idea, found)
        if need is not Need.OPTIONAL:
            self._report(idea, things, shown=depict is not None)
        if depict is None:
            return None
        anchor = phrase.focus if phrase and self._is_shown_as_named(idea, phrase) else idea.anchor
        words = self.sentence.text[idea.start : idea.end]
        return Intent(
            idea=idea,
            kind=kind,
            depict=cache(depict),
            manner=manner,
            need=need,
            words=(phrase.antecedent or phrase).text if phrase else words or str(idea.value).lower(),
            noun=things[0].noun if things else (*(phrase.nouns if phrase else ()), "it")[0],
            things=tuple(things),
            anchor=self.sentence.start + anchor,
            earliest=self.sentence.start + min(anchor, phrase.focus if phrase else anchor),
            importance=THRESHOLD,
        )

    def _report(self, idea: Idea, things: Sequence[Thing], shown: bool) -> None:
        """A thing that the words describe in full is reported missing only the first time."""
        phrase = idea.subject
        if phrase is None:
            return
        name = (phrase.antecedent or phrase).text.lower()
        if things:
            if not shown:
                self.notify(f'only one "{things[0].noun}" was found in the picture, so no {idea.kind} is shown')
        elif self.grounder is None:
            if not shown and idea.told is Told.WITHHELD:
                self.notify(f'there is no picture, so the {idea.kind} of "{name}" cannot be shown')
        elif shown and phrase.abstract:  # "The front is rounded, like this" needs nothing from the picture.
            return
        elif idea.told is not Told.STATED or self._is_notable_miss(idea, phrase, self.grounder):
            absent = f'"{name}" was not found in the picture, so nothing from the picture is shown for it'
            self.notify(self.grounder.doubt(phrase) or absent)
            self.said.missed.update(phrase.nouns)

    def _is_notable_miss(self, idea: Idea, phrase: Phrase, grounder: Grounder) -> bool:
        """A path or a relation loses nothing without its thing, and a slide seldom pictures what is named."""
        if grounder.scene.graphic or idea.kind not in (PRESENT, KINDS[idea.kind].in_paper):
            return False
        missed = {noun for said in (*self.earlier, self.said) for noun in said.missed}
        return bool(phrase.nouns) and not phrase.doubtful and phrase.nouns[-1] not in missed

    def _is_shared(self, idea: Idea) -> bool:
        """The first of a list speaks for how all are arranged."""
        alike = (one.subject for one in self.said.sentence.ideas if one.subject and one.kind == idea.kind)
        return KINDS[idea.kind].collective and any(idea.subject in first.partners for first in alike)

    def _is_only_announced(self, idea: Idea) -> bool:
        """In "I'll draw the sign: it's like this", the one drawing falls on "like this"."""
        if idea.told is not Told.NAMED or idea.subject is None or idea.start == idea.end:
            return False
        alike = (
            one for one in (*self.sentence.ideas, *self.following) if (one.kind, one.axis) == (idea.kind, idea.axis)
        )
        return any(
            one.told is Told.WITHHELD and one.subject and one.subject.antecedent is idea.subject for one in alike
        )

    def _is_shown_as_named(self, idea: Idea, phrase: Phrase) -> bool:
        """In "the cup and the plate are here", only the last of the list waits for "here"."""
        listed = any(phrase in (one, *one.partners[:-1]) for one in self.sentence.phrases if one.partners)
        return listed and not KINDS[idea.kind].collective and not idea.attributive


class PaperChooser(Chooser):
    """Every shape, size, position and arrangement gets a full gesture, and so does every thing that is new enough."""

    def choose(self, described_later: Collection[Phrase]) -> list[Intent]:
        weighed = {words for said in self.earlier for words in said.weighed}
        intents = []
        for idea, need in self._candidates(described_later):
            if (intent := self.intent(idea, self.manner, need)) is None:
                continue
            if idea.subject:
                wording = f"{intent.words} {self.sentence.text[idea.start : idea.end]}".strip().lower()
                score = importance(wording, idea.subject, {*weighed, *self.said.weighed})
                self.said.weighed.append(wording)
                intent = replace(intent, importance=max(score, THRESHOLD) if need is Need.ESSENTIAL else score)
            if need is not Need.OPTIONAL or intent.importance >= THRESHOLD:
                intents.append(intent)
        return intents

    def _candidates(self, described_later: Collection[Phrase]) -> Iterator[tuple[Idea, Need]]:
        ideas = [one if one.told is Told.WITHHELD else KINDS[one.kind].as_in_paper(one) for one in self.ideas]
        for phrase in (*self.sentence.phrases, None):
            own = [idea for idea in ideas if idea and idea.subject is phrase]
            yield from ((idea, Need.STATED if idea.told is Told.STATED else Need.ESSENTIAL) for idea in own)
            if (
                phrase
                and not own
                and self.grounder
                and phrase in self.sentence.mentions
                and phrase not in described_later
            ):
                kind = ARRANGEMENT if phrase.plural and len(self.grounder.things(phrase)) > 2 else SHAPE
                yield Idea(kind, Told.NAMED, anchor=phrase.focus, subject=phrase), Need.OPTIONAL
