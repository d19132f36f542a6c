"""Which gestures an utterance gets. This is where the figure has tact, and remembers what it has shown."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from planner.gestures.depicting import depicting, stated_place, stated_size
from planner.gestures.forms import Manner
from planner.gestures.grounding import Grounder
from planner.gestures.intent import Intent, Need
from planner.language.mentions import PRONOUNS
from planner.language.novelty import THRESHOLD, Novelty
from planner.language.phrase import INSIDE, Aspect, Cue, Phrase, Sentence, Told
from planner.scene import Scene, Thing

_CARRIES = {
    Aspect.SHAPE: (Aspect.SIZE, Aspect.POSITION),
    Aspect.ARRANGEMENT: (Aspect.POSITION,),
    Aspect.SIZE: (Aspect.POSITION,),
}
"""What a gesture for one property can show as well."""


class Chooser:
    def __init__(self, scene: Scene, viewpoint: str, tactful: bool, notify: Callable[[str], None]) -> None:
        """Without tact, every property and every new thing gets a full gesture, as in the paper."""
        self._grounder, self._novelty = Grounder(scene, viewpoint), Novelty()
        self._manner, self._tactful, self._notify = Manner(viewpoint=viewpoint, parts=tactful), tactful, notify
        self._shown: dict[Thing, set[tuple[object, ...]]] = {}
        """The aspect, axis and stated value of each gesture."""
        self._placed: set[Thing] = set()
        self._latest: list[Thing] = []
        self._missed: set[str] = set()

    def choose(self, sentences: Sequence[Sentence]) -> list[Intent]:
        """In the order of their words."""
        described = {phrase.antecedent for one in sentences for phrase in one.phrases if self._wanted(phrase)}
        intents: list[Intent] = []
        for sentence in sentences:
            busy = self._tactful and any(map(self._wanted, sentence.phrases))
            for phrase in sentence.phrases:
                if cues := self._wanted(phrase):
                    intents += self._described(phrase, cues, sentence)
                elif not busy and phrase not in described and _is_plain_mention(phrase):
                    intents += self._mentioned(phrase, sentence)
        return sorted(intents, key=lambda intent: intent.anchor)

    def _wanted(self, phrase: Phrase) -> list[Cue]:
        """The cues that ask for a gesture. "The left" asks for one only if nothing else is said of the tower."""
        cues = [cue for cue in phrase.cues if not cue.negated and not phrase.negated]
        if any(not cue.attributive for cue in phrase.cues) or phrase.background or phrase.doubtful:
            return [cue for cue in cues if not cue.attributive]
        cues = [cue for cue in cues if cue.value != INSIDE]
        if not cues and phrase.nouns and phrase.modifiers[:1] in (("that",), ("those",)) and not phrase.negated:
            return [Cue(Aspect.POSITION, Told.STATED, anchor=phrase.start, attributive=True)]
        return cues

    def _described(self, phrase: Phrase, cues: list[Cue], sentence: Sentence) -> Iterator[Intent]:
        things = self._grounder.things(phrase)
        if not things:
            self._report_missing(phrase, again=any(cue.told is not Told.STATED for cue in cues))
            cues = [cue for cue in cues if _holds_unseen(cue, phrase)]
        cues = [self._in_picture_terms(cue) for cue in cues]
        heres = [cue for cue in cues if cue.aspect is Aspect.POSITION and cue.told is Told.WITHHELD]
        for cue in cues:
            if self._tactful and cue.told is Told.STATED and any(_carries(other, cue) for other in cues):
                continue
            meant = self._meant(phrase, cue, things)
            if len(heres) > 1 and cue in heres:  # "here and here"
                meant = sorted(things, key=lambda thing: thing.box)[heres.index(cue) :][:1]
            if cue.aspect is Aspect.ARRANGEMENT and any(phrase in one.partners for one in sentence.phrases):
                continue  # The first of the list shows them all.
            if cue.aspect is Aspect.ARRANGEMENT and len(meant) == 1 and cue.value is None:
                self._notify(f'only one "{meant[0].noun}" was found in the picture, so its shape is shown')
                cue = replace(cue, aspect=Aspect.SHAPE)
            if self._tactful and cue.told is Told.STATED and meant and self._was_shown(meant[0], cue):
                yield from self._pointed_back(phrase, meant, sentence)
            else:
                yield from self._intent(phrase, cue, meant, sentence, self._manner_for(phrase, cue, meant))

    def _mentioned(self, phrase: Phrase, sentence: Sentence) -> Iterator[Intent]:
        if not (things := self._grounder.things(phrase)):
            self._report_missing(phrase, again=False)
            return
        aspect = Aspect.ARRANGEMENT if phrase.plural and len(things) > 2 else Aspect.SHAPE
        meant = things if aspect is Aspect.ARRANGEMENT else things[:1]
        if self._tactful and meant[0] in self._shown:
            yield from self._pointed_back(phrase, meant, sentence)
        else:
            cue = Cue(aspect, Told.NAMED, anchor=phrase.focus)
            yield from self._intent(phrase, cue, meant, sentence, self._manner, Need.OPTIONAL)

    def _pointed_back(self, phrase: Phrase, things: list[Thing], sentence: Sentence) -> Iterator[Intent]:
        """To where it was shown. A thing that was given no place, or was the last one shown, gets a beat."""
        cue = Cue(Aspect.POSITION, Told.STATED, anchor=phrase.focus)
        if things[0] in self._placed and things[0] not in self._latest:
            yield from self._intent(phrase, cue, things, sentence, replace(self._manner, quick=True), Need.OPTIONAL)

    def _intent(
        self,
        phrase: Phrase,
        cue: Cue,
        things: list[Thing],
        sentence: Sentence,
        manner: Manner,
        need: Need | None = None,
    ) -> Iterator[Intent]:
        noun = things[0].noun if things else (*phrase.nouns, "it")[0]
        if (depict := depicting(cue, things, self._grounder.instances(noun) if things else ())) is None:
            return
        if need is None:
            need = Need.STATED if cue.told is Told.STATED else Need.ESSENTIAL
        name = noun if phrase.antecedent or not phrase.nouns else phrase.text
        importance = self._novelty.importance(f"{name} {sentence.text[cue.start : cue.end]}".strip(), phrase)
        if need is Need.OPTIONAL and cue.aspect is not Aspect.POSITION and importance < THRESHOLD:
            return
        self._latest = things
        for thing in things:
            self._shown.setdefault(thing, set()).add((cue.aspect, cue.axis, cue.value))
        if manner.place or cue.aspect is Aspect.POSITION:
            self._placed.update(things)
        # Of "the cup and the plate are here", all but the last are shown as they are named.
        listed = any(phrase in (one, *one.partners[:-1]) for one in sentence.phrases if one.partners)
        anchor = phrase.focus if listed and cue.aspect is not Aspect.ARRANGEMENT and not cue.attributive else cue.anchor
        yield Intent(
            depict,
            manner,
            need,
            words=(phrase.antecedent or phrase).text,
            noun=noun,
            things=tuple(things),
            anchor=sentence.start + anchor,
            earliest=sentence.start + min(anchor, phrase.focus),
            importance=max(importance, THRESHOLD) if need is Need.ESSENTIAL else importance,
        )

    def _meant(self, phrase: Phrase, cue: Cue, things: list[Thing]) -> list[Thing]:
        if cue.aspect is Aspect.ARRANGEMENT:
            return things + [thing for partner in phrase.partners for thing in self._grounder.things(partner)]
        return things if phrase.plural and cue.aspect is Aspect.POSITION else things[:1]

    def _manner_for(self, phrase: Phrase, cue: Cue, things: list[Thing]) -> Manner:
        """One gesture also carries the size and the place that the words give."""
        if not self._tactful:
            return self._manner
        manner = replace(self._manner, quick=cue.told is Told.STATED)
        for other in map(self._in_picture_terms, phrase.cues):
            if other.negated or other.told is not Told.STATED or not _carries(cue, other):
                continue
            if other.aspect is Aspect.POSITION and (other.value != INSIDE or not other.attributive):
                manner = replace(manner, place=stated_place(other, things))
            elif other.aspect is Aspect.SIZE and (not other.attributive or cue.told is Told.STATED):
                manner = replace(manner, size=stated_size(other))
        return manner

    def _in_picture_terms(self, cue: Cue) -> Cue:
        return replace(cue, value=self._grounder.side(cue), frame=None) if cue.frame and cue.value else cue

    def _was_shown(self, thing: Thing, cue: Cue) -> bool:
        """From the picture, or for the same words. "Huge" is news after "tiny"."""
        return any((cue.aspect, cue.axis, value) in self._shown.get(thing, ()) for value in (None, cue.value))

    def _report_missing(self, phrase: Phrase, again: bool) -> None:
        """A thing that is merely mentioned is reported only the first time."""
        name = (phrase.antecedent or phrase).text.lower()
        if again or (phrase.nouns and not phrase.doubtful and phrase.nouns[-1] not in self._missed):
            self._notify(f'"{name}" was not found in the picture, so nothing from the picture is shown for it')
        self._missed.update(phrase.nouns)


def _is_plain_mention(phrase: Phrase) -> bool:
    unspoken = phrase.antecedent or not phrase.nouns or phrase.text.lower() in PRONOUNS
    denied = phrase.negated or any(cue.negated for cue in phrase.cues)
    return not (unspoken or denied or phrase.background or phrase.doubtful or phrase.generic)


def _holds_unseen(cue: Cue, phrase: Phrase) -> bool:
    """Whether the words alone justify a gesture. "The dog is huge" does; "a big mess" may be a figure of speech."""
    return not (cue.value is None or cue.attributive or cue.landmark or phrase.doubtful)


def _carries(cue: Cue, other: Cue) -> bool:
    return cue.aspect is not None and other.aspect in _CARRIES.get(cue.aspect, ())
