"""Which gestures a sentence gets."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from planner.forms import Manner
from planner.gestures.intent import Intent, Need
from planner.gestures.memory import Said
from planner.grounding import Grounder
from planner.ideas import ARRANGEMENT, POSITION, SHAPE, Idea, Phrase, Sentence, Told
from planner.kinds import KINDS, Referents
from planner.language.novelty import THRESHOLD, importance
from planner.scene import Thing


class _Candidate(NamedTuple):
    idea: Idea
    things: list[Thing]
    manner: Manner
    need: Need


class Chooser:
    """Chooses for one sentence."""

    def __init__(
        self,
        said: Said,
        earlier: Sequence[Said],
        grounder: Grounder,
        manner: Manner,
        sparing: bool,
        notify: Callable[[Phrase | None, str, bool], None],
    ) -> None:
        """Unless it is `sparing`, every property and every new thing gets a full gesture, as in the paper."""
        self._said, self._sentence, self._grounder = said, said.sentence, grounder
        self._manner, self._sparing, self._notify = manner, sparing, notify
        self._weighed = {words for one in earlier for words in one.weighed}
        self._shown = [intent for one in earlier for intent in one.shown]

    def choose(self, described_later: set[Phrase]) -> list[Intent]:
        """In the order of their words. `described_later` are the things that a pronoun goes on to describe."""
        sentence, already = self._sentence, len(self._shown)
        has_a_point = self._sparing and (sentence.ideas or described_later & set(sentence.phrases))
        for phrase in sentence.phrases:
            if ideas := [idea.seen_by(self._manner.viewpoint) for idea in sentence.ideas if idea.subject is phrase]:
                candidates = self._described(phrase, ideas)
            elif not has_a_point and phrase not in described_later and phrase in sentence.mentions:
                candidates = self._mentioned(phrase)
            else:
                continue
            for candidate in candidates:
                if intent := self._intent(candidate, phrase):
                    self._shown.append(intent)
        return sorted(self._shown[already:], key=lambda intent: intent.anchor)

    def _described(self, phrase: Phrase, ideas: list[Idea]) -> Iterator[_Candidate]:
        if not (things := self._grounder.things(phrase)):
            self._report_missing(phrase, again=any(idea.told is not Told.STATED for idea in ideas))
            ideas = [idea for idea in ideas if _holds_unseen(idea, phrase)]
        if any(phrase in one.partners for one in self._sentence.phrases):  # The first of a list speaks for all.
            ideas = [idea for idea in ideas if not KINDS[idea.kind].collective]
        for idea in ideas:
            kind = KINDS[idea.kind]
            partners = [thing for one in phrase.partners if kind.collective for thing in self._grounder.things(one)]
            meant = kind.pick(idea, things + partners)
            need = Need.STATED if idea.told is Told.STATED else Need.ESSENTIAL
            if kind.collective and len(meant) == 1 and idea.value is None:
                self._notify(
                    None, f'only one "{meant[0].noun}" was found in the picture, so no {kind.name} is shown', True
                )
            elif not self._sparing:
                yield _Candidate(idea, meant, self._manner, need)
            elif any(_carries(other, idea) for other in ideas):
                continue
            elif need is Need.STATED and meant and self._repeats(meant[0], idea):
                yield from self._pointed_back(phrase, meant)
            else:
                yield _Candidate(idea, meant, self._manner_for(idea, phrase, meant), need)

    def _mentioned(self, phrase: Phrase) -> Iterator[_Candidate]:
        things = self._grounder.things(phrase)
        if not things:
            self._report_missing(phrase, again=False)
        elif self._sparing and any(things[0] in intent.things for intent in self._shown):
            yield from self._pointed_back(phrase, things if phrase.plural else things[:1])
        elif phrase.plural and len(things) > 2:
            yield _Candidate(Idea(ARRANGEMENT, Told.NAMED, anchor=phrase.focus), things, self._manner, Need.OPTIONAL)
        else:
            yield _Candidate(Idea(SHAPE, Told.NAMED, anchor=phrase.focus), things[:1], self._manner, Need.OPTIONAL)

    def _pointed_back(self, phrase: Phrase, things: list[Thing]) -> Iterator[_Candidate]:
        """If it was given a place, and something else has been shown since. Otherwise the word gets a beat."""
        earlier = [intent for intent in self._shown if things[0] in intent.things]
        placed = any(intent.manner.place or intent.kind.name == POSITION for intent in earlier)
        if placed and things[0] not in self._shown[-1].things:
            idea = Idea(POSITION, Told.STATED, anchor=phrase.focus)
            yield _Candidate(idea, things, replace(self._manner, quick=True), Need.OPTIONAL)

    def _repeats(self, thing: Thing, idea: Idea) -> bool:
        """Whether the property was shown from the picture, or for the same words. "Huge" is news after "tiny"."""
        earlier = (intent.idea for intent in self._shown if thing in intent.things)
        return any(
            (one.kind, one.axis) == (idea.kind, idea.axis) and one.value in (None, idea.value) for one in earlier
        )

    def _manner_for(self, idea: Idea, phrase: Phrase, things: Sequence[Thing]) -> Manner:
        """Small and quick if the words have told it, and at the size and the place that they give."""
        manner = replace(self._manner, quick=idea.told is Told.STATED)
        for other in phrase.ideas:
            if not other.negated and _carries(idea, other) and (carry := KINDS[other.kind].carry):
                manner = carry(other, idea, things, manner)
        return manner

    def _intent(self, candidate: _Candidate, phrase: Phrase) -> Intent | None:
        idea, things, manner, need = candidate
        kind, sentence = KINDS[idea.kind], self._sentence
        noun = things[0].noun if things else (*phrase.nouns, "it")[0]
        depict = kind.depict(idea, Referents(things, self._grounder.view.instances(noun) if things else ()))
        if depict is None:
            return None
        words = (phrase.antecedent or phrase).text
        wording = f"{words} {sentence.text[idea.start : idea.end]}".strip().lower()
        score = importance(wording, phrase, {*self._weighed, *self._said.weighed})
        self._said.weighed.append(wording)
        if need is Need.OPTIONAL and idea.kind != POSITION and score < THRESHOLD:
            return None
        anchor = phrase.focus if _is_shown_as_named(phrase, idea, sentence) else idea.anchor
        return Intent(
            idea=idea,
            kind=kind,
            depict=cache(depict),
            manner=manner,
            need=need,
            words=words,
            noun=noun,
            things=tuple(things),
            anchor=sentence.start + anchor,
            earliest=sentence.start + min(anchor, phrase.focus),
            importance=max(score, THRESHOLD) if need is Need.ESSENTIAL else score,
        )

    def _report_missing(self, phrase: Phrase, again: bool) -> None:
        name = (phrase.antecedent or phrase).text.lower()
        message = f'"{name}" was not found in the picture, so nothing from the picture is shown for it'
        self._notify(phrase, message, again)


def _holds_unseen(idea: Idea, phrase: Phrase) -> bool:
    """Whether the words alone justify a gesture. "The dog is huge" does; "a big mess" may be a figure of speech."""
    return not (idea.value is None or idea.attributive or idea.landmark or phrase.doubtful)


def _carries(carrier: Idea, idea: Idea) -> bool:
    """Whether one idea's gesture shows another, stated idea too."""
    return idea.told is Told.STATED and idea.kind in KINDS[carrier.kind].carries


def _is_shown_as_named(phrase: Phrase, idea: Idea, sentence: Sentence) -> bool:
    """In "the cup and the plate are here", only the last of the list waits for "here"."""
    listed = any(phrase in (one, *one.partners[:-1]) for one in sentence.phrases if one.partners)
    return listed and not KINDS[idea.kind].collective and not idea.attributive
