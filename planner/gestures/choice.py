"""Which gestures an utterance gets."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from planner.forms import Manner
from planner.gestures import tact
from planner.gestures.depicting import depicting
from planner.gestures.grounding import Grounder
from planner.gestures.intent import Intent, Need
from planner.language.novelty import THRESHOLD, Novelty
from planner.language.phrase import Aspect, Cue, Phrase, Sentence, Told
from planner.scene import Scene, Thing

_MIRRORED = {"left": "right", "right": "left"}


class _Wish(NamedTuple):
    cue: Cue
    things: list[Thing]
    manner: Manner
    need: Need


class Chooser:
    def __init__(self, scene: Scene, viewpoint: str, tactful: bool, notify: Callable[[str], None]) -> None:
        """Without tact, every property and every new thing gets a full gesture, as in the paper."""
        self._grounder, self._novelty, self._shown = Grounder(scene), Novelty(), tact.Shown()
        self._manner, self._tactful, self._notify = Manner(viewpoint=viewpoint, parts=tactful), tactful, notify
        self._missed: set[str] = set()

    def choose(self, sentences: Sequence[Sentence]) -> list[Intent]:
        """In the order of their words."""
        phrases = [phrase for sentence in sentences for phrase in sentence.phrases]
        for phrase in phrases:
            phrase.cues = list(map(self._in_picture_terms, phrase.cues))
        described_later = {phrase.antecedent for phrase in phrases if tact.asked_for(phrase)}
        intents: list[Intent] = []
        for sentence in sentences:
            has_a_point = self._tactful and any(
                tact.asked_for(one) or one in described_later for one in sentence.phrases
            )
            for phrase in sentence.phrases:
                if cues := tact.asked_for(phrase):
                    wishes = self._described(phrase, cues, sentence)
                elif not has_a_point and phrase not in described_later and tact.is_plain_mention(phrase):
                    wishes = self._mentioned(phrase)
                else:
                    continue
                intents += filter(None, (self._intent(wish, phrase, sentence) for wish in wishes))
        return sorted(intents, key=lambda intent: intent.anchor)

    def _described(self, phrase: Phrase, cues: list[Cue], sentence: Sentence) -> Iterator[_Wish]:
        if not (things := self._grounder.things(phrase)):
            self._report_missing(phrase, again=any(cue.told is not Told.STATED for cue in cues))
            cues = [cue for cue in cues if tact.holds_unseen(cue, phrase)]
        if any(phrase in one.partners for one in sentence.phrases):  # The first of a list shows how all are arranged.
            cues = [cue for cue in cues if cue.aspect is not Aspect.ARRANGEMENT]
        for cue in cues:
            meant = self._meant(phrase, cue, things)
            need = Need.STATED if cue.told is Told.STATED else Need.ESSENTIAL
            if cue.aspect is Aspect.ARRANGEMENT and len(meant) == 1 and cue.value is None:
                self._notify(f'only one "{meant[0].noun}" was found in the picture, so no arrangement is shown')
            elif not self._tactful:
                yield _Wish(cue, meant, self._manner, need)
            elif tact.is_carried(cue, cues):
                continue
            elif need is Need.STATED and meant and self._shown.repeats(meant[0], cue):
                yield from self._pointed_back(phrase, meant)
            else:
                yield _Wish(cue, meant, tact.manner_for(cue, phrase, meant, self._manner), need)

    def _mentioned(self, phrase: Phrase) -> Iterator[_Wish]:
        things = self._grounder.things(phrase)
        if not things:
            self._report_missing(phrase, again=False)
        elif self._tactful and things[0] in self._shown:
            yield from self._pointed_back(phrase, things if phrase.plural else things[:1])
        elif phrase.plural and len(things) > 2:
            yield _Wish(Cue(Aspect.ARRANGEMENT, Told.NAMED, anchor=phrase.focus), things, self._manner, Need.OPTIONAL)
        else:
            yield _Wish(Cue(Aspect.SHAPE, Told.NAMED, anchor=phrase.focus), things[:1], self._manner, Need.OPTIONAL)

    def _pointed_back(self, phrase: Phrase, things: list[Thing]) -> Iterator[_Wish]:
        """Otherwise the word gets a beat, like any other."""
        if self._shown.can_point_back(things[0]):
            cue = Cue(Aspect.POSITION, Told.STATED, anchor=phrase.focus)
            yield _Wish(cue, things, replace(self._manner, quick=True), Need.OPTIONAL)

    def _meant(self, phrase: Phrase, cue: Cue, things: list[Thing]) -> list[Thing]:
        if cue.aspect is Aspect.ARRANGEMENT:
            return things + [thing for partner in phrase.partners for thing in self._grounder.things(partner)]
        if cue.aspect is not Aspect.POSITION or not phrase.plural:
            return things[:1]
        heres = [one for one in phrase.cues if one.aspect is Aspect.POSITION and one.told is Told.WITHHELD]
        if len(heres) > 1 and cue in heres:  # "here and here"
            return sorted(things[: len(heres)], key=lambda thing: thing.box)[heres.index(cue) :][:1]
        return things

    def _intent(self, wish: _Wish, phrase: Phrase, sentence: Sentence) -> Intent | None:
        cue, things, manner, need = wish
        noun = things[0].noun if things else (*phrase.nouns, "it")[0]
        if (depict := depicting(cue, things, self._grounder.instances(noun) if things else ())) is None:
            return None
        words = (phrase.antecedent or phrase).text
        importance = self._novelty.importance(f"{words} {sentence.text[cue.start : cue.end]}".strip(), phrase)
        if need is Need.OPTIONAL and cue.aspect is not Aspect.POSITION and importance < THRESHOLD:
            return None
        self._shown.add(things, cue, manner)
        anchor = phrase.focus if _is_shown_as_named(phrase, cue, sentence) else cue.anchor
        return Intent(
            cache(depict),
            manner,
            need,
            words=words,
            noun=noun,
            things=tuple(things),
            anchor=sentence.start + anchor,
            earliest=sentence.start + min(anchor, phrase.focus),
            importance=max(importance, THRESHOLD) if need is Need.ESSENTIAL else importance,
        )

    def _in_picture_terms(self, cue: Cue) -> Cue:
        """Seen from opposite, "my left" is the picture's right."""
        if cue.frame in (None, self._manner.viewpoint) or not isinstance(cue.value, str):
            return cue
        return replace(cue, value=" ".join(_MIRRORED.get(word, word) for word in cue.value.split()), frame=None)

    def _report_missing(self, phrase: Phrase, again: bool) -> None:
        """A thing that is merely mentioned is reported only the first time."""
        name = (phrase.antecedent or phrase).text.lower()
        if again or (phrase.nouns and not phrase.doubtful and phrase.nouns[-1] not in self._missed):
            self._notify(f'"{name}" was not found in the picture, so nothing from the picture is shown for it')
        self._missed.update(phrase.nouns)


def _is_shown_as_named(phrase: Phrase, cue: Cue, sentence: Sentence) -> bool:
    """In "the cup and the plate are here", only the last of the list waits for "here"."""
    listed = any(phrase in (one, *one.partners[:-1]) for one in sentence.phrases if one.partners)
    return listed and cue.aspect is not Aspect.ARRANGEMENT and not cue.attributive
